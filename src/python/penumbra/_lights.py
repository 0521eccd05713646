"""Lights, in the model's own units and axes."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from penumbra._native import numbers


@dataclass(frozen=True, kw_only=True, eq=False)
class Light:
    """What all lights have.

    `intensity` is in lux for a directional light, else in candela, with a model unit for a metre. White paper that gets
    pi lux is white.
    `size` is for soft shadows: degrees across for a directional light, else a diameter; 0 leaves it to the options.
    """

    color: ArrayLike = (1, 1, 1)  # Linear.
    intensity: float = 2.5
    size: float = 0


@dataclass(frozen=True, eq=False)
class DirectionalLight(Light):
    """Sunlight that travels in this direction."""

    direction: ArrayLike


@dataclass(frozen=True, eq=False)
class PointLight(Light):
    """A bulb."""

    position: ArrayLike


@dataclass(frozen=True, eq=False)
class SpotLight(Light):
    """A cone of light. `angle` runs from its axis to its rim, in degrees; the last fifth fades."""

    position: ArrayLike
    direction: ArrayLike
    angle: float = 45


def describe_light(light: Light) -> dict[str, Any]:
    """As scene::Light."""
    if not isinstance(light, DirectionalLight | PointLight | SpotLight):
        raise TypeError(f"a light must be a DirectionalLight, PointLight or SpotLight, not {type(light).__name__}")
    form = {"color": numbers("a light's color", light.color, 3), "intensity": light.intensity, "size": light.size}
    if not isinstance(light, PointLight):
        form["direction"] = numbers("a light's direction", light.direction, 3)
    if not isinstance(light, DirectionalLight):
        form |= {"type": "point", "position": numbers("a light's position", light.position, 3)}
    if isinstance(light, SpotLight):
        form |= {"type": "spot", "inner_cone_degrees": 0.8 * light.angle, "outer_cone_degrees": light.angle}
    return form
