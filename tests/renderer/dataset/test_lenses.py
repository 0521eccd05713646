"""Lenses against OpenCV, and camera files against COLMAP."""

import dataclasses
import json
import shutil
import subprocess

import cv2
import numpy as np
import penumbra
from command_case import ROOT, SQUARE, SQUARE_FACES, SQUARE_OBJ, CommandCase
from PIL import Image
from table_top import CAMERA, RENDERER, add_box, placed, seen_from, table_top

WIDE = dataclasses.replace(CAMERA, intrinsics=(95, 90, 81, 58))
LENSES = {
    "barrel": dataclasses.replace(WIDE, distortion=(-0.25, 0.08, 0.002, -0.003, -0.005)),
    "pincushion": dataclasses.replace(WIDE, distortion=(0.2, 0.03, 0.01, -0.02)),
    "rational": dataclasses.replace(WIDE, distortion=(0.5, 0.1, 0.001, 0.002, 0.01, 0.7, 0.08, 0.005)),
    "fisheye": dataclasses.replace(
        WIDE, lens="fisheye", intrinsics=(72, 70, 81, 58), distortion=(0.05, -0.01, 0.003, 0)
    ),
}
HALF_ROOM = np.array([2, 1.5, 3])


def room():
    scene = penumbra.Scene()
    add_box(scene, HALF_ROOM, "room")
    return scene


def opencv_pixels(frame, points):
    project = cv2.fisheye.projectPoints if frame.sidecar["camera"]["projection"] == "fisheye" else cv2.projectPoints
    return project(points[:, None], np.zeros(3), np.zeros(3), frame.intrinsics, frame.distortion)[0][:, 0]


class Rays(CommandCase):
    def test_opencv_projects_each_depth_back_onto_its_pixel_and_it_lies_on_the_wall(self):
        for name, camera in {"pinhole": WIDE, **LENSES}.items():
            with self.subTest(name):
                frame = RENDERER.render(room(), camera, outputs=["depth", "ray_distance", "normals"])
                self.assertTrue((frame.depth > 0).all())
                points = frame.point_cloud()
                seen = seen_from(frame.sidecar["camera"], points)
                pixels = np.argwhere(frame.depth)[:, ::-1]
                np.testing.assert_allclose(opencv_pixels(frame, seen), pixels, atol=0.01)
                np.testing.assert_allclose(
                    np.abs(points / HALF_ROOM).max(1), 1, atol=1e-4 if name == "pinhole" else 1e-6
                )
                np.testing.assert_allclose(frame.depth.ravel(), seen[:, 2], rtol=1e-6)
                np.testing.assert_allclose(frame.ray_distance.ravel(), np.linalg.norm(seen, axis=1), rtol=1e-6)
                on_wall = (frame.normals.reshape(-1, 3) * -points / HALF_ROOM).sum(1)
                np.testing.assert_allclose(on_wall, 1, atol=1e-4)

    def test_a_panorama_sees_all_round_with_no_gap(self):
        camera = penumbra.Camera(pose=placed(0.3, 0.2, -0.5), lens="equirectangular")
        self.assertEqual(penumbra.render(room(), camera, outputs=["ids"]).resolution, (1280, 640))
        frame = RENDERER.render(room(), camera, resolution=(200, 100), outputs=["depth"])
        across, up = np.meshgrid((np.arange(200) - 99.5) * np.pi / 100, (49.5 - np.arange(100)) * np.pi / 100)
        rays = np.dstack([np.sin(across) * np.cos(up), np.sin(up), -np.cos(across) * np.cos(up)])
        np.testing.assert_allclose(
            frame.depth, ((np.sign(rays) * HALF_ROOM - (0.3, 0.2, -0.5)) / rays).min(2), rtol=1e-6
        )

    def test_a_fisheye_sees_behind_itself_and_nothing_outside_its_circle(self):
        camera = penumbra.Camera(pose=np.eye(4), lens="fisheye", view_angle=300)
        frame = RENDERER.render(room(), camera, outputs=["color", "depth", "ids"])
        self.assertLess(frame.depth[0, 80], 0)
        np.testing.assert_allclose(np.abs(frame.point_cloud() / HALF_ROOM).max(1), 1, atol=1e-5)
        outside = np.hypot(*np.meshgrid(np.arange(160) - 79.5, np.arange(120) - 59.5)) > 72
        np.testing.assert_array_equal(frame.ids == 0, outside)
        self.assertFalse(frame.color[outside].any())

    def test_past_the_fold_of_a_polynomial_there_is_nothing(self):
        frame = RENDERER.render(room(), dataclasses.replace(WIDE, distortion=[-0.4]), outputs=["depth"])
        radius = np.hypot(*np.meshgrid((np.arange(160) - 81) / 95, (np.arange(120) - 58) / 90))
        np.testing.assert_array_equal(frame.depth > 0, radius < 2 / 3 / np.sqrt(1.2))

    def test_a_lens_that_hardly_bends_gives_what_a_pinhole_does(self):
        scene = table_top()
        holes = (
            np.uint8([[[255, 0, 0, 255], [0, 255, 0, 0]], [[0, 0, 255, 0], [255, 255, 0, 255]]])
            .repeat(16, 0)
            .repeat(16, 1)
        )
        leaf = penumbra.Material(texture=holes, alpha_mode="mask")
        scene.add_mesh(SQUARE * 0.08, SQUARE_FACES, uvs=SQUARE[:, :2] / 2, material=leaf, transform=placed(-0.2, 0.1))
        for turn, scale in ((0, 1), (np.pi, 1), (0, -1), (np.pi, -1)):
            where = placed(turn / 20 - 0.1, 0.18 + scale / 30, 0, (0, turn, 0)) @ np.diag([scale, 1, 1, 1])
            scene.add_mesh(
                SQUARE * 0.025, SQUARE_FACES, material=penumbra.Material(double_sided=False), transform=where
            )
        outputs = ["color", "depth", "ids", "normals", "albedo", "shadow_mask"]
        for planes in ({}, {"near": 0.65, "far": 0.9}):
            camera = dataclasses.replace(CAMERA, **planes)
            cameras = [camera, dataclasses.replace(camera, distortion=[1e-9])]
            plain, bent = RENDERER.render_many(scene, cameras, outputs=outputs, shadows="pcf16")
            same = plain.ids == bent.ids
            self.assertLess(np.sum(~same), 12)
            self.assertEqual(set(plain.ids.ravel()), set(bent.ids.ravel()))
            np.testing.assert_allclose(bent.depth[same], plain.depth[same], rtol=1e-3)
            self.assertLess(np.sum(np.abs(bent.normals - plain.normals).max(2) > 1e-3), 24)
            self.assertLess(np.abs(bent.albedo.astype(int) - plain.albedo).mean(), 1)
            self.assertLess(np.abs(bent.color.astype(int) - plain.color).mean(), 2.5)
            self.assertLess(np.abs(bent.shadow_mask - plain.shadow_mask).mean(), 0.02)

    def test_ambient_occlusion_in_a_panorama_does_not_depend_on_where_its_sides_meet(self):
        scene = penumbra.Scene()
        add_box(scene, (6, 0.1, 6), transform=placed(y=-1.1))
        for x, z, half_sides in ((0.5, 0, (0.1, 1, 2)), (0, 0.7, (2, 1, 0.1)), (-1.5, -1, (0.3, 1, 0.3))):
            add_box(scene, half_sides, transform=placed(x, 0, z))
        cameras = [
            penumbra.Camera(pose=placed(turn=(0, turn, 0)), lens="equirectangular", resolution=(256, 128))
            for turn in (0, np.pi / 4)
        ]
        one, other = (RENDERER.render(scene, camera, outputs=["ambient_occlusion"]) for camera in cameras)
        difference = np.abs(np.roll(one.ambient_occlusion, 32, 1) - other.ambient_occlusion)
        self.assertLess(np.quantile(difference, 0.9), 0.02)

    def test_colour_lies_where_the_ids_do(self):
        scene = penumbra.Scene()
        for turn in np.arange(8) * np.pi / 4:
            where = placed(np.sin(turn), np.sin(2 * turn + 1) / 2, np.cos(turn), (0.3, turn, 0))
            add_box(scene, 0.2, transform=where, material=penumbra.Material(color=(1, 0, 0), unlit=True))
        for lens in (
            {"lens": "equirectangular"},
            {"lens": "fisheye", "view_angle": 220},
            {"view_angle": 90, "distortion": [0.3]},
        ):
            frame = RENDERER.render(scene, penumbra.Camera(pose=np.eye(4), **lens), background=False)
            alpha = frame.color[..., 3]
            self.assertGreater(np.sum(frame.ids > 0), 500)
            self.assertFalse(((alpha > 215) & (frame.ids == 0) | (alpha < 40) & (frame.ids > 0)).any(), lens)
            self.assertLessEqual(np.abs(frame.color[alpha > 20][:, :3].astype(int) - (255, 0, 0)).max(), 1)

    def test_points_and_lines_are_where_opencv_puts_them(self):
        ends = np.array([[-0.5, 0.1, 0], [0.5, 0.4, -0.1]])
        scene = penumbra.Scene()
        scene.add_mesh(ends, [[0, 1]])
        scene.add_mesh([[0.4, -0.2, 0]])
        frame = RENDERER.render(scene, LENSES["fisheye"], point_size=3, outputs=["ids", "depth"])
        curve = opencv_pixels(frame, seen_from(frame.sidecar["camera"], np.linspace(*ends, 999)))
        distances = np.linalg.norm(np.argwhere(frame.ids == 1)[:, None, ::-1] - curve, axis=2)
        self.assertLess(distances.min(1).max(), 0.75)
        self.assertLess(distances.min(0).max(), 1.5)
        [dot] = opencv_pixels(frame, seen_from(frame.sidecar["camera"], np.array([[0.4, -0.2, 0]])))
        self.assertEqual(np.sum(frame.ids == 2), 9)
        np.testing.assert_allclose(np.argwhere(frame.ids == 2).mean(0)[::-1], dot, atol=0.5)

    def test_what_makes_no_lens_is_refused(self):
        model = self.write("m.obj", SQUARE_OBJ)
        for cause, *flags in (
            ("k1, k2, k3 and k4", "--lens=fisheye", "--distortion=0,0,0,0,1"),
            ("thin prism", "--distortion=0,0,0,0,0,0,0,0,1"),
            ("orthographic", "--distortion=0.1", "--orthographic-height=2"),
            ("neither intrinsics", "--lens=equirectangular", "--intrinsics=9,9,4,4"),
            ("no distortion", "--lens=fisheye", "--depth-buffer=z16"),
        ):
            self.assert_refused(cause, "render", model, "--output=p.png", *flags)


class Files(CommandCase):
    RAMP = "v -9 -9 -4.5\nv 9 -9 4.5\nv 9 9 4.5\nv -9 9 -4.5\nf 1 2 3 4\n"

    def test_each_lens_comes_back_from_its_sidecar_and_its_transforms_json(self):
        self.write("m.obj", self.RAMP)
        for number, lens in enumerate(
            (
                ["--intrinsics=40,41,30,25", "--distortion=0.2,0.03,0.01,-0.02,0.01"],
                ["--distortion=0.5,-0.1,0,0,0.01,0.8,0.02,0.03"],
                ["--lens=fisheye", "--camera-view-angle=150", "--distortion=0.05,0.01"],
                ["--lens=equirectangular"],
                ["--orthographic-height=7"],
            )
        ):
            self.penumbra("batch", "m.obj", "--resolution=64,48", "--views=2", f"--output={number}", *lens)
            depth = np.load(self.folder / f"{number}/m/00001.depth.npy")
            self.assertTrue(depth.any())
            for source in ([f"{number}/m/00001.json"], [f"{number}/m/transforms.json", "--camera-index=1"]):
                np.testing.assert_allclose(self.depth_of("m.obj", "--camera-file", *source), depth, rtol=1e-5)
            version = json.loads((self.folder / f"{number}/m/00001.json").read_text())["version"]
            self.assertEqual(version, 1 if number == 4 else 2)

    def test_a_stored_sidecar_of_version_2(self):
        self.write("m.obj", self.RAMP)
        depth = self.depth_of("m.obj", "--camera-file", ROOT / "tests/renderer/command/stored/frame-2.json")
        radius = np.hypot(27.5, 0.5)
        leftwards = np.tan(radius / 40) * 27.5 / radius
        self.assertAlmostEqual(depth[24, 4], 5 / (1 - leftwards / 2), places=5)

    def write_colmap_model(self):
        self.write("m.obj", self.RAMP)
        lenses = [
            "SIMPLE_PINHOLE 64 48 40 31 25",
            "PINHOLE 64 48 40 42 31 25",
            "SIMPLE_RADIAL 64 48 40 31 25 0.1",
            "RADIAL 64 48 40 31 25 0.1 0.02",
            "OPENCV 64 48 40 42 31 25 0.2 0.03 0.01 -0.02",
            "FULL_OPENCV 64 48 40 42 31 25 0.5 -0.1 0.001 0.002 0.01 0.8 0.02 0.03",
            "OPENCV_FISHEYE 64 48 40 42 31 25 0.05 -0.01 0.003 0.001",
            "SIMPLE_RADIAL_FISHEYE 64 48 40 31 25 0.05",
            "RADIAL_FISHEYE 64 48 40 31 25 0.05 -0.01",
        ]
        self.write("text/cameras.txt", "# Cameras\n" + "".join(f"{i + 1} {lens}\n" for i, lens in enumerate(lenses)))
        names = ["left/a.jpg", "right/a.jpg", "b.jpg", "b.png", "transforms.jpg", ".c.jpg", "d.e.JPG", "f", "../g.jpg"]
        points = ["", "10.5 20.25 -1 3 4 -1"]
        images = [
            f"{i + 1} 0.1 0.7 0.1 0.7 0.{i} -0.2 6 {i + 1} {name}\n{points[i % 2]}\n" for i, name in enumerate(names)
        ]
        self.write("text/images.txt", "# Images\n" + "".join(images))
        self.write("text/points3D.txt", "")

    def test_colmaps_own_binary_model_gives_what_its_text_does(self):
        self.write_colmap_model()
        (self.folder / "project/sparse/0").mkdir(parents=True)
        convert = "colmap model_converter --input_path text --output_path project/sparse/0 --output_type BIN"
        subprocess.run(convert.split(), cwd=self.folder, check=True, capture_output=True)
        self.penumbra("batch", "m.obj", "--cameras=text", "--output=one")
        self.penumbra("batch", "m.obj", "--cameras=project", "--output=two")
        names = sorted(name.removesuffix(".depth.npy") for name in self.files("two/m") if name.endswith(".depth.npy"))
        self.assertEqual(names, ["_.._g", "_.c", "b", "b-2", "d.e", "f", "left_a", "right_a", "transforms-2"])
        for name in names:
            depths = [np.load(self.folder / f"{folder}/m/{name}.depth.npy") for folder in ("one", "two")]
            np.testing.assert_allclose(*depths, rtol=1e-5)

        shutil.copytree(self.folder / "project", self.folder / "studio/colmap")
        for path in ("text/images.txt", "project/sparse/0/cameras.bin", "studio"):
            self.assertEqual(len(penumbra.Camera.load(self.folder / path)), len(names), path)

        cameras = {camera.name: camera for camera in penumbra.Camera.load(self.folder / "project/sparse")}
        frame = penumbra.render(self.folder / "m.obj", cameras["transforms.jpg"])
        turn = cv2.Rodrigues(2 * np.arccos(0.1) * np.array([0.7, 0.1, 0.7]) / np.sqrt(0.99))[0]
        lens = np.array([[40, 0, 30.5], [0, 42, 24.5], [0, 0, 1]]), np.array([0.2, 0.03, 0.01, -0.02])
        pixels = cv2.projectPoints(frame.point_cloud(), turn, np.array([0.4, -0.2, 6]), *lens)[0][:, 0]
        self.assertGreater(len(pixels), 500)
        np.testing.assert_allclose(pixels, np.argwhere(frame.depth)[:, ::-1], atol=0.01)

        (self.folder / "project/images").mkdir()
        Image.new("RGB", (2, 2)).save(self.folder / "project/images/b.png")
        self.assert_refused(
            "one of the inputs", "render", "m.obj", "--camera-file=project", "-o", "project/images/b.png"
        )
        whole = (self.folder / "project/sparse/0/images.bin").read_bytes()
        for length in (3, 40, 75, len(whole) - 1):
            self.write("project/sparse/0/images.bin", whole[:length])
            self.assert_refused("images.bin is cut short", "batch", "m.obj", "--cameras=project", "--output=three")

    def test_a_colmap_model_that_cannot_be_drawn_is_refused(self):
        self.write_colmap_model()
        for cause, line in (
            ("'FOV' is not drawn", "1 FOV 64 48 40 40 31 25 0.9"),
            ("line 1: expected a number", "1 PINHOLE 64 48 40"),
            ("is not in the model", "1 PINHOLE 64 48 40 40 31 25"),
        ):
            self.write("text/cameras.txt", line)
            self.assert_refused(cause, "batch", "m.obj", "--cameras=text", "--output=out")
        self.assert_refused("no COLMAP model", "batch", "m.obj", "--cameras=.", "--output=out")
