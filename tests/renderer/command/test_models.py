"""Reading models: glTF's features, the other formats, and files as people save them."""

import io
import struct
import zipfile

import numpy as np
from command_case import FRONT, SQUARE, SQUARE_FACES, SQUARE_OBJ, Gltf, ModelCase, png_of


class GltfFeatures(ModelCase):
    def test_quantised_and_sparse_accessors(self):
        model = Gltf()
        sparse = {
            "count": 2,
            "indices": {"bufferView": model.view(bytes([2, 3])), "componentType": 5121},
            "values": {"bufferView": model.view(np.array([[32767, 0, 0], [-32767, 0, 0]], np.int16).tobytes())},
        }
        model.primitive["attributes"]["POSITION"] = model.accessor(
            (SQUARE * 32767).astype(np.int16), normalized=True, sparse=sparse
        )
        model.json["extensionsRequired"] = ["KHR_mesh_quantization"]
        self.assertEqual(self.extent(model), [-1, 1, -1, 0])

    def test_instances_in_a_hierarchy(self):
        model = Gltf()
        model.node["extensions"] = {
            "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": model.accessor([[-3, 0, 0], [3, 2, 0]])}}
        }
        model.json["nodes"].append({"children": [0], "scale": [0.5, 0.5, 0.5]})
        self.assertEqual(self.extent(model, "--ids=ids.npy"), [-2, 2, -0.5, 1.5])
        self.assertEqual(np.unique(np.load(self.folder / "ids.npy")).tolist(), [0, 1, 2])

    def test_a_morph_and_then_a_skin(self):
        model = Gltf()
        model.primitive["targets"] = [{"POSITION": model.accessor(SQUARE)}]
        model.primitive["attributes"] |= {
            "JOINTS_0": model.accessor(np.tile(np.uint8([0, 1, 0, 0]), (4, 1))),
            "WEIGHTS_0": model.accessor([[0.5, 0.5, 0, 0]] * 4),
        }
        model.node |= {"skin": 0, "weights": [0.5], "translation": [9, 9, 0]}
        model.json["nodes"] += [{"translation": [2, 0, 0]}, {}]
        model.json["skins"] = [{"joints": [1, 2]}]
        self.assertEqual(self.extent(model), [-0.5, 2.5, -1.5, 1.5])

    def test_the_three_interpolations(self):
        start, end, flat = [0, 0, 0], [3.2, 0, 0], [0, 0, 0]
        for interpolation, values, x in (
            ("STEP", [start, end], 0),
            ("LINEAR", [start, end], 0.8),
            ("CUBICSPLINE", [flat, start, flat, flat, end, flat], 0.5),
        ):
            model = Gltf()
            sampler = {
                "input": model.accessor([0, 4]),
                "output": model.accessor(values),
                "interpolation": interpolation,
            }
            model.json["animations"] = [
                {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
            ]
            np.testing.assert_allclose(
                self.extent(model, "--animation-time=1"), [x - 1, x + 1, -1, 1], err_msg=interpolation
            )

    def test_back_faces_show_only_if_double_sided_and_a_mirror_keeps_the_front(self):
        for scale, double_sided, is_seen in (
            ([1, 1, 1], False, True),
            ([-1, 1, 1], False, True),
            ([-1, 1, -1], False, False),
            ([-1, 1, -1], True, True),
        ):
            model = Gltf()
            model.material(doubleSided=double_sided)
            model.node["scale"] = scale
            self.assertEqual(self.extent(model) is not None, is_seen, scale)

    def test_the_files_camera(self):
        model = Gltf()
        model.json["cameras"] = [
            {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0.1, "zfar": 9}}
        ]
        model.json["nodes"].append({"camera": 0, "translation": [1, 0, 3]})
        expected = np.zeros((4, 4))
        expected[1:3, :2] = 3
        np.testing.assert_allclose(
            self.depth_of(self.write("m.gltf", model.text()), "--camera-index=0", "--resolution=4,4"),
            expected,
            rtol=1e-6,
        )

    def test_the_files_light(self):
        model = Gltf()
        model.json["extensions"] = {
            "KHR_lights_punctual": {"lights": [{"type": "point", "color": [0, 1, 0], "intensity": 500}]}
        }
        model.json["nodes"].append({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})
        red, green, blue = self.picture(model, "--ambient=0")[40, 40]
        self.assertEqual((red, blue), (0, 0))
        self.assertGreater(green, 100)

    def test_alpha_modes_and_srgb(self):
        for mode, expected in (("OPAQUE", 188), ("MASK", 0), ("BLEND", 99)):
            model = Gltf()
            model.material(alphaMode=mode, pbrMetallicRoughness={"baseColorFactor": [0.5, 0, 0, 0.25]})
            self.assertAlmostEqual(self.picture(model)[40, 40, 0], expected, delta=1, msg=mode)

    def test_a_texture_and_its_transform(self):
        model = Gltf()
        self.write("two colours é.png", png_of([[[200, 10, 10], [10, 10, 200]], [[0, 0, 0], [0, 0, 0]]]))
        model.primitive["attributes"]["TEXCOORD_0"] = model.accessor([[0, 1], [1, 1], [1, 0], [0, 0]])
        model.json |= {
            "images": [{"uri": "two%20colours%20%C3%A9.png"}],
            "samplers": [{"magFilter": 9728}],
            "textures": [{"source": 0, "sampler": 0}],
        }
        for offset, top_left in ((0, [200, 10, 10]), (0.5, [10, 10, 200])):
            model.material(
                pbrMetallicRoughness={
                    "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [offset, 0]}}}
                }
            )
            self.assertEqual(self.picture(model)[35, 35].tolist(), top_left)

    def test_points_and_lines(self):
        for mode, pixels in ((0, 4), (2, 80)):
            model = Gltf()
            model.primitive["mode"] = mode
            model.node["translation"] = [0.05, 0.05, 0]
            del model.primitive["indices"]
            self.assertEqual(
                np.count_nonzero(self.depth_of(self.write("m.gltf", model.text()), *FRONT, "--point-size=1")), pixels
            )


TRIANGLES = SQUARE[SQUARE_FACES]
POINTS_TEXT = "".join(f"{x} {y} {z}\n" for x, y, z in SQUARE)
PLY_HEADER = (
    "ply\nformat {} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
)
TEXT_FILES = {
    "obj": SQUARE_OBJ,
    "off": f"OFF\n4 1 0\n{POINTS_TEXT}4 0 1 2 3\n",
    "ply": PLY_HEADER.format("ascii") + POINTS_TEXT + "4 0 1 2 3\n",
    "stl": "solid square\n"
    + "".join(
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {x} {y} {z}\n" for x, y, z in corners)
        + "endloop\nendfacet\n"
        for corners in TRIANGLES
    )
    + "endsolid square\n",
    "gltf": Gltf().text().replace(", ", ",\n"),
    "dae": f"""<?xml version="1.0"?>
<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="12">{POINTS_TEXT}</float_array>
<technique_common><accessor source="#a" count="4" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="2"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes>
<visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>""",
}
BINARY_FILES = {
    "stl": b"solid, as some exporters begin".ljust(80)
    + struct.pack("<I", 2)
    + b"".join(bytes(12) + corners.tobytes() + bytes(2) for corners in TRIANGLES),
    "ply": PLY_HEADER.format("binary_big_endian").encode()
    + SQUARE.astype(">f4").tobytes()
    + struct.pack(">B4i", 4, 0, 1, 2, 3),
}


def three_mf():
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in SQUARE)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in SQUARE_FACES)
    kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="r" Target="/3D/3dmodel.model" Type="{kind}"/></Relationships>',
        )
        mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"
        archive.writestr(
            "3D/3dmodel.model",
            f'<model><resources><object id="1" type="model">{mesh}</object></resources>'
            '<build><item objectid="1"/></build></model>',
        )
    return file.getvalue()


class OtherFormats(ModelCase):
    def test_text_files_as_people_save_them(self):
        for ending, text in TEXT_FILES.items():
            windows = "\ufeff" + text.replace("\n", "\r\n").rstrip()
            for name, content in ((f"plain.{ending}", text), (f"my módel; $x.{ending.upper()}", windows)):
                with self.subTest(name):
                    self.assertEqual(self.extent(self.write(name, content)), [-1, 1, -1, 1])

    def test_binary_files(self):
        for ending, content in (BINARY_FILES | {"3mf": three_mf()}).items():
            with self.subTest(ending):
                self.assertEqual(self.extent(self.write(f"square.{ending}", content)), [-1, 1, -1, 1])

    def test_a_texture_named_as_on_windows_and_then_missing(self):
        model = self.write(
            "a b.obj", "mtllib a b.mtl\nusemtl paint\nvt 0 0\n" + SQUARE_OBJ.replace("1 2 3 4", "1/1 2/1 3/1 4/1")
        )
        self.write("a b.mtl", "newmtl paint\r\nmap_Kd .\\Maps\\Red Paint.PNG\r\n")
        texture = self.write("maps/red paint.png", png_of([[[255, 0, 0]]]))
        red, green, _ = self.picture(model)[40, 40]
        self.assertGreater(red, 2 * green)
        self.assertEqual(self.warnings, "")
        texture.unlink()
        self.assertTrue(self.picture(model, "--allow-missing")[40, 40].all())
        self.assertRegex(self.warnings, r"\Apenumbra: warning: .*Red Paint.PNG.*\n\Z")
