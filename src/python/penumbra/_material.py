"""The looks of meshes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbra._native import Error, Handle, numbers

Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Sampler:
    """How a texture is laid on a mesh."""

    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    nearest: bool = False  # Magnifies without filtering.
    nearest_minified: bool = False
    mipmaps: Literal["blended", "nearest", "off"] = "blended"
    uv_set: int = 0  # Or 1.
    uv_transform: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))  # It multiplies the column (u, v, 1).


@dataclass(frozen=True, eq=False)
class Material:
    """glTF's metal-and-roughness material. Colours are linear, from 0 to 1; `texture` is sRGB bytes, top row first."""

    color: ArrayLike = (1, 1, 1)  # RGB or RGBA. It multiplies the texture and the vertices' colours.
    metallic: float = 0
    roughness: float = 0.5
    emissive: ArrayLike = (0, 0, 0)
    texture: ArrayLike | None = None
    alpha_mode: Literal["opaque", "mask", "blend"] | None = None  # By default, blend if the colour's alpha is below 1.
    alpha_cutoff: float = 0.5
    double_sided: bool = True
    unlit: bool = False
    metallic_roughness_texture: ArrayLike | None = None  # Linear bytes: blue scales `metallic`, and green `roughness`.
    normal_texture: ArrayLike | None = None  # Linear bytes, in tangent space.
    occlusion_texture: ArrayLike | None = None  # Linear bytes, in red.
    emissive_texture: ArrayLike | None = None  # sRGB bytes. It multiplies `emissive`.
    normal_scale: float = 1
    occlusion_strength: float = 1
    transmission: float = 0
    transmission_texture: ArrayLike | None = None  # Linear bytes, in red.
    opacity_texture: ArrayLike | None = None  # Its alpha multiplies the colour's.
    samplers: Mapping[str, Sampler] | None = None  # By the names of the textures.

    # The rest are as glTF's extensions define them. Textures of colours are sRGB bytes, and the others linear.
    ior: float = 1.5
    specular: float = 1
    specular_texture: ArrayLike | None = None  # In alpha.
    specular_color: ArrayLike = (1, 1, 1)
    specular_color_texture: ArrayLike | None = None
    glossiness_texture: ArrayLike | None = None  # Its alpha multiplies 1 - `roughness`.
    thickness: float = 0  # Of what transmits, in the mesh's units. 0 is a thin wall, which bends no light.
    thickness_texture: ArrayLike | None = None  # In green.
    attenuation_distance: float = 0  # Where white light has become `attenuation_color`; 0 for never.
    attenuation_color: ArrayLike = (1, 1, 1)
    clearcoat: float = 0
    clearcoat_texture: ArrayLike | None = None  # In red.
    clearcoat_roughness: float = 0
    clearcoat_roughness_texture: ArrayLike | None = None  # In green.
    clearcoat_normal_scale: float = 1
    clearcoat_normal_texture: ArrayLike | None = None
    sheen_color: ArrayLike = (0, 0, 0)
    sheen_color_texture: ArrayLike | None = None
    sheen_roughness: float = 0
    sheen_roughness_texture: ArrayLike | None = None  # In alpha.
    iridescence: float = 0
    iridescence_texture: ArrayLike | None = None  # In red.
    iridescence_ior: float = 1.3
    iridescence_thickness_min: float = 100  # Nanometres.
    iridescence_thickness_max: float = 400
    iridescence_thickness_texture: ArrayLike | None = None  # In green. Without it the film is at its thickest.
    anisotropy: float = 0
    anisotropy_rotation: float = 0  # Radians, anticlockwise from the direction of u.
    anisotropy_texture: ArrayLike | None = None  # Red and green are a direction, and blue is a strength.


# material_calls.cpp has the same names.
_MAPS = tuple(field.name for field in fields(Material) if field.name.endswith("texture"))
_FACTORS = tuple(field.name for field in fields(Material) if field.name not in (*_MAPS, "samplers"))


def with_alpha(name: str, colors: NDArray[Any], dimensions: int, opaque: float) -> NDArray[Any]:
    """A copy with four channels."""
    if colors.ndim != dimensions or colors.shape[-1] not in (3, 4):
        raise Error(f"{name} must have {dimensions} dimensions and 3 or 4 channels, not the shape {colors.shape}")
    rgba = np.full((*colors.shape[:-1], 4), opaque, colors.dtype)
    rgba[..., : colors.shape[-1]] = colors
    return rgba


def linear_colors(colors: ArrayLike) -> NDArray[np.float32]:
    """Integers are sRGB from 0 to 255, as files and pictures have them; floats are already linear."""
    given = np.asarray(colors)
    if given.dtype.kind == "f":
        return with_alpha("colors", given.astype(np.float32), 2, 1)
    rgba = with_alpha("colors", given / 255, 2, 1)
    rgb = rgba[:, :3]
    rgba[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return rgba.astype(np.float32)


def pixels_of(picture: Any) -> NDArray[Any]:
    """Grey becomes three channels. So do those of Pillow's modes whose numbers are no red, green and blue."""
    if getattr(picture, "mode", None) in ("1", "LA", "P", "PA", "CMYK", "YCbCr", "HSV"):
        picture = picture.convert("RGBA" if "A" in picture.mode or "transparency" in picture.info else "RGB")
    pixels = np.asarray(picture)
    return np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels


def describe_picture(name: str, picture: ArrayLike) -> dict[str, Any]:
    if isinstance(picture, str | os.PathLike):
        raise Error(f"{name} must be an array or one of Pillow's images, not a path")
    rgba = pixels_of(picture)
    if rgba.ndim != 3 or rgba.shape[2] != 4 or not rgba.flags.c_contiguous:
        rgba = with_alpha(name, rgba, 3, 255)
    if rgba.dtype != np.uint8:
        raise Error(f"{name} must be of uint8, not {rgba.dtype}")
    return {"width": rgba.shape[1], "height": rgba.shape[0], "rgba": rgba}


def describe_material(material: Material) -> dict[str, Any]:
    samplers = material.samplers or {}
    for name in samplers.keys() - set(_MAPS):
        raise Error(f"samplers: {name!r} is not one of {', '.join(_MAPS)}")
    maps = {}
    for name in _MAPS:
        if (texture := getattr(material, name)) is not None:
            sampler = samplers.get(name, Sampler())
            transform = numbers("uv_transform", sampler.uv_transform, 3, 3)
            maps[name] = describe_picture("a texture", texture) | vars(sampler) | {"uv_transform": transform}
    form = {name: getattr(material, name) for name in _FACTORS}
    form |= {name: value.tolist() for name, value in form.items() if isinstance(value, np.ndarray)}
    color = with_alpha("a material's color", np.asarray(material.color, float), 1, 1)
    return form | {
        "color": color.tolist(),
        "emissive": numbers("emissive", material.emissive, 3),
        "maps": maps,
        "alpha_mode": material.alpha_mode or ("blend" if color[3] < 1 else "opaque"),
    }


def material_of(form: dict[str, Any]) -> Material:
    """Its textures are the scene's own memory, so they cannot be written to."""
    values = {
        name: tuple(value) if isinstance(value, list) else value for name, value in form.items() if name != "maps"
    }
    samplers = {}
    for name, lent in form["maps"].items():
        values[name] = Handle(lent.pop("handle")).array(lent.pop("rgba"), np.uint8).reshape(lent.pop("shape"))
        values[name].flags.writeable = False
        samplers[name] = Sampler(**lent)
    if form["alpha_mode"] == "opaque" and form["color"][3] == 1:
        values["alpha_mode"] = None  # So that a colour with less alpha blends, as in a new material.
    return Material(**values, samplers=samplers)
