"""Writes each fuzzer's first inputs, from the project's own tests and shaders.

Usage: write_seeds.py FOLDER
"""

import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def glsl_seeds():
    for path in sorted([*ROOT.glob("tests/**/*.cpp"), *ROOT.glob("examples/*.cpp")]):
        for raw, plain in re.findall(
            r'R"\((.*?)\)"|"((?:[^"\\\n]|\\.)*;(?:[^"\\\n]|\\.)*)"', path.read_text(), re.DOTALL
        ):
            text = raw or plain.replace("\\n", "\n")
            text = text if "main" in text else f"void main() {{ {text} }}"
            yield (text if "#version" in text else "#version 460 compatibility\n" + text).encode()
    for path in sorted(ROOT.glob("src/renderer/render/shaders/*")):
        yield b"#version 330 core\n" + path.read_bytes()


def spirv_seeds():
    """Those of the shaders that glslang takes, in the first stage that it takes them in."""
    with tempfile.TemporaryDirectory() as folder:
        source, module = Path(folder, "source"), Path(folder, "module")
        for text in glsl_seeds():
            source.write_bytes(re.sub(rb"#version .*", b"#version 460", text))
            for stage in ("vert", "frag", "comp", "tesc", "tese", "geom"):
                command = ["glslangValidator", "-G", "--aml", "--amb", "-S", stage, "-o", module, source]
                if subprocess.run(command, capture_output=True, check=False).returncode == 0:
                    yield module.read_bytes()
                    break


def assembly_seeds():
    tests = (ROOT / "tests/driver/gl/assembly_test.cpp").read_text()
    return [text.replace("|", "").encode() for text in re.findall(r"!!ARB[^\"]*END", tests)]


def binary_seeds():
    """Separable programs of one shader, with a bound attribute, a bound output and a captured one."""

    def text(content):
        return struct.pack("<I", len(content)) + content

    for number, source in enumerate(glsl_seeds()):
        stage = 5 if b"local_size" in source else 0 if b"gl_Position" in source else 4
        bindings = b"\1\0\0\0" + text(b"p") + b"\2\0\0\0" + b"\1\0\0\0" + text(b"color") + bytes(8)
        feedback = b"\1\0\0\0" + (bytes(4) if stage else b"\1\0\0\0" + text(b"gl_Position"))
        yield struct.pack("<4I", 1, 1, stage, number % 2) + text(source) + bindings + feedback


def random_seeds(size):
    return [random.Random(seed).randbytes(size) for seed in range(40)]


def model_seeds():
    """The files that the readers' tests write, by the formats that the fuzzer of models knows."""
    with tempfile.TemporaryDirectory() as kept:
        tests = ["ctest", "--test-dir", ROOT / "build/release", "-R", "^readers$"]
        subprocess.run(tests, env=os.environ | {"PENUMBRA_KEEP_FILES": kept}, check=True)
        seeds = defaultdict(list)
        for path in sorted(Path(kept).iterdir()):
            kind = {".glb": "gltf", ".png": "image", ".img": "image"}.get(path.suffix, path.suffix[1:])
            if kind == "3mf" and zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    parts = [archive.read(name) for name in archive.namelist() if name.endswith(("model", "config"))]
                seeds[kind].append(b"\0".join(parts))
            elif path.stat().st_size < 20_000:
                seeds[kind].append(path.read_bytes())
    return seeds


def main(folder):
    seeds = model_seeds() | {
        "glsl": glsl_seeds(),
        "spirv": spirv_seeds(),
        "assembly": assembly_seeds(),
        "binaries": binary_seeds(),
        "calls": random_seeds(600),
    }
    for name, inputs in seeds.items():
        Path(folder, name).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            Path(folder, name, f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1])
