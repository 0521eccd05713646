"""A small labelled scene that the tests of labels, lenses and writers share."""

import cv2
import numpy as np
import penumbra
from command_case import Gltf

CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
CUBE_FACES = np.array(
    [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1]]
    + [[2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]
)
SIZE = (160, 120)
CAMERA = penumbra.Camera(position=(0.1, 0.35, 0.7), focal_point=(0, 0.03, 0), intrinsics=(190, 180, 81, 58))
RENDERER = penumbra.Renderer(resolution=SIZE, shadows="off")


def placed(x=0, y=0, z=0, turn=(0, 0, 0), scale=1):
    matrix = np.eye(4)
    matrix[:3, :3] = cv2.Rodrigues(np.array(turn, float))[0] * scale
    matrix[:3, 3] = x, y, z
    return matrix


def add_box(scene, half_sides, name="", **more):
    return scene.add_mesh(CUBE * half_sides, CUBE_FACES, name=name, flat=True, **more)


def table_top():
    """The hammer has two nodes and is scaled. It hides part of one brick, and the other reaches out of the picture."""
    scene = penumbra.Scene()
    add_box(scene, (0.5, 0.01, 0.4), "table", transform=placed(y=-0.01))
    add_box(scene, (0.06, 0.04, 0.03), "brick 1", transform=placed(0, 0.04, -0.1, (0, 0.5, 0))).label(1, "brick")
    add_box(scene, (0.06, 0.04, 0.03), "brick 2", transform=placed(0.32, 0.04, 0, (0, -0.3, 0))).label(1)
    hammer = scene.add_node("hammer", transform=placed(0, 0.06, 0.08, (0.1, 0.2, 0.4), 2))
    add_box(scene, (0.05, 0.005, 0.005), "handle", parent=hammer)
    add_box(scene, (0.008, 0.02, 0.008), "head", parent=hammer, transform=placed(0.05, turn=(0.3, 0, 0)))
    hammer.label(5, "hammer", instance_id=40)
    return scene


def box_of(mask):
    return cv2.boundingRect(mask.astype(np.uint8))


def seen_from(camera, points):
    """In the camera's axes, as OpenCV has them."""
    pose = np.array(camera["pose_opencv"])
    return (points - pose[:3, 3]) @ pose[:3, :3]


def write_gltf(case, name="table.gltf"):
    """A table and two boxes, of which one has a lid."""

    model = Gltf()
    model.primitive["attributes"]["POSITION"] = model.accessor(CUBE.astype(np.float32))
    model.primitive["indices"] = model.accessor(CUBE_FACES.ravel().astype(np.uint16))
    model.json["nodes"] = [
        {"name": "table", "mesh": 0, "scale": [0.4, 0.01, 0.3]},
        {"name": "tin 1", "mesh": 0, "scale": [0.05] * 3, "translation": [0.1, 0.06, 0]},
        {
            "name": "tin 2",
            "mesh": 0,
            "scale": [0.05] * 3,
            "translation": [-0.1, 0.06, 0.1],
            "rotation": [0, 0.6, 0, 0.8],
        },
        {"name": "chest", "mesh": 0, "scale": [0.07] * 3, "translation": [0, 0.08, -0.15], "children": [4]},
        {"name": "chest lid", "mesh": 0, "scale": [1.1, 0.1, 1.1], "translation": [0, 1.1, 0]},
    ]
    return case.write(name, model.text())
