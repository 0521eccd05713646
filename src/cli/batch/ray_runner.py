"""Runs the tasks of `penumbra batch` on a Ray cluster, with Ray's scheduling and retries.

Usage: ray_runner.py ADDRESS RELEASE COMMAND...

Tasks come on the standard input and events go to the standard output, each a line of JSON. Files come back through
Ray, so only the models need to be on every node.
"""

import ctypes
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
RETRIES = 3
TASKS_IN_FLIGHT = 1024  # Bounds this process's memory; more than most clusters have cores.
PR_SET_PDEATHSIG = 1


def run_task(release: str, command: list[str], task: Json) -> tuple[list[Json], dict[str, bytes]]:
    """Runs on a worker. A process that dies raises, so that Ray tries again."""
    program = command[0] if Path(command[0]).exists() else shutil.which("penumbra")
    if program is None:
        raise FileNotFoundError("a Ray node has no penumbra command")
    # Another release draws other pictures.
    own_release = subprocess.check_output([program, "--version"], text=True).strip().removeprefix("penumbra ")
    if own_release != release:
        raise RuntimeError(f"a Ray worker has Penumbra {own_release}, and this batch needs release {release}")
    with tempfile.TemporaryDirectory() as folder:
        finished = subprocess.run(
            [program, *command[1:]],
            input=json.dumps({**task, "folder": task["folder"] and folder}).encode(),
            env={**os.environ, "PENUMBRA_THREADS": "1"},
            stdout=subprocess.PIPE,
            check=True,
        )
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    return [json.loads(line) for line in finished.stdout.splitlines()], files


def store(folder: Path, files: dict[str, bytes]) -> None:
    """Into the batch's work folder. The command gives each its place once it has the task's events."""
    for name, content in files.items():
        with (folder / name).open("wb") as file:
            file.write(content)
    for name in files:  # Only now, so that they share the wait for the file system's journal.
        with (folder / name).open("ab") as file:
            os.fsync(file.fileno())


def run_all(address: str, release: str, command: list[str], tasks: Iterator[Json]) -> Iterator[Json]:
    import ray

    ray.init(address=address, logging_level="error", log_to_driver=False)
    remote = ray.remote(num_cpus=1, max_retries=RETRIES, retry_exceptions=[subprocess.CalledProcessError])(run_task)
    running: dict[Any, Json] = {}
    while True:
        for task in itertools.islice(tasks, TASKS_IN_FLIGHT - len(running)):
            running[remote.remote(release, command, task)] = task
        if not running:
            return
        [result], _ = ray.wait(list(running))
        task = running.pop(result)
        try:
            events, files = ray.get(result)
        except ray.exceptions.RayError as error:
            events, files = [{"model_index": task["model_index"], "error": str(getattr(error, "cause", error))}], {}
        store(Path(task["folder"]), files)
        yield from events


def main(address: str, release: str, *command: str) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    try:
        for event in run_all(address, release, list(command), map(json.loads, sys.stdin.buffer)):
            print(json.dumps(event), flush=True)
    except ModuleNotFoundError as error:
        sys.exit(f"penumbra: {sys.executable} lacks {error.name}; install Ray, or name another in PENUMBRA_PYTHON")
    except (OSError, ValueError, RuntimeError) as error:
        sys.exit(f"penumbra: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main(*sys.argv[1:])
