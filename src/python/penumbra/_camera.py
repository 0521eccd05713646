"""Cameras. docs/cameras.md has the conventions."""

import dataclasses
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from penumbra._native import AnyPath, Error, call, lent_bytes, numbers, path_bytes, path_list
from penumbra._options import describe_resolution

_OPENCV_AXES = np.diag([1.0, -1.0, -1.0, 1.0])


@dataclass(frozen=True, kw_only=True, eq=False)
class Camera:
    """Where a picture is taken from, in the model's own units and axes. What is left out is chosen to show it all.

    Place it by one of: `position` with `focal_point`; `azimuth` and `elevation`, in degrees around the model; a 4x4
    camera-to-world `pose`; or the `index` of one of the file's cameras. Its lens is one of: a vertical `view_angle` in
    degrees; an `orthographic_height`; or OpenCV's `intrinsics`, as (fx, fy, cx, cy) or as a 3x3 matrix.

    `distortion` is OpenCV's: k1, k2, p1, p2, k3, k4, k5, k6, or with `lens="fisheye"` k1, k2, k3, k4. With no position,
    the camera stands `distance` from the focal point, or where it sees the model from this "view", from all of an
    "orbit", or from all of a "sphere", as `fit` says.
    """

    position: ArrayLike | None = None
    focal_point: ArrayLike | None = None
    view_up: ArrayLike | None = None
    azimuth: float = 30
    elevation: float = 22
    pose: ArrayLike | None = None
    pose_axes: Literal["opengl", "opencv"] = "opengl"
    index: int | None = None
    view_angle: float | None = None
    orthographic_height: float | None = None
    intrinsics: ArrayLike | None = None
    near: float | None = None
    far: float | None = None
    resolution: tuple[int, int] | None = None  # Width and height. It replaces the renderer's.
    lens: Literal["perspective", "fisheye", "equirectangular"] = "perspective"
    distortion: ArrayLike | None = None
    distance: float | None = None
    fit: Literal["view", "orbit", "sphere"] = "view"
    name: str = ""  # Of its photograph, if it is from a COLMAP model.
    _file: bytes = dataclasses.field(default=b"", repr=False)  # What it was loaded from, as in Inputs.paths.

    def orbit(self, views: int) -> list["Camera"]:
        """That many cameras like this one, spaced evenly around the model, at one distance."""
        return self.views(views) if views else []

    def views(
        self, count: int, pattern: Literal["orbit", "sphere", "hemisphere", "random"] = "orbit", *, seed: int = 0
    ) -> list["Camera"]:
        """The cameras of `penumbra batch --views COUNT --view-pattern PATTERN --seed SEED`."""
        bearings = call("views", camera=describe_camera(self), count=count, pattern=pattern, seed=seed)
        return [dataclasses.replace(self, azimuth=turn, elevation=rise, fit=fit) for turn, rise, fit in bearings]

    @staticmethod
    def load(
        path: AnyPath | Iterable[AnyPath],
        resolution: tuple[int, int] | None = None,
        *,
        pose_axes: Literal["opengl", "opencv"] = "opengl",
    ) -> list["Camera"]:
        """The cameras of a sidecar, a transforms.json, a COLMAP folder or a list of those.

        They have their own resolution, or this one.
        `pose_axes` are those of the matrices in a transforms.json.
        """
        size = None if resolution is None else describe_resolution(resolution)
        cameras = []
        given = b"".join(path_bytes(file).tobytes() + b"\0" for file in path_list(path))
        for file in os.fsdecode(lent_bytes(call("camera_files", paths=np.frombuffer(given, np.uint8)))).split("\0")[
            :-1
        ]:
            read = call("read_cameras", path=path_bytes(file), resolution=size, pose_axes=pose_axes)
            files = lent_bytes(read["files"])
            cameras += [_from_request(**stored, files=files) for stored in read["cameras"]]
        return cameras


def _from_request(request: dict[str, Any], resolution: dict[str, int], name: str, files: bytes) -> Camera:
    lens = request["intrinsics"]
    return Camera(
        pose=np.array(request["pose"]),
        intrinsics=lens and (lens["fx"], lens["fy"], lens["cx"], lens["cy"]),
        orthographic_height=request["orthographic_height"],
        near=request["near"],
        far=request["far"],
        resolution=(resolution["width"], resolution["height"]),
        lens=request["lens"],
        distortion=tuple(request["distortion"]) or None,
        name=name,
        _file=files,
    )


def describe_intrinsics(intrinsics: ArrayLike) -> dict[str, float]:
    if np.shape(intrinsics) == (3, 3):
        (fx, skew, cx), (_, fy, cy), _ = numbers("intrinsics", intrinsics, 3, 3)
        if skew != 0:
            raise Error("intrinsics cannot have skew")
    else:
        fx, fy, cx, cy = numbers("intrinsics", intrinsics, 4)
    return {"fx": fx, "fy": fy, "cx": cx, "cy": cy}


def describe_camera(camera: Camera) -> dict[str, Any]:
    """As render::CameraRequest."""
    if camera.pose_axes not in ("opengl", "opencv"):
        raise Error(f"pose_axes is {camera.pose_axes!r}, not 'opengl' or 'opencv'")
    request = {
        name: getattr(camera, name)
        for name in ("index", "orthographic_height", "near", "far", "lens", "distance", "fit")
    }
    request |= {f"{name}_degrees": getattr(camera, name) for name in ("azimuth", "elevation", "view_angle")}
    for name in ("position", "focal_point", "view_up"):
        if (vector := getattr(camera, name)) is not None:
            request[name] = numbers(name, vector, 3)
    if camera.pose is not None:
        is_flat = np.shape(camera.pose) == (16,)  # Row by row, as the flag has it.
        pose = numbers("pose", np.reshape(camera.pose, (4, 4)) if is_flat else camera.pose, 4, 4)
        request["pose"] = (pose @ _OPENCV_AXES).tolist() if camera.pose_axes == "opencv" else pose
    if camera.intrinsics is not None:
        request["intrinsics"] = describe_intrinsics(camera.intrinsics)
    if camera.distortion is not None:
        request["distortion"] = numbers("distortion", np.ravel(camera.distortion), np.size(camera.distortion))
    return request
