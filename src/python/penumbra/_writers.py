"""Many frames in one place: a data set, or a video."""

import operator
import threading
import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from penumbra._frame import Frame
from penumbra._material import describe_picture, pixels_of
from penumbra._native import AnyPath, Error, Handle, call, path_bytes
from penumbra._options import Output
from penumbra._scene import Scene


def _index(index: int) -> int:
    if not 0 <= operator.index(index) < 2**63:
        raise Error(f"a view's index cannot be {index}")
    return operator.index(index)


class Dataset:
    """Stores the frames of a loop in `folder`/views, and makes COCO, BOP and NeRF files of them when it is closed.

    >>> with penumbra.Dataset("out", coco=True, bop=True) as data:
    ...     for index in data.missing(range(1000)):  # A second run goes on where the first one ended.
    ...         data.add(index, renderer.render(scene, camera, outputs=data.outputs))

    It changes only files that it has written itself. One writer at a time may use a folder; frames can be pickled, so
    other processes and Ray workers can send theirs to it. `overwrite` does away with the folder's earlier views.
    """

    __slots__ = ("__weakref__", "_handle", "_lock", "_outputs")

    def __init__(
        self,
        folder: AnyPath,
        *,
        coco: bool = False,
        bop: bool = False,
        nerf: bool = False,
        metres_per_unit: float = 1,
        color_format: Literal["png", "jpg", "exr"] = "png",
        depth_format: Literal["npy", "png", "exr", "pfm"] = "npy",
        ids_format: Literal["png", "npy"] = "png",
        overwrite: bool = False,
    ) -> None:
        switches = {"coco": bool(coco), "bop": bool(bop), "nerf": bool(nerf), "overwrite": bool(overwrite)}
        formats = {"color_format": color_format, "depth_format": depth_format, "ids_format": ids_format}
        opened = call("open_dataset", folder=path_bytes(folder), metres_per_unit=metres_per_unit, **switches, **formats)
        self._handle: Handle | None = Handle(opened["handle"])
        self._outputs: list[Output] = [name for name, needed in opened["outputs"].items() if needed]
        self._lock = threading.Lock()
        if opened["mixes_releases"]:
            warnings.warn(f"{folder} has views by another release of Penumbra, which may look different", stacklevel=2)

    def _ask(self, function: str, **arguments: Any) -> Any:
        with self._lock:
            if self._handle is None:
                raise Error("the data set is closed")
            return call(function, writer=self._handle, **arguments)

    @property
    def outputs(self) -> list[Output]:
        """What each frame must have. Any other outputs that it has are stored too."""
        return list(self._outputs)

    def __contains__(self, index: int) -> bool:
        return bool(self._ask("dataset_has", index=_index(index)))

    def missing(self, indices: Iterable[int]) -> list[int]:
        """Those whose files are not all there."""
        return [index for index in indices if index not in self]

    def add(self, index: int, frame: Frame) -> None:
        """Stores the frame, in place of any earlier one of that index. It is on the disk when this returns."""
        inputs = np.frombuffer(frame._inputs.all_paths(), np.uint8)
        self._ask("add_to_dataset", index=_index(index), inputs=inputs, snapshot=frame._snapshot, **frame._arguments())

    def add_models(self, scene: Scene) -> None:
        """Gives BOP the meshes of the scene's classes. Only frames that were pickled do not bring their own."""
        self._ask("add_models", scene=Handle(scene._ask("copy_scene")))

    def close(self) -> None:
        """Makes the COCO, BOP and NeRF files of all the folder's views."""
        try:
            if self._handle is not None:
                self._ask("finish_dataset")
        finally:
            self._handle = None

    def __enter__(self) -> "Dataset":
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        if failure is None:
            self.close()
        self._handle = None  # The views stay, for the next run to go on from.


def save_video(path: AnyPath, frames: Iterable[Frame | ArrayLike], fps: float = 25) -> None:
    """Writes a .gif; an .mp4, .mov, .mkv or .webm, through ffmpeg; or a folder of numbered PNG files.

    A frame may also be sRGB bytes with three or four channels. A generator's frames are not all held at once.
    """
    writer = Handle(call("open_video", path=path_bytes(path), fps=fps))
    try:
        for frame in frames:
            color = frame.color if isinstance(frame, Frame) else pixels_of(frame)
            inputs = np.frombuffer(frame._inputs.all_paths() if isinstance(frame, Frame) else b"", np.uint8)
            picture = describe_picture("a frame", color)
            call("add_to_video", writer=writer, inputs=inputs, transparent=color.shape[2] == 4, **picture)
        call("finish_video", writer=writer)
    finally:
        del writer  # A traceback would keep its folder locked, or ffmpeg waiting.
