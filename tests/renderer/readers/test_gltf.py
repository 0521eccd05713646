"""What glTF's specification asks of a reader, beyond the plain cases."""

import base64
import re
import struct

import numpy as np
from command_case import FOUR_COLOURS, FRONT, SQUARE, Gltf, ModelCase, picture_of, png_of, textured_gltf


def data_uri(content):
    return "data:image/whatever;base64," + base64.b64encode(content).decode()


class Specification(ModelCase):
    def normals_of(self, model):
        self.penumbra("render", self.write("m.gltf", model.text()), *FRONT, "--normals=n.npy")
        return np.load(self.folder / "n.npy")

    def test_integers_may_be_written_with_a_point(self):
        text = re.sub(r"(: \d+)([,}])", r"\1.0\2", textured_gltf(data_uri(png_of(FOUR_COLOURS))).text())
        self.assertEqual(self.colours(self.write("m.gltf", text)), "RGBY")
        self.assert_unreadable("'mesh' is not a whole number", "m.gltf", text.replace('"mesh": 0.0', '"mesh": 0.5'))

    def test_versions(self):
        model = Gltf()
        model.json["asset"] = {"version": "2.1", "minVersion": "2.0"}
        self.assertEqual(self.extent(model), [-1, 1, -1, 1])
        model.json["asset"]["minVersion"] = "2.1"
        self.assert_unreadable("minVersion", "m.gltf", model.text())

    def test_a_binary_file_with_a_chunk_that_is_not_known(self):
        model = Gltf()
        del model.json["buffers"][0]["uri"]
        text = model.text().encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", SQUARE.tobytes()), (b"MORE", bytes(4)))
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        self.assertEqual(
            self.extent(self.write("m.glb", b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body)), [-1, 1, -1, 1]
        )

    def test_the_default_material_is_one_with_nothing_set(self):
        model = Gltf()
        without = self.picture(model)
        model.node["rotation"] = [0, 1, 0, 0]
        self.assertIsNone(self.extent(model))
        model = Gltf()
        model.json["materials"], model.primitive["material"] = [{}], 0
        np.testing.assert_array_equal(self.picture(model), without)

    def test_faces_without_normals_are_flat(self):
        model = Gltf()
        model.primitive["attributes"]["POSITION"] = model.accessor(SQUARE + np.float32([[0, 0, 0]] * 3 + [[0, 0, 0.3]]))
        np.testing.assert_allclose(self.normals_of(model)[41:49, 48], [[0, 0, 1]] * 8, atol=1e-6)

    def test_given_tangents_steer_the_normal_map(self):
        def brightness(texel, tangent=None, scale=1):
            model = textured_gltf(data_uri(png_of([[texel]])))
            model.json["materials"] = [{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}}]
            model.primitive["attributes"]["NORMAL"] = model.accessor([[0, 0, 1]] * 4)
            model.node["scale"] = [1, scale, 1]
            if tangent:
                model.primitive["attributes"]["TANGENT"] = model.accessor([tangent] * 4)
            return int(self.picture(model, "--light-direction=0,-1,-1", "--ambient=0")[40, 40, 0])

        along_u, along_v = [218, 128, 218], [128, 218, 218]
        lit = brightness(along_v)
        self.assertAlmostEqual(brightness(along_v, [1, 0, 0, 1]), lit, delta=2)
        self.assertAlmostEqual(brightness(along_u, [0, 1, 0, 1]), lit, delta=2)
        self.assertAlmostEqual(brightness(along_v, [1, 0, 0, -1], scale=-1), lit, delta=2)
        self.assertLess(brightness(along_v, [1, 0, 0, -1]), lit / 2)

    def test_the_samplers_filter(self):
        stripes = np.tile(np.uint8([[[255] * 3, [0] * 3, [0] * 3]]), (1, 97, 1))
        for code, is_sharp in ((9728, True), (9987, False)):
            model = textured_gltf(data_uri(png_of(stripes)))
            model.json["samplers"], model.json["textures"][0]["sampler"] = [{"minFilter": code}], 0
            self.assertEqual(set(self.picture(model)[40, 31:49, 0]) == {0, 255}, is_sharp)

    def test_webp_and_a_third_set_of_coordinates(self):
        model = textured_gltf(data_uri(picture_of(FOUR_COLOURS, "webp")))
        model.json |= {
            "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}],
            "extensionsRequired": ["EXT_texture_webp"],
        }
        model.primitive["attributes"]["TEXCOORD_2"] = model.primitive["attributes"].pop("TEXCOORD_0")
        model.material(pbrMetallicRoughness={"baseColorTexture": {"index": 0, "texCoord": 2}})
        self.assertEqual(self.colours(model), "RGBY")

    def test_a_mirrored_skin_keeps_its_front(self):
        for mirrored in ([0], [1], [0, 1]):
            model = Gltf()
            model.primitive["attributes"] |= {
                "JOINTS_0": model.accessor(np.zeros((4, 4), np.uint8)),
                "WEIGHTS_0": model.accessor([[1, 0, 0, 0]] * 4),
            }
            model.node["skin"] = 0
            model.json["nodes"].append({})
            model.json["skins"] = [{"joints": [1]}]
            for node in mirrored:
                model.json["nodes"][node]["scale"] = [-1, 1, 1]
            np.testing.assert_allclose(self.normals_of(model)[40, 40], [0, 0, 1], atol=1e-6)

    def test_meshopts_fallback_buffer_is_never_read(self):
        for fallback in ({}, {"uri": "absent.bin"}):
            model = Gltf()
            # The indices 0, 1, 2, 0, 2, 3, as differences.
            source = model.json["bufferViews"][model.view(bytes([0xD1, 0, 4, 4, 6, 8, 4, 0, 0, 0, 0]))]
            model.json["buffers"][1] = {"byteLength": 12, **fallback}
            model.json["bufferViews"][1]["extensions"] = {
                "EXT_meshopt_compression": source | {"byteStride": 2, "count": 6, "mode": "INDICES"}
            }
            self.assertEqual(self.colours(model), "WWWW")

    def test_visibility_and_pointers(self):
        model = Gltf()
        model.json["nodes"] += [{"children": [0], "extensions": {"KHR_node_visibility": {"visible": False}}}]
        model.json["nodes"] += [{"mesh": 0, "translation": [2, 0, 0]}]
        model.json["animations"] = []
        for pointer, values in (
            ("/nodes/1/extensions/KHR_node_visibility/visible", np.uint8([0, 1])),
            ("/nodes/2/translation", [[0, 0, 0], [0, 2, 0]]),
        ):
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
            sampler = {"input": model.accessor([0, 1]), "output": model.accessor(values), "interpolation": "STEP"}
            model.json["animations"].append({"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]})
        self.assertEqual(self.extent(model), [1, 3, -1, 1])
        self.assertEqual(self.extent(model, "--animation-time=1"), [-1, 3, -1, 1])
        self.assertEqual(self.extent(model, "--animation-time=1", "--animation-index=1"), [-1, 1, 1, 3])
