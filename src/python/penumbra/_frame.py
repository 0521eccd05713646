"""What a renderer returns."""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbra._inputs import Inputs
from penumbra._instance import Instance
from penumbra._material import with_alpha
from penumbra._native import AnyPath, Error, Handle, call, lent_bytes, path_bytes

_TYPES: dict[str, type] = {
    "color": np.uint8,
    "linear_color": np.float32,
    "depth": np.float32,
    "ids": np.uint32,
    "normals": np.float32,
    "shadow_mask": np.float32,
    "ambient_occlusion": np.float32,
    "z_fighting": np.bool_,
    "albedo": np.uint8,
    "camera_normals": np.float32,
    "ray_distance": np.float32,
    "flow": np.float32,
    "instance_ids": np.uint32,
    "class_ids": np.uint32,
}


class Fight(NamedTuple):
    """Two parts, perhaps the same, whose surfaces the depth buffer cannot tell apart."""

    first: str
    second: str
    pixels: int


class Frame:
    """One picture. Arrays have the top row first; asking for one that `outputs` left out raises Error."""

    __slots__ = ("__weakref__", "_arrays", "_fights", "_id_names", "_inputs", "_sidecar", "_sidecar_text", "_snapshot")

    def __init__(self, rendered: dict[str, Any], inputs: Inputs, snapshot: Handle) -> None:
        handle = Handle(rendered["handle"])
        self._inputs = inputs
        self._id_names: dict[int, str] | None = None
        self._sidecar_text: str = rendered["sidecar"]
        self._sidecar: dict[str, Any] = json.loads(self._sidecar_text)
        self._fights: list[list[int]] = rendered["fights"]
        self._snapshot = snapshot if "instances" in self._sidecar else None  # For their meshes; see Dataset.
        width, height = self.resolution
        self._arrays: dict[str, NDArray[Any]] = {}
        for name, dtype in _TYPES.items():
            if rendered[name]:
                array = handle.array(rendered[name], dtype).reshape(height, width, -1)
                self._arrays[name] = array[..., 0] if array.shape[2] == 1 else array

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("_arrays", "_fights", "_inputs", "_sidecar_text")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._arrays, self._fights, self._sidecar_text = state["_arrays"], state["_fights"], state["_sidecar_text"]
        self._inputs = state.get("_inputs", Inputs())
        self._sidecar, self._id_names = json.loads(self._sidecar_text), None
        self._snapshot = None

    def _array(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise Error(f"the frame has no {name}; add {name!r} to `outputs`")
        return self._arrays[name]

    @property
    def color(self) -> NDArray[np.uint8]:
        """sRGB, of the shape (height, width, 3); with a fourth channel, alpha, if there is no background."""
        return self._array("color")

    @property
    def linear_color(self) -> NDArray[np.float32]:
        """RGBA with unbounded highlights; alpha is multiplied in."""
        return self._array("linear_color")

    @property
    def depth(self) -> NDArray[np.float32]:
        """Distance along the camera's axis in model units, or in a panorama along the ray; 0 where nothing is hit."""
        return self._array("depth")

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Keys of `id_names`; 0 where nothing is hit."""
        return self._array("ids")

    @property
    def normals(self) -> NDArray[np.float32]:
        """Unit vectors in the model's axes, on the side that is seen; 0 where nothing is hit."""
        return self._array("normals")

    @property
    def shadow_mask(self) -> NDArray[np.float32]:
        """The share of the first light that reaches each pixel."""
        return self._array("shadow_mask")

    @property
    def ambient_occlusion(self) -> NDArray[np.float32]:
        """The share of even light from all around that reaches each pixel."""
        return self._array("ambient_occlusion")

    @property
    def z_fighting(self) -> NDArray[np.bool_]:
        """Where the two nearest surfaces lie closer than the depth buffer resolves."""
        return self._array("z_fighting")

    @property
    def albedo(self) -> NDArray[np.uint8]:
        """The base colour without light, in sRGB; black where nothing is hit."""
        return self._array("albedo")

    @property
    def camera_normals(self) -> NDArray[np.float32]:
        """As `normals`, in the camera's axes: X to the right, Y up, and Z backwards."""
        return self._array("camera_normals")

    @property
    def ray_distance(self) -> NDArray[np.float32]:
        """Distance from the camera; 0 where nothing is hit."""
        return self._array("ray_distance")

    @property
    def flow(self) -> NDArray[np.float32]:
        """Pixels to the right and down, to the next pose. 0 where nothing is hit; NaN if that has no place for it."""
        return self._array("flow")

    @property
    def instance_ids(self) -> NDArray[np.uint32]:
        """0 where nothing is hit, or nothing that is part of an instance."""
        return self._array("instance_ids")

    @property
    def class_ids(self) -> NDArray[np.uint32]:
        """0 where nothing is hit, or nothing that has a class."""
        return self._array("class_ids")

    @property
    def instances(self) -> list[Instance]:
        """Those that reach into the picture, even if others hide them, in the order of their ids."""
        if "instances" not in self.sidecar:
            raise Error("the frame has no instances; add 'instances' to `outputs`")
        return list(map(Instance, self.sidecar["instances"]))

    @property
    def fights(self) -> list[Fight]:
        """The parts in `z_fighting`, the largest fight first."""
        self._array("z_fighting")
        return [Fight(self.id_names[first], self.id_names[second], pixels) for first, second, pixels in self._fights]

    @property
    def sidecar(self) -> dict[str, Any]:
        """The camera and the ids' names, as in a sidecar file."""
        return self._sidecar

    @property
    def id_names(self) -> dict[int, str]:
        """Of every node with a mesh, hidden or not."""
        if self._id_names is None:
            self._id_names = dict(sorted((int(number), name) for number, name in self.sidecar["ids"].items()))
        return self._id_names

    @property
    def resolution(self) -> tuple[int, int]:
        """Width and height."""
        return self.sidecar["width"], self.sidecar["height"]

    @property
    def pose(self) -> NDArray[np.float64]:
        """Camera to world, in OpenGL's axes."""
        return np.array(self.sidecar["camera"]["pose"])

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """OpenCV's 3x3 matrix. For an orthographic camera, fx and fy are in pixels for each model unit."""
        lens = self.sidecar["camera"]["intrinsics"]
        return np.array([[lens["fx"], 0, lens["cx"]], [0, lens["fy"], lens["cy"]], [0, 0, 1]])

    @property
    def distortion(self) -> NDArray[np.float64]:
        """OpenCV's coefficients, or those of its fisheye."""
        return np.array(self.sidecar["camera"].get("distortion", [0.0] * 5))

    def point_cloud(self) -> NDArray[np.float64]:
        """Where each pixel with depth lies in the model's axes. `frame.color[frame.depth > 0]` has their colours."""
        lent = call("point_cloud", sidecar=self._sidecar_text, depth=self.depth)
        handle = Handle(lent["handle"])
        return handle.array(lent["points"], np.float64).reshape(-1, 3) if lent["points"] else np.empty((0, 3))

    def _arguments(self) -> dict[str, Any]:
        """For frame_from."""
        arrays = dict(self._arrays)
        transparent = "color" in arrays and self.color.shape[2] == 4
        if "color" in arrays and not transparent:
            arrays["color"] = with_alpha("color", self.color, 3, 255)
        return {"transparent": transparent, "sidecar": self._sidecar_text, **arrays}

    def _files(self, function: str, paths: dict[str, AnyPath | None]) -> Any:
        given = {product: path for product, path in paths.items() if path is not None}
        return call(
            function,
            paths={product: path_bytes(path) for product, path in given.items()},
            inputs=np.frombuffer(self._inputs.at_risk_from(given.values()), np.uint8),
            **self._arguments(),
        )

    def save(
        self,
        color: AnyPath | None = None,
        *,
        depth: AnyPath | None = None,
        depth_preview: AnyPath | None = None,
        ids: AnyPath | None = None,
        normals: AnyPath | None = None,
        shadow_mask: AnyPath | None = None,
        ambient_occlusion: AnyPath | None = None,
        z_fighting: AnyPath | None = None,
        sidecar: AnyPath | None = None,
        albedo: AnyPath | None = None,
        camera_normals: AnyPath | None = None,
        ray_distance: AnyPath | None = None,
        flow: AnyPath | None = None,
        instance_ids: AnyPath | None = None,
        class_ids: AnyPath | None = None,
        labels: AnyPath | None = None,
    ) -> None:
        """Writes the files that `penumbra render` would: all of them, or none, and none over one of its inputs."""
        paths = {"color": color, "depth": depth, "depth_preview": depth_preview, "ids": ids, "normals": normals}
        paths |= {"albedo": albedo, "camera_normals": camera_normals, "ray_distance": ray_distance, "flow": flow}
        paths |= {
            "instance_ids": instance_ids,
            "class_ids": class_ids,
            "labels": labels,
            "ambient_occlusion": ambient_occlusion,
        }
        self._files("save_frame", paths | {"shadow_mask": shadow_mask, "z_fighting": z_fighting, "sidecar": sidecar})

    def _repr_png_(self) -> bytes | None:
        """For notebooks: colour, or failing that depth."""
        for product, needed in (("color", "color"), ("depth_preview", "depth")):
            if needed in self._arrays:
                return lent_bytes(self._files("encode_frame", {product: "-"}))
        return None

    def __repr__(self) -> str:
        return f"<penumbra.Frame {self.resolution[0]}x{self.resolution[1]} with {', '.join(self._arrays)}>"
