"""Command line, timing and output shared by the client scripts."""

import argparse
import json
import os
import resource
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from PIL import Image

# Images by name, top row first. 8-bit images are saved as PNG, the others as .npy.
Images = dict[str, np.ndarray]
Scene = TypeVar("Scene")


class Workload(Protocol):
    """One scene of one client, with its OpenGL context."""

    def advance(self, frame: int) -> None:
        """Move the scene to the given frame. Not timed."""

    def render(self) -> Images:
        """Draw the scene and read the result back. Timed."""

    def gl_string(self, name: str) -> str:
        """Return the driver's "RENDERER" or "VERSION" string."""

    def close(self) -> None:
        """Release the context."""


def select_platform() -> str:
    """Return "egl" or "osmesa". Call this before importing anything that loads OpenGL."""
    platform = os.environ.get("MUJOCO_GL") or os.environ.get("PYOPENGL_PLATFORM") or "egl"
    if platform not in ("egl", "osmesa"):
        raise SystemExit(f"the platform must be egl or osmesa, not {platform}")
    os.environ["MUJOCO_GL"] = os.environ["PYOPENGL_PLATFORM"] = platform
    return platform


def save_images(images: Images, directory: Path, prefix: str) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for name, pixels in images.items():
        if pixels.dtype == np.uint8:
            Image.fromarray(pixels).save(directory / f"{prefix}-{name}.png")
        else:
            np.save(directory / f"{prefix}-{name}.npy", pixels)


def run(client: str, scenes: Mapping[str, Scene], create: Callable[[Scene], Workload]) -> None:
    """Render the scene named on the command line, save its last frame and print the timings."""
    parser = argparse.ArgumentParser(description=f"Render a {client} scene and time it.")
    parser.add_argument("--scene", choices=list(scenes), default=next(iter(scenes)))
    parser.add_argument("--frames", type=int, default=10, help="including the first (default 10)")
    parser.add_argument("--out", type=Path, required=True, help="directory for the last frame")
    args = parser.parse_args()
    if args.frames < 2:
        parser.error("--frames must be at least 2: the first frame is reported separately")

    workload = create(scenes[args.scene])
    times_ms: list[float] = []
    images: Images = {}
    for frame in range(args.frames):
        workload.advance(frame)
        start = time.perf_counter()
        images = workload.render()
        times_ms.append((time.perf_counter() - start) * 1000)

    result = {
        "client": client,
        "scene": args.scene,
        "renderer": workload.gl_string("RENDERER"),
        "version": workload.gl_string("VERSION"),
        "first_frame_ms": round(times_ms[0], 2),
        "ms_per_frame": round(statistics.median(times_ms[1:]), 2),
        "peak_rss_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, 1),
    }
    workload.close()
    save_images(images, args.out, f"{client}-{args.scene}")
    print(json.dumps(result))
