#!/usr/bin/env python3
"""Colour and depth views of textured meshes with pyrender, as for a synthetic data set."""

import os
from dataclasses import dataclass
from pathlib import Path

import common
import numpy as np
import trimesh
from PIL import Image

common.select_platform()
vars(np)["infty"] = np.inf  # pyrender 0.1.45 uses this name, which NumPy 2 removed.

import pyrender  # noqa: E402
from OpenGL import GL  # noqa: E402

SHADOWS = pyrender.RenderFlags.SHADOWS_DIRECTIONAL | pyrender.RenderFlags.SHADOWS_SPOT


@dataclass(frozen=True)
class Scene:
    flags: int = SHADOWS
    bottles: bool = False


SCENES = {
    "shadows": Scene(),
    "no-shadows": Scene(flags=pyrender.RenderFlags.NONE),
    "bottles": Scene(bottles=True),
}


def look_at_origin(eye: tuple[float, float, float]) -> np.ndarray:
    """Return the pose of a camera or light at `eye`, with +z as up."""
    back = np.array(eye) / np.linalg.norm(eye)
    right = np.cross([0.0, 0.0, 1.0], back)
    right /= np.linalg.norm(right)
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(back, right), back, eye])
    return pose


def textured(mesh: trimesh.Trimesh, colour: tuple[int, int, int], smooth: bool) -> pyrender.Mesh:
    """Project a 512x512 checker texture onto the mesh from above."""
    rows, columns = np.indices((512, 512)) // 64
    texels = np.where(((rows + columns) % 2 == 0)[..., None], colour, (235, 235, 235))
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.fromarray(texels.astype(np.uint8)),
        baseColorFactor=[255, 255, 255, 255],
        metallicFactor=0.1,
        roughnessFactor=0.5,
    )
    mesh.visual = trimesh.visual.TextureVisuals(uv=mesh.vertices[:, :2] * 0.5, material=material)
    return pyrender.Mesh.from_trimesh(mesh, smooth=smooth)


def ring() -> pyrender.Mesh:
    mesh = trimesh.creation.torus(0.5, 0.2, major_sections=128, minor_sections=64)
    return textured(mesh, (210, 70, 30), smooth=True)


def bottle() -> pyrender.Mesh:
    """Load a glTF model with colour, normal, metal-roughness, occlusion and emission maps."""
    mesh = trimesh.load_mesh(Path(os.environ.get("MODELS", "."), "WaterBottle/WaterBottle.gltf"))
    mesh.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0]))
    mesh.apply_scale(6.0)
    return pyrender.Mesh.from_trimesh(mesh)


class ViewsWorkload:
    def __init__(self, scene: Scene) -> None:
        self.flags = scene.flags
        self.scene = pyrender.Scene(bg_color=[0.1, 0.1, 0.15, 1.0], ambient_light=[0.05] * 3)
        floor = trimesh.creation.box([6.0, 6.0, 0.1])
        self.scene.add(textured(floor, (110, 120, 130), smooth=False))
        mesh = bottle() if scene.bottles else ring()
        for index, (x, y) in enumerate([(-1, -1), (1, -1), (1, 1), (-1, 1)]):
            pose = trimesh.transformations.euler_matrix(0.4 * index, 0.3, 0.0)
            pose[:3, 3] = x, y, 0.8
            self.scene.add(mesh, pose=pose)
        sun = pyrender.DirectionalLight(intensity=2.0)
        self.scene.add(sun, pose=look_at_origin((2.0, -2.0, 4.0)))
        spot = pyrender.SpotLight(intensity=40.0, innerConeAngle=0.3, outerConeAngle=0.6)
        self.scene.add(spot, pose=look_at_origin((-2.5, -1.0, 4.0)))
        self.camera = self.scene.add(pyrender.PerspectiveCamera(yfov=0.8, znear=0.1, zfar=30.0))
        self.renderer = pyrender.OffscreenRenderer(640, 480)

    def advance(self, frame: int) -> None:
        angle = 0.5 + 0.1 * frame
        eye = (4.5 * np.cos(angle), 4.5 * np.sin(angle), 3.5)
        self.scene.set_pose(self.camera, look_at_origin(eye))

    def render(self) -> common.Images:
        colour, depth = self.renderer.render(self.scene, self.flags)
        return {"colour": colour, "depth": depth}

    def gl_string(self, name: str) -> str:
        return GL.glGetString(getattr(GL, f"GL_{name}")).decode()

    def close(self) -> None:
        self.renderer.delete()


if __name__ == "__main__":
    common.run("pyrender", SCENES, ViewsWorkload)
