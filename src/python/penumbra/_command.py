"""The command's other subcommands, as functions. A keyword is a flag: `no_ground=True`, `resolution=(640, 480)`.

A flag that may be repeated takes a list: `cameras=["a.json", "b.json"]`, `point_light=[(0, 2, 0), (1, 2, 0)]`.
`joint`, `label_class` and `label_instance` take dictionaries.
"""

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from penumbra._camera import describe_intrinsics
from penumbra._native import FOLDER, AnyPath, Error, path_list

PROGRAM = FOLDER / "penumbra"
_FILE_LISTS = ("cameras",)
_RULES = ("label_class", "label_instance")
_LIGHTS = ("light_direction", "point_light", "spot_light")


def command_environment() -> dict[str, str]:
    """Makes `penumbra batch --ray` use this Python's Ray."""
    return {"PENUMBRA_PYTHON": sys.executable, **os.environ}


def _path_word(path: AnyPath) -> str:
    """A word that is not taken for a flag. It stays relative, because the working folder's name is no glob."""
    word = os.fsdecode(path)
    return word if word.startswith(("/", "~")) else "./" + word


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _flag_words(name: str, value: Any) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool | np.bool_):
        return [flag] if value else []
    if not _is_several(value):
        return [f"{flag}={os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else value}"]
    if isinstance(value, Mapping):
        return [f"{flag}={key}={one}" for key, one in value.items()]
    values = list(value)
    if name in _FILE_LISTS:
        if not values:
            raise Error(f"{name} is an empty list")
        return [f"{flag}={_path_word(path)}" for path in values]
    if name in _RULES:
        return [f"{flag}={rule}" for rule in values]
    if name in _LIGHTS and all(_is_several(light) or "," in str(light) for light in values):
        return [word for light in values for word in _flag_words(name, light)]
    if name == "intrinsics":
        values = list(describe_intrinsics(values).values())
    return [f"{flag}={','.join(map(str, np.ravel(np.array(values, object))))}"]


def _run(subcommand: str, flags: dict[str, Any], paths: Iterable[AnyPath] = ()) -> str:
    words = [str(PROGRAM), subcommand, *map(_path_word, paths)]  # Before the flags, of which some take several words.
    words += [word for name, value in flags.items() for word in _flag_words(name, value)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", env=command_environment())
    lines = [line.removeprefix("penumbra: ") for line in done.stderr.splitlines() if line.startswith("penumbra: ")]
    if done.returncode != 0:
        raise Error("\n".join(lines) or f"the command ended with status {done.returncode}")
    for line in lines:
        warnings.warn(line.removeprefix("warning: "), stacklevel=3)
    return done.stdout


def batch(inputs: AnyPath | Iterable[AnyPath], output: AnyPath, **flags: Any) -> dict[str, Any]:
    """Runs `penumbra batch`, and returns its manifest. If a model fails, the rest are done before Error is raised."""
    _run("batch", {"output": output, **flags}, path_list(inputs))
    return dict(json.loads(Path(output, "manifest.json").read_bytes()))


def animate(model: AnyPath, output: AnyPath, **flags: Any) -> None:
    """Writes a turntable or the model's animation, as `penumbra animate` does."""
    _run("animate", {"output": output, **flags}, [model])


def compare_shadows(model: AnyPath, output: AnyPath, **flags: Any) -> None:
    """Writes a sheet of every shadow mode, as `penumbra compare-shadows` does."""
    _run("compare-shadows", {"output": output, **flags}, [model])


def depth_precision(near: float, far: float, **flags: Any) -> dict[str, Any]:
    """The smallest steps that each depth buffer resolves, as `penumbra depth-precision --json` prints them."""
    return dict(json.loads(_run("depth-precision", {"near": near, "far": far, "json": True, **flags})))
