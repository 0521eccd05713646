#!/usr/bin/python3
"""Views of a table with 20 objects at 640x480: Penumbra with every label, beside Blender's Eevee on llvmpipe.

Run it under xvfb-run, with the package on the path. Both get the same meshes, poses and cameras, one sun with shadows,
and 4 samples; the objects and the camera move in every view. Neither's start nor its first view is timed.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import penumbra
from numpy.typing import NDArray

Array = NDArray[np.float64]
LABELS = ["ids", "normals", "camera_normals", "albedo", "ray_distance", "instance_ids", "class_ids", "instances"]
VIEW_ANGLE = 42
LLVMPIPE = {
    "__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json",
    "GALLIUM_DRIVER": "llvmpipe",
}


def make_scene(views: int, rings: int) -> dict[str, Array]:
    """Z is up. The objects are lumpy balls, 6 to 16 cm across."""
    random = np.random.default_rng(0)
    down, around = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.arange(rings) * 2 * np.pi / rings, indexing="ij")
    ball = np.dstack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)]).reshape(-1, 3)
    here = np.arange(rings * rings)
    beside = here - here % rings + (here + 1) % rings
    poses = np.tile(np.eye(4), (views + 1, 20, 1, 1))
    for view in poses:
        view[:, :2, 3] = (np.array(divmod(random.permutation(25)[:20], 5)).T - 2) * 0.16
        view[:, 2, 3] = 0.07
    lumps = [1 + 0.2 * np.sin(ball @ random.normal(0, 4, (3, 1))) for _ in range(20)]
    return {
        "vertices": np.array([ball * lump * random.uniform(0.03, 0.07, 3) for lump in lumps]),
        "faces": np.r_[np.c_[here, beside + rings, beside], np.c_[here, here + rings, beside + rings]],
        "table": np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * 0.6,
        "colors": random.uniform(0.05, 0.8, (20, 3)),
        "poses": poses,
    }


class Views:
    def __init__(self, arrays: dict[str, Array]) -> None:
        self.poses = arrays["poses"]
        self.scene = penumbra.Scene(up="+Z")
        self.scene.add_mesh(arrays["table"], [[0, 1, 2], [0, 2, 3]], name="table")
        self.objects = [
            self.scene.add_mesh(vertices, arrays["faces"], material=penumbra.Material(color=color)).label(number + 1)
            for number, (vertices, color) in enumerate(zip(arrays["vertices"], arrays["colors"]))
        ]
        self.cameras = penumbra.Camera(elevation=35, distance=1.1, view_angle=VIEW_ANGLE).orbit(len(self.poses))
        self.renderer = penumbra.Renderer(resolution=(640, 480))

    def draw(self, view: int, labelled: bool) -> penumbra.Frame:
        earlier = self.scene.copy() if labelled else None
        for node, pose in zip(self.objects, self.poses[view]):
            node.transform = pose
        more = (
            {"outputs": ["color", "depth", *LABELS], "flow_scene": earlier}
            if labelled
            else {"outputs": ["color", "depth"]}
        )
        return self.renderer.render(self.scene, self.cameras[view], **more)  # type: ignore[arg-type]

    def store(self, folder: Path) -> None:
        with penumbra.Dataset(folder, coco=True, bop=True) as data:
            for view in range(1, len(self.poses)):
                data.add(view, self.draw(view, True))


def timed(work: Callable[[], object]) -> Array:
    """Seconds on the clock, and of the processor."""
    before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_SELF)[:2])
    work()
    return np.array([time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_SELF)[:2])]) - before


def time_blender(folder: Path, arrays: dict[str, Array], cameras: list[Array]) -> Array:
    np.savez(folder / "scene.npz", **arrays, cameras=cameras, view_angle=VIEW_ANGLE)
    script = Path(__file__).with_name("training_data_blender.py")
    line = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", str(script)]
    subprocess.run(line, cwd=folder, env=os.environ | LLVMPIPE, stdout=subprocess.DEVNULL, check=True)
    return np.loadtxt(folder / "seconds.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--views", type=int, default=50)
    parser.add_argument("--blender-views", type=int, default=5, help="0 leaves Blender out")
    parser.add_argument("--rings", type=int, default=64, help="each object has twice its square in triangles")
    parser.add_argument("--keep", type=Path, help="a new folder for the files of both")
    args = parser.parse_args()
    arrays = make_scene(args.views, args.rings)
    views = Views(arrays)
    views.draw(0, True)
    # By turns, so that both meet the same noise.
    pairs = [
        [timed(partial(views.draw, view + 1, labelled)) for labelled in (False, True)] for view in range(args.views)
    ]
    plain, labelled = np.median(pairs, axis=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        stored = timed(lambda: views.store(folder / "penumbra")) / args.views
        rows = {"Colour and depth": plain, "With every label": labelled, "And all files, with COCO and BOP": stored}
        if args.blender_views:
            cameras = [views.draw(view, False).pose for view in range(args.blender_views + 1)]
            rows["Blender: colour and depth, as files"] = theirs = time_blender(folder, arrays, cameras)
    for name, (clock, processor) in rows.items():
        print(f"{name:36} {1000 * clock:8.1f} ms a view, {1000 * processor:8.1f} ms of the processor")
    print("The labels add {:.0%} ({:.0%} of the processor's time)".format(*(labelled / plain - 1)))
    if args.blender_views:
        print("Blender takes {:.1f} ({:.1f}) times as long as the labelled views".format(*(theirs / labelled)))
        print("and {:.1f} ({:.1f}) times as long as those with their files".format(*(theirs / stored)))


if __name__ == "__main__":
    main()
