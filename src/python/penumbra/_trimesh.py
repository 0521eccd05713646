"""Reads trimesh's objects through their attributes, so that it need not be installed."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbra._material import Material, linear_colors

MeshArguments = dict[str, Any]


def _pixels(image: Any) -> NDArray[np.uint8] | None:
    if image is None:
        return None
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey at 255.
        return np.repeat((np.asarray(image) >> 8).astype(np.uint8)[..., None], 3, axis=2)
    return np.asarray(image.convert("RGBA"))


def _simple_material(source: Any) -> Material:
    """As the reader of OBJ files has it: the map replaces the colour."""
    color = linear_colors([source.main_color])[0]
    if source.image is not None:
        color[:3] = 1
    opacity = np.ravel(np.asarray(source.kwargs.get("d", 1), float))[0]
    color[3] *= opacity if 0 < opacity < 1 else 1
    return Material(color=color, texture=_pixels(source.image), roughness=(2 / (source.glossiness + 2)) ** 0.25)


def _material_of(source: Any) -> Material:
    if not hasattr(source, "baseColorTexture"):
        return _simple_material(source)
    return Material(
        color=(1, 1, 1) if source.baseColorFactor is None else np.asarray(source.baseColorFactor) / 255,
        metallic=1 if source.metallicFactor is None else source.metallicFactor,
        roughness=1 if source.roughnessFactor is None else source.roughnessFactor,
        emissive=(0, 0, 0) if source.emissiveFactor is None else source.emissiveFactor,
        texture=_pixels(source.baseColorTexture),
        alpha_mode=(source.alphaMode or "opaque").lower(),  # type: ignore[arg-type]
        alpha_cutoff=0.5 if source.alphaCutoff is None else source.alphaCutoff,
        double_sided=bool(source.doubleSided),
        metallic_roughness_texture=_pixels(source.metallicRoughnessTexture),
        normal_texture=_pixels(source.normalTexture),
        occlusion_texture=_pixels(source.occlusionTexture),
        emissive_texture=_pixels(source.emissiveTexture),
    )


def _is_gltf(mesh: Any) -> bool:
    return "from_gltf_primitive" in getattr(mesh, "metadata", ())


def _vertex_colors(mesh: Any, colors: Any) -> NDArray[Any]:
    """glTF's are linear, whatever their type. Those of other formats are sRGB."""
    given = np.asarray(colors)
    return given / np.iinfo(given.dtype).max if _is_gltf(mesh) and given.dtype.kind in "iu" else given


def _path_arguments(path: Any) -> MeshArguments:
    vertices = np.asarray(path.vertices)
    lines = [np.asarray(entity.discrete(vertices)) for entity in path.entities]
    pairs = [np.stack([line[:-1], line[1:]], axis=1).reshape(-1, vertices.shape[1]) for line in lines if len(line)]
    ends = np.pad(np.concatenate([vertices[:0], *pairs]), ((0, 0), (0, 3 - vertices.shape[1])))
    arguments = {"vertices": ends, "faces": np.arange(len(ends)).reshape(-1, 2)}
    if path.colors is not None:
        arguments["colors"] = np.repeat(path.colors, [2 * max(len(line) - 1, 0) for line in lines], axis=0)
    return arguments


def _surface_arguments(mesh: Any) -> Iterator[MeshArguments]:
    faces = np.asarray(mesh.faces)
    arguments = {"vertices": mesh.vertices, "faces": faces}
    if _is_gltf(mesh):  # What glTF says of a mesh without normals or a material.
        default = Material(color=(1, 1, 1), metallic=1, roughness=1, double_sided=False)
        arguments |= {"flat": True, "material": default}
    # Asking would make trimesh compute normals, which round every edge off. Its own exporters look in the cache too.
    if "vertex_normals" in getattr(mesh, "_cache", ()):
        arguments["normals"] = mesh.vertex_normals
    visual = mesh.visual
    if visual.kind == "vertex":
        yield arguments | {"colors": _vertex_colors(mesh, visual.vertex_colors)}
    elif visual.kind == "face":
        corners = {
            name: np.asarray(arguments[name])[faces.ravel()] for name in arguments.keys() & {"vertices", "normals"}
        }
        colors = np.repeat(visual.face_colors, 3, axis=0)
        yield arguments | corners | {"faces": np.arange(faces.size).reshape(-1, 3), "colors": colors}
    elif visual.kind == "texture":
        if visual.uv is not None:
            arguments["uvs"] = np.asarray(visual.uv)[:, :2] * (1, -1) + (0, 1)  # Its v runs upwards.
        if "color" in getattr(visual, "vertex_attributes", ()):
            arguments["colors"] = _vertex_colors(mesh, visual.vertex_attributes["color"])
        materials = getattr(visual.material, "materials", [visual.material])
        chosen = np.asarray(visual.face_materials) if len(materials) > 1 else np.zeros(len(faces), int)
        for index in np.unique(chosen):
            yield arguments | {"faces": faces[chosen == index], "material": _material_of(materials[index])}
    else:
        yield arguments


def mesh_arguments(geometry: Any) -> list[MeshArguments]:
    """For Scene.add_mesh, from a Trimesh, a PointCloud or a Path: one for each material, and none if it is empty."""
    if not hasattr(geometry, "vertices"):
        raise TypeError(f"a model must be a path, a Scene or one of trimesh's objects, not {type(geometry).__name__}")
    if hasattr(geometry, "entities"):
        found = [_path_arguments(geometry)] if len(geometry.entities) else []
    elif hasattr(geometry, "faces"):
        found = list(_surface_arguments(geometry)) if len(geometry.faces) else []
    else:
        colors = _vertex_colors(geometry, geometry.colors) if len(geometry.colors) else None
        found = [{"vertices": geometry.vertices, "colors": colors}]
    return [arguments for arguments in found if len(arguments["vertices"])]


def source_paths(model: Any) -> set[str]:
    """The files that trimesh loaded it from, where it says."""
    parts = [model, *getattr(model, "geometry", {}).values()]
    paths = [getattr(getattr(part, "source", None), "file_path", None) for part in parts]
    paths += [getattr(part, "metadata", {}).get("file_path") for part in parts]
    return {os.path.abspath(path) for path in paths if isinstance(path, str)}
