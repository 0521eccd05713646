"""Scenes."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbra._locks import lock_that_forks_wait_for
from penumbra._material import Material, describe_material, linear_colors
from penumbra._native import AnyPath, Error, Handle, call, lent_bytes, numbers, path_bytes, rows
from penumbra._node import Node, describe_label, joints_below, matrix_of, move_joints
from penumbra._pickles import current_state
from penumbra._trimesh import mesh_arguments, source_paths

_AXES = {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}


def _indices(faces: ArrayLike) -> NDArray[np.uint32]:
    given = np.asarray(faces)
    if given.ndim != 2 or given.shape[1] not in (2, 3) or given.size == 0 or given.dtype.kind not in "iu":
        raise Error(f"faces must be integers of the shape (n, 3) or (n, 2), not {given.dtype} of {given.shape}")
    if given.min() < 0 or given.max() >= 2**32:
        raise Error(f"faces must be indices of vertices, but run from {given.min()} to {given.max()}")
    return np.array(given, np.uint32, order="C")


def check_nothing_to_confine(confine: AnyPath | None) -> None:
    if confine:
        raise Error("confine is for a model's path; this model has read its files already")


class Scene:
    """A model that can be built, moved and animated. Threads may share one. Its pickle holds all of it."""

    __slots__ = ("__weakref__", "_allow_missing", "_confine", "_foreign_models", "_handle", "_lock")

    def __init__(
        self,
        path: AnyPath | None = None,
        *,
        up: str | ArrayLike | None = None,
        confine: AnyPath | None = None,
        allow_missing: bool = False,
    ) -> None:
        """An empty scene, or a model file's. `confine` and `allow_missing` also hold for the files that `add` reads.

        A model reads its own folder, and the `textures` and `materials` folders beside that; or only `confine`. If it
        lacks a texture or material file, rendering an output that depends on that raises Error. With `allow_missing`
        there is a warning instead, and it is drawn without.
        """
        self._confine = os.path.realpath(confine) if confine else ""
        self._allow_missing = bool(allow_missing)
        self._foreign_models: frozenset[str] = frozenset()
        self._lock = lock_that_forks_wait_for()
        reading = {"confine": path_bytes(self._confine), "allow_missing": self._allow_missing}
        self._handle = Handle(
            call("new_scene") if path is None else call("load_scene", path=path_bytes(path), **reading)
        )
        for warning in self._ask("describe_scene")["warnings"]:
            warnings.warn(f"{path}: {warning}", stacklevel=2)
        if up is not None:
            self.set_up(up)

    @staticmethod
    def load(
        path: AnyPath, *, up: str | ArrayLike | None = None, confine: AnyPath | None = None, allow_missing: bool = False
    ) -> "Scene":
        """The same as Scene(path)."""
        return Scene(path, up=up, confine=confine, allow_missing=allow_missing)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "model": lent_bytes(self._ask("store_scene")),
            "confine": self._confine,
            "allow_missing": self._allow_missing,
            "foreign_models": self._foreign_models,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = current_state(state)
        self._confine = state["confine"]
        self._allow_missing = state["allow_missing"]
        self._foreign_models = state["foreign_models"]
        self._lock = lock_that_forks_wait_for()
        self._handle = Handle(call("restore_scene", bytes=np.frombuffer(state["model"], np.uint8)))

    def _ask(self, function: str, **arguments: Any) -> Any:
        with self._lock:
            return call(function, scene=self._handle, **arguments)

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
        flat: bool = False,
        material: Material | None = None,
        name: str = "",
        transform: ArrayLike | None = None,
        parent: "Node | None" = None,
    ) -> "Node":
        """Adds triangles for `faces` of three columns, lines for two, or points for none. The arrays are copied.

        Integer `colors` are sRGB from 0 to 255; floats are linear. In `uvs`, (0, 0) is the texture's top left.
        Without `normals`, only creases are sharp; with `flat`, every edge is.
        """
        indices = None if faces is None else _indices(faces)
        index = self._ask(
            "add_mesh",
            positions=rows("vertices", vertices, 3, np.float64),
            indices=indices,
            corners=1 if indices is None else indices.shape[1],
            normals=None if normals is None else rows("normals", normals, 3),
            colors=None if colors is None else linear_colors(colors),
            uvs=None if uvs is None else rows("uvs", uvs, 2),
            flat=bool(flat),
            material=material and describe_material(material),
            name=name,
            transform=matrix_of(transform),
            parent=self._parent_index(parent),
        )
        return Node(self, index)

    def add_node(self, name: str = "", *, transform: ArrayLike | None = None, parent: "Node | None" = None) -> "Node":
        """Adds a node that draws nothing, to move its children together."""
        return Node(
            self, self._ask("add_node", name=name, transform=matrix_of(transform), parent=self._parent_index(parent))
        )

    def add(
        self,
        model: "AnyPath | Scene | Any",
        *,
        name: str = "",
        transform: ArrayLike | None = None,
        confine: AnyPath | None = None,
        allow_missing: bool | None = None,
    ) -> "Node":
        """Adds a model file, another scene, or trimesh's Trimesh, PointCloud, Path or Scene, below a new node.

        For a file, `confine` and `allow_missing` replace the scene's.
        """
        if isinstance(model, str | os.PathLike):
            allowed = self._allow_missing if allow_missing is None else allow_missing
            loaded = Scene(model, confine=confine or self._confine, allow_missing=allowed)
            return self.add(loaded, name=name or Path(model).stem, transform=transform)
        check_nothing_to_confine(confine)
        if isinstance(model, Scene):
            other = Handle(model._ask("copy_scene"))
            node = Node(self, self._ask("add_scene", other=other, name=name, transform=matrix_of(transform)))
            foreign_models = model._foreign_models
        else:
            node = self._add_trimesh(model, name, transform)
            foreign_models = frozenset(source_paths(model))
        with self._lock:
            self._foreign_models |= foreign_models
        return node

    def _add_trimesh(self, model: Any, name: str, transform: ArrayLike | None) -> "Node":
        parts = Scene()  # So that a failure half-way adds nothing.
        if hasattr(model, "graph"):
            meshes = {key: mesh_arguments(geometry) for key, geometry in model.geometry.items()}
            for node_name in model.graph.nodes_geometry:
                matrix, key = model.graph[node_name]
                for arguments in meshes.get(key, ()):
                    parts.add_mesh(**arguments, name=str(node_name), transform=matrix)
        elif len(found := mesh_arguments(model)) == 1:
            return self.add_mesh(**found[0], name=name, transform=transform)
        else:
            for arguments in found:
                parts.add_mesh(**arguments, name=name)
        return self.add(parts, name=name, transform=transform)

    def node(self, name: str) -> "Node":
        """The first node of that name."""
        return Node(self, self._ask("find_node", name=name))

    @property
    def nodes(self) -> list["Node"]:
        return [Node(self, index) for index in self._ask("nodes")]

    def copy(self) -> "Scene":
        """The scene as it is now, as for one end of optical flow. It shares meshes and textures, so it is cheap."""
        other = Scene(confine=self._confine, allow_missing=self._allow_missing)
        other._handle, other._foreign_models = Handle(self._ask("copy_scene")), self._foreign_models
        return other

    def label(
        self, pattern: str, class_id: int | None = None, class_name: str = "", *, instance_id: int | None = None
    ) -> list[Node]:
        """Calls Node.label on the highest nodes whose names match a shell pattern, and returns them."""
        found = self._ask("label_matching", pattern=pattern, label=describe_label(class_id, class_name, instance_id))
        if not found:
            warnings.warn(f"no node's name matches the label's {pattern!r}", stacklevel=2)
        return [Node(self, index) for index in found]

    def normalize(self) -> Node:
        """Centres what is drawn on the origin, and makes its longest side 1. Returns the new node that does it."""
        return Node(self, self._ask("normalize"))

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
        self._ask("set_up", up=numbers("up", up, 3))

    @property
    def variants(self) -> list[str]:
        """The names of the other sets of materials that its glTF files have."""
        return list(dict.fromkeys(self._ask("describe_scene")["variants"]))

    def set_variant(self, name: str | None) -> None:
        """Gives the meshes that set of materials. None brings back their own."""
        self._ask("set_variant", name=name or "")

    def animate(self, seconds: float, animation: int | str = 0) -> None:
        """Poses the nodes as an animation, given by index or name, has them at that time.

        It undoes any other animation of the same model, and leaves alone what it does not animate.
        """
        if isinstance(animation, str):
            if animation not in (names := self.animations):
                raise Error(f"no animation is named {animation!r}; the model has {names}")
            animation = names.index(animation)
        self._ask("animate", seconds=seconds, animation=animation)

    @property
    def joints(self) -> Mapping[str, float]:
        """The positions of a URDF's joints, in the file's order. Fixed joints and those that mimic are left out."""
        return joints_below(self, -1)

    def set_joints(self, positions: Mapping[str, float] | ArrayLike) -> None:
        """Moves some joints by name, or all in the order of `joints`. Positions are in radians or metres."""
        move_joints(self, -1, positions)


def take_snapshot(scene: Scene) -> Handle:
    """The scene as it is now; later edits leave it alone."""
    return Handle(scene._ask("snapshot"))
