"""Coordinates in the millions, and files of many parts."""

import json

import numpy as np
import penumbra
from command_case import FRONT, SQUARE, Gltf, ModelCase
from scene_files import collada, fbx, ifc, words
from test_3mf import package, part, square
from test_scans import FACES, ply
from test_urdf import link, robot

SITE = np.array([500123.001, 5400456.002, 120.003])
FAR = SQUARE + SITE


def far_files():
    lines = [words(point) + "\n" for point in FAR]
    yield "obj", "".join("v " + line for line in lines) + "f 1 2 3 4\n"
    yield "obj", "".join("v " + line for line in lines) + "v 0 0 0\nf 1 2 3 4\nf 5 5 5\n"
    yield "off", "OFF 4 1 0\n" + "".join(lines) + "4 0 1 2 3\n"
    yield "stl", "solid\nfacet\n" + "".join("vertex " + line for line in lines) + "endfacet\nendsolid\n"
    yield (
        "ply",
        ply(
            {"vertex": {name: ("d", FAR[:, i].tolist()) for i, name in enumerate("xyz")}, "face": FACES},
            "binary_big_endian",
        ),
    )
    yield "3mf", package(part(square(), f'<item objectid="1" transform="1 0 0 0 1 0 0 0 1 {words(SITE)}"/>'))
    yield "dae", collada(points=FAR)
    yield "dae", collada(steps=f"<translate>{words(SITE)}</translate>")
    yield "fbx", fbx(points=FAR, binary=True)
    yield "fbx", fbx(node={"Lcl_Translation": SITE})
    for points, site in ((FAR, (0, 0, 0)), (SQUARE, SITE.tolist())):
        face_set = "#20=IFCTRIANGULATEDFACESET(#21,$,$,((1,2,3),(1,3,4)),$);"
        face_set += f"#21=IFCCARTESIANPOINTLIST3D({tuple(map(tuple, points.tolist()))});"
        yield "ifc", ifc(face_set, site)
    yield "urdf", robot(link("a", '<box size="2 2 0"/>', f'<origin xyz="{words(SITE)}"/>'))
    model = Gltf()
    model.node["translation"] = SITE.tolist()
    yield "gltf", model.text()


class Sizes(ModelCase):
    def test_every_format_keeps_its_millimetres(self):
        camera = penumbra.Camera(
            position=SITE + (0, 0, 5), focal_point=SITE, view_up=(0, 1, 0), orthographic_height=2.004
        )
        expected = np.pad(np.full((1000, 2), 5.0), ((1, 1), (0, 0)))  # A pixel is 2 mm.
        with penumbra.Renderer(resolution=(2, 1002), outputs="depth") as renderer:
            for ending, content in far_files():
                depth = renderer.render(penumbra.Scene(self.write(f"m.{ending}", content)), camera).depth
                np.testing.assert_allclose(depth, expected, atol=1e-4, err_msg=ending)

    def test_very_many_objects(self):
        count = 150_000
        text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "".join(f"o {i}\nf 1 2 3\n" for i in range(count))
        self.assertEqual(len(penumbra.Scene(self.write("m.obj", text)).nodes), count)
        model = Gltf()
        model.json["nodes"] *= count
        self.assertEqual(len(penumbra.Scene(self.write("m.gltf", model.text())).nodes), count)

    def test_small_meshes_that_share_buffers_look_as_they_do_alone(self):
        dice = np.random.default_rng(1)
        glass = penumbra.Material(color=(0, 1, 0, 0.5), alpha_mode="blend")
        scene = penumbra.Scene()
        with penumbra.Renderer(resolution=(64, 64)) as one_by_one:
            for i in range(300):
                faces = (None, [[0, 1], [2, 3]], [[0, 1, 2], [0, 2, 3]])[i % 3]
                colors = dice.random((4, 3)) if i % 2 else None
                corners = dice.random((4, 3)) + dice.uniform(0, 6, 3)
                scene.add_mesh(corners, faces, colors=colors, material=glass if i % 5 == 0 else None)
                if i % 100 == 99:  # Few enough at a time that each gets buffers of its own.
                    alone = one_by_one.render(scene)
        shared = penumbra.render(scene, resolution=(64, 64))
        for name in ("color", "depth", "ids", "normals"):
            np.testing.assert_array_equal(getattr(shared, name), getattr(alone, name))

    def test_primitives_that_share_vertices_hold_only_their_own(self):
        model = Gltf()
        positions = model.accessor(np.vstack([SQUARE + np.float32([x, 0, 0]) for x in range(-500, 500)]))
        model.json["meshes"][0]["primitives"] = [
            {"attributes": {"POSITION": positions}, "indices": model.accessor(np.uint16(indices))}
            for indices in ([2000, 2001, 2002], [2004, 2005, 2006, 0, 1, 2])
        ]
        path = self.write("m.gltf", model.text())
        self.assertEqual([len(penumbra.Scene(path).nodes[0].vertices(i)) for i in (0, 1)], [3, 6])
        self.assertEqual(self.extent(path)[:2], [-1, 2])


class Names(ModelCase):
    def test_a_name_in_square_brackets_is_no_list(self):
        self.write("[a,b]/m.gltf", Gltf().text())
        self.penumbra("batch", "[a,b]", "--output", "[out]", *FRONT)
        self.assertEqual(len(json.loads((self.folder / "[out]/manifest.json").read_text())["models"]), 1)
