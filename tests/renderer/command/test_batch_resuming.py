"""A batch that is run again: what it draws anew, what it keeps, and whose files it leaves alone."""

import json
import os
import shutil

from command_case import ROOT, SQUARE, SQUARE_OBJ, TEXTURED_OBJ, CommandCase, Gltf, png_of
from PIL import Image

SMALL = "--resolution=64,48"
RED, BLUE = png_of([[[255, 0, 0]]]), png_of([[[0, 0, 255]]])


class ResumingCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("in/m.obj", TEXTURED_OBJ)
        self.write("in/m.mtl", "newmtl paint\nmap_Kd t.png\n")
        self.write("in/t.png", RED)
        self.write("in/n.obj", SQUARE_OBJ)

    def batch(self, *words, status=0):
        done = self.attempt("batch", SMALL, "--output=out", *(words or ["in"]))
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr.decode()

    def models(self, folder="out"):
        listed = json.loads((self.folder / folder / "manifest.json").read_text())["models"]
        return {model["folder"]: model for model in listed}

    def stamps(self, folder="out"):
        top = self.folder / folder
        return {str(path.relative_to(top)): path.stat().st_ctime_ns for path in [top, *top.rglob("*")]}

    def redrawn(self, *words, folder="out"):
        """The models whose folders the command changes."""
        before = self.stamps(folder)
        self.batch(*words)
        return {name.split("/")[0] for name, _ in self.stamps(folder).items() - before.items() if "/" in name}

    def colour(self, name="out/m/00000.png"):
        pixel = Image.open(self.folder / name).getpixel((32, 24))
        return "RGB"[pixel.index(max(pixel))]


class Changes(ResumingCase):
    def test_a_material_file_texture_or_buffer_that_changes(self):
        model = Gltf()
        model.json["buffers"][0]["uri"] = "g.bin"
        self.write("in/g.gltf", model.text())
        buffer = self.write("in/g.bin", SQUARE.tobytes())
        self.batch()
        self.assertEqual([file["path"] for file in self.models()["m"]["files"]], ["m.obj", "m.mtl", "t.png"])
        self.assertEqual(self.redrawn(), set())
        self.write("in/t.png", BLUE)
        self.assertEqual((self.redrawn(), self.colour()), ({"m"}, "B"))
        self.write("in/m.mtl", "newmtl paint\nKd 0 1 0\n")
        self.assertEqual((self.redrawn(), self.colour()), ({"m"}, "G"))
        before = buffer.stat()
        buffer.write_bytes((2 * SQUARE).tobytes())
        os.utime(buffer, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.redrawn(), {"g"})
        buffer.touch()
        self.assertEqual(self.redrawn(), set())

    def test_a_texture_that_is_missing_is_allowed_and_arrives(self):
        (self.folder / "in/t.png").unlink()
        self.assertRegex(self.batch(status=1), "m.obj: .*t.png.*--allow-missing")
        self.assertEqual([model["status"] for model in self.models().values()], ["failed", "done"])
        self.assertEqual(self.redrawn("in", "--allow-missing"), {"m"})
        self.assertIn("t.png", self.batch(status=1))
        self.write("in/Textures/T.PNG", BLUE)
        self.assertEqual((self.redrawn(), self.colour(), self.models()["m"]["warnings"]), ({"m"}, "B", []))
        self.write("in/t.png", RED)
        self.assertEqual((self.redrawn(), self.colour()), ({"m"}, "R"))

    def test_a_name_that_is_not_utf_8(self):
        self.write("in/m.mtl", b"newmtl paint\nmap_Kd \xe9.png\n")
        self.write(os.fsdecode(b"in/\xe9.png"), RED)
        self.batch()
        self.assertEqual(self.redrawn(), set())

    def test_confinement_holds_and_can_be_widened(self):
        self.write("in/m.mtl", "newmtl paint\nmap_Kd ../private/t2.png\n")
        self.write("private/t2.png", BLUE)
        self.assertRegex(self.batch(status=1), "t2.png.*--confine")
        self.assertNotIn("bytes", self.models()["m"]["files"][2])
        self.assertEqual((self.redrawn("in", "--confine=."), self.colour()), ({"m"}, "B"))

    def test_a_model_that_breaks_keeps_its_views(self):
        self.batch()
        views = self.files("out/m")
        self.write("in/t.png", "damaged")
        self.batch(status=1)
        self.assertEqual((self.files("out/m"), self.models()["m"]["status"]), (views, "failed"))
        self.write("in/t.png", RED)
        self.assertEqual(self.redrawn(), set())

    def test_a_file_that_is_empty_or_short_is_drawn_again(self):
        flags = ["in/n.obj", "--color-format=jpg", "--depth-format=exr", "--normals", "--contact-sheet"]
        self.batch(*flags)
        whole = self.files("out")
        for name in whole.keys() - {"manifest.json"}:
            for length in (0, -1):
                self.write(f"out/{name}", whole[name][:length])
                self.batch(*flags)
                self.assertEqual(self.files("out"), whole, name)

    def test_what_is_moved_or_copied_is_not_drawn_again(self):
        self.write("in/deep/m.obj", SQUARE_OBJ)
        self.batch("in", "--confine=in")
        shutil.copytree(self.folder / "in", self.folder / "copy/in", copy_function=shutil.copy)
        shutil.copytree(self.folder / "out", self.folder / "copy/out", copy_function=shutil.copy)
        self.assertEqual(self.redrawn("copy/in", "--confine=copy", "--output=copy/out", folder="copy/out"), set())
        self.assertEqual(self.models("copy/out")["n"]["source"], str(self.folder / "copy/in/n.obj"))
        (self.folder / "out").rename(self.folder / "copy/views")
        self.assertEqual(self.redrawn("in", "--output=copy/views", folder="copy/views"), set())
        (self.folder / "in").rename(self.folder / "models")
        self.assertEqual(self.redrawn("models", "--output=copy/views", folder="copy/views"), set())


class Ownership(ResumingCase):
    def test_files_that_it_did_not_write_are_neither_replaced_nor_adopted(self):
        self.batch("in/n.obj")
        for ending in (".png", ".depth.npy", ".ids.png", ".json"):
            self.write(f"out/m/00000{ending}", '{"mine": 1}')
        self.write("out/n/notes.txt", "mine")
        self.write("out/n/.another-writer.penumbra-partial", "mine")
        theirs = {name: content for name, content in self.files("out").items() if b"mine" in content}
        for flags in (["in"], ["in"], ["in", "--overwrite"]):
            self.assertIn("m/00000.png is not as this batch wrote it", self.batch(*flags, status=1))
            self.assertLessEqual(theirs.items(), self.files("out").items())
        self.write("out/contact-sheet.png", RED)
        self.assert_refused("contact-sheet.png", "batch", "in/n.obj", SMALL, "--output=out", "--contact-sheet")

    def test_a_view_that_the_user_has_changed_is_theirs(self):
        self.batch()
        self.write("out/m/00000.png", BLUE)
        for flags in (["in"], ["in"], ["in", "--overwrite"]):
            self.assertIn("m/00000.png", self.batch(*flags, status=1))
        self.batch("in/n.obj", "--overwrite")
        self.assertEqual(self.files("out/m"), {"00000.png": BLUE})

    def test_without_a_manifest_only_overwrite_replaces_views(self):
        self.batch("in", "--views=2", "--contact-sheet")
        (self.folder / "out/manifest.json").unlink()
        self.batch("in", "--resolution=8,8", "--overwrite", "--contact-sheet")
        self.assertEqual((len(self.files("out")), Image.open(self.folder / "out/n/00000.png").width), (13, 8))
        (self.folder / "out/manifest.json").unlink()
        self.assertIn("left alone", self.batch(status=1))

    def test_a_view_that_is_an_input_stays(self):
        self.batch()
        views = self.files("out/n")
        self.assertIn("one of the inputs", self.batch("in", "--cameras=out/n/00000.json", "--overwrite", status=1))
        self.write("in/m.mtl", "newmtl paint\nmap_Kd ../out/n/00000.png\n")
        self.write("in/n.obj", SQUARE_OBJ + "f 1 2 3\n")
        for flags in ([], ["--overwrite"]):
            self.assertIn("one of the inputs", self.batch("in", "--confine=.", *flags, status=1))
        self.assertEqual(self.files("out/n"), views)

    def test_no_view_lands_where_its_model_looks_for_a_texture(self):
        self.write("out/m/m.obj", TEXTURED_OBJ)
        self.write("out/m/m.mtl", "newmtl paint\nmap_Kd 00000.png\n")
        self.assertIn("one of the inputs", self.batch("out", "--allow-missing", status=1))
        self.assertEqual(set(self.files("out/m")), {"m.obj", "m.mtl"})

    def test_overwrite_with_a_bad_input_changes_nothing(self):
        self.batch()
        before = self.stamps()
        self.write("broken.stl", "nonsense")
        for cause, *words in (
            ("typo.obj", "in", "typo.obj"),
            ("no models", "in", "typo/*.obj"),
            ("broken.stl", "in/m.obj", "broken.stl"),
            ("no camera 3", "in", "--camera-index=3"),
            ("no transparency", "in", "--no-background", "--color-format=jpg"),
        ):
            self.assertIn(cause, self.batch(*words, "--overwrite", status=1))
            self.assertEqual(self.stamps(), before)
        self.batch("in", "broken.stl", "--overwrite", "--views=2", status=1)  # Each model that had views gets new ones.
        self.assertEqual([model["status"] for model in self.models().values()], ["failed", "done", "done"])

    def test_a_manifest_cannot_name_files_elsewhere(self):
        self.batch()
        path = self.folder / "out/manifest.json"
        path.write_text(path.read_text().replace('"name": "00000"', '"name": "../../in/t"'))
        self.assert_refused("not the name of", "batch", "in", "--output=out", "--overwrite")


class StoredManifests(ResumingCase):
    def store(self, version=1, others=0):
        """A finished batch, described as that version did."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.batch()
        manifest = json.loads((ROOT / f"tests/renderer/command/stored/manifest-{version}.json").read_text())
        [stored] = manifest["models"]
        manifest["models"] = [{key: model[key] for key in stored} for model in self.models().values()]
        manifest["models"] += [stored | {"source": f"/gone/{i}.obj", "folder": f"gone-{i}"} for i in range(others)]
        self.write("out/manifest.json", json.dumps(manifest))

    def test_each_stored_version_opens(self):
        for version in (1, 2):
            stored = ROOT / f"tests/renderer/command/stored/manifest-{version}.json"
            self.write(f"out{version}/manifest.json", stored.read_bytes())
            self.batch("in/n.obj", f"--output=out{version}")
            statuses = {name: model["status"] for name, model in self.models(f"out{version}").items()}
            self.assertEqual(statuses, {"part": "done", "n": "done"})

    def test_a_complete_batch_of_version_1_is_not_touched_even_after_a_move(self):
        self.store()
        self.write("in/notes.txt", "newer than the batch")
        before = self.stamps()
        self.assertNotIn("warning", self.batch())
        self.assertEqual(self.stamps(), before)
        for name in ("in", "out"):
            shutil.copytree(self.folder / name, self.folder / "copy" / name)
        before = self.stamps("copy/out")
        self.batch("copy/in", "--output=copy/out")
        self.assertEqual(self.stamps("copy/out"), before)

    def test_lights_of_version_1_are_the_same_flags_in_other_units(self):
        self.store()
        path = self.folder / "out/manifest.json"
        manifest = json.loads(path.read_text())
        lamp = {"type": "point", "position": [0, 2, 0], "intensity": 0.4, "reference_distance": 0}
        manifest["settings"]["options"]["lights"] = [lamp, lamp]
        path.write_text(json.dumps(manifest))
        before = self.stamps()
        self.batch("in", "--point-light=0,2,0", "--point-light=0,2,0")
        self.assertIn("lights", self.batch("in", "--point-light=0,2,0", "--point-light=0,3,0", status=1))
        self.assertEqual(self.stamps(), before)

    def test_finishing_one_keeps_a_look_for_each_model_and_says_so(self):
        self.store()
        os.truncate(self.folder / "out/n/00000.depth.npy", 200)
        kept, first = self.stamps("out/m"), self.stamps()["n/00000.png"]
        self.assertRegex(self.batch(), r"(?s)n.obj: Penumbra 0.1.0 began it.*mixes models drawn by Penumbra 0.1.0 and")
        self.assertEqual(self.stamps("out/m"), kept)
        self.assertNotEqual(self.stamps()["n/00000.png"], first)
        current = self.penumbra("--version").stdout.decode().split()[1]
        self.assertEqual([model["release"] for model in self.models().values()], ["0.1.0", current])
        self.assertNotIn("warning", self.batch("in", "--overwrite"))

    def test_a_texture_that_is_newer_than_a_batch_of_version_1(self):
        self.store()
        later = (self.folder / "out/manifest.json").stat().st_mtime + 1
        os.utime(self.write("in/t.png", BLUE), (later, later))
        self.assertEqual((self.redrawn(), self.colour()), ({"m"}, "B"))

    def test_the_work_of_reading_one_grows_with_its_length_and_not_the_square(self):
        def seconds_for(models):
            self.store(others=models)
            before = os.times().children_user
            self.batch()
            return os.times().children_user - before

        self.assertLess(seconds_for(160_000), 24 * max(seconds_for(20_000), 0.1))
