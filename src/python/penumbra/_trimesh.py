"""Reads trimesh's objects through their attributes, so that it need not be installed."""

from typing import Any

import numpy as np

from penumbra._material import Material, linear_colors


def _material_of(source: Any) -> Material:
    if not hasattr(source, "baseColorTexture"):
        color = (1, 1, 1) if source.image else linear_colors([source.main_color])[0]
        return Material(color=color, texture=source.image and np.asarray(source.image.convert("RGBA")))
    return Material(
        color=(1, 1, 1) if source.baseColorFactor is None else np.asarray(source.baseColorFactor) / 255,
        metallic=1 if source.metallicFactor is None else source.metallicFactor,
        roughness=1 if source.roughnessFactor is None else source.roughnessFactor,
        emissive=(0, 0, 0) if source.emissiveFactor is None or source.emissiveTexture else source.emissiveFactor,
        texture=source.baseColorTexture and np.asarray(source.baseColorTexture.convert("RGBA")),
        alpha_mode=source.alphaMode and source.alphaMode.lower(),
    )


def mesh_arguments(mesh: Any) -> dict[str, Any]:
    """For Scene.add_mesh, from a Trimesh or a PointCloud."""
    if not hasattr(mesh, "faces"):
        return {"vertices": mesh.vertices, "colors": mesh.colors if len(mesh.colors) else None}
    arguments = {"vertices": mesh.vertices, "faces": mesh.faces}
    visual = mesh.visual
    if visual.kind == "vertex":
        arguments["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        corners = np.asarray(mesh.vertices)[mesh.faces].reshape(-1, 3)
        faces = np.arange(len(corners)).reshape(-1, 3)
        arguments = {"vertices": corners, "faces": faces, "colors": np.repeat(visual.face_colors, 3, axis=0)}
    elif visual.kind == "texture":
        arguments["material"] = _material_of(visual.material)
        if visual.uv is not None:
            arguments["uvs"] = np.asarray(visual.uv) * (1, -1) + (0, 1)  # Its v runs upwards.
    return arguments
