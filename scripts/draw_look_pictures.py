"""Draws the pictures of light and materials. draw-doc-pictures runs it, with the package on its path.

Usage: draw_look_pictures.py FOLDER
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import penumbra
from numpy.typing import NDArray
from penumbra import Camera, Material, Scene
from PIL import Image

MODEL = Path(__file__).resolve().parents[1] / "models/orrery.glb"

GOLD = Material(color=(1, 0.72, 0.3), metallic=1, roughness=0.12)
LACQUER = Material(color=(0.5, 0.01, 0.015), metallic=0.3, roughness=0.45, clearcoat=1, clearcoat_roughness=0.03)
VELVET = Material(color=(0.015, 0.02, 0.14), roughness=1, specular=0, sheen_color=(0.3, 0.45, 1), sheen_roughness=0.4)
BRUSHED = Material(color=(0.9, 0.9, 0.92), metallic=1, roughness=0.2, anisotropy=0.5, anisotropy_rotation=np.pi / 2)
FILM = Material(color=(0.4, 0.4, 0.4), metallic=1, roughness=0.15, iridescence=1, iridescence_ior=1.8)
CLEAR = Material(roughness=0, transmission=1, thickness=1.6, double_sided=False)
FROSTED = Material(roughness=0.35, transmission=1, thickness=1.6, double_sided=False)
TINTED = Material(
    roughness=0,
    transmission=1,
    thickness=1.6,
    attenuation_color=(0.1, 0.7, 0.55),
    attenuation_distance=0.06,
    double_sided=False,
)


def grid(rows: int, columns: int) -> NDArray[np.float64]:
    """For each point, u and v from 0 to 1."""
    return np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1)


def directions(uvs: NDArray[np.float64]) -> NDArray[np.float64]:
    """As a panorama has them."""
    turn, down = 2 * np.pi * (uvs[..., 0] - 0.5), np.pi * uvs[..., 1]
    return np.stack([np.sin(down) * np.cos(turn), np.cos(down), np.sin(down) * np.sin(turn)], axis=-1)


def add_ball(scene: Scene, material: Material, x: float, z: float, radius: float) -> None:
    rows, columns = 49, 97
    uvs = grid(rows, columns).reshape(-1, 2)
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = (first + [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)
    pose = np.diag([radius, radius, radius, 1])
    pose[:3, 3] = x, radius, z
    scene.add_mesh(directions(uvs), faces, normals=directions(uvs), uvs=uvs, material=material, transform=pose)


def add_floor(scene: Scene, texture: NDArray[np.uint8], half_side: float, repeats: float) -> None:
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])
    floor = Material(texture=texture, specular=0)
    vertices = np.insert(corners * half_side, 1, 0, axis=1)
    scene.add_mesh(vertices, [[0, 1, 2], [0, 2, 3]], uvs=(corners + 1) * repeats / 2, material=floor)


def star_chart(half_side: float) -> NDArray[np.uint8]:
    """Rings and spokes on paper that fades into the night. They give glass something to bend."""
    side = 3072
    x, z = np.moveaxis((grid(side, side) * 2 - 1) * half_side, -1, 0)
    away = np.hypot(x, z)
    to_ring = np.abs((away + 0.0125) % 0.025 - 0.0125)
    to_spoke = np.abs((np.arctan2(z, x) + np.pi / 48) % (np.pi / 24) - np.pi / 48) * away
    ink = np.clip(1.2 - np.minimum(to_ring, to_spoke) / 0.0008, 0, 1)[..., None]
    paper = (1 - ink) * [214, 204, 186] + ink * [120, 122, 132]
    lit = np.exp(-((np.hypot(x / 0.56, (z - 0.14) / 0.44)) ** 3))[..., None]
    return np.asarray(lit * paper + (1 - lit) * [14, 20, 38], np.uint8)


def write_evening_sky(path: Path) -> None:
    towards = directions(grid(256, 512))
    sun = np.array([-0.75, 0.45, 0.48])
    nearness = (towards @ sun / np.linalg.norm(sun))[..., None]
    height = towards[..., 1:2]
    haze = np.exp(-5 * np.abs(height))
    sky = (1 - haze) * [0.12, 0.25, 0.6] + haze * [1, 0.62, 0.36] * (1 + 0.5 * nearness)
    earth = (1 - haze) * [0.16, 0.13, 0.11] + haze * [0.5, 0.36, 0.27]
    light = np.where(height > 0, sky, earth) + (nearness > 0.9993) * [650, 470, 280]
    _, exponent = np.frexp(light.max(axis=-1, keepdims=True))
    texels = np.concatenate([np.ldexp(light, 8 - exponent), exponent + 128], axis=-1).astype(np.uint8)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + texels.tobytes())


def save(path: Path, *pictures: NDArray[np.uint8]) -> None:
    """Side by side, at half their size."""
    gap = np.full((len(pictures[0]), 12, 3), 255, np.uint8)
    sheet = np.hstack([piece for picture in pictures for piece in (gap, picture)][1:])
    Image.fromarray(sheet).reduce(2).save(path, quality=92, subsampling=0, optimize=True)


def draw_still_life(path: Path) -> None:
    scene = Scene(MODEL)
    add_floor(scene, star_chart(1.1), 1.1, 1)
    for material, x, z, radius in (
        (LACQUER, -0.36, 0.03, 0.052),
        (CLEAR, -0.19, 0.18, 0.048),
        (FILM, -0.31, 0.22, 0.024),
        (GOLD, 0.05, 0.22, 0.028),
        (TINTED, 0.24, 0.16, 0.048),
        (VELVET, 0.39, 0.02, 0.036),
    ):
        add_ball(scene, material, x, z, radius)
    frame = penumbra.render(
        scene,
        Camera(position=(0, 0.46, 1.02), focal_point=(0, 0.112, 0.03), view_angle=24),
        resolution=(3200, 1440),
        outputs=["color"],
        ground=False,
        background_color=(0.031, 0.059, 0.141),
        lights=[penumbra.DirectionalLight((0.6, -0.9, 0.12), color=(1, 0.94, 0.84), intensity=2.6, size=4)],
        hdri_rotation=-20,
        ambient=0.9,
    )
    save(path, frame.color)


def draw_materials(path: Path) -> None:
    scene = Scene()
    squares = np.array([[150, 146, 140], [232, 227, 218]], np.uint8)
    add_floor(scene, squares[np.kron(np.eye(2, dtype=int), np.ones((128, 128), int))], 0.6, 36)
    for place, material in enumerate((GOLD, LACQUER, VELVET, BRUSHED, FILM, CLEAR, FROSTED, TINTED)):
        add_ball(scene, material, 0.1 * (place - 3.5), 0, 0.04)
    camera = Camera(position=(0, 0.8, 1.5), focal_point=(0, 0.033, 0), view_angle=4.3)
    save(path, penumbra.render(scene, camera, resolution=(2560, 400), ground=False, outputs=["color"]).color)


def draw_looks(folder: Path) -> None:
    scene = Scene(MODEL)
    renderer = penumbra.Renderer(resolution=(840, 600), outputs=["color"])
    with tempfile.TemporaryDirectory() as scratch:
        write_evening_sky(sky := Path(scratch) / "sky.hdr")
        outdoors = renderer.render(scene, Camera(elevation=10), hdri_file=sky, hdri_skybox=True)
    save(folder / "looks.jpg", renderer.render(scene).color, outdoors.color, renderer.render(scene, plain=True).color)

    heap = Scene()
    for layer in range(3):
        for x, z in np.ndindex(3 - layer, 3 - layer):
            pose = np.eye(4)
            pose[1, 3] = layer * 2**0.5
            ball = Scene()
            add_ball(ball, Material(color=(0.75, 0.6, 0.45)), 2 * x + layer, 2 * z + layer, 1)
            heap.add(ball, transform=pose)
    without = renderer.render(heap, lights=[], ambient=2, ambient_occlusion=False)
    shaded = renderer.render(heap, lights=[], ambient=2, outputs=["color", "ambient_occlusion"])
    share = np.repeat(np.round(255 * shaded.ambient_occlusion)[..., None], 3, axis=-1).astype(np.uint8)
    save(folder / "occlusion.jpg", without.color, shaded.color, share)


if __name__ == "__main__":
    draw_still_life(Path(sys.argv[1]) / "still-life.jpg")
    draw_materials(Path(sys.argv[1]) / "materials.jpg")
    draw_looks(Path(sys.argv[1]))
