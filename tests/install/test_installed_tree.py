"""An installed tree that has been moved: the command, the driver, the C++ library, and the manual's examples on it."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from command_case import BUILD, ROOT, CommandCase

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


class InstalledTree(CommandCase):
    @classmethod
    def setUpClass(cls):
        top = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", top / "first"], check=True, stdout=subprocess.DEVNULL)
        cls.prefix = (top / "first").rename(top / "moved")

    def setUp(self):
        super().setUp()
        (self.folder / "models").symlink_to(ROOT / "models")

    def shell(self, script):
        environment = {name: value for name, value in os.environ.items() if "EGL" not in name}
        environment |= {
            "PATH": f"{self.prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig",
        }
        done = subprocess.run(["bash", "-ec", script], cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, script + done.stdout + done.stderr)
        return done.stdout

    def test_a_program_gets_the_driver_only_on_request(self):
        self.assertIn(f"Driver folder: {self.prefix}/lib/penumbra\n", self.shell("penumbra info"))
        self.assertIn("string: Penumbra", self.shell("penumbra run -- wflinfo -p surfaceless_egl -a gl"))
        self.assertEqual([path.name for path in self.prefix.glob("lib/lib*") if "libpenumbra.so" not in path.name], [])
        self.assertFalse((self.prefix / "share/glvnd").exists())

    def test_the_manual_page_and_completion_know_the_flags(self):
        self.assertIn(r"\-\-shadow\-fit", (self.prefix / "share/man/man1/penumbra.1").read_text())
        complete = f"source {self.prefix}/share/bash-completion/completions/penumbra; "
        complete += "COMP_CWORD=3; COMP_WORDS=(penumbra render "
        self.assertEqual(
            self.shell(complete + "m.glb --shadow-f); _penumbra penumbra; echo $COMPREPLY"), "--shadow-fit\n"
        )
        self.assertEqual(self.shell(complete + "--shadows so); _penumbra penumbra; echo $COMPREPLY"), "soft\n")

    def test_the_cpp_example_through_cmake(self):
        self.write("main.cpp", blocks(ROOT / "docs/install.md", "cpp")[0])
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.25)
            project(Example CXX)
            find_package(Penumbra 0.1 REQUIRED)
            add_executable(example main.cpp)
            target_link_libraries(example Penumbra::renderer)""",
        )
        self.shell(
            f"CXX=clang++-19 cmake -G Ninja -B build -DCMAKE_PREFIX_PATH={self.prefix}; "
            "cmake --build build; build/example"
        )
        self.assertTrue((self.folder / "orrery.png").exists())
        self.shell("clang++-19 build/CMakeFiles/example.dir/main.cpp.o $(pkg-config --libs penumbra); ./a.out")

    def test_an_osmesa_program_through_pkg_config(self):
        self.write(
            "main.c",
            """#include <GL/osmesa.h>
            #include <stdio.h>
            int main(void) {
              int pixel;
              OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, 0), &pixel, GL_UNSIGNED_BYTE, 1, 1);
              puts((const char*)glGetString(GL_VENDOR));
            }""",
        )
        self.assertEqual(
            self.shell("clang-19 main.c $(pkg-config --cflags --libs penumbra-osmesa); ./a.out"), "Penumbra\n"
        )

    def test_the_manuals_commands_on_the_sample_model(self):
        lines = [
            line for page in PAGES for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()
        ]
        commands = [line.removeprefix("scripts/") for line in lines if re.match(r"(scripts/)?penumbra (?!run)", line)]
        self.assertGreater(len(commands), 10)
        self.shell("\n".join(commands))

    def test_the_manuals_python(self):
        for page in PAGES:
            examples = [re.sub(r"(?s)import (mujoco|pybullet).*", "", block) for block in blocks(page, "python")]
            self.write("examples.py", "\n".join(examples))
            self.shell(f"{sys.executable} examples.py")
        self.assertTrue((self.folder / "depth.npy").exists())

    def test_the_manuals_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")
