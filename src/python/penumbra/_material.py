"""The looks of meshes that are built from arrays."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbra._native import Error, numbers

# In the order of scene::TextureRole.
_MAPS = ("texture", "metallic_roughness_texture", "normal_texture", "occlusion_texture", "emissive_texture")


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


def _describe_map(texture: ArrayLike | None) -> dict[str, Any] | None:
    if texture is None:
        return None
    rgba = with_alpha("a texture", np.asarray(texture), 3, 255)
    if rgba.dtype != np.uint8:
        raise Error(f"a texture must be of uint8, not {rgba.dtype}")
    return {"width": rgba.shape[1], "height": rgba.shape[0], "rgba": rgba}


def describe_material(material: Material) -> dict[str, Any]:
    color = with_alpha("a material's color", np.asarray(material.color, float), 1, 1)
    return {
        **{name: value for name, value in vars(material).items() if name not in _MAPS},
        "color": color.tolist(),
        "emissive": numbers("emissive", material.emissive, 3),
        "maps": [_describe_map(getattr(material, name)) for name in _MAPS],
        "alpha_mode": material.alpha_mode or ("blend" if color[3] < 1 else "opaque"),
    }
