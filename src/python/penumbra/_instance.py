"""What a frame knows of one instance. docs/labels.md defines each value."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbra._native import Handle, call

Box = tuple[int, ...]  # Left, top, width and height in pixels; zeros for an empty mask.


def _pixels(mask: dict[str, Any]) -> NDArray[np.bool_]:
    lent = call("decode_mask", **mask)
    return Handle(lent["handle"]).array(lent["pixels"], np.bool_).reshape(mask["size"])


class Instance:
    """Get one from `Frame.instances`. Masks are stored as runs, and unpacked each time that they are asked for."""

    def __init__(self, form: dict[str, Any]) -> None:
        self._form = form
        self.id: int = form["id"]
        self.class_id: int = form["class_id"]
        self.name: str = form["name"]
        self.class_name: str = form["class_name"]
        self.area: int = form["visible"]["area"]
        self.box: Box = tuple(form["visible"]["box"])
        self.amodal_area: int = form["amodal"]["area"]
        self.amodal_box: Box = tuple(form["amodal"]["box"])
        self.whole_area: int = form["whole_area"]  # These two also count what the picture's edges cut off.
        self.whole_box: Box = tuple(form["whole_box"])
        self.visible_share: float = form["visible_share"]  # area / whole_area.

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Where it is seen."""
        return _pixels(self._form["visible"])

    @property
    def amodal_mask(self) -> NDArray[np.bool_]:
        """Where it would be seen if nothing else were there."""
        return _pixels(self._form["amodal"])

    @property
    def pose(self) -> NDArray[np.float64]:
        """From its own axes to the world's: 4x4, with no scale."""
        return np.array(self._form["pose"])

    @property
    def pose_in_camera(self) -> NDArray[np.float64]:
        """From its own axes to the camera's, as OpenCV has those."""
        return np.array(self._form["pose_in_camera"])

    @property
    def box_3d(self) -> NDArray[np.float64]:
        """The least and greatest corner of its vertices, in its own axes."""
        return np.array([self._form["box_3d"]["min"], self._form["box_3d"]["max"]])

    @property
    def corners(self) -> NDArray[np.float64]:
        """The eight corners of that box, in the world's axes."""
        return np.asarray(np.array(list(itertools.product(*self.box_3d.T))) @ self.pose[:3, :3].T + self.pose[:3, 3])

    def __repr__(self) -> str:
        return f"<penumbra.Instance {self.id} of {self.class_name!r}, {self.visible_share:.0%} visible>"
