"""Gymnasium environments for Asteroids, over the binary protocol of `asteroids env`.

Copy this file into your project. It needs Gymnasium and NumPy, and finds the program through
`ASTEROIDS_BIN` or the path. docs/training.md describes the observations, actions and options.

    with AsteroidsEnv(mode="classic") as env:
        observation, info = env.reset(seed=7)
        observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
"""

import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
import weakref
from collections.abc import Sequence
from io import FileIO
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

if sys.platform == "linux":
    import fcntl

Array = NDArray[Any]
Info = dict[str, Any]

# An action is the sum of the buttons to hold.
LEFT, RIGHT, THRUST, FIRE, HYPERSPACE, DETONATE = (1 << bit for bit in range(6))

_PROTOCOL_VERSION = 1
_STEP, _RESET, _OBSERVE, _RENDER = range(4)
_SEED_COUNT = 1 << 64
_EXIT_TIMEOUT_SECONDS = 30
_PIPE_BYTES = 1 << 20


class GameOptions(TypedDict, total=False):
    """The options of `asteroids env`, which has their defaults and limits."""

    mode: str
    rules: str | os.PathLike[str]
    challenge: str
    daily: str
    players: int
    partner: str
    ships: int
    tier: int
    hull: str
    frame_skip: int
    nearest: int
    pixels: tuple[int, int]
    seconds: float
    record: str | os.PathLike[str]
    threads: int


class AsteroidsError(RuntimeError):
    """The program is missing, has refused an option or a request, or has exited."""


def find_program() -> str:
    """Returns the absolute path of the `asteroids` program."""
    name = os.environ.get("ASTEROIDS_BIN") or "asteroids"
    path = shutil.which(name)
    if path is None:
        raise AsteroidsError(f"cannot find the program {name!r}; set ASTEROIDS_BIN to its path")
    return str(Path(path).absolute())


def _format_option(name: str, value: object) -> str:
    text = "x".join(map(str, value)) if isinstance(value, tuple | list) else value
    return f"--{name.replace('_', '-')}={text}"


def _create_record_type(layout: dict[str, Any]) -> np.dtype[np.void]:
    fields = layout["fields"]
    formats = [(np.dtype(field["type"]).newbyteorder("<"), tuple(field["shape"])) for field in fields]
    return np.dtype(
        {
            "names": [field["name"] for field in fields],
            "offsets": [field["offset"] for field in fields],
            "formats": formats,
            "itemsize": layout["bytes"],
        }
    )


def _stop_process(process: subprocess.Popen[bytes], owner_pid: int) -> str:
    """Ends the input of `process`, waits for it to save its replays and exit, and returns its error."""
    if os.getpid() != owner_pid:
        return ""
    # A process that is blocked in writing a frame exits when the pipe closes.
    cast(FileIO, process.stdout).close()
    try:
        _, message = process.communicate(timeout=_EXIT_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        _, message = process.communicate()
    if process.returncode == 0:
        return ""
    return message.decode(errors="replace").strip() or f"asteroids exited with status {process.returncode}"


class _Batch:
    """One `asteroids env` process, with a frame of requests and a frame of responses that are reused.

    The process exits at the end of its input, so it cannot outlive Python, even if Python is killed.
    """

    def __init__(
        self, game_count: int, render_mode: str | None, render_size: tuple[int, int], options: GameOptions
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', found {render_mode!r}")
        values = {"games": game_count, "render": render_size if render_mode else None, **options}
        arguments = [_format_option(name, value) for name, value in values.items() if value is not None]
        pipe = subprocess.PIPE
        # Its own session keeps Ctrl+C at the terminal from reaching the process.
        self.process = subprocess.Popen(
            [find_program(), "env", *arguments],
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        self._finalizer = weakref.finalize(self, _stop_process, self.process, os.getpid())
        self._input, self._output = cast(FileIO, self.process.stdin), cast(FileIO, self.process.stdout)
        if sys.platform == "linux":
            # A frame that fits in the pipe takes one context switch.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

        self.header = self._read_header()
        self._request_bytes = bytearray(game_count * self.header["request"]["bytes"])
        self.response_bytes = bytearray(game_count * self.header["response"]["bytes"])
        self.requests = np.frombuffer(self._request_bytes, _create_record_type(self.header["request"]))
        self.responses = np.frombuffer(self.response_bytes, _create_record_type(self.header["response"]))
        self.player_count: int = self.header["players"]
        self.action_count: int = 1 << len(self.header["buttons"])

    def _read_header(self) -> dict[str, Any]:
        line = self._output.readline()
        if not line:
            raise self._create_exit_error()
        header: dict[str, Any] = json.loads(line)
        if header["version"] != _PROTOCOL_VERSION:
            self.close()
            raise AsteroidsError(f"expected protocol version {_PROTOCOL_VERSION}, found {header['version']}")
        return header

    def _create_exit_error(self) -> AsteroidsError:
        return AsteroidsError(self._finalizer() or "the environment is closed")

    def get_player_field(self, records: Array, name: str) -> Array:
        """Returns a view of a field that has a value for each player, without that axis if there is one."""
        return records[name][:, 0] if self.player_count == 1 else records[name]

    def create_spaces(self) -> tuple[spaces.Box, spaces.Space[Any]]:
        """Returns the observation space and the action space of one game."""
        observations, limits = (
            self.get_player_field(self.responses, "observation"),
            self.header["observation"],
        )
        box = spaces.Box(limits["low"], limits["high"], observations.shape[1:], observations.dtype.type)
        if self.player_count == 1:
            return box, spaces.Discrete(self.action_count)
        return box, spaces.MultiDiscrete([self.action_count] * self.player_count)

    def create_metadata(self) -> Info:
        """Returns the Gymnasium metadata."""
        steps_per_second = self.header["ticks_per_second"] / self.header["frame_skip"]
        return {"render_modes": ["rgb_array"], "render_fps": steps_per_second}

    def check_actions(self, actions: ArrayLike, shape: tuple[int, ...]) -> Array:
        """Returns `actions` as an array. Raises `ValueError` unless it has `shape` and valid values."""
        array = np.asarray(actions)
        if array.shape != shape or array.dtype.kind not in "iu":
            raise ValueError(f"expected integer actions of shape {shape}, found {array.dtype} {array.shape}")
        # `action_count` is a power of two, so one reduction tests both bounds.
        if not 0 <= np.bitwise_or.reduce(array, axis=None) < self.action_count:
            raise ValueError(f"expected actions from 0 to {self.action_count - 1}, found {array}")
        return array

    def exchange_frames(self, request: bytes | None = None, images: Sequence[Array] = ()) -> None:
        """Sends `request`, or else `requests`, and fills `responses` and then `images`."""
        frame, response = request or self._request_bytes, self.response_bytes
        try:
            byte_count = self._input.write(frame)
            while byte_count < len(frame):
                byte_count += self._input.write(frame[byte_count:])
            byte_count = self._output.readinto(response) or 0
            if byte_count < len(response):
                self._read_exactly(memoryview(response)[byte_count:])
            for image in images:
                self._read_exactly(image.data.cast("B"))
        except (OSError, EOFError, ValueError):
            raise self._create_exit_error() from None
        except BaseException:
            # After KeyboardInterrupt, the next read would return part of this frame.
            self._finalizer()
            raise

    def _read_exactly(self, buffer: memoryview) -> None:
        while buffer:
            byte_count = self._output.readinto(buffer)
            if not byte_count:
                raise EOFError
            buffer = buffer[byte_count:]

    def send_commands(self, commands: ArrayLike, images: Sequence[Array] = ()) -> None:
        """Exchanges one frame with `commands` in place of steps."""
        self.requests["command"] = commands
        self.exchange_frames(images=images)
        self.requests["command"] = _STEP

    def render_games(self) -> tuple[Array, ...] | None:
        """Returns an RGB image of each game, or None without a render mode."""
        if self.header["render_shape"] is None:
            return None
        images = tuple(np.empty(self.header["render_shape"], np.uint8) for _ in self.requests)
        self.send_commands(_RENDER, images)
        return images

    def close(self) -> None:
        """Stops the process. Raises `AsteroidsError` if it could not save a replay."""
        if message := self._finalizer():
            raise AsteroidsError(message)


def get_feature_indices(header: dict[str, Any], group_name: str, *feature_names: str) -> NDArray[np.intp]:
    """Returns the indices in an observation of the named features: a row for each object of the group."""
    group = {group["name"]: group for group in header["observation"]["groups"]}[group_name]
    row_starts = group["start"] + np.arange(group["rows"]) * len(group["features"])
    columns = [group["features"].index(name) for name in feature_names]
    return np.array([row_starts + column for column in columns], np.intp).T


def _check_seed(seed: int) -> int:
    if not 0 <= seed < _SEED_COUNT:
        raise ValueError(f"seed must be from 0 to {_SEED_COUNT - 1}, found {seed}")
    return seed


class AsteroidsEnv(gymnasium.Env[Array, Any]):
    """One game. `reset(seed=7)` starts the game of `asteroids simulate --seed 7`."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 30}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (640, 480),
        **options: Unpack[GameOptions],
    ) -> None:
        """Starts the process. Raises `AsteroidsError` if it refuses an option."""
        self._batch = batch = _Batch(1, render_mode, render_size, options)
        self.header, self.render_mode, self.metadata = batch.header, render_mode, batch.create_metadata()
        self.observation_space, self.action_space = batch.create_spaces()
        self._observation = batch.get_player_field(batch.responses, "observation")[0]
        self._needs_reset = True

        # A NumPy call costs as much as a step of the game, so one player's steps use prepared frames.
        self._step_frames: dict[int, bytes] = {}
        for action in range(batch.action_count if batch.player_count == 1 else 0):
            batch.requests["buttons"] = action
            self._step_frames[action] = batch.requests.tobytes()
        # The seed, two scores, two rewards, the tick and three flags. An absent player has zeros.
        self._unpack_fields = struct.Struct("<QQQffI???").unpack_from

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Starts an episode. Without `seed`, its seed is drawn from `np_random`."""
        super().reset(seed=seed, options=options)
        game_seed = int(self.np_random.integers(1 << 63)) if seed is None else _check_seed(seed)
        self._batch.requests["seed"] = game_seed
        self._batch.send_commands(_RESET)
        self._needs_reset = False
        observation, _, _, _, info = self._decode_response()
        return observation, info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:  # noqa: ANN401
        """Holds the buttons of `action` for `frame_skip` ticks. The reward is the points scored."""
        if self._needs_reset:
            raise gymnasium.error.ResetNeeded("no episode is in progress; call reset() before step()")
        frame = self._step_frames.get(int(action)) if isinstance(action, (int, np.integer)) else None
        if frame is None:
            shape = self.action_space.shape or ()
            self._batch.requests["buttons"] = self._batch.check_actions(action, shape)
        self._batch.exchange_frames(frame)
        return self._decode_response()

    def _decode_response(self) -> tuple[Array, float, bool, bool, Info]:
        seed, score, score_2, reward, reward_2, tick, terminated, truncated, won = self._unpack_fields(
            self._batch.response_bytes
        )
        info = {"seed": seed, "tick": tick, "score": score + score_2, "won": won}
        if self._batch.player_count > 1:
            info |= {"scores": np.array([score, score_2], np.uint64), "rewards": np.array([reward, reward_2])}
        self._needs_reset = terminated or truncated
        return self._observation.copy(), reward + reward_2, terminated, truncated, info

    def render(self) -> Any:  # noqa: ANN401
        """Returns an RGB image as the window would show it, or None without a render mode."""
        images = self._batch.render_games()
        return images[0] if images else None

    def close(self) -> None:
        """Stops the process, which saves the episode if it is being recorded."""
        self._batch.close()


class AsteroidsVectorEnv(VectorEnv[Array, Any, Array]):
    """A batch of games in one process. A game that has ended is reset by its next step."""

    metadata: dict[str, Any] = AsteroidsEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (640, 480),
        **options: Unpack[GameOptions],
    ) -> None:
        """Starts the process. Raises `AsteroidsError` if it refuses an option."""
        self._batch = batch = _Batch(num_envs, render_mode, render_size, options)
        self.num_envs, self.header, self.render_mode = num_envs, batch.header, render_mode
        self.metadata = self.metadata | batch.create_metadata()
        self.single_observation_space, self.single_action_space = batch.create_spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        self._buttons = batch.get_player_field(batch.requests, "buttons")
        self._observations = batch.get_player_field(batch.responses, "observation")
        self._rewards = batch.get_player_field(batch.responses, "rewards")
        self._full_mask = np.ones(num_envs, np.bool_)
        self._arrays = [batch.responses[name] for name in ("terminated", "truncated", "seed", "tick", "won")]
        self._arrays += [batch.get_player_field(batch.responses, "scores"), self._full_mask]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Starts an episode in each game, or in those where `options["reset_mask"]` is true.

        Game `i` has the seed `seed + i`, or `seed[i]`. An automatic reset adds `num_envs` to a game's seed.
        """
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, int | np.integer):
            seeds = [(_check_seed(int(seed)) + index) % _SEED_COUNT for index in range(self.num_envs)]
        else:
            seeds = seed
        mask = np.asarray((options or {}).get("reset_mask", self._full_mask))
        for name, shape in (("seed", (len(seeds),)), ("reset_mask", mask.shape)):
            if shape != (self.num_envs,):
                raise ValueError(f"{name} must have shape ({self.num_envs},), found {shape}")
        super().reset(seed=None if seeds[0] is None else _check_seed(int(seeds[0])))
        self._batch.requests["seed"] = [
            int(self.np_random.integers(1 << 63)) if value is None else _check_seed(int(value))
            for value in seeds
        ]
        self._batch.send_commands(np.where(mask, _RESET, _OBSERVE))
        observations, _, _, _, info = self._decode_responses()
        return observations, info

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        """Steps each game. One that ended in the last step starts an episode instead, with reward 0."""
        self._buttons[...] = self._batch.check_actions(actions, self._buttons.shape)
        self._batch.exchange_frames()
        return self._decode_responses()

    def _decode_responses(self) -> tuple[Array, Array, Array, Array, Info]:
        terminations, truncations, seeds, ticks, wins, scores, mask = [array.copy() for array in self._arrays]
        rewards = self._rewards.astype(np.float64)
        # Gymnasium pairs each key of an info with a mask of the games that have it.
        info = {"seed": seeds, "tick": ticks, "score": scores, "won": wins}
        info |= {"_seed": mask, "_tick": mask, "_score": mask, "_won": mask}
        if self._batch.player_count > 1:
            info |= {"score": scores.sum(axis=1), "scores": scores, "rewards": rewards}
            info |= {"_scores": mask, "_rewards": mask}
            rewards = rewards.sum(axis=1)
        return self._observations.copy(), rewards, terminations, truncations, info

    def render(self) -> tuple[Any, ...] | None:
        """Returns an RGB image of each game, or None without a render mode."""
        return self._batch.render_games()

    def close_extras(self, **_: object) -> None:
        """Stops the process, which saves the episodes if they are being recorded."""
        self._batch.close()

    def __enter__(self) -> Self:
        """Returns the environment, which the end of the `with` block closes."""
        return self

    def __exit__(self, *_: object) -> None:
        """Closes the environment."""
        self.close()


if "FlatAsteroids-v0" not in gymnasium.registry:
    gymnasium.register(
        "FlatAsteroids-v0", f"{__name__}:AsteroidsEnv", vector_entry_point=f"{__name__}:AsteroidsVectorEnv"
    )
