"""HDRI files, lights and material extensions, from the command."""

import json
import shutil

import numpy as np
from command_case import FRONT, SQUARE_OBJ, Gltf, ModelCase, textured_gltf
from PIL import Image

HEADER = b"#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n"
RED, BLUE, GREY = bytes([128, 0, 0, 128]), bytes([0, 0, 128, 128]), bytes([128, 128, 128, 128])


def plain_hdr(top, bottom):
    return HEADER + b"-Y 4 +X 8\n" + top * 16 + bottom * 16


def lit_gltf(**extensions):
    model = Gltf()
    model.material(pbrMetallicRoughness={"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.3})
    model.json["materials"][0]["extensions"] = {f"KHR_materials_{name}": form for name, form in extensions.items()}
    model.json["extensionsRequired"] = list(model.json["materials"][0]["extensions"])
    return model


class Hdri(ModelCase):
    def setUp(self):
        super().setUp()
        self.model = self.write("m.obj", SQUARE_OBJ)

    def sky_and_earth(self, file):
        def colour(height):
            view = ["--camera-position=0,0,-1", f"--camera-focal-point=0,{height},-2", "--resolution=1,1"]
            self.penumbra("render", self.model, *view, "--hdri-file", file, "--hdri-skybox", "-o", "p.png")
            return Image.open(self.folder / "p.png").getpixel((0, 0))

        return [colour(2), colour(-2)]

    def test_every_way_of_writing_a_radiance_file(self):
        def in_runs(texel):
            return bytes([2, 2, 0, 8]) + b"".join(bytes([128 + 6, value, 2, value, value]) for value in texel)

        repeat = bytes([1, 1, 1, 7])
        for content in (
            plain_hdr(RED, BLUE),
            HEADER + b"+Y 4 +X 8\n" + BLUE * 16 + RED * 16,
            HEADER + b"-Y 4 +X 8\n" + in_runs(RED) * 2 + in_runs(BLUE) * 2,
            HEADER.replace(b"RADIANCE", b"RGBE") + b"-Y 4 +X 8\n" + (RED + repeat) * 2 + (BLUE + repeat) * 2,
        ):
            self.assertEqual(self.sky_and_earth(self.write("sky.HDR", content)), [(188, 0, 0), (0, 0, 188)])

    def test_a_panorama_that_we_drew_as_exr_is_the_same_sky(self):
        sky = self.write("sky.hdr", plain_hdr(RED, BLUE))
        view = ["--lens=equirectangular", "--camera-position=0,0,50", "--resolution=64,32"]
        self.penumbra("render", self.model, *view, "--hdri-file", sky, "--hdri-skybox", "-o", "sky.exr")
        np.testing.assert_allclose(self.sky_and_earth("sky.exr"), self.sky_and_earth(sky), atol=10)  # Filtered twice.
        short = self.write("short.exr", (self.folder / "sky.exr").read_bytes()[:-40])
        self.assert_refused("short.exr: it is damaged or cut short", "render", self.model, "--hdri-file", short)

    def test_bad_files_and_flags_are_named(self):
        for cause, content in (
            ("cut short", plain_hdr(RED, BLUE)[:-1]),
            ("cut short", HEADER[:-1]),
            ("empty", b""),
            ("not a Radiance", b"\x89PNG"),
            ("xyze", HEADER.replace(b"rgbe", b"xyze")),
            ("from 1 to 32768", HEADER + b"-Y 99999 +X 99999\n"),
            ("damaged", HEADER + b"-Y 1 +X 8\n" + bytes([2, 2, 0, 8, 128 + 9, 0])),
        ):
            self.write("sky.hdr", content)
            self.assert_refused(f"sky.hdr: .*{cause}", "render", self.model, "--hdri-file=sky.hdr")
        self.assert_refused("sky.hdr: .*damaged", "batch", self.model, "--hdri-file=sky.hdr", "-o", "out")
        self.assert_refused("gone.hdr: No such file", "render", self.model, "--hdri-file=gone.hdr")
        self.assert_refused("needs an HDRI", "render", self.model, "--hdri-skybox")
        self.assert_refused("exposure", "render", self.model, "--exposure=1000")
        self.depth_of(self.model, "--hdri-file=gone.hdr")

    def test_no_output_replaces_it(self):
        self.write("sky.png", plain_hdr(RED, BLUE))
        for command in ("render", "compare-shadows"):
            self.assert_refused("one of the inputs", command, self.model, "--hdri-file=sky.png", "-o", "./sky.png")

    def test_a_batch_draws_again_when_it_changes_but_not_when_it_moves(self):
        def batch(file):
            self.penumbra("batch", self.model, "--resolution=16,16", "--hdri-file", file, "-o", "out")
            view = self.folder / "out/m/00000.png"
            return view.read_bytes(), view.stat().st_mtime_ns

        first = batch(self.write("sky.hdr", plain_hdr(RED, RED)))
        self.assertEqual(batch(shutil.move(self.folder / "sky.hdr", self.folder / "moved.hdr")), first)
        self.assertNotEqual(batch(self.write("moved.hdr", plain_hdr(BLUE, BLUE)))[0], first[0])
        self.assert_refused("differs in .*hdri_file", "batch", self.model, "--resolution=16,16", "-o", "out")


class Lights(ModelCase):
    def test_a_flags_last_number_is_its_intensity(self):
        model = lit_gltf(specular={"specularFactor": 0})
        model.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 1, 1]
        for flags in (
            [f"--light-direction=0,0,-1,{np.pi / 2}"],
            [f"--point-light=0,0,100,{5000 * np.pi}"],
            [f"--spot-light=0,0,100,0,0,-1,20,{20000 * np.pi}", "--exposure=-2"],
        ):
            self.assertAlmostEqual(self.picture(model, "--ambient=0", *flags)[40, 40, 0], 188, delta=1)
        self.assertEqual(self.colour(model, "--ambient=0", "--no-lights"), "K")

    def test_occlusion_is_an_output_of_a_batch_too(self):
        corner = self.write("m.obj", SQUARE_OBJ + "v -1 -1 2\nv 1 -1 2\nf 1 5 6 2\n")
        self.penumbra("render", corner, "--resolution=64,64", "--camera-position=1,2,6", "--ambient-occlusion=o.png")
        self.penumbra(
            "batch", corner, "--resolution=64,64", "--camera-position=1,2,6", "--ambient-occlusion", "-o", "."
        )
        self.assertEqual(self.files()["o.png"], self.files()["m/00000.occlusion.png"])
        self.assertEqual(np.max(Image.open(self.folder / "o.png")), 255)
        self.assertLess(np.min(Image.open(self.folder / "o.png")), 160)


class Extensions(ModelCase):
    def test_specular_glossiness_keeps_its_colour(self):
        gold = lit_gltf(pbrSpecularGlossiness={"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.9, 0]})
        self.assertEqual(self.colour(gold, "--hdri-file", self.write("sky.hdr", plain_hdr(GREY, GREY))), "Y")

    def test_a_missing_map_fails_only_what_depends_on_it(self):
        for name, key, fails_mask in (("clearcoat", "clearcoatTexture", False), ("volume", "thicknessTexture", True)):
            model = textured_gltf("gone.png")
            extensions = {f"KHR_materials_{name}": {key: {"index": 0}}}
            extensions["KHR_materials_transmission"] = {"transmissionFactor": 1}
            model.json["materials"] = [{"extensions": extensions}]
            path = self.write("m.gltf", model.text())
            self.assert_refused("gone.png", "render", path)
            self.depth_of(path, *FRONT)
            self.assertEqual(self.attempt("render", path, *FRONT, "--shadow-mask=s.npy").returncode != 0, fails_mask)

    def test_variants(self):
        model = Gltf()
        unlit = {"extensions": {"KHR_materials_unlit": {}}}
        model.json["materials"] = [
            {"pbrMetallicRoughness": {"baseColorFactor": [*rgb, 1]}} | unlit for rgb in np.eye(3).tolist()
        ]
        model.json["extensions"] = {
            "KHR_materials_variants": {"variants": [{"name": name} for name in ("lime", "navy", "same")]}
        }
        mappings = [{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]
        model.primitive |= {"material": 0, "extensions": {"KHR_materials_variants": {"mappings": mappings}}}
        self.assertEqual(
            [self.colour(model, f"--variant={name}") for name in ("lime", "navy", "same")], ["G", "B", "R"]
        )
        self.assertEqual(self.colour(model), "R")
        self.assert_refused("no variant 'pink'.*'lime', 'navy'", "render", "model.gltf", "--variant=pink")
        mappings[0]["variants"] = [7]
        self.assert_unreadable("variant 7 does not exist", "m.gltf", json.dumps(model.json))
