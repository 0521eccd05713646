"""`penumbra batch`, on this machine and on a Ray cluster of two nodes on loopback."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from command_case import COMMAND, ROOT, SAMPLE, SQUARE_OBJ, CommandCase
from PIL import Image

SMALL = "--resolution=64,48"


def wait_for(condition):
    for _ in range(60_000):
        if result := condition():
            return result
        time.sleep(0.002)
    raise TimeoutError


class BatchCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("models/a/part.obj", SQUARE_OBJ)
        self.write("models/b/Part.glb", SAMPLE.read_bytes())
        self.write("models/b/._Part.glb", "a resource fork")

    def manifest(self, folder="out"):
        return json.loads((self.folder / folder / "manifest.json").read_text())

    def start(self, *words, **variables):
        line = [COMMAND, "batch", *words]
        return self.enterContext(
            subprocess.Popen(
                line, cwd=self.folder, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
        )


class Local(BatchCase):
    def test_a_bad_model_is_reported_and_the_rest_are_what_render_gives(self):
        self.write("models/broken.stl", "nonsense")
        done = self.attempt("batch", "models", SMALL, "--views=4", "--contact-sheet", "--output=out")
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"broken.stl: it is not an STL file\n", done.stderr)
        self.assertNotIn(b"\r", done.stderr)
        models = [(model["folder"], model["status"]) for model in self.manifest()["models"]]
        self.assertEqual(models, [("a-part", "done"), ("b-Part", "done"), ("broken", "failed")])
        self.penumbra(
            "render",
            SAMPLE,
            SMALL,
            "--camera-azimuth-angle=120",
            "--camera-fit=orbit",
            "-o",
            "1/00001.png",
            *self.render_flags(),
        )
        self.assertLessEqual(self.files("1").items(), self.files("out/b-Part").items())
        self.assertEqual(len(self.files("out/a-part")), 19)
        self.assertGreater(Image.open(self.folder / "out/contact-sheet.png").width, 500)

    def render_flags(self):
        (self.folder / "1").mkdir()
        return ["--depth=1/00001.depth.npy", "--ids=1/00001.ids.png", "--sidecar=1/00001.json"]

    def test_globs_and_lists_find_the_same_models(self):
        self.write("models/list.txt", "\ufeff# Two models\r\na/part.obj\r\n\r\nmodels/b/Part.glb \r\n")
        for number, inputs in enumerate(
            (["models"], ["models/*/*"], ["**/*.obj", "models/**/*.glb"], ["models/list.txt", "./models/a/part.obj"])
        ):
            self.penumbra("batch", *inputs, SMALL, f"--output=out{number}")
            self.assertEqual(self.files(f"out{number}"), self.files("out0"), inputs)
        self.assert_refused("no models in", "batch", "models/*.fbx", "--output=none")

    def test_cameras_from_its_own_sidecars(self):
        self.penumbra("batch", "models/b", SMALL, "--views=3", "--output=first")
        self.penumbra(
            "batch", "models/b", "--output=second", "--cameras", *sorted(self.folder.glob("first/Part/*.json"))
        )
        self.assertEqual(len(self.manifest("second")["views"]), 3)
        np.testing.assert_allclose(
            np.load(self.folder / "second/Part/00002.depth.npy"),
            np.load(self.folder / "first/Part/00002.depth.npy"),
            rtol=1e-6,
        )

    def test_after_a_kill_it_finishes_with_the_same_bytes(self):
        flags = ["models", SMALL, "--views=150"]
        self.penumbra("batch", *flags, "--output=whole", "--jobs=3")
        killed = self.start(*flags, "--output=out", "--jobs=1")
        first = self.folder / "out/a/00003.json"
        wait_for(first.exists)
        killed.kill()
        killed.communicate()
        self.assertLess(len(self.files("out")), len(self.files("whole")))
        kept = first.stat().st_ino
        self.penumbra("batch", *flags, "--output=out")
        self.assertEqual(self.files("out"), self.files("whole"))
        self.assertEqual(first.stat().st_ino, kept)

    def test_other_settings_are_refused_and_a_changed_model_is_drawn_again(self):
        self.penumbra("batch", "models", SMALL, "--views=2", "--output=out")
        self.assert_refused(
            "differs in settings/options/shadows",
            "batch",
            "models",
            SMALL,
            "--views=2",
            "--shadows=off",
            "--output=out",
        )
        before = self.files("out")
        self.write("models/a/part.obj", SQUARE_OBJ.replace("f 1 2 3 4", "f 1 2 3"))
        self.penumbra("batch", "models/a", SMALL, "--views=2", "--output=out")
        self.assertEqual(
            {name.split("/")[0] for name, _ in self.files("out").items() - before.items()},
            {"a", "manifest.json", ".penumbra-files"},
        )
        self.penumbra("batch", "models", SMALL, "--output=out", "--overwrite")
        self.assertEqual(len(self.files("out")), 12)

    def test_globs_match_what_bash_matches(self):
        names = "top arm/leg arm/axle x/y/a1 x/y/a02 .hidden/ant é [x]/ant ../real/ape ../real/deep/asp"
        for name in names.split():
            self.write(f"p/{name}.obj", "")
        self.write("p/x/ant.stl", "")
        (self.folder / "p/link").symlink_to("../real")
        patterns = "p/**/a*.obj p/**/*.{obj,stl} p/**/y/**/*.obj p/a**/*.obj p/?.obj p/*/[!l]*.{ob{j,k},stl} p/.h*/*"
        for number, pattern in enumerate([*patterns.split(), "p/x/y/a{{0..1},{02..03}}*", r"p/\[x\]/*", "~/p/t*"]):
            variables = {"HOME": str(self.folder), "LC_ALL": "C.UTF-8"}
            line = ["bash", "-O", "globstar", "-O", "nullglob", "-c", f"realpath {pattern}"]
            expected = subprocess.check_output(line, cwd=self.folder, env=os.environ | variables, text=True)
            self.attempt("batch", pattern, f"--output=out{number}", HOME=str(self.folder))
            self.assertEqual(
                {model["source"] for model in self.manifest(f"out{number}")["models"]}, {*expected.split()}, pattern
            )

    def test_a_glob_of_lists_with_globs_beside_them(self):
        self.write("models/first.txt", "a/*.obj\n")
        self.write("models/second.txt", "{b,a}\n")
        self.penumbra("batch", "models/*.txt", SMALL, "--output=out")
        self.assertEqual([model["folder"] for model in self.manifest()["models"]], ["a", "b"])

    def test_it_goes_on_whatever_becomes_of_its_messages(self):
        self.write("models/c.obj", "mtllib gone.mtl\n" + SQUARE_OBJ)
        flags = ["batch", "models", SMALL, "--allow-missing"]
        self.penumbra(*flags, "--output=whole")
        broken_pipe = "r, w = os.pipe(); os.close(r); sys.exit(subprocess.call(sys.argv[1:], stdout=w, stderr=w))"
        shells = [["sh", "-c", f'"$@" {how}', "sh"] for how in ("2>/dev/full", "2>&-", "<&- >&- 2>&-")]
        for number, prefix in enumerate(
            [*shells, [sys.executable, "-c", "import os, subprocess, sys; " + broken_pipe]]
        ):
            self.penumbra(*flags, f"--output=out{number}", prefix=prefix)
            self.assertEqual(self.files(f"out{number}"), self.files("whole"), prefix)

    def test_a_terminal_gets_a_bar(self):
        done = self.penumbra(
            "batch",
            "models",
            SMALL,
            "--output=out",
            prefix=["/usr/bin/python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"],
        )
        self.assertRegex(done.stdout, rb"\[#{24}\] 2/2 views, [\d.]+/s, 0:00:00 left")


def parent_and_words(process):
    with contextlib.suppress(OSError):
        return int((process / "stat").read_text().rsplit(")", 1)[1].split()[1]), (process / "cmdline").read_bytes()
    return 0, b""


def busy_ray_worker(cluster):
    """The worker that runs a task, among the descendants of our own cluster."""
    processes = {int(path.name): parent_and_words(path) for path in Path("/proc").glob("[0-9]*")}
    for worker, words in processes.values():
        ancestor = worker if words.endswith(b"batch-task\0") else 0
        while ancestor in processes and ancestor != cluster:
            ancestor = processes[ancestor][0]
        if ancestor == cluster:
            return worker
    return None


class OnRay(BatchCase):
    def test_the_files_are_the_local_ones_although_a_worker_dies(self):
        python = (
            subprocess.check_output([ROOT / "scripts/install-tools", "ray", "ray-core"], text=True).strip() + "/python"
        )
        variables = {
            "PENUMBRA_PYTHON": python,
            "PYTHONPATH": "",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        line = [python, Path(__file__).with_name("ray_cluster.py")]
        cluster = self.enterContext(
            subprocess.Popen(line, env=os.environ | variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        address = cluster.stdout.readline().strip()
        self.assertRegex(address, r"\A127\.0\.0\.1:\d+\Z")

        self.write("models/broken.stl", "nonsense")
        flags = ["models", "--resolution=320,240", "--views=24", "--coco", "--bop"]
        self.attempt("batch", *flags, "--output=local")
        batch = self.start(*flags, "--output=out", f"--ray={address}", **variables)
        os.kill(wait_for(lambda: busy_ray_worker(cluster.pid)), signal.SIGKILL)
        _, errors = batch.communicate(timeout=240)
        self.assertEqual([model["status"] for model in self.manifest()["models"]], ["done", "done", "failed"], errors)
        self.assertEqual(self.files("out"), self.files("local"))

        with self.subTest("A worker of another release is refused"):
            older = self.write("older", "#!/bin/sh\necho penumbra 0.1.0\n")
            older.chmod(0o755)
            runner = [python, COMMAND.with_name("ray_runner.py"), address, "0.2.0", older, "batch-task"]
            task = json.dumps({"model_index": 0, "folder": ""})
            event = subprocess.check_output(runner, input=task, env=os.environ | variables, text=True)
            self.assertRegex(json.loads(event)["error"], "has Penumbra 0.1.0.*0.2.0")

    def test_a_python_without_ray_is_named(self):
        done = self.attempt("batch", "models", "--output=out", "--ray=local", PENUMBRA_PYTHON="/usr/bin/python3")
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"/usr/bin/python3 lacks ray", done.stderr)
