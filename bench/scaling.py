#!/usr/bin/python3
"""How the yardstick's scenes scale: with threads, with processes and with ten times the work."""

import argparse
import json
import os
import re
import runpy
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

REPEATS = 2


@dataclass(frozen=True)
class Yardstick:
    program: Path
    driver: Path
    models: Path

    def start(self, *words: str, seconds: float = 1, **variables: str) -> subprocess.Popen[str]:
        command = [str(self.program), *words, "--models", str(self.models), "--seconds", str(seconds)]
        env = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": str(self.driver), **variables}
        return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def frames_a_second(self, *words: str, processes: int = 1, seconds: float = 1, **variables: str) -> float:
        """Of all the processes together."""

        def once() -> float:
            running = [self.start(*words, seconds=seconds, **variables) for _ in range(processes)]
            return sum(1000 / float(json.loads(process.communicate()[0])["frame_ms"]) for process in running)

        return max(once() for _ in range(REPEATS))

    def times(self, scene: str, planned_threads: int) -> np.ndarray:
        """For each pass on one thread: the time outside jobs, of the longest chains of jobs, and of all jobs."""

        def totals(seconds: float) -> np.ndarray:
            variables = {"PENUMBRA_THREADS": "1", "PENUMBRA_PLANNED_THREADS": str(planned_threads)}
            _, log = self.start(scene, seconds=seconds, PENUMBRA_STATS="1", **variables).communicate()
            names = (r"between waits \(ns\)", r"waited for \(ns\)", r"waiting \(ns\)", "exec: passes")
            return np.array([int(re.findall(rf"{name} +(\d+)", log)[0]) for name in names])

        def once() -> np.ndarray:
            steady = totals(2) - totals(0)  # The difference leaves out loading and compiling.
            return np.array(np.maximum(steady[:3], 0) / steady[3])

        return np.array(np.min([once() for _ in range(REPEATS)], axis=0))


def write_sphere(path: Path, triangles: int) -> str:
    side = round((triangles / 2) ** 0.5)
    down, around = np.meshgrid(np.linspace(0, np.pi, side + 1), np.linspace(0, 2 * np.pi, side + 1))
    points = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], -1)
    corners = np.arange((side + 1) ** 2).reshape(side + 1, -1)[:-1, :-1].reshape(-1, 1, 1)
    faces = np.zeros(2 * side**2, [("count", "u1"), ("indices", "<i4", 3)])
    faces["count"] = 3
    faces["indices"] = (corners + [[0, side + 1, 1], [1, side + 1, side + 2]]).reshape(-1, 3)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {(side + 1) ** 2}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"]
    path.write_bytes("\n".join(header).encode() + points.astype("<f4").tobytes() + faces.tobytes())
    return str(path)


def report_threads(yardstick: Yardstick) -> None:
    cores = len(os.sched_getaffinity(0))
    print(f"{'scene':10}{'threads/processes':>18}{'serial':>8}{'chain':>7}{'extra work':>12}{'predicted at 16':>17}")
    for scene in subprocess.check_output([yardstick.program, "--list"], text=True).split():
        processes = yardstick.frames_a_second(scene, processes=cores, PENUMBRA_THREADS="1")
        threads = yardstick.frames_a_second(scene)
        alone = yardstick.times(scene, 1)
        serial, chain, jobs = yardstick.times(scene, 16) / (alone[0] + alone[2])
        gain = 1 / (serial + chain + (jobs - chain) / 16)  # Brent's bound.
        shares = f"{serial:8.1%}{chain:7.1%}{serial + jobs - 1:12.0%}"
        print(f"{scene:10}{threads / processes:18.0%}{shares}{gain:16.1f}x", flush=True)


def report_processes(yardstick: Yardstick) -> None:
    eight, two = (yardstick.frames_a_second("robot", processes=count, seconds=8) for count in (8, 2))
    print(f"Eight processes draw {eight / two:.0%} of the frames that two do")


def report_work(yardstick: Yardstick) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        commands: dict[str, Callable[[int], list[str]]] = {
            "triangles": lambda n: ["scan", "--model", write_sphere(Path(scratch, "sphere.ply"), 400_000 * n)],
            "draws": lambda n: ["draws", "--draws", str(10_000 * n)],
            "pixels": lambda n: ["interior", "--scale", str(0.6 * n**0.5)],
        }
        for name, command in commands.items():
            ratio = yardstick.frames_a_second(*command(1)) / yardstick.frames_a_second(*command(10))
            print(f"Ten times the {name} take {ratio:.1f} times as long", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the driver's libglvnd vendor file (JSON)")
    parser.add_argument("--models", type=Path, required=True)
    args = parser.parse_args()
    program = runpy.run_path(str(Path(__file__).parent / "yardstick/compare"))["build"]()
    yardstick = Yardstick(program, args.driver.resolve(), args.models)
    report_threads(yardstick)
    report_processes(yardstick)
    report_work(yardstick)


if __name__ == "__main__":
    main()
