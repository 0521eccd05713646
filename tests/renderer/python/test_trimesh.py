"""Debian has no trimesh, so its tests run in a Python of their own."""

import subprocess
import unittest
from pathlib import Path

from command_case import ROOT


class Trimesh(unittest.TestCase):
    def test_models_that_come_through_it(self):
        install = [ROOT / "scripts/install-tools", "trimesh", "trimesh", "pillow", "scipy"]
        python = subprocess.check_output(install, text=True).strip() + "/python"
        line = [python, "-B", "-m", "unittest", "through_trimesh"]
        done = subprocess.run(line, cwd=Path(__file__).parent, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
