"""Tests of examples/asteroids_env.py against the program in `ASTEROIDS_BIN`. `.ci/run` runs them."""

import functools
import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import gymnasium
import numpy as np
from asteroids_env import (
    FIRE,
    LEFT,
    AsteroidsEnv,
    AsteroidsError,
    AsteroidsVectorEnv,
    GameOptions,
    find_program,
    get_feature_indices,
)
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics


def run_program(*arguments: str, controls: str = "") -> str:
    return subprocess.check_output([find_program(), *arguments], input=controls, text=True)


class EnvTest(unittest.TestCase):
    def test_check_env_gives_no_warning(self) -> None:
        cases: list[GameOptions] = [
            {"mode": "classic"},
            {"mode": "arcade", "players": 2},
            {"mode": "swarm", "pixels": (84, 60)},
            {"mode": "expedition", "tier": 2, "hull": "wasp", "nearest": 3},
        ]
        for options in cases:
            with self.subTest(options), warnings.catch_warnings(action="error"):
                env = gymnasium.make("FlatAsteroids-v0", None, None, render_mode="rgb_array", **options)
                check_env(env.unwrapped)
                env.close()

    def test_an_episode_equals_the_game_of_its_seed_and_its_replay(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            with AsteroidsEnv(frame_skip=10, record=Path(directory, "a.replay")) as env:
                env.reset(seed=7)
                total_reward, terminated, step_count = 0.0, False, 0
                while not terminated:
                    _, reward, terminated, _, info = env.step(LEFT | FIRE * (step_count % 2))
                    total_reward, step_count = total_reward + reward, step_count + 1
                self.assertRaises(gymnasium.error.ResetNeeded, env.step, 0)
            result = json.loads(run_program("replay", f"{directory}/a-7.replay", "--json"))
        controls = "10 left\n10 left fire\n" * step_count
        lines = run_program("simulate", "--pilot=stdin", "--seed=7", "--json", controls=controls).splitlines()
        self.assertEqual(result, json.loads(lines[-1]))
        self.assertEqual(info, {"seed": 7, "tick": result["ticks"], "score": result["score"], "won": False})
        self.assertEqual(total_reward, result["score"])

    def test_a_batch_equals_gymnasiums_vector_of_single_games(self) -> None:
        for player_count in (1, 2):
            options: GameOptions = {"players": player_count, "frame_skip": 30, "seconds": 15}
            expected_env = SyncVectorEnv([functools.partial(AsteroidsEnv, **options)] * 3)
            self.addCleanup(expected_env.close)
            with AsteroidsVectorEnv(3, **options) as env:
                self.assertEqual(env.observation_space, expected_env.observation_space)
                np.testing.assert_equal(env.reset(seed=5), expected_env.reset(seed=5))
                env.action_space.seed(1)
                for _ in range(60):
                    actions = env.action_space.sample() & ~16
                    result = env.step(actions)
                    np.testing.assert_equal(result, expected_env.step(actions))
                self.assertTrue(result[3].all() and result[4]["score"].any())

    def test_the_step_after_an_episode_resets_the_game(self) -> None:
        with AsteroidsVectorEnv(2, frame_skip=60, seconds=1) as env:
            wrapper = RecordEpisodeStatistics(env)
            initial_observations, _ = wrapper.reset(seed=10)
            results = [wrapper.step([LEFT, FIRE]) for _ in range(3)]
            self.assertEqual([result[3].tolist() for result in results], [[0, 0], [1, 1], [0, 0]])
            self.assertEqual(results[1][4]["episode"]["l"].tolist(), [2, 2])
            self.assertEqual(results[2][4]["seed"].tolist(), [12, 13])
            self.assertTrue(data_equivalence(results[2][0], initial_observations))

    def test_a_reset_mask_leaves_the_other_games(self) -> None:
        with AsteroidsVectorEnv(2) as env:
            env.reset(seed=[4, 2**64 - 1])
            env.step([0, 0])
            _, info = env.reset(seed=8, options={"reset_mask": np.array([True, False])})
            self.assertEqual((info["seed"].tolist(), info["tick"].tolist()), ([8, 2**64 - 1], [0, 4]))

    def test_features_are_found_by_name_and_games_are_rendered(self) -> None:
        with AsteroidsVectorEnv(2, "rgb_array", (80, 60), frame_skip=490) as env:
            env.reset(seed=1)
            observations = env.step([0, 0])[0]
            rows = observations[0, get_feature_indices(env.header, "asteroid", "present", "radius")]
            self.assertEqual(rows.tolist(), [[1, 0.125]] * 4 + [[0, 0]] * 4)
            first, second = env.render() or ()
            self.assertEqual(first.shape, (60, 80, 3))
            self.assertFalse(np.array_equal(first, second))

    def test_an_invalid_action_is_refused_and_changes_nothing(self) -> None:
        with AsteroidsEnv() as env, AsteroidsVectorEnv(2) as vector_env:
            env.reset(seed=1)
            vector_env.reset(seed=1)
            for action in (-1, 32, 256, 1.5, None, [1]):
                self.assertRaisesRegex(ValueError, "expected", env.step, action)
                self.assertRaises(ValueError, vector_env.step, np.array([action, action]))
            self.assertEqual(env.step(np.array(3))[4]["tick"], 4)
            self.assertEqual(vector_env.step([3, 3])[4]["tick"].tolist(), [4, 4])

    def test_errors_name_their_cause(self) -> None:
        self.assertRaisesRegex(AsteroidsError, "invalid value 'easy'", AsteroidsEnv, mode="easy")
        self.assertRaisesRegex(AsteroidsError, "--games", AsteroidsVectorEnv, 0)
        with mock.patch.dict(os.environ, ASTEROIDS_BIN="/no/such/program"):
            self.assertRaisesRegex(AsteroidsError, "set ASTEROIDS_BIN", AsteroidsEnv)
        env = AsteroidsEnv()
        env._batch.process.kill()
        self.assertRaisesRegex(AsteroidsError, "exited with status -9", env.reset)
        self.assertRaisesRegex(AsteroidsError, "closed", env.reset)

    def test_the_process_ends_when_the_environment_is_closed_or_collected(self) -> None:
        closed_env, dropped_env = AsteroidsEnv(), AsteroidsVectorEnv(2)
        processes = [closed_env._batch.process, dropped_env._batch.process]
        closed_env.close()
        del dropped_env
        gc.collect()
        self.assertEqual([process.returncode for process in processes], [0, 0])

    def test_the_process_ends_when_python_is_killed(self) -> None:
        # The game inherits the write end of this pipe, so the read returns only when it has exited.
        script = (
            "import asteroids_env, functools, os, signal, subprocess\n"
            "os.dup2(1, 9)\n"
            "subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[9])\n"
            "env = asteroids_env.AsteroidsEnv()\n"
            "os.kill(os.getpid(), signal.SIGKILL)"
        )
        result = subprocess.run(
            [sys.executable, "-c", script], stdout=subprocess.PIPE, timeout=60, check=False
        )
        self.assertEqual(result.returncode, -signal.SIGKILL)


if __name__ == "__main__":
    unittest.main()
