"""The nodes of a scene."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbra._material import Material, describe_material, material_of
from penumbra._native import Error, Handle, numbers, rows

if TYPE_CHECKING:
    from penumbra._scene import Scene


def matrix_of(transform: ArrayLike | None) -> list[Any]:
    return numbers("transform", np.eye(4) if transform is None else transform, 4, 4)


def joints_below(scene: "Scene", node: int) -> Mapping[str, float]:
    found = scene._ask("joints", node=node)
    if len(dict(found)) < len(found):
        raise Error("several robots have joints of the same name; use the node that `add` returned for each")
    return MappingProxyType(dict(found))


def move_joints(scene: "Scene", node: int, positions: Mapping[str, float] | ArrayLike) -> None:
    names = list(positions if isinstance(positions, Mapping) else joints_below(scene, node))
    values = numbers("positions", list(positions.values()) if isinstance(positions, Mapping) else positions, len(names))
    scene._ask("set_joints", node=node, positions=dict(zip(names, values, strict=True)))


@dataclass(slots=True, weakref_slot=True)
class Node:
    """A place in a scene, perhaps with a mesh and children. Get one from the scene."""

    scene: "Scene"
    index: int

    def __getstate__(self) -> dict[str, Any]:
        return {"scene": self.scene, "index": self.index}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.scene, self.index = state["scene"], state["index"]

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
        self.scene._ask("set_transform", node=self.index, transform=matrix_of(matrix))

    @property
    def visible(self) -> bool:
        """False hides its children too. No id changes."""
        return bool(self._describe()["visible"])

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.scene._ask("set_visible", node=self.index, visible=bool(visible))

    @property
    def joints(self) -> Mapping[str, float]:
        """As Scene.joints, of the robot below this node."""
        return joints_below(self.scene, self.index)

    def set_joints(self, positions: Mapping[str, float] | ArrayLike) -> None:
        """As Scene.set_joints, for the robot below this node."""
        move_joints(self.scene, self.index, positions)

    def vertices(self, primitive: int = 0) -> NDArray[np.float64]:
        """A copy of its mesh's positions. A mesh has one primitive for each of its materials."""
        lent = self.scene._ask("vertices", node=self.index, primitive=primitive)
        geometry = Handle(lent["handle"])
        positions = geometry.array(lent["positions"], np.float32) if lent["positions"] else np.empty(0)
        return np.asarray(positions.reshape(-1, 3) + np.array(lent["origin"]))

    def set_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None, primitive: int = 0) -> None:
        """Moves its mesh's vertices, for every node that shares the mesh. Without `normals`, they are computed."""
        self.scene._ask(
            "set_vertices",
            node=self.index,
            positions=rows("vertices", vertices, 3, np.float64),
            normals=None if normals is None else rows("normals", normals, 3),
            primitive=primitive,
        )

    @property
    def parent(self) -> "Node | None":
        index = self._describe()["parent"]
        return None if index < 0 else Node(self.scene, index)

    @property
    def children(self) -> list["Node"]:
        return [Node(self.scene, index) for index in self.scene._ask("children", node=self.index)]

    def copy(self, name: str = "", *, transform: ArrayLike | None = None) -> "Node":
        """Adds it again, with all below it, under the same parent. The copy is a new instance of the same class.

        It takes no memory for vertices or textures until they are changed.
        """
        return self._copy(name, transform, shares_meshes=False)

    def instance(self, name: str = "", *, transform: ArrayLike | None = None) -> "Node":
        """As `copy`, but both keep the same meshes: `set_vertices` on either moves both."""
        return self._copy(name, transform, shares_meshes=True)

    def _copy(self, name: str, transform: ArrayLike | None, shares_meshes: bool) -> "Node":
        matrix = None if transform is None else matrix_of(transform)
        arguments = {"name": name, "transform": matrix, "shares_meshes": shares_meshes}
        return Node(self.scene, self.scene._ask("copy_node", node=self.index, **arguments))

    def remove(self) -> None:
        """With all below it. No other node's ids change. Using it afterwards raises Error."""
        self.scene._ask("remove_node", node=self.index)

    def label(self, class_id: int | None = None, class_name: str = "", *, instance_id: int | None = None) -> "Node":
        """Gives ids to it and to all below it that has none of its own, and returns it.

        Nodes with the same `instance_id` are one instance, and 0 is none. Without one, a node that is no part of an
        instance yet gets the lowest that is free.
        """
        self.scene._ask("label", node=self.index, label=describe_label(class_id, class_name, instance_id))
        return self

    @property
    def instance_id(self) -> int:
        """Its own, or that of the nearest node above it that has one; else 0."""
        return int(self._describe()["instance_id"])

    @instance_id.setter
    def instance_id(self, instance_id: int) -> None:
        self.label(instance_id=instance_id)

    @property
    def class_id(self) -> int:
        """As `instance_id`. Assigning it is `label(class_id)`."""
        return int(self._describe()["class_id"])

    @class_id.setter
    def class_id(self, class_id: int) -> None:
        self.label(class_id)

    @property
    def materials(self) -> tuple[Material, ...]:
        """One for each primitive of its mesh and of those below it. Assign as many to replace them."""
        return tuple(map(material_of, self.scene._ask("materials", node=self.index)))

    @materials.setter
    def materials(self, materials: tuple[Material, ...]) -> None:
        self.scene._ask("set_materials", node=self.index, materials=list(map(describe_material, materials)))

    @property
    def material(self) -> Material:
        """The first of `materials`. Assigning one replaces them all. Nodes that share its mesh keep theirs."""
        if not (materials := self.materials):
            raise Error(f"the node {self.name!r} has no mesh, and none below it")
        return materials[0]

    @material.setter
    def material(self, material: Material) -> None:
        with self.scene._lock:
            count = self.scene._ask("count_materials", node=self.index)
            self.scene._ask("set_materials", node=self.index, materials=[describe_material(material)] * count)

    def update_material(self, **changes: Any) -> None:
        """Changes those fields of each of `materials`, as in `node.update_material(color=(1, 0, 0))`."""
        with self.scene._lock:
            self.materials = tuple(dataclasses.replace(material, **changes) for material in self.materials)


def describe_label(class_id: int | None, class_name: str, instance_id: int | None) -> dict[str, Any]:
    """As scene::Label."""
    ids = {"class_id": class_id, "instance_id": instance_id}
    for name, value in ids.items():
        if value is not None and not (isinstance(value, int | np.integer) and 0 <= value < 2**31):
            raise Error(f"{name} must be a whole number from 0 to {2**31 - 1}, not {value!r}")
    return {**ids, "class_name": class_name}
