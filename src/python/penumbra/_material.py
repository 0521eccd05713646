"""The looks of meshes that are built from arrays."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbra._native import Error, numbers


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


def describe_material(material: Material) -> dict[str, Any]:
    color = with_alpha("a material's color", np.asarray(material.color, float), 1, 1)
    texture = None
    if material.texture is not None:
        rgba = with_alpha("a texture", np.asarray(material.texture), 3, 255)
        if rgba.dtype != np.uint8:
            raise Error(f"a texture must be of uint8, not {rgba.dtype}")
        texture = {"width": rgba.shape[1], "height": rgba.shape[0], "rgba": rgba}
    return {
        **vars(material),
        "color": color.tolist(),
        "emissive": numbers("emissive", material.emissive, 3),
        "texture": texture,
        "alpha_mode": material.alpha_mode or ("blend" if color[3] < 1 else "opaque"),
    }
