"""Each function that the Khronos registry gives our versions and extensions is written, and the manual lists them."""

import ctypes
import os
import re
import sys
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["PENUMBRA_BUILD"])
REGISTRY = ET.parse(os.environ["PENUMBRA_GL_REGISTRY"]).getroot()
sys.path.append(str(ROOT / "src/driver/features"))

import feature_table  # noqa: E402

FEATURES = feature_table.read_features()
EXTENSIONS = list(feature_table.offered_extensions(FEATURES))


# OpenGL 4.5 lists these for use with ARB_imaging alone.
IMAGING = {"glGetnColorTable", "glGetnConvolutionFilter", "glGetnSeparableFilter", "glGetnHistogram", "glGetnMinmax"}


class Registry(unittest.TestCase):
    def test_no_offered_function_lacks_a_body(self):
        self.assertEqual((BUILD / "generated/dispatch/unimplemented.txt").read_text(), "")

    def test_every_function_of_our_versions_has_a_wrapper_that_calls_one(self):
        newest = {
            api: feature_table.newest_version(FEATURES, family) / 10 for api, family in [("gl", "gl"), ("gles2", "es")]
        }
        features = [
            each for each in REGISTRY.iter("feature") if float(each.get("number")) <= newest.get(each.get("api"), 0)
        ]
        names = {command.get("name") for feature in features for command in feature.iterfind("require/command")}
        self.assertGreater(len(names), 700)
        library = ctypes.CDLL(str(BUILD / "libOSMesa.so.8"))
        library.OSMesaGetProcAddress.restype = ctypes.c_void_p
        self.assertEqual([name for name in names if not library.OSMesaGetProcAddress(name.encode())], [])
        sources = "".join(path.read_text() for path in (BUILD / "generated/dispatch").glob("*.cpp"))
        refused = set(re.findall(r'refuse_unimplemented\("(\w+)"\)', sources))
        self.assertIn("glPathStringNV", refused)
        self.assertEqual({name for name in names & refused if name not in IMAGING}, set())

    def test_a_version_is_whole_only_with_all_its_features_and_those_before(self):
        def newest(*rows):
            features = [feature_table.Feature("", works, {"gl": version}, {}, {}) for version, works in rows]
            return feature_table.newest_version(features, "gl")

        self.assertEqual(newest((33, True), (40, True), (40, False), (41, True)), 33)
        self.assertEqual(newest((33, True), (40, True), (41, True)), 41)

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
