"""Models that come through trimesh look as their files do. test_trimesh.py runs this in a Python that has trimesh."""

import numpy as np
import penumbra
import trimesh
from command_case import SQUARE, SQUARE_FACES, TEXTURED_OBJ, CommandCase, Gltf, png_of, textured_gltf

FRONT = penumbra.Camera(position=(0, 0, 10), focal_point=(0, 0, 0), orthographic_height=4, resolution=(20, 20))


class ThroughTrimesh(CommandCase):
    def assert_same(self, path):
        own, theirs = (penumbra.render(model, FRONT) for model in (path, trimesh.load(path)))
        np.testing.assert_allclose(theirs.depth, own.depth, rtol=1e-6)
        np.testing.assert_allclose(theirs.normals, own.normals, atol=1e-5)
        np.testing.assert_allclose(theirs.color.astype(int), own.color, atol=2)

    def test_materials(self):
        self.write("t.png", png_of([[[200, 90, 220, 100]]]))
        texture = {"index": 0}
        for material in (
            {"alphaMode": "MASK", "alphaCutoff": 0.2, "pbrMetallicRoughness": {"baseColorTexture": texture}},
            {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0]}},
            {"pbrMetallicRoughness": {"metallicRoughnessTexture": texture}},
            {"normalTexture": texture},
            {"occlusionTexture": texture},
            {"emissiveTexture": texture, "emissiveFactor": [1, 1, 1]},
        ):
            model = textured_gltf("t.png")
            model.json["materials"] = [material]
            with self.subTest(material):
                self.assert_same(self.write("m.gltf", model.text()))

    def test_sidedness_normals_and_vertex_colours(self):
        for double_sided in (False, True):
            model = textured_gltf("t.png")
            model.json["materials"] = [{"doubleSided": double_sided}]
            model.node["scale"] = [-1, 1, -1]
            self.assert_same(self.write("m.gltf", model.text()))
        for has_material in (False, True):
            model = Gltf()
            model.primitive["attributes"] |= {
                "NORMAL": model.accessor([[0.6, 0, 0.8]] * 4),
                "COLOR_0": model.accessor(np.uint8([[200, 100, 30, 255]] * 4), normalized=True),
            }
            if has_material:
                model.json["materials"], model.primitive["material"] = [{}], 0
            model.json["scenes"] = [{"nodes": [0]}]
            self.assert_same(self.write("m.gltf", model.text()))

    def test_paths_empty_meshes_and_doubles(self):
        square = trimesh.Trimesh(SQUARE + np.array([0, 0, 5e6 + 0.2]), SQUARE_FACES)
        scene = penumbra.Scene()
        scene.add(trimesh.Scene([square, trimesh.load_path([[0, 0], [3, 2]]), trimesh.Trimesh()]))
        np.testing.assert_allclose(scene.bounds, [(-1, -1, 0), (3, 2, 5e6 + 0.2)], rtol=0, atol=1e-6)

    def test_saving_replaces_no_file_that_it_loaded(self):
        texture = self.write("t.png", png_of([[[255, 0, 0]]]))
        self.write("m.mtl", "newmtl paint\nmap_Kd t.png\n")
        for path in (self.write("m.obj", TEXTURED_OBJ), self.write("m.gltf", textured_gltf("t.png").text())):
            frame = penumbra.render(trimesh.load(path), FRONT)
            frame.save(self.write("earlier.png", "earlier"))
            with self.assertRaisesRegex(penumbra.Error, "one of the inputs"):
                frame.save(texture)
