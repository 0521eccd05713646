#!/usr/bin/env python3
"""Time and peak memory from command to a small picture, for files of 100 MB: `penumbra render` beside `f3d --output`.

Run it under xvfb-run, with a Python that has NumPy. It writes the files, each a rolling terrain, to a temporary folder.
"""

import argparse
import multiprocessing
import statistics
import tempfile
from pathlib import Path

import numpy as np
from first_picture import measure
from numpy.typing import NDArray

BYTES_PER_VERTEX = {"ply": 41, "stl": 100, "obj": 73}  # With its two triangles.


def terrain(side: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    x, z = np.mgrid[:side, :side].reshape(2, -1) / side
    vertices = np.column_stack([x, 0.05 * np.sin(20 * x) * np.cos(17 * z), z]).astype(np.float32)
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = corners + np.array([0, 1, side, 1, side + 1, side])
    return vertices, faces.reshape(-1, 3).astype(np.int32)


def write_model(path: Path, megabytes: float) -> None:
    vertices, faces = terrain(int((megabytes * 1e6 / BYTES_PER_VERTEX[path.suffix[1:]]) ** 0.5))
    with path.open("wb") as file:
        if path.suffix == ".obj":
            np.savetxt(file, vertices, "v %.6f %.6f %.6f")
            np.savetxt(file, faces + 1, "f %d %d %d")
        elif path.suffix == ".stl":
            facets = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
            facets["corners"] = vertices[faces]
            file.write(bytes(80) + len(faces).to_bytes(4, "little") + facets.tobytes())
        else:
            header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
            header += "".join(f"property float {name}\n" for name in "xyz")
            header += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
            header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
            points = np.hstack([vertices.view(np.uint8), (255 * np.abs(vertices)).astype(np.uint8)])
            lists = np.hstack([np.full((len(faces), 1), 3, np.uint8), faces.view(np.uint8)])
            file.write(header.encode() + points.tobytes() + lists.tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("penumbra", type=Path, help="the command")
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print(f"{'format':8}{'file, MB':>9}{'ours, s':>9}{'f3d, s':>8}{'ratio':>7}{'ours, MB':>10}{'f3d, MB':>9}")
    for ending in BYTES_PER_VERTEX:
        with tempfile.TemporaryDirectory() as scratch:
            model = Path(scratch, f"terrain.{ending}")
            # In another process, because a child's peak memory starts from its parent's.
            with multiprocessing.Pool(1) as pool:
                pool.apply(write_model, (model, args.megabytes))
            shared: list[str | Path] = [model, "--resolution=160,120", f"--output={scratch}/picture.png"]
            commands = [[args.penumbra.resolve(), "render", *shared], ["f3d", *shared]]
            runs = [[measure(command, scratch) for command in commands] for _ in range(args.runs + 1)][1:]
            megabytes = model.stat().st_size / 1e6
        ours, theirs = ([statistics.median(values) for values in zip(*each)] for each in zip(*runs))
        times = f"{ours[0]:9.2f}{theirs[0]:8.2f}{ours[0] / theirs[0]:7.2f}"
        print(f"{ending:8}{megabytes:9.0f}{times}{ours[1]:10.0f}{theirs[1]:9.0f}")


if __name__ == "__main__":
    main()
