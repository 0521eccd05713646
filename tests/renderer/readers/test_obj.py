"""OBJ and MTL, and the formats of textures."""

import json

import numpy as np
from command_case import FOUR_COLOURS, FRONT, SQUARE, SQUARE_OBJ, ModelCase, dimmed, picture_of, png_of

CORNERS = "".join(f"v {x} {y} {z}\n" for x, y, z in SQUARE)
MAPPED = CORNERS + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n"


class ObjCase(ModelCase):
    def obj(self, statements, text=MAPPED):
        self.write("t.png", png_of(FOUR_COLOURS))
        self.write("m.mtl", f"newmtl a\n{statements}\n")
        return self.write("m.obj", "mtllib m.mtl\n" + text)


class Geometry(ObjCase):
    def test_spellings(self):
        for text in (
            "v -1. -1 .0\nv +1 -1e0 0 1\nv 1,0 1 0 # a corner\nv -1 1 0#another\nf 1 2 3 4 # a face",
            CORNERS.replace("\n", "\r") + "f -4 -3 \\\r  -2\\\r-1\r",
            "f 1//1 2//1 3//1 4//1\n\t" + CORNERS + "vn -1.#IND00 0 0\n\0\n",
            CORNERS + "v nan 1e999 0\nf 1/1/1 2/2/2 3/3/3 4/4/4\n",
        ):
            with self.subTest(text):
                self.assertEqual(self.extent(self.write("m.obj", text)), [-1, 1, -1, 1])

    def test_damage(self):
        for cause, text in (
            ("line 2: 'x' is not a number", "v 0 0 0\nv 1 x 0\n"),
            ("line 1: a number is missing", "v 0 0\nv 1 1 1\n"),
            ("not among the 4", CORNERS + "f 1 2 5\n"),
            ("count from 1", CORNERS + "f 0 1 2\n"),
            ("truncated", SQUARE_OBJ + "f 1 2"),
            ("UTF-8", SQUARE_OBJ.encode("utf-16")),
            ("free-form", CORNERS + "surf 0 1 0 1 1 2 3 4\n"),
        ):
            self.assert_unreadable(cause, "m.obj", text)

    def test_random_polygons_cover_their_insides_and_no_more(self):
        dice = np.random.default_rng(1)
        y, x = (np.mgrid[39.5:-40:-1, -39.5:40] / 10).reshape(2, -1, 1)
        for count in (4, 5, 9, 40, 300):
            angles = (np.arange(count) + dice.uniform(0, 0.5, count)) * 2 * np.pi / count
            outer = dice.uniform(1.5, 3.9, (count, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
            # A keyhole: round the outline, in to a hole, round that the other way, and back.
            ring = np.vstack([outer, outer[:1], 0.2 * outer[:1], 0.2 * outer[::-1]])
            text = "".join(f"v {a} {b} 0\n" for a, b in ring) + "f " + " ".join(map(str, range(-len(ring), 0))) + "\n"
            (x0, y0), (x1, y1) = ring.T, np.roll(ring, 1, 0).T
            with np.errstate(all="ignore"):
                inside = (((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) / (y1 - y0) * (x1 - x0))).sum(1) % 2 == 1
            seen = self.depth_of(self.write("m.obj", text), *FRONT).ravel() > 0
            self.assertLessEqual(np.count_nonzero(seen != inside), 2 + count // 20, count)

    def test_vertex_colours(self):
        for colour in ("1 0 0", "200 0 0", "1 0 0 0"):
            self.assertEqual(self.colour(self.write("m.obj", SQUARE_OBJ.replace(" 0\n", f" 0 {colour}\n"))), "R")
        self.assertEqual(self.colour(self.write("m.obj", "#MRGB " + "ff00ff00" * 4 + "\n" + SQUARE_OBJ)), "G")
        partly = SQUARE_OBJ + "v 2 -1 0 1 0 0\nv 4 -1 0 1 0 0\nv 3 1 0 1 0 0\nf 5 6 7\n"
        self.assertEqual(self.colours(self.write("m.obj", partly), at=[(0, 0), (3, 0)]), "WR")
        for colour, seen in (("1 1 1", "B"), ("0 0 0", "B"), ("0 1 0", "G")):
            text = "usemtl a\n" + SQUARE_OBJ.replace(" 0\n", f" 0 {colour}\n")
            self.assertEqual(self.colour(self.obj("Kd 0 0 1", text)), seen)

    def test_a_face_repeated_with_the_other_winding_has_two_looks(self):
        for faces in ("usemtl a\nf 1 2 3 4\nusemtl b\nf 7 6 5 8\n", "usemtl b\nf 4 3 2 1\nusemtl a\nf 1 2 3 4\n"):
            model = self.obj("Kd 1 0 0\nnewmtl b\nKd 0 0 1", 2 * CORNERS + faces)
            self.assertEqual(self.colours(model) + self.colours(model, "--camera-position=0,0,-10"), "RRRRBBBB")

    def test_objects_and_groups_have_ids(self):
        text = SQUARE_OBJ + "o arm\ng default\nf 1 2 3\ng left hand # a comment\nl 1 2 3\no Box #2\np 1\n"
        self.penumbra("render", self.write("m.obj", text), *FRONT, "--sidecar=s.json")
        names = json.loads((self.folder / "s.json").read_text())["ids"]
        self.assertEqual(list(names.values()), ["m", "arm", "left hand", "Box #2"])


class Materials(ObjCase):
    def test_options_of_maps(self):
        for options, seen in (
            ("-blendu on -mm 0 1 -bm 1 -s 1 1 t.png  ", "RGBY"),
            ('-o 0.5 "t.png" # shifted', "GRYB"),
            ("-s 0.5 0.5 1 -o 0 0.5 0 t.png", "RRRR"),
            ("-clamp on -o 1 0 t.png", "GGYY"),
            ("t.png -bm 0.5", "RGBY"),
        ):
            self.assertEqual(self.colours(self.obj("Kd 0 0 0\nmap_Kd " + options)), seen, options)

    def test_a_statement_without_a_value_changes_nothing(self):
        self.assertEqual(self.colour(self.obj("Kd 1 0 0\nNs\nKe \nd # none\nmap_Kd\nKd")), "R")

    def test_opacity(self):
        left = np.uint8([[255, 0]]).repeat(32, 1)
        self.write("grey.png", png_of(left))
        self.write("leaf.png", png_of(np.dstack([left * 0, left * 0 + 255, left * 0, left])))
        for maps in ("map_d grey.png", "map_d leaf.png", "map_Kd leaf.png\nmap_d leaf.png"):
            model = self.obj("Kd 0 1 0\n" + maps)
            self.assertEqual((self.colours(model), self.extent(model)), ("GKGK", [-1, 0, -1, 1]), maps)
        self.assert_refused("gone.png", "render", self.obj("map_d gone.png"), "--depth=d.npy")
        self.write("half.png", png_of([[128]]))
        solid = self.picture(self.obj("Kd 1 0 0\nd 1\nTr 1"))[40, 40, 0]
        for half in ("d 0.5", "Tr 0.5", "map_d half.png"):
            self.assertAlmostEqual(self.picture(self.obj("Kd 1 0 0\n" + half))[40, 40, 0], dimmed(solid, 0.5), delta=2)

    def test_names_of_libraries(self):
        self.write("empty.mtl", "")
        self.write("t.png", png_of([[[0, 0, 255]]]))
        self.write("my looks/t.png", png_of([[[255, 0, 0]]]))
        self.write("my looks/a b.mtl", "newmtl a # red\nmap_Kd t.png\nnewmtl unused\nmap_Kd gone.png\n")
        for names in ("my looks/a b.mtl", 'empty.mtl "my looks/a b.mtl"', "empty.mtl\nmtllib my looks\\a b.mtl # it"):
            self.assertEqual(self.colour(self.write("m.obj", f"mtllib {names}\n{MAPPED}")), "R", names)
            self.assertEqual(self.warnings, "")

    def test_a_batch_notices_a_texture_beside_a_library_in_a_folder(self):
        self.write("m.obj", "mtllib looks/m.mtl\n" + MAPPED)
        self.write("looks/m.mtl", "newmtl a\nmap_Kd t.png\n")
        pictures = set()
        for colour in ([255, 0, 0], [0, 0, 255]):
            self.write("looks/t.png", png_of([[colour]]))
            self.penumbra("batch", "m.obj", "--output=out", *FRONT)
            pictures.add(self.files("out")["m/00000.png"])
        self.assertEqual(len(pictures), 2)

    def test_numbered_and_undefined_materials(self):
        looks = "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0"
        self.assertEqual(self.colour(self.obj(looks, MAPPED.replace("usemtl a", "usemtl Material #2"))), "G")
        self.assertEqual(self.colour(self.obj(looks, MAPPED.replace("usemtl a", "usemtl Material #3"))), "W")
        self.assertIn("no material file defines 'Material #3'", self.warnings)
        self.assertEqual(self.colours(self.obj("map_Kd t.png", MAPPED.replace("usemtl a\n", ""))), "RGBY")


class Textures(ObjCase):
    def test_each_format(self):
        for kind, mode, options in (
            *((kind, "RGB", {}) for kind in ("tga", "bmp", "gif", "webp")),
            ("png", "P", {}),
            ("jpeg", "CMYK", {}),
            ("jpeg", "RGB", {"progressive": True}),
            ("tiff", "RGBA", {"compression": "tiff_lzw"}),
            ("tiff", "CMYK", {}),
        ):
            self.write("t.img", picture_of(FOUR_COLOURS, kind, mode, **options))
            self.assertEqual(self.colours(self.obj("map_Kd t.img")), "RGBY", (kind, mode))

    def test_colours_under_no_alpha_are_kept(self):
        for kind, options in (("png", {}), ("tiff", {}), ("webp", {"lossless": True, "exact": True})):
            self.write("t.img", picture_of([[[255, 0, 0, 1]]], kind, **options))
            self.assertEqual(self.colour(self.obj("map_Kd t.img")), "R", kind)

    def test_a_png_whose_checksum_is_wrong(self):
        whole = bytearray(picture_of(FOUR_COLOURS, "png", compress_level=0))
        whole[200] ^= 1
        self.write("t.img", whole)
        self.assert_refused("'t.img': it is damaged", "render", self.obj("map_Kd t.img"))
