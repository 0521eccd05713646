"""Usage: check_packages.py ROOT WHEEL TARBALL

The wheel and the tarball ask for nothing newer than glibc 2.28, and run on the one in ROOT. scripts/package runs this.
"""

import os
import platform
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT, WHEEL, TARBALL = (Path(word).resolve() for word in sys.argv[1:])
MODEL = Path(__file__).resolve().parents[2] / "models/orrery.glb"
OLD_LIBRARIES = ROOT / f"{platform.machine()}-conda-linux-gnu/sysroot/lib64"
LOADER = next(OLD_LIBRARIES.glob("ld-linux-*"))
SYSTEM = {"libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1", "libgcc_s.so.1", LOADER.name}
NEWEST = {"GLIBC": (2, 28), "GCC": (7, 0, 0)}


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{words} ended with {done.returncode}: {done.stderr}"
    return done.stdout


def programs_in(tree):
    files = [path for path in tree.rglob("*") if path.is_file() and not path.is_symlink()]
    return [path for path in files if path.read_bytes().startswith(b"\x7fELF")]


def faults_of(program):
    listing = run("readelf", "--wide", "--dynamic", "--version-info", program)
    folders = ":".join(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", listing)).split(":")
    yield from (f"looks in {folder}" for folder in folders if folder and not folder.startswith("$ORIGIN"))
    places = [Path(folder.replace("$ORIGIN", str(program.parent))) for folder in folders if folder]
    for name in re.findall(r"NEEDED.*\[(.*)\]", listing):
        if name not in SYSTEM and not any((place / name).exists() for place in places):
            yield f"needs {name}"
    for name, versions in re.findall(r"File: (\S+).*\n((?:.*Name: .*\n)+)", listing):
        for version in re.findall(r"Name: (\S+)", versions) if name in SYSTEM else ():
            family, number = version.split("_", 1)
            if not number[0].isdigit() or tuple(map(int, number.split("."))) > NEWEST[family]:
                yield f"needs {version}"


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.wheel, cls.tarball = cls.top / "wheel", cls.top / "tarball"
        run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", cls.wheel, WHEEL)
        cls.tarball.mkdir()
        run("tar", "--extract", "--strip-components=1", "--file", TARBALL, "--directory", cls.tarball)
        cls.programs = programs_in(cls.top)
        cls.faults = [f"{path.relative_to(cls.top)} {fault}" for path in cls.programs for fault in faults_of(path)]

        # The programs start one another, so each must name the old loader itself.
        for program in cls.programs:
            if "program interpreter" in run("readelf", "--program-headers", program):
                run("patchelf", "--set-interpreter", LOADER, program)
        (cls.top / "libgcc_s.so.1").symlink_to(ROOT / "lib/libgcc_s.so.1")

    def on_old_linux(self, *words):
        environment = {"LD_LIBRARY_PATH": f"{OLD_LIBRARIES}:{self.top}", "PYTHONPATH": self.wheel, "HOME": self.top}
        return run(*words, cwd=self.top, env=environment)

    def test_nothing_newer_or_outside_is_needed(self):
        self.assertGreater(len(self.programs), 40)
        self.assertEqual(self.faults, [])
        self.assertIn("manylinux_2_28", WHEEL.name)

    def test_the_check_notices_a_program_of_this_machine(self):
        self.assertLessEqual({"needs GLIBC_2.34", "needs libselinux.so.1"}, set(faults_of(Path("/bin/ls"))))

    def test_each_library_has_its_notice(self):
        for tree in (self.wheel, self.tarball):
            notices = " ".join(path.stem.lower() for path in tree.glob("**/third-party/*.txt"))
            names = [re.match(r"lib([a-z]+)", path.name.lower())[1] for path in tree.glob("**/libraries/*")]
            self.assertIn("assimp", names)
            packages = {"crypto": "openssl", "bz": "bzip2", "sharpyuv": "webp"}
            packages |= dict.fromkeys(("openexrcore", "iex", "ilmthread"), "openexr")
            self.assertEqual([name for name in names if packages.get(name, name) not in notices], [])

    def test_both_render_the_same_on_the_old_c_library(self):
        flags = ["render", MODEL, "--resolution=320,240", "--output"]
        self.on_old_linux(self.tarball / "bin/penumbra", *flags, "tarball.png")
        self.on_old_linux(self.wheel / "penumbra/native/penumbra", *flags, "wheel.png")
        picture = (self.top / "tarball.png").read_bytes()
        self.assertGreater(len(picture), 10_000)
        self.assertEqual((self.top / "wheel.png").read_bytes(), picture)

    def test_python_renders_on_the_old_c_library(self):
        script = f"""
import os, penumbra
frame = penumbra.render({os.fspath(MODEL)!r}, resolution=(160, 120))
print(os.confstr("CS_GNU_LIBC_VERSION"), frame.color.std() > 10)"""
        self.assertEqual(self.on_old_linux(LOADER, sys.executable, "-c", script), "glibc 2.28 True\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
