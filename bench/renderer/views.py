#!/usr/bin/env python3
"""Colour and depth views around a model at 640x480 with shadows: Penumbra's Python package beside pyrender on llvmpipe.

Run it with the Python of bench/clients/environment.yml, and with the package on its path. Both get the same cameras,
one directional light and 4 samples. Loading the file is not timed; the first frame is.
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np
import penumbra

RESOLUTION = (640, 480)
LIGHT = penumbra.DirectionalLight((0.4, -1, -0.6))


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


def time_penumbra(model: Path, views: int) -> tuple[float, list[np.ndarray]]:
    scene = penumbra.Scene(model)
    start = time.perf_counter()
    renderer = penumbra.Renderer(resolution=RESOLUTION, outputs=["color", "depth"], lights=[LIGHT])
    poses = []
    for view, camera in enumerate(penumbra.Camera().orbit(views), 1):
        poses.append(renderer.render(scene, camera).pose)
        if view % max(views // 5, 1) == 0:
            print(f"after {view} views: {resident_megabytes():.0f} MB")
    return time.perf_counter() - start, poses


def time_pyrender(model: Path, poses: list[np.ndarray]) -> float:
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    vars(np)["infty"] = np.inf  # pyrender uses this name, which NumPy 2 removed.
    import pyrender
    import trimesh
    from OpenGL import GL

    scene = pyrender.Scene.from_trimesh_scene(trimesh.load_scene(model), ambient_light=[0.3] * 3)
    scene.add(pyrender.DirectionalLight(intensity=3), pose=trimesh.geometry.align_vectors([0, 0, -1], LIGHT.direction))
    camera = scene.add(pyrender.PerspectiveCamera(yfov=np.radians(30)))
    start = time.perf_counter()
    renderer = pyrender.OffscreenRenderer(*RESOLUTION)
    for pose in poses:
        scene.set_pose(camera, pose)
        _, depth = renderer.render(scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)
    seconds = time.perf_counter() - start
    renderer._platform.make_current()
    print(
        f"pyrender drew {np.count_nonzero(depth)} pixels of the last view on {GL.glGetString(GL.GL_RENDERER).decode()}"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--views", type=int, default=200)
    parser.add_argument("--alone", action="store_true", help="leave out pyrender, to watch memory over many views")
    args = parser.parse_args()
    ours, poses = time_penumbra(args.model, args.views)
    print(f"Penumbra: {ours:.2f} s")
    if not args.alone:
        theirs = time_pyrender(args.model, poses)
        print(f"pyrender: {theirs:.2f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
