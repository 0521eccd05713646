"""Scenes and their nodes."""

import itertools
import os
import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbra._locks import ForkSafeLock
from penumbra._material import Material, describe_material, linear_colors
from penumbra._native import AnyPath, Error, Handle, call, numbers, path_bytes, rows
from penumbra._trimesh import mesh_arguments

Edit = tuple[str, dict[str, Any]]
_AXES = {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}
_edit_numbers = itertools.count()


def _matrix(transform: ArrayLike | None) -> list[Any]:
    return numbers("transform", np.eye(4) if transform is None else transform, 4, 4)


def _indices(faces: ArrayLike) -> NDArray[np.uint32]:
    given = np.asarray(faces)
    if given.ndim != 2 or given.shape[1] not in (2, 3) or given.size == 0 or given.dtype.kind not in "iu":
        raise Error(f"faces must be integers of the shape (n, 3) or (n, 2), not {given.dtype} of {given.shape}")
    if given.min() < 0 or given.max() >= 2**32:
        raise Error(f"faces must be indices of vertices, but run from {given.min()} to {given.max()}")
    return np.array(given, np.uint32, order="C")


def _start(source: tuple[str, str] | None) -> Handle:
    if source is None:
        return Handle(call("new_scene"))
    return Handle(call("load_scene", path=path_bytes(source[0]), confine=path_bytes(source[1])))


def _replay(source: tuple[str, str] | None, edits: list[Edit]) -> Handle:
    handle = _start(source)
    for function, arguments in edits:
        added = {"other": _replay(*arguments["other"])} if function == "add_scene" else {}
        call(function, scene=handle, **arguments | added)
    return handle


class Scene:
    """A model that can be built, moved and animated. Threads may share one.

    A scene is pickled as its file's path and its edits, so the file must be there when it is unpickled.
    """

    def __init__(
        self, path: AnyPath | None = None, *, up: str | ArrayLike | None = None, confine: AnyPath | None = None
    ) -> None:
        """An empty scene, or a model file's. With `confine`, no file outside that folder is read."""
        self._source = None if path is None else (os.path.abspath(path), os.path.abspath(confine) if confine else "")
        self._edits: dict[Hashable, Edit] = {}
        self._lock = ForkSafeLock()
        self._handle = _start(self._source)
        for warning in self._ask("describe_scene")["warnings"]:
            warnings.warn(f"{path}: {warning}", stacklevel=2)
        if up is not None:
            self.set_up(up)

    @staticmethod
    def load(path: AnyPath, *, up: str | ArrayLike | None = None, confine: AnyPath | None = None) -> "Scene":
        """The same as Scene(path)."""
        return Scene(path, up=up, confine=confine)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {"source": self._source, "edits": list(self._edits.values())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._source = state["source"]
        self._edits = {next(_edit_numbers): edit for edit in state["edits"]}
        self._lock = ForkSafeLock()
        self._handle = _replay(self._source, state["edits"])

    def _ask(self, function: str, **arguments: Any) -> Any:
        with self._lock:
            if self._lock.interrupted:
                self._handle.abandon()
                self._handle = _replay(self._source, list(self._edits.values()))
                self._lock.interrupted = False
            return call(function, scene=self._handle, **arguments)

    def _note(self, replaces: Hashable, function: str, arguments: dict[str, Any]) -> None:
        """Only the last edit of each kind is kept, so that a loop's memory stays flat."""
        key = next(_edit_numbers) if replaces is None else (function, replaces)
        with self._lock:
            self._edits.pop(key, None)
            self._edits[key] = function, arguments

    def _edit(self, replaces: Hashable, function: str, **arguments: Any) -> Any:
        result = self._ask(function, **arguments)
        self._note(replaces, function, arguments)
        return result

    def _parent_index(self, parent: "Node | None") -> int:
        if parent and parent.scene is not self:
            raise Error("the parent is a node of another scene")
        return parent.index if parent else -1

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        material: Material | None = None,
        name: str = "",
        transform: ArrayLike | None = None,
        parent: "Node | None" = None,
    ) -> "Node":
        """Adds triangles for `faces` of three columns, lines for two, or points for none. The arrays are copied.

        Integer `colors` are sRGB from 0 to 255; floats are linear. In `uvs`, (0, 0) is the texture's top left.
        """
        indices = None if faces is None else _indices(faces)
        index = self._edit(
            None,
            "add_mesh",
            positions=rows("vertices", vertices, 3),
            indices=indices,
            corners=1 if indices is None else indices.shape[1],
            normals=None if normals is None else rows("normals", normals, 3),
            colors=None if colors is None else linear_colors(colors),
            uvs=None if uvs is None else rows("uvs", uvs, 2),
            material=material and describe_material(material),
            name=name,
            transform=_matrix(transform),
            parent=self._parent_index(parent),
        )
        return Node(self, index)

    def add_node(self, name: str = "", *, transform: ArrayLike | None = None, parent: "Node | None" = None) -> "Node":
        """Adds a node that draws nothing, to move its children together."""
        return Node(
            self,
            self._edit(None, "add_node", name=name, transform=_matrix(transform), parent=self._parent_index(parent)),
        )

    def add(self, model: "AnyPath | Scene | Any", *, name: str = "", transform: ArrayLike | None = None) -> "Node":
        """Adds a model file, another scene, or trimesh's Trimesh, PointCloud or Scene, below a new node."""
        if isinstance(model, str | os.PathLike):
            return self.add(Scene(model), name=name or Path(model).stem, transform=transform)
        if isinstance(model, Scene):
            arguments = {"name": name, "transform": _matrix(transform)}
            state = model.__getstate__()
            index = self._ask("add_scene", other=model._handle, **arguments)
            self._note(None, "add_scene", {"other": (state["source"], state["edits"]), **arguments})
            return Node(self, index)
        if hasattr(model, "graph"):
            root = self.add_node(name, transform=transform)
            for node_name in model.graph.nodes_geometry:
                matrix, geometry = model.graph[node_name]
                self.add_mesh(
                    **mesh_arguments(model.geometry[geometry]), name=str(node_name), transform=matrix, parent=root
                )
            return root
        if not hasattr(model, "vertices"):
            raise TypeError(f"a model must be a path, a Scene or one of trimesh's objects, not {type(model).__name__}")
        return self.add_mesh(**mesh_arguments(model), name=name, transform=transform)

    def node(self, name: str) -> "Node":
        """The first node of that name."""
        return Node(self, self._ask("find_node", name=name))

    @property
    def nodes(self) -> list["Node"]:
        return [Node(self, index) for index in range(self._ask("describe_scene")["nodes"])]

    @property
    def animations(self) -> list[str]:
        return list(self._ask("describe_scene")["animations"])

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The least and greatest corner of what is drawn; None if that is nothing."""
        corners = self._ask("bounds")
        return None if corners is None else np.array(corners)

    @property
    def up(self) -> NDArray[np.float64]:
        return np.array(self._ask("describe_scene")["up"])

    def set_up(self, up: str | ArrayLike) -> None:
        """Says which way is up, as "+Z" or as a vector. The ground, the default light and the default camera follow."""
        if isinstance(up, str):
            if (axis := _AXES.get(up.upper().lstrip("+-"))) is None:
                raise Error(f"up is {up!r}, not one of +X, -X, +Y, -Y, +Z, -Z")
            up = np.negative(axis) if up.startswith("-") else axis
        self._edit((), "set_up", up=numbers("up", up, 3))

    def animate(self, seconds: float, animation: int | str = 0) -> None:
        """Poses the nodes as an animation, given by index or name, has them at that time."""
        if isinstance(animation, str):
            if animation not in (names := self.animations):
                raise Error(f"no animation is named {animation!r}; the model has {names}")
            animation = names.index(animation)
        self._edit(animation, "animate", seconds=seconds, animation=animation)


def take_snapshot(scene: Scene) -> Handle:
    """The scene as it is now; later edits leave it alone."""
    return Handle(scene._ask("snapshot"))


@dataclass
class Node:
    """A place in a scene, perhaps with a mesh and children. Get one from the scene."""

    scene: Scene
    index: int

    def _describe(self) -> Any:
        return self.scene._ask("describe_node", node=self.index)

    @property
    def name(self) -> str:
        return str(self._describe()["name"])

    @property
    def transform(self) -> NDArray[np.float64]:
        """4x4, relative to its parent. Assign a whole matrix to move the node."""
        matrix = np.array(self._describe()["transform"])
        matrix.flags.writeable = False  # A change in place would be lost without a word.
        return matrix

    @transform.setter
    def transform(self, matrix: ArrayLike) -> None:
        self.scene._edit(self.index, "set_transform", node=self.index, transform=_matrix(matrix))

    @property
    def visible(self) -> bool:
        """False hides its children too."""
        return bool(self._describe()["visible"])

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.scene._edit(self.index, "set_visible", node=self.index, visible=bool(visible))

    def vertices(self, primitive: int = 0) -> NDArray[np.float32]:
        """A copy of its mesh's positions. A mesh has one primitive for each of its materials."""
        handle = self.scene._handle
        with self.scene._lock:
            lent = call("describe_node", scene=handle, node=self.index)["vertices"]
            if not 0 <= primitive < len(lent):
                raise Error(f"node {self.index} has no primitive {primitive}")
            return (
                (handle.array(lent[primitive], np.float32) if lent[primitive] else np.empty(0, np.float32))
                .reshape(-1, 3)
                .copy()
            )

    def set_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None, primitive: int = 0) -> None:
        """Moves its mesh's vertices, for every node that shares the mesh. Without `normals`, they are computed."""
        self.scene._edit(
            (self.index, primitive),
            "set_vertices",
            node=self.index,
            positions=rows("vertices", vertices, 3),
            normals=None if normals is None else rows("normals", normals, 3),
            primitive=primitive,
        )
