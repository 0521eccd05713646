"""What the tests of the command share: a scratch folder to run it in, and small model files."""

import base64
import io
import json
import os
import subprocess
import tempfile
import unittest
import zipfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["PENUMBRA_BUILD"])
COMMAND = BUILD / "penumbra"
SAMPLE = ROOT / "models/orrery.glb"

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]], np.uint16)
SQUARE_OBJ = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
TEXTURED_OBJ = "mtllib m.mtl\nusemtl paint\nvt 0 0\n" + SQUARE_OBJ.replace("1 2 3 4", "1/1 2/1 3/1 4/1")
# From z = 10, a model unit is ten pixels, and the origin is the picture's centre.
FRONT = [
    "--resolution=80,80",
    "--orthographic-height=8",
    "--camera-position=0,0,10",
    "--camera-focal-point=0,0,0",
    "--camera-view-up=0,1,0",
]

# Top left, top right, bottom left and bottom right of the square.
QUARTERS = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]


class CommandCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if seeds := os.environ.get("PENUMBRA_KEEP_FILES"):  # For the fuzzers to start from.
            Path(seeds, f"{zlib.crc32(path.read_bytes())}{path.suffix.lower()}").write_bytes(path.read_bytes())
        return path

    def attempt(self, *words, prefix=(), **variables):
        line = list(map(str, [*prefix, COMMAND, *words]))
        return subprocess.run(line, cwd=self.folder, capture_output=True, timeout=120, env=os.environ | variables)

    def penumbra(self, *words, **variables):
        done = self.attempt(*words, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def depth_of(self, model, *flags):
        self.penumbra("render", model, "--depth", "depth.npy", *flags)
        return np.load(self.folder / "depth.npy")

    def files(self, folder=""):
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}

    def assert_refused(self, cause, *words, **options):
        """One line that matches `cause`, a status that is no crash, and no file made or changed."""
        before = self.files()
        done = self.attempt(*words, **options)
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertRegex(done.stderr.decode(), rf"\Apenumbra: [^\n]*(?:{cause})[^\n]*\n\Z")
        self.assertEqual(self.files(), before)


class ModelCase(CommandCase):
    def extent(self, model, *flags):
        """Left, right, bottom and top of what is seen from the front, in model units."""
        model = self.write("model.gltf", model.text()) if isinstance(model, Gltf) else model
        rows, columns = np.nonzero(self.depth_of(model, *FRONT, *flags))
        return (
            [(columns.min() - 40) / 10, (columns.max() - 39) / 10, (39 - rows.max()) / 10, (40 - rows.min()) / 10]
            if len(rows)
            else None
        )

    def picture(self, model, *flags):
        model = self.write("model.gltf", model.text()) if isinstance(model, Gltf) else model
        done = self.penumbra("render", model, *FRONT, "-o", "-", "--background-color=0,0,0", *flags)
        self.warnings = done.stderr.decode()
        return np.array(Image.open(io.BytesIO(done.stdout)))

    def colour(self, model, *flags):
        return self.colours(model, *flags, at=[(0, 0)])

    def colours(self, model, *flags, at=QUARTERS):
        """A letter for each point: R, G, B, Y, W for any grey, K for nothing or black, and ? for the rest."""
        picture = self.picture(model, "--no-ground", *flags).astype(int)
        names = {(1, 0, 0): "R", (0, 1, 0): "G", (0, 0, 1): "B", (1, 1, 0): "Y", (1, 1, 1): "W"}
        pixels = [picture[int(40 - 10 * y), int(40 + 10 * x)] for x, y in at]
        return "".join("K" if max(rgb) < 30 else names.get(tuple(rgb > 0.7 * max(rgb)), "?") for rgb in pixels)

    def assert_unreadable(self, cause, name, content):
        self.assert_refused(f"{name}: .*{cause}", "render", self.write(name, content), "--output=p.png")


class Gltf:
    """A glTF document that starts as one node with a square."""

    COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "buffers": []}
        self.primitive = {
            "attributes": {"POSITION": self.accessor(SQUARE)},
            "indices": self.accessor(SQUARE_FACES.ravel()),
        }
        self.node = {"mesh": 0}
        self.json |= {"meshes": [{"primitives": [self.primitive]}], "nodes": [self.node]}

    def view(self, data):
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        self.json["buffers"].append({"byteLength": len(data), "uri": uri})
        self.json["bufferViews"].append({"buffer": len(self.json["buffers"]) - 1, "byteLength": len(data)})
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values, **fields):
        values = values if isinstance(values, np.ndarray) else np.array(values, np.float32)
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        described = {"componentType": self.COMPONENTS[values.dtype.name], "count": len(values), "type": kind}
        self.json["accessors"].append({"bufferView": self.view(values.tobytes()), **described, **fields})
        return len(self.json["accessors"]) - 1

    def material(self, **fields):
        self.json["materials"] = [{"extensions": {"KHR_materials_unlit": {}}, **fields}]
        self.primitive["material"] = 0

    def text(self):
        return json.dumps(self.json)


def textured_gltf(uri, **material):
    model = Gltf()
    model.primitive["attributes"]["TEXCOORD_0"] = model.accessor([[0, 1], [1, 1], [1, 0], [0, 0]])
    model.json |= {"images": [{"uri": uri}], "textures": [{"source": 0}], "scenes": [{"nodes": [0]}]}
    model.material(pbrMetallicRoughness={"baseColorTexture": {"index": 0}}, **material)
    return model


def dimmed(byte, share):
    """The sRGB byte for that share of a byte's light. Neither may be nearly black."""
    return (byte + 14.025) * share ** (1 / 2.4) - 14.025


def png_of(rows):
    return picture_of(rows, "png")


def picture_of(rows, kind, mode=None, **options):
    file = io.BytesIO()
    Image.fromarray(np.array(rows, np.uint8)).convert(mode).save(file, kind, **options)
    return file.getvalue()


def zip_of(entries, zip64=False):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            with archive.open(name, "w", force_zip64=zip64) as entry:
                entry.write(content.encode() if isinstance(content, str) else content)
    return file.getvalue()


# Red, green, blue and yellow, in the order of QUARTERS.
FOUR_COLOURS = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]]).repeat(16, 0).repeat(16, 1)
