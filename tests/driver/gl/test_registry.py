"""Each function that the Khronos registry gives our versions and extensions is written, and the manual lists them."""

import ctypes
import os
import re
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["PENUMBRA_BUILD"])
REGISTRY = ET.parse(os.environ["PENUMBRA_GL_REGISTRY"]).getroot()
EXTENSIONS = re.findall(r"^GL_\w+", (ROOT / "src/driver/gl/api/extensions.txt").read_text(), re.MULTILINE)


class Registry(unittest.TestCase):
    def test_no_offered_function_lacks_a_body(self):
        self.assertEqual((BUILD / "generated/api/unimplemented.txt").read_text(), "")

    def test_every_function_of_our_versions_has_a_wrapper_that_calls_one(self):
        newest = {"gl": 3.3, "gles2": 3.0}
        features = [
            each for each in REGISTRY.iter("feature") if float(each.get("number")) <= newest.get(each.get("api"), 0)
        ]
        names = {command.get("name") for feature in features for command in feature.iterfind("require/command")}
        self.assertGreater(len(names), 700)
        library = ctypes.CDLL(str(BUILD / "libOSMesa.so.8"))
        library.OSMesaGetProcAddress.restype = ctypes.c_void_p
        self.assertEqual([name for name in names if not library.OSMesaGetProcAddress(name.encode())], [])
        sources = "".join(path.read_text() for path in (BUILD / "generated/api").glob("*.cpp"))
        refused = set(re.findall(r'refuse_unimplemented\("(\w+)"\)', sources))
        self.assertIn("glDispatchCompute", refused)
        self.assertEqual(names & refused, set())

    def test_extensions_are_in_the_registry(self):
        # These add no name to the API, and Debian 12's registry leaves them out.
        known = {"GL_EXT_frag_depth", "GL_OES_depth_texture_cube_map", "GL_OES_EGL_sync"}
        known |= {each.get("name") for each in REGISTRY.iter("extension")}
        self.assertEqual(set(EXTENSIONS) - known, set())

    def test_the_manual_lists_the_same_extensions(self):
        section = (ROOT / "docs/opengl.md").read_text().split("## Extensions")[1].split("\n## ")[0]
        self.assertEqual(sorted("GL_" + name for name in re.findall(r"`([A-Z]+_\w+)`", section)), sorted(EXTENSIONS))


if __name__ == "__main__":
    unittest.main()
