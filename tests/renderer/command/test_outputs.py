"""The files that `penumbra render` writes, and its cameras."""

import io
import json
import subprocess
import sys

import numpy as np
from command_case import FRONT, ROOT, SAMPLE, SQUARE_OBJ, CommandCase
from PIL import Image

SMALL = "--resolution=160,120"


def sphere_obj(rings):
    down, turn = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1), indexing="ij")
    points = np.stack([np.sin(down) * np.cos(turn), np.cos(down), np.sin(down) * np.sin(turn)], axis=2)
    number = np.arange(down.size).reshape(down.shape) + 1
    quads = np.stack([number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]], axis=2)
    return "".join(
        f"{kind} {' '.join(map(str, row))}\n"
        for kind, rows in (("v", points.reshape(-1, 3)), ("f", quads.reshape(-1, 4)))
        for row in rows
    )


class Depth(CommandCase):
    def test_an_analytic_plane_through_opencv_intrinsics(self):
        self.write(
            "slope.obj", "v -50 -50 -20\nv 50 -50 -10\nv 50 50 10\nv -50 50 0\nf 1 2 3 4\n"
        )  # z = x/10 + y/5 - 5
        identity = ",".join(map(str, np.eye(4).ravel()))
        depth = self.depth_of("slope.obj", SMALL, "--intrinsics=200,180,70.5,50", "--camera-pose", identity)
        row, column = np.mgrid[:120, :160]
        self.assertEqual(depth.dtype, np.float32)
        np.testing.assert_allclose(depth, 5 / (1 + (column - 70.5) / 2000 - (row - 50) / 900), rtol=2e-5)
        opencv = ",".join(map(str, np.diag([1, -1, -1, 1]).ravel()))
        same = self.depth_of(
            "slope.obj", SMALL, "--intrinsics=200,180,70.5,50", "--camera-pose", opencv, "--pose-axes=opencv"
        )
        np.testing.assert_array_equal(same, depth)

    def test_an_analytic_sphere(self):
        self.write("ball.obj", sphere_obj(128))
        depth = self.depth_of("ball.obj", SMALL, "--camera-position", "-4,0,3", "--camera-view-angle=30")
        row, column = np.mgrid[:120, :160]
        squared = 1 + ((column - 79.5) ** 2 + (row - 59.5) ** 2) * (np.tan(np.radians(15)) / 60) ** 2
        inside = 25 - 24 * squared
        np.testing.assert_allclose(
            depth[inside > 0.1], ((5 - np.sqrt(np.abs(inside))) / squared)[inside > 0.1], rtol=2e-4
        )
        self.assertFalse(depth[inside < 0].any())

    def test_every_format_holds_the_same_depth(self):
        depth = self.depth_of(SAMPLE, SMALL)
        for ending in ("png", "PFM", "exr"):
            self.penumbra("render", SAMPLE, SMALL, "--depth", f"depth.{ending}")
        np.testing.assert_array_equal(Image.open(self.folder / "depth.png"), np.rint(depth.astype(float) * 1000))
        *header, values = self.files()["depth.PFM"].split(b"\n", 3)
        self.assertEqual(header, [b"Pf", b"160 120", b"-1.0"])
        np.testing.assert_array_equal(np.frombuffer(values, "<f4").reshape(120, 160)[::-1], depth)
        self.assertTrue(self.files()["depth.exr"].startswith(b"\x76\x2f\x31\x01"))

    def test_depth_that_does_not_fit_a_png_is_refused(self):
        self.assert_refused(
            "does not fit a 16-bit PNG",
            "render",
            SAMPLE,
            "--camera-position=0,0,70",
            "--camera-view-angle=1",
            "--depth=d.png",
            "--output=p.png",
        )


class Pictures(CommandCase):
    def test_the_sample_model_is_what_its_script_writes(self):
        subprocess.run([sys.executable, ROOT / "scripts/make_sample_model.py", self.folder / "made.glb"], check=True)
        self.assertEqual(self.files()["made.glb"], SAMPLE.read_bytes())

    def test_without_flags_it_writes_a_picture_and_says_where(self):
        self.assertEqual(self.penumbra("render", SAMPLE).stdout, b"Wrote orrery-render.png\n")
        self.assertEqual(Image.open(self.folder / "orrery-render.png").size, (1280, 720))

    def test_standard_output_jpeg_and_backgrounds(self):
        picture = np.array(
            Image.open(
                io.BytesIO(self.penumbra("render", SAMPLE, SMALL, "-o", "-", "--background-color=#336699").stdout)
            )
        )
        self.assertEqual(picture[0, 0].tolist(), [0x33, 0x66, 0x99])
        self.penumbra("render", SAMPLE, SMALL, "-o", "p.JPG", "--background-color=0.2,0.4,0.6")
        self.assertLess(np.abs(np.array(Image.open(self.folder / "p.JPG"), float) - picture).mean(), 3)
        self.penumbra(
            "render", SAMPLE, SMALL, "-o", "clear.png", "--no-background", "--no-ground", "--samples=1", "--ids=ids.npy"
        )
        np.testing.assert_array_equal(
            np.array(Image.open(self.folder / "clear.png"))[..., 3], 255 * (np.load(self.folder / "ids.npy") > 0)
        )

    def test_bytes_depend_on_no_setting(self):
        def render(**variables):
            self.penumbra(
                "render",
                SAMPLE,
                SMALL,
                "-o",
                "p.png",
                "--depth=d.npy",
                "--normals=n.npy",
                "--shadow-mask=s.npy",
                **variables,
            )
            return self.files()

        usual = render()
        self.assertEqual(render(PENUMBRA_THREADS="5", PENUMBRA_ISA="avx2", PENUMBRA_JIT="always"), usual)
        self.assertEqual(render(PENUMBRA_THREADS="1", PENUMBRA_SHORTCUTS="off", PENUMBRA_JIT="off"), usual)

    def test_z_fighting_names_the_parts(self):
        self.write("two.obj", "o wall\n" + SQUARE_OBJ + "o poster\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 5 6 7 8\n")
        done = self.penumbra("render", "two.obj", *FRONT, "--z-fighting=fights.png")
        self.assertEqual(done.stdout, b"100 pixels: 'wall' and 'poster'\n")
        self.assertEqual((np.array(Image.open(self.folder / "fights.png")) == (230, 0, 0)).all(axis=2).sum(), 100)

    def test_the_sheet_of_shadow_modes(self):
        self.penumbra("compare-shadows", SAMPLE, SMALL, "--output=sheet.png")
        self.assertGreater(len(Image.open(self.folder / "sheet.png").getcolors(1 << 24)), 500)

    def test_depth_precision(self):
        flags = ["depth-precision", "--near=0.1", "--far=1000", "--gap=0.01", "--distance=200"]
        table = json.loads(self.penumbra(*flags, "--json", "--plot=steps.svg").stdout)
        z24 = table["perspective"]["z24"]
        np.testing.assert_allclose(z24["computed"], 999.9 * np.square(table["distances"]) / ((2**24 - 1) * 100))
        np.testing.assert_allclose(z24["measured"][1:], z24["computed"][1:], rtol=0.4)
        self.assertAlmostEqual(z24["near_for_gap"], 0.2384, 3)
        self.assertIn(b"z24       near 0.2384 or more", self.penumbra(*flags, "--plot=steps.png").stdout)
        self.assertEqual(set(self.files()), {"steps.svg", "steps.png"})


class CameraFiles(CommandCase):
    def test_a_sidecar_names_the_ids_and_repeats_its_camera(self):
        depth = self.depth_of(
            SAMPLE, SMALL, "--camera-azimuth-angle=100", "--near=0.8", "--sidecar=frame.json", "--ids=ids.png"
        )
        sidecar = json.loads(self.files()["frame.json"])
        self.assertEqual((sidecar["format"], sidecar["version"]), ("penumbra-frame", 1))
        self.assertIn(
            "base", {sidecar["ids"][str(number)] for number in np.unique(Image.open(self.folder / "ids.png"))[1:]}
        )
        np.testing.assert_array_equal(self.depth_of(SAMPLE, "--camera-file=frame.json"), depth)
        self.write("frame.json", json.dumps(sidecar | {"version": 3}))
        self.assert_refused("format version 3", "render", SAMPLE, "--camera-file=frame.json")

    def test_a_sidecar_of_format_version_1(self):
        self.write("square.obj", SQUARE_OBJ)
        np.testing.assert_array_equal(
            self.depth_of("square.obj", "--camera-file", ROOT / "tests/renderer/command/stored/frame-1.json"),
            self.depth_of("square.obj", *FRONT),
        )

    def test_both_dialects_of_transforms_json(self):
        frames = [{"transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0.2], [0, 0, 1, z], [0, 0, 0, 1]]} for z in (5, 1)]
        expected = self.depth_of(
            SAMPLE, SMALL, "--camera-position=0,0.2,1", "--camera-focal-point=0,0.2,0", "--intrinsics=160,160,79.5,59.5"
        )
        for lens in (
            {"camera_angle_x": 2 * np.arctan(0.5)},
            {"fl_x": 320, "fl_y": 320, "cx": 160, "cy": 120, "w": 320.0, "h": 240},
        ):
            self.write("transforms.json", "\ufeff" + json.dumps({**lens, "frames": frames}))
            np.testing.assert_allclose(
                self.depth_of(SAMPLE, SMALL, "--camera-file=transforms.json", "--camera-index=1"), expected, rtol=1e-6
            )

    def test_a_lens_that_is_not_opencvs_is_refused(self):
        file = {"camera_angle_x": 1, "frames": [{"transform_matrix": np.eye(4).tolist()}]}
        for cause, lens in ((r"r\^8", {"k4": 0.1}), ("FISHEYE624", {"camera_model": "FISHEYE624"})):
            self.write("transforms.json", json.dumps(file | lens))
            self.assert_refused(cause, "render", SAMPLE, "--camera-file=transforms.json")
        self.write("transforms.json", json.dumps(file | {"camera_model": "OPENCV", "k1": 0}))
        self.penumbra("render", SAMPLE, SMALL, "--camera-file=transforms.json")
