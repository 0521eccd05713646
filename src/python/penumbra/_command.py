"""The command's other subcommands, as functions. A keyword is a flag: `no_ground=True`, `resolution=(640, 480)`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from penumbra._native import FOLDER, AnyPath, Error

PROGRAM = FOLDER / "penumbra"


def command_environment() -> dict[str, str]:
    """Makes `penumbra batch --ray` use this Python's Ray."""
    return {"PENUMBRA_PYTHON": sys.executable, **os.environ}


def _run(subcommand: str, flags: dict[str, Any], paths: Iterable[AnyPath] = ()) -> str:
    words = [str(PROGRAM), subcommand]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Iterable) and not isinstance(value, str):
            value = ",".join(map(str, value))
        if value is not None and value is not False:
            words.append(flag if value is True else f"{flag}={value}")
    words += [os.path.abspath(path) for path in paths]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", env=command_environment())
    if done.returncode != 0:
        lines = [line.removeprefix("penumbra: ") for line in done.stderr.splitlines() if line.startswith("penumbra: ")]
        raise Error("\n".join(lines) or f"the command ended with status {done.returncode}")
    return done.stdout


def batch(inputs: AnyPath | Iterable[AnyPath], output: AnyPath, **flags: Any) -> dict[str, Any]:
    """Runs `penumbra batch`, and returns its manifest. If a model fails, the rest are done before Error is raised."""
    _run("batch", {"output": output, **flags}, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    return dict(json.loads(Path(output, "manifest.json").read_bytes()))


def compare_shadows(model: AnyPath, output: AnyPath, **flags: Any) -> None:
    """Writes a sheet of every shadow mode, as `penumbra compare-shadows` does."""
    _run("compare-shadows", {"output": output, **flags}, [model])


def depth_precision(near: float, far: float, **flags: Any) -> dict[str, Any]:
    """The smallest steps that each depth buffer resolves, as `penumbra depth-precision --json` prints them."""
    return dict(json.loads(_run("depth-precision", {"near": near, "far": far, "json": True, **flags})))
