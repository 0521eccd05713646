#!/usr/bin/env python3
"""Time and peak memory from command to files at 1280x720: `penumbra render` beside `f3d --output` on llvmpipe.

Run it under xvfb-run, so that starting the X server counts for neither.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

MODELS = ("RobotArm/so101.glb", "Apartment/apartment.glb")


def measure(command: list[str | Path], cache: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of its largest process."""
    start = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, "XDG_CACHE_HOME": cache}, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("penumbra", type=Path, help="the command")
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    print(f"{'model':12}{'shader cache':>13}{'ours, s':>9}{'f3d, s':>8}{'ratio':>7}{'ours, MB':>10}{'f3d, MB':>9}")
    for model in MODELS:
        for warm in (False, True):
            with tempfile.TemporaryDirectory() as scratch:
                shared = [args.models / model, "--resolution=1280,720", f"--output={scratch}/picture.png"]
                commands = [
                    [args.penumbra.resolve(), "render", *shared, f"--depth={scratch}/depth.npy"],
                    ["f3d", *shared],
                ]
                runs = [
                    [measure(command, scratch if warm else tempfile.mkdtemp(dir=scratch)) for command in commands]
                    for _ in range(args.runs + 1)
                ][1:]
            ours, theirs = ([statistics.median(values) for values in zip(*each)] for each in zip(*runs))
            times = f"{ours[0]:9.2f}{theirs[0]:8.2f}{ours[0] / theirs[0]:7.2f}"
            print(
                f"{Path(model).parent.name:12}{'warm' if warm else 'empty':>13}{times}{ours[1]:10.0f}{theirs[1]:9.0f}"
            )


if __name__ == "__main__":
    main()
