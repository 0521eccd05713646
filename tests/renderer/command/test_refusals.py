"""Bad models, flags and outputs: one clear line, and nothing lost."""

import os
import random
import re

from command_case import SAMPLE, SQUARE_OBJ, CommandCase, Gltf, png_of
from test_models import BINARY_FILES, TEXT_FILES, three_mf

TINY = "--resolution=16,16"


class BadModels(CommandCase):
    def refuse(self, cause, name, content=None, *flags):
        if content is not None:
            self.write(name, content)
        self.assert_refused(f"{name}: .*{cause}", "render", name, "--output=p.png", "--depth=d.npy", *flags)

    def test_files_that_are_no_models(self):
        self.refuse("No such file", "absent.glb")
        self.refuse("empty", "empty.obj", "")
        self.refuse("does not end as a model's", "notes.txt", "text")
        self.refuse("not valid glTF", "page.glb", "<html>")
        self.refuse("truncated", "cut.glb", SAMPLE.read_bytes()[:5000])
        self.refuse("truncated", "cut.stl", BINARY_FILES["stl"][:-9])
        self.refuse("truncated", "cut.ply", BINARY_FILES["ply"][:-3])
        os.mkfifo(self.folder / "pipe.obj")
        self.refuse("not a regular file", "pipe.obj")

    def test_gltf_that_cannot_be_drawn(self):
        os.mkfifo(self.folder / "pipe")
        for cause, change in (
            ("KHR_texture_basisu", lambda model: model.json.update(extensionsRequired=["KHR_texture_basisu"])),
            ("past the end", lambda model: model.json["accessors"][0].update(count=5)),
            ("uses vertex 3", lambda model: model.json["accessors"][0].update(count=3)),
            ("limit", lambda model: model.json["accessors"][0].update(count=2**40)),
            ("cycle", lambda model: model.node.update(children=[0])),
            ("limit of 1024", lambda model: model.json["nodes"].extend({"children": [i]} for i in range(1024))),
            ("URLs are not opened", lambda model: model.json["buffers"][0].update(uri="https://example.invalid/a.bin")),
            ("confined", lambda model: model.json["buffers"][0].update(uri="/dev/zero")),
            ("not a regular file", lambda model: model.json["buffers"][0].update(uri="pipe")),
        ):
            model = Gltf()
            change(model)
            self.refuse(cause, "model.gltf", model.text())
        self.refuse("nests deeper", "deep.gltf", "[" * 100_000)

    def test_damage_never_crashes(self):
        files = {
            "glb": SAMPLE.read_bytes(),
            "3mf": three_mf(),
            **{key: text.encode() for key, text in TEXT_FILES.items()},
            **BINARY_FILES,
        }
        dice = random.Random(1)
        for ending, whole in files.items():
            for _ in range(6 * int(os.environ.get("PENUMBRA_TEST_EFFORT", "1"))):
                damaged = bytearray(whole[: dice.choice([len(whole), dice.randrange(1, len(whole))])])
                for _ in range(3):
                    damaged[dice.randrange(min(len(damaged), 9000))] = dice.choice(b"\0\xff9-e\n")
                done = self.attempt("render", self.write(f"damaged.{ending}", damaged), TINY, "--output=p.png")
                self.assertIn(done.returncode, (0, 1), bytes(damaged[:2000]))
                self.assertTrue(done.returncode == 0 or done.stderr.count(b"\n") == 1, done.stderr)


class BadFlags(CommandCase):
    def test_each_names_its_cause(self):
        for cause, *flags in (
            ("--resolution", "--resolution=640"),
            ("from 1 to 16384", "--resolution=0,5"),
            ("'nan' is not a finite", "--camera-position=1,nan,3"),
            ("--shadows.*pcf16", "--shadows=pcf9"),
            ("--up", "--up=sideways"),
            ("beyond the near", "--near=2", "--far=1"),
            ("the same", "--camera-position=1,1,1", "--camera-focal-point=1,1,1"),
            ("no camera 2", "--camera-index=2"),
            ("no animation", "--animation-time=1"),
            ("not zero", "--light-direction=0,0,0"),
            ("must end in .npy", "--depth=d.tiff"),
            ("no transparency", "--no-background", "--output=p.jpg"),
            ("--colour", "--colour"),
        ):
            with self.subTest(flags):
                self.assert_refused(cause, "render", SAMPLE, *flags)


class BadOutputs(CommandCase):
    def test_places_that_cannot_or_must_not_be_written(self):
        self.write("m.obj", "mtllib m.mtl\nusemtl paint\n" + SQUARE_OBJ)
        self.write("m.mtl", "newmtl paint\nmap_Kd paint.png\n")
        self.write("paint.png", png_of([[[1, 2, 3]]]))
        (self.folder / "link.png").symlink_to("m.obj")
        self.assert_refused("one of the inputs", "render", "m.obj", "--output=./paint.png")
        self.assert_refused("one of the inputs", "render", "m.obj", "--output=link.png")
        self.assert_refused("folder does not exist", "render", "m.obj", "--output=p.png", "--depth=absent/d.npy")
        self.assert_refused("two outputs", "render", "m.obj", "--output=p.png", "--depth=./p.png")
        self.assert_refused("No space", "render", "m.obj", "--output=/dev/full", "--depth=d.npy")

    def test_no_file_that_the_model_names_is_replaced_even_if_it_is_not_drawn(self):
        self.write("m.obj", "mtllib m.mtl\nusemtl paint\n" + SQUARE_OBJ)
        self.write("m.mtl", "newmtl paint\nmap_Kd damaged.png\nmap_Ks shine.png\n")
        model = Gltf()
        model.json["images"] = [{"uri": "spare.png"}]
        self.write("m.gltf", model.text())
        for model, name in (("m.obj", "damaged.png"), ("m.obj", "shine.png"), ("m.gltf", "spare.png")):
            self.write(name, "the user's")
            self.assert_refused("one of the inputs", "render", model, "--allow-missing", f"--output={name}")

    def test_a_file_is_synced_before_it_takes_its_name_and_its_partial_name_never_repeats(self):
        names = set()
        for _ in range(2):
            tracer = ["strace", "--decode-fds=path", "--trace=fsync,rename"]
            calls = self.penumbra("render", SAMPLE, TINY, "--output=p.png", prefix=tracer).stderr.decode()
            names.add(re.search(r'fsync\(\d+<(.*/\.[0-9a-f]{32}\..*)>\) += 0\nrename\("\1", ".*/p.png"', calls)[1])
        self.assertEqual(len(names), 2)

    def test_a_link_stays_a_link_and_a_shells_file_is_added_to(self):
        (self.folder / "latest.png").symlink_to("first.png")
        self.penumbra("render", SAMPLE, TINY, "--output=latest.png")
        self.assertTrue((self.folder / "latest.png").is_symlink())
        self.write("log", "earlier")
        self.penumbra("render", SAMPLE, TINY, "--output=/dev/stdout", prefix=["sh", "-c", '"$@" >>log', "sh"])
        self.assertEqual(self.files()["log"], b"earlier" + self.files()["first.png"])

    def test_an_answer_that_cannot_be_printed_is_an_error(self):
        for redirection in (">/dev/full", ">&-"):
            for words in (["info"], ["render", SAMPLE, TINY, "--z-fighting=p.png"], ["render", SAMPLE, TINY, "-o-"]):
                self.assert_refused("standard output", *words, prefix=["sh", "-c", f'"$@" {redirection}', "sh"])

    def test_a_write_that_fails_half_way_keeps_every_earlier_file(self):
        self.write("p.png", "earlier")
        self.write("d.npy", "earlier")
        self.assert_refused(
            "cannot write d.npy",
            "render",
            SAMPLE,
            "--output=p.png",
            "--depth=d.npy",
            prefix=["prlimit", "--fsize=1000000"],
        )
