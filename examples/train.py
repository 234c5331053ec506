"""Trains a policy for classic with an evolution strategy, compares it with a baseline, and saves a GIF.

    ASTEROIDS_BIN=target/release/asteroids python examples/train.py --gif policy.gif

The policy weighs a few measures of the nearest target, and its weights start at zero. Each game of the batch
plays its own perturbation of them, and they then move toward the perturbations that scored most.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from asteroids_env import (
    FIRE,
    HYPERSPACE,
    LEFT,
    RIGHT,
    Array,
    AsteroidsVectorEnv,
    find_program,
    get_feature_indices,
)

Policy = Callable[[Array], Array]

FRAME_SKIP = 4
POPULATION_SIZE = 128
TRAINING_SECONDS = 40
NOISE_SCALE = 0.5
LEARNING_RATE = 4.0
FIRST_TRAINING_SEED = 1_000_000
EVALUATION_SEEDS = range(200)
# Seven inputs for each of turning, firing and hyperspace.
WEIGHT_SHAPE = (3, 7)


def create_env(game_count: int, seconds: float = 600) -> AsteroidsVectorEnv:
    """Returns a batch of classic games that observe the nearest object of each kind."""
    return AsteroidsVectorEnv(game_count, frame_skip=FRAME_SKIP, nearest=1, seconds=seconds)


def create_policy(env: AsteroidsVectorEnv, weights: Array) -> Policy:
    """Returns the policy of `weights`, which has `WEIGHT_SHAPE`, or that for each game."""
    names = ("x", "y", "dx", "dy", "distance", "radius")
    asteroid, saucer = (get_feature_indices(env.header, kind, *names)[0] for kind in ("asteroid", "saucer"))
    fire_index = get_feature_indices(env.header, "player", "fire").item()

    def choose_actions(observations: Array) -> Array:
        asteroids, saucers = observations[:, asteroid].T, observations[:, saucer].T
        # The distance of an absent object is 0.
        is_saucer_nearer = (saucers[4] > 0) & ((saucers[4] < asteroids[4]) | (asteroids[4] == 0))
        x, y, dx, dy, distance, radius = np.where(is_saucer_nearer, saucers, asteroids)
        inverse_distance = 1 / (distance + 1e-3)
        cos, sin = x * inverse_distance, y * inverse_distance
        tangential_speed, radial_speed = 4 * (cos * dy - sin * dx), 4 * (cos * dx + sin * dy)
        angular_size, was_firing = 2 * radius * inverse_distance, observations[:, fire_index]
        inputs = [cos, sin, tangential_speed, radial_speed, angular_size, was_firing, np.ones_like(x)]
        turn, fire, jump = (weights @ np.array(inputs).T[..., None])[..., 0].T
        # A large turn inhibits firing, so that the policy can learn to wait for its aim.
        actions: Array = np.where(turn > 0, RIGHT, LEFT) + FIRE * (fire > abs(turn)) + HYPERSPACE * (jump > 0)
        return actions

    return choose_actions


def create_baseline(env: AsteroidsVectorEnv) -> Policy:
    """Returns a policy that spins, and presses fire in alternate steps."""
    fire_index = get_feature_indices(env.header, "player", "fire").item()
    return lambda observations: np.where(observations[:, fire_index], LEFT, LEFT | FIRE)


def play_episodes(env: AsteroidsVectorEnv, policy: Policy, seeds: Sequence[int]) -> Array:
    """Plays one episode in each game, and returns the scores."""
    observations, _ = env.reset(seed=seeds)
    scores, is_playing = np.zeros(env.num_envs), np.ones(env.num_envs, np.bool_)
    while is_playing.any():
        observations, rewards, terminations, truncations, _ = env.step(policy(observations))
        scores += rewards * is_playing
        is_playing &= ~(terminations | truncations)
    return scores


def train_weights(generation_count: int, seed: int) -> Array:
    """Returns the weights of a policy. Each pair of opposite perturbations plays one seed."""
    generator, weights = np.random.default_rng(seed), np.zeros(WEIGHT_SHAPE)
    with create_env(POPULATION_SIZE, TRAINING_SECONDS) as env:
        for generation in range(generation_count):
            noise = generator.standard_normal((POPULATION_SIZE // 2, *weights.shape))
            noise = np.concatenate([noise, -noise])
            seeds = generator.integers(FIRST_TRAINING_SEED, 1 << 32, POPULATION_SIZE // 2).tolist() * 2
            scores = play_episodes(env, create_policy(env, weights + NOISE_SCALE * noise), seeds)
            centred_ranks = scores.argsort().argsort() / (POPULATION_SIZE - 1) - 0.5
            weights += LEARNING_RATE * np.tensordot(centred_ranks, noise, 1) / POPULATION_SIZE
            print(f"generation {generation}: mean score {scores.mean():.0f}", file=sys.stderr)
    return weights


def save_gif(weights: Array, path: Path) -> None:
    """Records the policy's game on the first evaluation seed, and exports its first 30 seconds of play."""
    seed = EVALUATION_SEEDS[0]
    with tempfile.TemporaryDirectory() as directory:
        record = Path(directory, "policy.replay")
        with AsteroidsVectorEnv(frame_skip=FRAME_SKIP, nearest=1, record=record) as env:
            play_episodes(env, create_policy(env, weights), [seed])
        replay = record.with_stem(f"policy-{seed}")
        options = ["--from=3", "--to=33", "--size=360x360"]
        subprocess.run([find_program(), "replay", replay, "--gif", path, *options], check=True)


def main() -> None:
    """Trains and evaluates a policy. Fails if it is not `--min-ratio` times as good as the baseline."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="seeds the perturbations and the training games")
    parser.add_argument("--min-ratio", type=float, default=3, help="fail below this multiple of the baseline")
    parser.add_argument("--gif", type=Path, default=Path("policy.gif"))
    arguments = parser.parse_args()

    weights = train_weights(arguments.generations, arguments.seed)
    with create_env(len(EVALUATION_SEEDS)) as env:
        score = play_episodes(env, create_policy(env, weights), EVALUATION_SEEDS).mean()
        baseline_score = play_episodes(env, create_baseline(env), EVALUATION_SEEDS).mean()
    ratio = score / baseline_score
    print(f"mean score on unseen seeds: {score:.0f}, against {baseline_score:.0f} for spinning and firing")
    save_gif(weights, arguments.gif)
    if ratio < arguments.min_ratio:
        sys.exit(f"expected at least {arguments.min_ratio} times the baseline, found {ratio:.1f}")


if __name__ == "__main__":
    main()
