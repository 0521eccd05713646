#!/usr/bin/env python3
"""A randomised table top to COCO and BOP. Usage: table_top.py OUTPUT [VIEWS]"""

import sys

import numpy as np
import penumbra
from numpy.typing import NDArray

# Each class is an outline of radii and heights in metres, which is turned as on a lathe.
OUTLINES = {
    "cup": [(0, 0), (0.03, 0), (0.042, 0.1), (0.038, 0.1), (0.027, 0.006), (0, 0.006)],
    "bottle": [(0, 0), (0.035, 0), (0.035, 0.12), (0.03, 0.14), (0.013, 0.17), (0.013, 0.21), (0, 0.21)],
    "bowl": [(0, 0), (0.03, 0), (0.055, 0.022), (0.065, 0.05), (0.061, 0.05), (0.05, 0.024), (0, 0.006)],
    "tin": [(0, 0), (0.04, 0), (0.04, 0.06), (0, 0.06)],
}


def turned(outline: list[tuple[float, float]], steps: int = 48) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    angles = np.arange(steps) * 2 * np.pi / steps
    vertices = [
        (radius * np.sin(angle), height, radius * np.cos(angle)) for radius, height in outline for angle in angles
    ]
    here = np.arange(len(vertices) - steps)
    beside = here - here % steps + (here + 1) % steps
    return np.array(vertices), np.r_[np.c_[here, beside, beside + steps], np.c_[here, beside + steps, here + steps]]


scene = penumbra.Scene()
table = scene.add_mesh(*turned([(0, -0.03), (0.6, -0.03), (0.6, 0), (0, 0)], 96), name="table")
objects = []
for class_id, (name, outline) in enumerate(OUTLINES.items(), 1):
    first = scene.add_mesh(*turned(outline), name=name).label(class_id, name)
    objects += [first, *(first.instance() for _ in range(4))]

renderer = penumbra.Renderer(resolution=(640, 480), ground=False)
with penumbra.Dataset(sys.argv[1], coco=True, bop=True) as data:
    for index in data.missing(range(int(sys.argv[2]) if len(sys.argv) > 2 else 100)):
        random = np.random.default_rng(index)  # A view depends on its index alone, so any run may draw it.
        for node, cell in zip(objects, random.permutation(25)):
            pose = np.eye(4)
            pose[[0, 2], 3] = (np.array(divmod(cell, 5)) - 2) * 0.16 + random.uniform(-0.014, 0.014, 2)
            node.transform = pose
            node.update_material(color=random.uniform(0.15, 0.95, 3) ** 2, roughness=random.uniform(0.2, 0.8))
        table.update_material(color=random.uniform(0.25, 0.6) * np.array([1, 0.8, 0.6]))
        camera = penumbra.Camera(
            azimuth=random.uniform(0, 360),
            elevation=random.uniform(20, 55),
            distance=random.uniform(0.9, 1.2),
            intrinsics=(615, 615, 319.5, 239.5),
        )
        data.add(index, renderer.render(scene, camera, outputs=data.outputs))
