"""Everything about a picture but its scene and camera."""

import difflib
import operator
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike

from penumbra._lights import Light, describe_light
from penumbra._material import describe_picture
from penumbra._native import AnyPath, Error, Handle, call, numbers, path_bytes

Output = Literal[
    "color",
    "linear_color",
    "depth",
    "ids",
    "normals",
    "shadow_mask",
    "ambient_occlusion",
    "z_fighting",
    "albedo",
    "camera_normals",
    "ray_distance",
    "flow",
    "instance_ids",
    "class_ids",
    "instances",
]
DEFAULT_OUTPUTS = ("color", "depth", "ids", "normals")


class Options(TypedDict, total=False):
    """The keyword arguments of `render` and `Renderer`. They mean what the command's flags do."""

    resolution: tuple[int, int]  # Width and height; (1280, 720).
    outputs: Collection[Output]  # Colour, depth, ids and normals. What is left out costs nothing.
    samples: int  # 4.
    background: bool  # False makes it transparent, and colour RGBA.
    background_color: ArrayLike  # sRGB, from 0 to 1.
    background_image: AnyPath | ArrayLike | None  # A PNG or JPEG, or sRGB bytes. It is cropped to the picture's shape.
    shadow_in_alpha: bool  # With no background, keeps the shadow on the ground.
    depth_scale: float  # A 16-bit PNG holds distances times this; 1000.
    ground: bool
    point_size: float
    depth_buffer: Literal["none", "z8", "z16", "z24", "z32", "z32f", "reversed", "w"]
    lights: Sequence[Light] | None  # They replace the file's, or the default one. An empty list is no lights.
    scene_lights: bool
    light_intensity: float
    light_size: float
    ambient: float
    hdri_file: AnyPath | None  # A .hdr or .exr panorama, in place of the studio and the default light.
    hdri_rotation: float  # Degrees, anticlockwise from above.
    hdri_skybox: bool  # Shows it as the background.
    exposure: float | None  # Stops.
    tone_mapping: Literal["photo", "neutral", "filmic", "none"]
    ambient_occlusion: bool  # True.
    plain: bool  # The fastest look.
    shadows: Literal["auto", "off", "hard", "pcf1", "pcf4", "pcf16", "stochastic", "soft"]
    shadow_fit: Literal["auto", "fitted", "cascaded", "perspective"]
    shadow_map_size: int
    allow_missing: bool  # Draws without the textures and material files that the model lacks.


@dataclass(frozen=True)
class Background:
    picture: dict[str, Any]
    file: bytes = b""  # As in Inputs.paths.


def _background_of(given: AnyPath | ArrayLike) -> Background:
    if not isinstance(given, str | os.PathLike):
        return Background(describe_picture("background_image", given))
    lent = call("read_picture", path=path_bytes(given))
    rgba = Handle(lent["handle"]).array(lent["rgba"], np.uint8).reshape(lent["shape"])
    return Background(describe_picture("background_image", rgba), os.fsencode(os.path.realpath(given)) + b"\0")


def describe_resolution(resolution: tuple[int, int]) -> dict[str, int]:
    if len(resolution) != 2 or not all(abs(side) < 2**31 for side in resolution):
        raise Error(f"resolution must be a width and a height, not {resolution}")
    return {"width": operator.index(resolution[0]), "height": operator.index(resolution[1])}


def settled(options: Mapping[str, Any]) -> dict[str, Any]:
    """With `lights` and `outputs` as lists, which can be read for every frame, and with the background read."""
    if (picture := options.get("background_image")) is not None and not isinstance(picture, Background):
        options = {**options, "background_image": _background_of(picture)}
    if options.get("hdri_file") is not None:
        options = {**options, "hdri_file": os.path.join(os.getcwd(), os.fsdecode(options["hdri_file"]))}
    several = {name: options[name] for name in ("lights", "outputs") if options.get(name) is not None}
    return {**options, **{name: [one] if isinstance(one, str | Light) else list(one) for name, one in several.items()}}


def describe_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """As render::Options."""
    for name in options.keys() - Options.__annotations__.keys():
        hints = difflib.get_close_matches(name, Options.__annotations__, 1)
        raise TypeError(f"unknown option {name!r}" + "".join(f"; did you mean {hint!r}?" for hint in hints))
    options = settled(options)
    wanted = set(options.get("outputs", DEFAULT_OUTPUTS))
    for name in wanted - set(get_args(Output)):
        raise Error(f"outputs: {name!r} is not one of {', '.join(get_args(Output))}")
    form: dict[str, Any] = {**options, "outputs": {name: name in wanted for name in get_args(Output)}}
    form["lights"] = [describe_light(light) for light in options.get("lights") or ()]
    if options.get("lights") == []:
        form |= {"scene_lights": False, "default_light": False}
    if (hdri_file := form.pop("hdri_file", None)) is not None:
        form["hdri_path"] = path_bytes(hdri_file)
    if background := options.get("background_image"):
        form["background_image"] = background.picture
    if "resolution" in options:
        form["resolution"] = describe_resolution(options["resolution"])
    if "background_color" in options:
        form["background_color"] = numbers("background_color", options["background_color"], 3)
    return form
