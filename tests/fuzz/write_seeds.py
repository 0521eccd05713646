"""Writes each fuzzer's first inputs, from the project's own tests and shaders.

Usage: write_seeds.py FOLDER
"""

import random
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def glsl_seeds():
    for path in sorted([*ROOT.glob("tests/**/*.cpp"), *ROOT.glob("examples/*.cpp")]):
        for raw, plain in re.findall(
            r'R"\((.*?)\)"|"((?:[^"\\\n]|\\.)*;(?:[^"\\\n]|\\.)*)"', path.read_text(), re.DOTALL
        ):
            text = raw or plain.replace("\\n", "\n")
            text = text if "main" in text else f"void main() {{ {text} }}"
            yield (text if "#version" in text else "#version 330 compatibility\n" + text).encode()
    for path in sorted(ROOT.glob("src/renderer/render/shaders/*")):
        yield b"#version 330 core\n" + path.read_bytes()


def random_seeds(size, zeros=0):
    return [bytes(zeros) + random.Random(seed).randbytes(size) for seed in range(40)]


def main(folder):
    seeds = {
        "glsl": glsl_seeds(),
        "calls": random_seeds(600),
        "accessors": random_seeds(200, 96),
        "cache": random_seeds(100),
    }
    for name, inputs in seeds.items():
        Path(folder, name).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            Path(folder, name, f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1])
