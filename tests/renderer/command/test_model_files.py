"""The files that a model names: which it may read, and what happens when one cannot be had."""

import io
import struct
import zipfile
import zlib

import numpy as np
from command_case import FRONT, SQUARE, SQUARE_OBJ, TEXTURED_OBJ, Gltf, ModelCase, png_of, textured_gltf
from PIL import Image
from test_models import TEXT_FILES, three_mf

RED, BLUE = png_of([[[255, 0, 0]]]), png_of([[[0, 0, 255]]])


class FilesCase(ModelCase):
    def obj(self, texture, folder="."):
        self.write(f"{folder}/m.mtl", f"newmtl paint\nKd 0 1 0\nmap_Kd {texture}\n")
        return self.write(f"{folder}/m.obj", TEXTURED_OBJ)

    def refuse(self, cause, model, *flags):
        self.assert_refused(cause, "render", model, *FRONT, *(flags or ["--output=p.png"]))


class Confinement(FilesCase):
    def test_no_spelling_or_link_leads_outside(self):
        secret = self.write("private/secret.png", RED)
        self.write("upload-2/secret.png", RED)
        self.write("upload/readme", "")
        (self.folder / "upload/link.png").symlink_to(secret)
        (self.folder / "upload/door").symlink_to(secret.parent)
        (self.folder / "textures").symlink_to(secret.parent)
        names = [
            "../private/secret.png",
            r"..\PRIVATE\Secret.png",
            "../upload-2/secret.png",
            secret,
            f"file://{secret}",
        ]
        for name in [*names, "link.png", "door/secret.png", "../textures/secret.png"]:
            with self.subTest(name):
                model = self.obj(name, "upload")
                self.refuse("(?i:secret|link).png.*--confine", model)
                self.assertEqual(self.colour(model, "--allow-missing"), "G")
                self.assertEqual(self.colour(model, "--confine=."), "R")

    def test_buffers_material_files_and_archives(self):
        self.write("private/numbers", SQUARE.tobytes())
        model = Gltf()
        model.json["buffers"][0]["uri"] = "../private/numbers"
        self.refuse("numbers.*--confine", self.write("upload/m.gltf", model.text()), "--depth=d.npy", "--allow-missing")
        self.write("private/m.mtl", "newmtl paint\nKd 1 0 0\n")
        self.refuse("m.mtl.*--confine", self.write("upload/m.obj", TEXTURED_OBJ.replace("m.mtl", "../private/m.mtl")))

        self.write("private/secret.png", RED)
        looks = """<library_images><image id="i"><init_from>../private/secret.png</init_from></image></library_images>
            <library_effects><effect id="e"><profile_COMMON><technique><lambert><diffuse>
            <texture texture="i" texcoord="uv"/>
            </diffuse></lambert></technique></profile_COMMON></effect></library_effects>
            <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>"""
        collada = (
            TEXT_FILES["dae"].replace("</asset>", "</asset>" + looks).replace("<triangles", '<triangles material="m"')
        )
        with zipfile.ZipFile(self.folder / "upload/m.zae", "w") as archive:
            archive.writestr("m.dae", collada)
        self.refuse("secret.png.*--confine", "upload/m.zae")
        self.assertTrue(self.depth_of(self.write("upload/m.3mf", three_mf()), *FRONT).any())

    def test_the_refusal_does_not_tell_what_exists_outside(self):
        self.write("upload/readme", "")
        (self.folder / "upload/link.png").symlink_to("../private/secret.png")

        def answers():
            models = (self.obj(name, "upload") for name in ("../private/secret.png", "link.png"))
            return [self.attempt("render", model).stderr for model in models]

        before = answers()
        self.write("private/secret.png", RED)
        self.assertEqual(answers(), before)

    def test_the_folders_beside_need_no_flag_unless_it_is_narrower(self):
        for top, place, name in (
            ("shop", "textures", "../textures/t.png"),
            ("game", "Textures", r"C:\Users\a\t.png"),
            ("robot", "materials/textures", "../materials/textures/t.png"),
        ):
            self.write(f"{top}/{place}/t.png", RED)
            model = self.obj(name, f"{top}/source")
            self.assertEqual(self.colour(model), "R")
            self.refuse("t.png", model, f"--confine={top}/source")
        self.refuse("outside.obj.*confined", self.write("outside.obj", SQUARE_OBJ), "--confine=shop")

    def test_a_linked_model_reads_beside_the_link_and_beside_its_target(self):
        self.write("store/t.png", RED)
        self.write("chosen/readme", "")
        (self.folder / "chosen/m.obj").symlink_to(self.obj("t.png", "store"))
        self.assertEqual(self.colour("chosen/m.obj"), "R")
        self.write("chosen/t.png", BLUE)
        self.assertEqual(self.colour("chosen/m.obj"), "B")
        self.refuse("confined", "chosen/m.obj", "--confine=chosen")


class MissingFiles(FilesCase):
    def test_an_absent_or_damaged_texture_is_an_error_unless_allowed(self):
        model = self.obj("t.img")
        self.refuse("'t.img': No such file.*--allow-missing", model)
        noise = Image.fromarray(np.random.default_rng(1).integers(0, 255, (40, 40, 3), np.uint8))
        for kind in ("png", "jpeg", "tga", "bmp", "gif", "webp", "tiff"):
            file = io.BytesIO()
            noise.save(file, kind)
            self.write("t.img", file.getvalue())
            self.picture(model)
            self.write("t.img", file.getvalue()[:-200])
            self.refuse("'t.img': it is (cut short|damaged).*--allow-missing", model)
        for content in ("", "<html>"):
            self.write("t.img", content)
            self.refuse("'t.img'.*--allow-missing", model)
        self.assertEqual(self.colour(model, "--allow-missing"), "G")
        self.assertRegex(self.warnings, r"\Apenumbra: warning: .*t.img.*\n\Z")
        self.assert_refused("t.img", "compare-shadows", model, "--output=p.png")

    def test_an_absent_or_damaged_material_file(self):
        model = self.write("m.obj", TEXTURED_OBJ)
        self.refuse("m.mtl.*--allow-missing", model)
        for content in (
            "<html>",
            "version https://git-lfs.github.com/spec/v1\n",
            bytes(99),
            "newmtl other\nKd 1 0 0\nnewm",
        ):
            self.write("m.mtl", content)
            self.refuse("m.mtl.*--allow-missing", model)
        self.assertTrue(self.picture(model, "--allow-missing").any())
        self.write("m.mtl", "# No materials.\n")
        self.assertTrue(self.picture(self.write("m.obj", "mtllib m.mtl\nusemtl (null)\n" + SQUARE_OBJ)).any())

    def test_only_outputs_that_depend_on_the_file_fail(self):
        labels = ["--depth=d.npy", "--ids=i.npy", "--normals=n.npy", "--shadow-mask=s.npy"]
        self.penumbra("render", self.obj("gone.png"), *FRONT, *labels)
        self.penumbra("render", self.write("plain.obj", "mtllib gone.mtl\n" + SQUARE_OBJ), *FRONT, *labels)
        for label in labels:  # Its alpha makes holes.
            self.refuse("gone.png", self.write("m.gltf", textured_gltf("gone.png", alphaMode="MASK").text()), label)

        unused = textured_gltf("gone.png")
        unused.json["materials"].append({})
        unused.primitive["material"] = 1
        self.assertTrue(self.picture(unused).any())
        bumpy = textured_gltf("gone.png")
        bumpy.material(normalTexture={"index": 0})
        self.assertTrue(self.picture(bumpy).any())  # It is unlit.
        del bumpy.json["materials"][0]["extensions"]
        self.refuse("gone.png", self.write("m.gltf", bumpy.text()))

    def test_another_file_of_the_same_name_is_not_taken_for_it(self):
        self.write("skin.png", BLUE)
        self.assertEqual(self.colour(self.obj("red/skin.png")), "B")  # A download that lost its folders.
        self.write("m.mtl", "newmtl other\nmap_Kd blue/skin.png\nnewmtl paint\nmap_Kd red/skin.png\n")
        self.refuse("red/skin.png", "m.obj")
        self.write("red/other.png", RED)
        self.refuse("red/skin.png", self.obj("red/skin.png"))

    def test_a_texture_that_does_not_fit_in_memory_is_not_called_damaged(self):
        def chunk(kind, data):
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

        side = 16384
        header = chunk(b"IHDR", struct.pack(">2I5B", side, side, 1, 0, 0, 0, 0))
        rows = chunk(b"IDAT", zlib.compress(bytes(side * (side // 8 + 1))))
        self.write("t.png", b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b""))
        limited = ["prlimit", f"--data={700 << 20}"]
        self.assert_refused(
            "'t.png': it does not fit in memory", "render", self.obj("t.png"), prefix=limited, PENUMBRA_THREADS="1"
        )
