"""Writes the sample model, an orrery about 30 cm high: curved parts to shade, and thin ones to cast fine shadows.

Usage: make_sample_model.py OUTPUT.glb
"""

import json
import struct
import sys
from collections.abc import Sequence
from math import cos, hypot, pi, radians, sin, tau
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]
Outline = Sequence[tuple[float, float]]  # Radius and height.

# Linear colour, metalness and roughness.
MATERIALS = {
    "brass": ((0.91, 0.66, 0.27), 1.0, 0.24),
    "walnut": ((0.11, 0.04, 0.016), 0.0, 0.22),
    "sun": ((0.95, 0.36, 0.04), 0.0, 0.25),
    "ocean": ((0.03, 0.2, 0.62), 0.0, 0.12),
    "rust": ((0.6, 0.08, 0.04), 0.0, 0.35),
    "ivory": ((0.8, 0.76, 0.64), 0.0, 0.5),
    "jade": ((0.04, 0.4, 0.27), 0.0, 0.12),
}


def arc(radius: float, centre: float, start: float, end: float, steps: int) -> Outline:
    angles = (start + (end - start) * i / steps for i in range(steps + 1))
    return [(centre + radius * cos(angle), radius * sin(angle)) for angle in angles]


def ball(radius: float) -> Outline:
    return arc(radius, 0, -pi / 2, pi / 2, 20)


def ring(radius: float, thickness: float) -> Outline:
    return arc(thickness / 2, radius, 0, tau, 8)


def rod(length: float, thickness: float) -> Outline:
    return [(0, 0), (thickness / 2, 0), (thickness / 2, length), (0, length)]


def with_normals(outline: Outline) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """Each point with its unit normal. A sharp corner comes twice."""
    steps = [(b[1] - a[1], a[0] - b[0]) for a, b in zip(outline, outline[1:])]
    faces = [(x / hypot(x, y), y / hypot(x, y)) for x, y in steps]
    rows = []
    for point, before, after in zip(outline, [faces[0], *faces], [*faces, faces[-1]]):
        x, y = before[0] + after[0], before[1] + after[1]
        is_sharp = hypot(x, y) < 1.8
        rows += [(point, before), (point, after)] if is_sharp else [(point, (x / hypot(x, y), y / hypot(x, y)))]
    return rows


def swept(outline: Outline, sides: int) -> list[list[float]]:
    angles = [tau * side / sides for side in range(sides)]
    points = ((radius * cos(angle), height, -radius * sin(angle)) for radius, height in outline for angle in angles)
    return [[round(value, 5) + 0.0 for value in point] for point in points]  # Adding zero turns -0 into 0.


def turn(axis: Point, degrees: float) -> list[float]:
    half = radians(degrees) / 2
    return [round(value, 6) for value in (*(sin(half) * part / hypot(*axis) for part in axis), cos(half))]


class Model:
    def __init__(self) -> None:
        self.binary = bytearray()
        self.lists: dict[str, list[Any]] = {name: [] for name in ("nodes", "meshes", "accessors", "bufferViews")}

    def append(self, kind: str, item: dict[str, Any]) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def accessor(self, data: bytes, **description: Any) -> int:
        view = self.append("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data
        return self.append("accessors", {"bufferView": view, **description})

    def lathe(self, name: str, outline: Outline, sides: int, material: str, **transform: Any) -> None:
        """Adds the surface that the outline sweeps about the Y axis."""
        rows, outwards = zip(*with_normals(outline))
        points, normals = swept(rows, sides), swept(outwards, sides)
        indices = []
        for row in range(0, len(points) - sides, sides):
            for side in range(sides if points[row] != points[row + sides] else 0):
                here, beside = row + side, row + (side + 1) % sides
                indices += [here, beside, beside + sides, here, beside + sides, here + sides]
        positions = self.accessor(
            b"".join(struct.pack("<3f", *point) for point in points),
            componentType=5126,
            type="VEC3",
            count=len(points),
            min=[min(axis) for axis in zip(*points)],
            max=[max(axis) for axis in zip(*points)],
        )
        directions = self.accessor(
            b"".join(struct.pack("<3f", *normal) for normal in normals),
            componentType=5126,
            type="VEC3",
            count=len(points),
        )
        corners = self.accessor(
            struct.pack(f"<{len(indices)}H", *indices), componentType=5123, type="SCALAR", count=len(indices)
        )
        primitive = {
            "attributes": {"POSITION": positions, "NORMAL": directions},
            "indices": corners,
            "material": list(MATERIALS).index(material),
        }
        self.append("nodes", {"name": name, "mesh": self.append("meshes", {"primitives": [primitive]}), **transform})

    def glb(self) -> bytes:
        materials = [
            {
                "name": name,
                "pbrMetallicRoughness": {
                    "baseColorFactor": [*color, 1],
                    "metallicFactor": metal,
                    "roughnessFactor": rough,
                },
            }
            for name, (color, metal, rough) in MATERIALS.items()
        ]
        document = {
            "asset": {"version": "2.0", "generator": "Penumbra's make_sample_model.py"},
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self.lists["nodes"])))}],
            "materials": materials,
            "buffers": [{"byteLength": len(self.binary)}],
            **self.lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def add_planet(
    model: Model, name: str, material: str, radius: float, reach: float, degrees: float, arm_height: float
) -> list[float]:
    """A ball on a wire that stands on an arm. Returns the ball's centre."""
    thickness, height = 0.003, 0.2
    x, z = round(reach * cos(radians(degrees)), 5), round(-reach * sin(radians(degrees)), 5)
    lying = turn((z, 0, -x), 90)
    model.lathe(f"{name} arm", rod(reach, thickness), 12, "brass", translation=[0, arm_height, 0], rotation=lying)
    model.lathe(f"{name} wire", rod(height - arm_height, thickness), 12, "brass", translation=[x, arm_height, z])
    model.lathe(name, ball(radius), 36, material, translation=[x, height, z])
    return [x, height, z]


def build_orrery() -> Model:
    model = Model()
    edge = [(radius, 0.01 + height) for radius, height in arc(0.01, 0.085, -pi / 2, pi / 2, 8)]
    model.lathe("base", [(0, 0), *edge, (0.08, 0.02), (0, 0.02)], 64, "walnut")
    flare = [(radius, 0.06 + height) for radius, height in arc(0.04, 0.046, -pi / 2, -pi, 10)]
    model.lathe("column", [*flare, (0.006, 0.17)], 32, "brass")
    model.lathe("sun", ball(0.036), 48, "sun", translation=[0, 0.2, 0])
    for degrees, axis in ((90, (1, 0, 0.4)), (66, (0.5, 0, -1)), (23, (1, 0, 0))):
        model.lathe(
            f"hoop {degrees}", ring(0.085, 0.0035), 72, "brass", translation=[0, 0.2, 0], rotation=turn(axis, degrees)
        )
    add_planet(model, "blue planet", "ocean", 0.019, 0.135, -115, 0.1)
    add_planet(model, "red planet", "rust", 0.014, 0.175, 5, 0.088)
    add_planet(model, "green planet", "jade", 0.017, 0.2, 75, 0.076)
    centre = add_planet(model, "ringed planet", "ivory", 0.024, 0.23, 195, 0.064)
    disc = [(0.034, 0), (0.052, 0), (0.052, 0.0008), (0.034, 0.0008), (0.034, 0)]
    model.lathe("planet's ring", disc, 48, "ivory", translation=centre, rotation=turn((0.4, 0, -1), 22))
    return model


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(build_orrery().glb())
