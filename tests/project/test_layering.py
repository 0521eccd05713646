"""Includes point only to earlier layers, and the renderer sees nothing of the driver but `base`."""

import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
ORDER = re.search(r"foreach\(layer (.*?)\)", (SOURCE.parent / "CMakeLists.txt").read_text(), re.DOTALL)[1].split()
FOLDERS = {Path(folder).name: SOURCE / folder for folder in ORDER}
DRIVER = ["base", *(Path(folder).name for folder in ORDER if folder.startswith("driver/"))]
RENDERER = [layer for layer in FOLDERS if layer not in DRIVER]
OWNERS_OF_LIBRARIES = {
    r"asmjit/": {"jit"},
    r"(GL|GLES\d?|EGL|KHR)/": {*DRIVER[DRIVER.index("state") :], "render", "cli"},
    r"(X11|xcb)/": {"window", "glx"},
    r"(assimp|glm|draco)/": set(RENDERER),
}


def visible_from(layer):
    order = ["base", *RENDERER] if layer in RENDERER else DRIVER
    return order[: order.index(layer) + 1]


def faults(layer, text):
    for included in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
        folder = included.split("/")[0]
        is_hidden_layer = "/" in included and folder in DRIVER + RENDERER and folder not in visible_from(layer)
        is_hidden_library = any(
            re.match(pattern, included) and layer not in owners for pattern, owners in OWNERS_OF_LIBRARIES.items()
        )
        if is_hidden_layer or is_hidden_library or folder == "..":
            yield included


def later_namespaces(layer, text):
    later = "|".join(DRIVER[DRIVER.index(layer) + 1 :]) or "$^"
    found = re.findall(rf"\bnamespace (?:penumbra::)?({later})\b|\b({later})::", re.sub(r"//.*", "", text))
    return [opened or used for opened, used in found]


class Layering(unittest.TestCase):
    def test_every_source_is_in_a_layer(self):
        strays = [path for path in SOURCE.rglob("*.[ch]pp") if not {*path.parents} & {*FOLDERS.values()}]
        self.assertEqual(strays, [])

    def test_sources_keep_the_rule(self):
        sources = [(layer, path) for layer, folder in FOLDERS.items() for path in sorted(folder.rglob("*.[ch]pp"))]
        self.assertGreater(len(sources), 100)
        found = [
            f"{path.relative_to(SOURCE)} includes {included}"
            for layer, path in sources
            for included in faults(layer, path.read_text())
        ]
        self.assertEqual(found, [])

    def test_the_driver_locks_only_what_a_fork_waits_for(self):
        plain = re.compile(r"std::(\w*mutex|once_flag)\b")
        sources = (SOURCE / "driver").rglob("*.[ch]pp")
        self.assertEqual([path.name for path in sources if plain.search(path.read_text())], [], "use base/fork.hpp")

    def test_no_layer_of_the_driver_names_the_namespace_of_a_later_one(self):
        """A declaration of its own would let it call what it may not include."""
        found = [
            f"{path.relative_to(SOURCE)} names {name}"
            for layer in DRIVER[DRIVER.index("state") :]
            for path in sorted(FOLDERS[layer].rglob("*.[ch]pp"))
            for name in later_namespaces(layer, path.read_text())
        ]
        self.assertEqual(found, [])

    def test_the_rule_catches_each_kind_of_fault(self):
        self.assertEqual(later_namespaces("api", "state::draw(); legacy::flush(); // egl::Display"), ["legacy"])
        self.assertEqual(later_namespaces("state", "namespace legacy { void flush(); }"), ["legacy"])
        self.assertEqual(list(faults("raster", '#include "state/gl.hpp"\n#include "ir/op.hpp"')), ["state/gl.hpp"])
        self.assertEqual(list(faults("render", '#include "ir/op.hpp"\n#include "base/rect.hpp"')), ["ir/op.hpp"])
        self.assertEqual(list(faults("exec", "#include <GL/gl.h>\n#include <vector>")), ["GL/gl.h"])


if __name__ == "__main__":
    unittest.main()
