"""PLY, STL and OFF."""

import struct

import numpy as np
from command_case import FOUR_COLOURS, FRONT, SQUARE, SQUARE_FACES, ModelCase, png_of

TYPES = {"b": "char", "B": "uchar", "H": "ushort", "i": "int", "I": "uint", "f": "float", "d": "double"}
HALVES = [(0.5, -0.5), (-0.5, 0.5)]  # In the square's first and second triangle.
VERTICES = {name: ("f", SQUARE[:, axis].tolist()) for axis, name in enumerate("xyz")}
FACES = {"vertex_indices": ("i", SQUARE_FACES.tolist())}


def ply(elements, encoding, comments=""):
    """Each element maps its properties' names to a code of `struct`, and a number or a list for each record."""
    header, body = f"ply\nformat {encoding} 1.0\n{comments}", b""
    for element, properties in elements.items():
        records = list(zip(*(values for _, values in properties.values())))
        header += f"element {element} {len(records)}\n"
        for name, (code, values) in properties.items():
            header += f"property {'list uchar ' * isinstance(values[0], list)}{TYPES[code]} {name}\n"
        for record in records:
            codes, numbers = "", []
            for (code, _), value in zip(properties.values(), record):
                codes += "B" + code * len(value) if isinstance(value, list) else code
                numbers += [len(value), *value] if isinstance(value, list) else [value]
            text = " ".join(map(str, numbers)).encode() + b"\n"
            body += text if encoding == "ascii" else struct.pack("<>"["big" in encoding] + codes, *numbers)
    return (header + "end_header\n").encode() + body


def channels(code, *rows):
    return {name: (code, list(values)) for name, values in zip(("red", "green", "blue"), zip(*rows))}


class Ply(ModelCase):
    def assert_looks(self, seen, elements, comments="", at=HALVES):
        for encoding in ("ascii", "binary_little_endian", "binary_big_endian"):
            model = self.write("m.ply", ply(elements, encoding, comments))
            self.assertEqual(self.colours(model, "--point-size=12", at=at), seen, encoding)

    def test_colours_of_every_width_give_one_picture(self):
        pictures = set()
        for code, red in (("B", 204), ("i", 204), ("H", 204 * 257), ("b", -52), ("f", 0.8), ("d", 204)):
            vertices = VERTICES | channels(code, *[(red, 0, 0)] * 4) | {"alpha": ("B", [0] * 4)}
            model = self.write("m.ply", ply({"vertex": vertices, "face": FACES}, "binary_little_endian"))
            pictures.add(self.picture(model).tobytes())
        self.assertEqual((len(pictures), self.colour(model)), (1, "R"))

    def test_face_colours_among_other_elements_and_lists(self):
        faces = {"flags": ("H", [[1], []])} | channels("B", (255, 0, 0), (0, 0, 255)) | FACES
        vertices = {"views": ("I", [[1, 2]] * 4)} | VERTICES | channels("B", *[(192, 192, 192)] * 4)
        self.assert_looks("RB", {"camera": {"x": ("d", [5])}, "face": faces, "empty": {}, "vertex": vertices})

    def test_materials_of_faces_and_of_vertices(self):
        looks = {f"diffuse_{name}": one for name, one in channels("B", (255, 0, 0), (0, 0, 255)).items()}
        for indices, seen in (([1, 0], "BR"), ([-1, 1], "WB"), ([0, 2], "RW")):
            faces = FACES | {"material_index": ("i", indices)}
            self.assert_looks(seen, {"vertex": VERTICES, "face": faces, "material": looks})
        vertices = VERTICES | {"material_index": ("i", [1] * 4)}
        self.assert_looks("BB", {"material": looks, "vertex": vertices, "face": FACES})

    def test_textures_by_corner_and_by_vertex(self):
        self.write("four colours.png", png_of(FOUR_COLOURS))
        self.write("b.png", png_of([[[0, 0, 255]]]))
        comments = "comment TextureFile four colours.png\ncomment TextureFile b.png\n"
        uvs = (SQUARE[:, :2] + 1) / 2
        faces = FACES | {"texcoord": ("f", uvs[SQUARE_FACES].reshape(2, 6).tolist()), "texnumber": ("i", [0, 1])}
        self.assert_looks("YB", {"vertex": VERTICES, "face": faces}, comments)
        vertices = VERTICES | {"texture_u": ("f", uvs[:, 0].tolist()), "texture_v": ("f", uvs[:, 1].tolist())}
        self.assert_looks("YR", {"vertex": vertices, "face": FACES}, comments)

    def test_clouds(self):
        points = {"x": ("f", [np.nan, 2]), "y": ("f", [0, 2]), "z": ("f", [0, 0])}
        splat = {f"f_dc_{i}": ("f", [0, value]) for i, value in enumerate((-2, 2, -2))} | {"opacity": ("f", [1, 1])}
        packed = {"rgb": ("f", [0, struct.unpack("f", bytes([0, 255, 0, 0]))[0]])}
        for colour in (splat, packed, {"rgba": ("I", [0, 0xFF00FF00])}):
            self.assert_looks("GK", {"vertex": points | colour}, at=[(2, 2), (0, 0)])

    def test_strips_and_edges(self):
        self.assert_looks("WW", {"vertex": VERTICES, "tristrips": {"vertex_indices": ("i", [[0, 1, 3, 2, -1]])}})
        edges = {"vertex1": ("i", [0]), "vertex2": ("i", [2])}
        seen = self.depth_of(self.write("m.ply", ply({"vertex": VERTICES, "edge": edges}, "ascii")), *FRONT)
        self.assertEqual(np.count_nonzero(seen), 20)

    def test_damage(self):
        whole = ply({"vertex": VERTICES, "face": FACES}, "ascii")
        for cause, old, new in (
            ("truncated", b"vertex 4", b"vertex 4000000000"),
            ("fewer numbers", b"\n1.0 -1.0 0.0\n", b"\n1.0 -1.0\n"),
            ("not among the 4", b"3 0 2 3", b"3 0 2 4"),
            ("'real' is not a type", b"float x", b"real x"),
            ("no x and y", b"float x", b"float w"),
        ):
            self.assert_unreadable(cause, "m.ply", whole.replace(old, new))


def stl(header=b"", count=2, bits=(0, 0)):
    facets = (bytes(12) + face.tobytes() + struct.pack("<H", b) for face, b in zip(SQUARE[SQUARE_FACES], bits))
    return header.ljust(80) + struct.pack("<I", count) + b"".join(facets)


class Stl(ModelCase):
    def test_counts_and_colours(self):
        for content, seen in (
            (stl(count=0), "WW"),
            (stl(count=1), "WW"),
            (stl(b"solid") + b"\nendsolid\n", "WW"),
            (stl(bits=(0xFC00, 0x7C00)), "RW"),
            (stl(b"COLOR=\0\xff\0\xff", bits=(0x001F, 0x8000)), "RG"),
            (stl(b"COLOR=\0\0\xff\xff"), "BB"),
        ):
            self.assertEqual(self.colours(self.write("m.stl", content), at=HALVES), seen)
        self.assert_unreadable("truncated", "m.stl", stl(count=0)[:-9])

    def test_text(self):
        loop = "".join(f"vertex {x} {y} {z}\n" for x, y, z in SQUARE)
        whole = f"solid a vertex\nfacet normal -nan(ind) 1.#QNAN 0\nouter loop\n{loop}endloop\nendfacet\nendsolid\n"
        for text in (whole, whole.upper(), whole.replace("a vertex", "").replace("\n", " "), 2 * whole):
            self.assertEqual(self.extent(self.write("m.stl", text)), [-1, 1, -1, 1])
        self.assert_unreadable("truncated", "m.stl", whole[:-30])


class Off(ModelCase):
    def test_headers_and_colours(self):
        def lines(extra=""):
            return "".join(f"{x} {y} {z} {extra}\n" for x, y, z in SQUARE)

        for text, seen in (
            (f"OFF4 1 0\n{lines()}4 0 1 2 3\n", "WW"),
            (f"# No keyword.\n4 2\n{lines()}\n3 0 1 2 255 0 0\n3 0 2 3 # plain\n", "RW"),
            (f"OFF\n4 2 5\n{lines()}3 0 1 2 0 0.9 0 1\n3 0 2 3 0 0 0.9 1\n", "GB"),
            (f"CNOFF\n4 1 0\n{lines('0 0 1 255 255 0 255')}4 0 1 2 3\n", "YY"),
            (f"COFF\n4 2 0\n{lines('192 192 192 255')}3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n", "RB"),
        ):
            self.assertEqual(self.colours(self.write("m.off", text), at=HALVES), seen, text)
        self.assert_unreadable("truncated", "m.off", f"OFF\n4 2 0\n{lines()}3 0 1 2\n")
