"""Includes point only to earlier layers, and the renderer sees nothing of the driver but `base`."""

import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
DRIVER = [
    *["base", "format", "resource", "ir", "glsl", "fixedfn", "pipeline", "sample", "jit", "geometry", "raster"],
    *["exec", "state", "api", "window", "egl", "osmesa", "glx", "driver"],
]
RENDERER = ["scene", "render", "output", "cli", "python"]
OWNERS_OF_LIBRARIES = {
    r"llvm(-c)?/": {"jit"},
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


class Layering(unittest.TestCase):
    def test_every_folder_is_a_layer(self):
        self.assertLessEqual({path.name for path in SOURCE.iterdir() if path.is_dir()}, {*DRIVER, *RENDERER})

    def test_sources_keep_the_rule(self):
        sources = sorted(SOURCE.rglob("*.[ch]pp"))
        self.assertGreater(len(sources), 100)
        found = [
            f"{path.relative_to(SOURCE)} includes {included}"
            for path in sources
            for included in faults(path.relative_to(SOURCE).parts[0], path.read_text())
        ]
        self.assertEqual(found, [])

    def test_the_rule_catches_each_kind_of_fault(self):
        self.assertEqual(list(faults("raster", '#include "state/gl.hpp"\n#include "ir/op.hpp"')), ["state/gl.hpp"])
        self.assertEqual(list(faults("render", '#include "ir/op.hpp"\n#include "base/rect.hpp"')), ["ir/op.hpp"])
        self.assertEqual(list(faults("exec", "#include <GL/gl.h>\n#include <vector>")), ["GL/gl.h"])


if __name__ == "__main__":
    unittest.main()
