"""Measures `asteroids env` through examples/asteroids_env.py, and prints a Markdown table.

    ASTEROIDS_BIN=target/release/asteroids PYTHONPATH=examples python benches/env.py

A rate is steps for each CPU second of Python and the game together, with random actions and a frame skip of
4. It includes resets and observations. With ale-py installed, its Asteroids is measured too. Linux only.
"""

import argparse
import importlib
import importlib.util
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from asteroids_env import AsteroidsEnv, AsteroidsVectorEnv
from gymnasium.vector import VectorEnv

Env = gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any]

ROUND_COUNT = 5
# The steps between readings of the clock, for one game. A batch takes a twentieth as many.
CHUNK_STEPS = 2000


def create_ale_env() -> Env:
    """Returns ale-py's Asteroids, with grey images and no resizing."""
    gymnasium.register_envs(importlib.import_module("ale_py"))
    return gymnasium.make("ALE/Asteroids-v5", frameskip=4, obs_type="grayscale").unwrapped


CASES: dict[str, Callable[[], Env]] = {
    "Classic, 64 games": lambda: AsteroidsVectorEnv(64),
    "Classic, 1,024 games": lambda: AsteroidsVectorEnv(1024),
    "Classic, 1,024 games, one thread": lambda: AsteroidsVectorEnv(1024, threads=1),
    "Classic, one game": AsteroidsEnv,
    "Swarm, one game": lambda: AsteroidsEnv(mode="swarm"),
    "Expedition, one game": lambda: AsteroidsEnv(mode="expedition"),
    "Classic, 84 x 84 pixels, one game": lambda: AsteroidsEnv(pixels=(84, 84)),
    "Classic, 84 x 84 pixels, 64 games": lambda: AsteroidsVectorEnv(64, pixels=(84, 84)),
}
if importlib.util.find_spec("ale_py"):
    CASES["ale-py's Asteroids, one game"] = create_ale_env


def read_child_files(name: str) -> list[str]:
    """Returns the text of `/proc/PID/name` for each child of this process."""
    pids = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return [path.read_text() for pid in pids for path in Path("/proc", pid).glob(name)]


def read_child_peak_megabytes() -> float:
    """Returns the peak resident memory of this process's children."""
    lines = "".join(read_child_files("status")).splitlines()
    return sum(int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("VmHWM:"))


def read_cpu_seconds() -> float:
    """Returns the CPU time of this process and of every thread of its children."""
    return (
        time.process_time() + sum(int(text.split()[0]) for text in read_child_files("task/*/schedstat")) / 1e9
    )


def measure_round(create_env: Callable[[], Env], seed: int, seconds: float) -> tuple[float, float, float]:
    """Returns the steps for each CPU second, the steps for each second, and the game's peak memory in MB."""
    env = create_env()
    is_vector = isinstance(env, VectorEnv)
    game_count = env.num_envs if isinstance(env, VectorEnv) else 1
    action_space = env.single_action_space if isinstance(env, VectorEnv) else env.action_space
    assert isinstance(action_space, gymnasium.spaces.Discrete)
    generator, step_count = np.random.default_rng(seed), 0
    env.reset(seed=seed)

    start_cpu_seconds, start_time = read_cpu_seconds(), time.perf_counter()
    while (cpu_seconds := read_cpu_seconds() - start_cpu_seconds) < seconds:
        actions = generator.integers(
            action_space.n, size=(CHUNK_STEPS // (20 if is_vector else 1), game_count)
        )
        for action in actions if is_vector else actions[:, 0].tolist():
            _, _, terminated, truncated, _ = env.step(action)
            if not is_vector and (terminated or truncated):
                env.reset()
        step_count += actions.size
    wall_seconds, megabytes = time.perf_counter() - start_time, read_child_peak_megabytes()
    env.close()
    return step_count / cpu_seconds, step_count / wall_seconds, megabytes


def main() -> None:
    """Measures each case, in rounds that alternate between the cases."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=1, help="the CPU time of a round")
    parser.add_argument("--rounds", type=int, default=ROUND_COUNT, help="the rounds for each case")
    parser.add_argument("--filter", default="", help="measure only the cases whose names contain this")
    arguments = parser.parse_args()

    cases = {name: create_env for name, create_env in CASES.items() if arguments.filter in name}
    rounds = [
        {name: measure_round(create_env, seed, arguments.seconds) for name, create_env in cases.items()}
        for seed in range(arguments.rounds)
    ]
    print("| | Steps a CPU second | Lowest to highest | Steps a second | The game's memory |")
    print("|---|---|---|---|---|")
    for name in cases:
        cpu_rates, wall_rates, megabytes = zip(*(results[name] for results in rounds), strict=True)
        memory = f"{max(megabytes):.0f} MB" if any(megabytes) else ""
        cpu_rate, wall_rate = statistics.median(cpu_rates), statistics.median(wall_rates)
        spread = f"{min(cpu_rates):,.0f} to {max(cpu_rates):,.0f}"
        print(f"| {name} | {cpu_rate:,.0f} | {spread} | {wall_rate:,.0f} | {memory} |")


if __name__ == "__main__":
    main()
