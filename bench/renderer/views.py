#!/usr/bin/env python3
"""Colour and depth views around a model at 640x480 with shadows: Penumbra's Python package beside pyrender on llvmpipe.

Run it with the Python of bench/clients/environment.yml, and with the package on its path. Both get the same cameras, 4
samples, and one directional light with a filtered shadow map of 2,048 texels a side. The light moves with each view, so
both draw that map again. Loading the file is not timed; the first frame is. The last pictures must agree.
"""

import argparse
import os
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import penumbra

RESOLUTION = (640, 480)
LUX = 3.0
LIKE_PYRENDER: penumbra.Options = {
    "resolution": RESOLUTION,
    "outputs": ["color", "depth"],
    "plain": True,
    "shadows": "pcf16",
    "shadow_fit": "fitted",
    "shadow_map_size": 2048,
    "ambient": 0,
    "tone_mapping": "none",
    "background_color": (0, 0, 0),
    "ground": False,
    "samples": 4,
}
# The two differ in the shadow's bias, in the sample that gives depth, in the curve that encodes colour, and in the
# normals of a mesh that has none.
MOST_WRONG_DEPTHS, MOST_MEDIAN_COLOR_ERROR = 0.05, 12


@dataclass
class Run:
    seconds: float
    color: np.ndarray
    depth: np.ndarray


def light_direction(share_of_turn: float) -> tuple[float, float, float]:
    angle = 2 * np.pi * share_of_turn
    return (0.7 * np.sin(angle + 3.8), -1, 0.7 * np.cos(angle + 3.8))


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


def run_penumbra(model: Path, views: int, moves_light: bool) -> tuple[Run, list[np.ndarray]]:
    scene = penumbra.Scene(model)
    start = time.perf_counter()
    renderer = penumbra.Renderer(**LIKE_PYRENDER)
    poses, megabytes = [], []
    for view, camera in enumerate(penumbra.Camera().orbit(views)):
        light = penumbra.DirectionalLight(light_direction(view / views if moves_light else 0), intensity=LUX)
        frame = renderer.render(scene, camera, lights=[light])
        poses.append(frame.pose)
        megabytes.append(resident_megabytes())
    seconds = time.perf_counter() - start
    memory = f"{megabytes[views // 10]:.0f} MB after a tenth of the views, {megabytes[-1]:.0f} MB after all"
    print(f"Penumbra, with a {'moving' if moves_light else 'fixed'} light: {seconds:.2f} s; {memory}")
    return Run(seconds, frame.color, frame.depth), poses


def run_pyrender(model: Path, poses: list[np.ndarray]) -> Run:
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    vars(np)["infty"] = np.inf  # pyrender uses this name, which NumPy 2 removed.
    import pyrender
    import trimesh
    from OpenGL import GL

    scene = pyrender.Scene.from_trimesh_scene(trimesh.load_scene(model), bg_color=[0] * 4, ambient_light=[0] * 3)
    light = scene.add(pyrender.DirectionalLight(intensity=LUX))
    camera = scene.add(pyrender.PerspectiveCamera(yfov=np.radians(30)))
    start = time.perf_counter()
    renderer = pyrender.OffscreenRenderer(*RESOLUTION)
    for view, pose in enumerate(poses):
        scene.set_pose(camera, pose)
        scene.set_pose(light, trimesh.geometry.align_vectors([0, 0, -1], light_direction(view / len(poses))))
        color, depth = renderer.render(scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)
    seconds = time.perf_counter() - start
    renderer._platform.make_current()
    print(f"pyrender, on {GL.glGetString(GL.GL_RENDERER).decode()}: {seconds:.2f} s")
    return Run(seconds, color, depth)


def check_pictures(ours: Run, theirs: Run) -> None:
    is_model = (ours.depth > 0) | (theirs.depth > 0)
    wrong_depths = np.mean(~np.isclose(ours.depth, theirs.depth, rtol=0.01)[is_model])
    color_error = np.median(np.abs(ours.color.astype(int) - theirs.color)[is_model])
    print(f"{wrong_depths:.1%} of the model's depths differ by over 1%; its median colour by {color_error:.0f} of 255")
    if wrong_depths > MOST_WRONG_DEPTHS or color_error > MOST_MEDIAN_COLOR_ERROR:
        raise SystemExit("the pictures differ, so their times cannot be compared")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--views", type=int, default=200)
    parser.add_argument("--alone", action="store_true", help="leave out pyrender, to watch memory over many views")
    args = parser.parse_args()
    ours, poses = run_penumbra(args.model, args.views, moves_light=True)
    reusing, _ = run_penumbra(args.model, args.views, moves_light=False)
    print(f"Keeping the shadow map makes Penumbra {ours.seconds / reusing.seconds:.1f} times as fast")
    if not args.alone:
        theirs = run_pyrender(args.model, poses)
        check_pictures(ours, theirs)
        print(f"Like for like, Penumbra is {theirs.seconds / ours.seconds:.1f} times as fast as pyrender")


if __name__ == "__main__":
    main()
