"""Lights, surroundings and materials from Python."""

import pickle

import numpy as np
import penumbra
from command_case import SQUARE, SQUARE_FACES, CommandCase, Gltf, png_of, textured_gltf

FRONT = penumbra.Camera(position=(0, 0, 3), focal_point=(0, 0, 0))


def even_hdr(texel):
    return b"#?RADIANCE\n\n-Y 1 +X 2\n" + bytes(texel) * 2


def paper():
    scene = penumbra.Scene()
    scene.add_mesh(SQUARE, SQUARE_FACES, material=penumbra.Material(specular=0))
    return scene


def seen(scene, renderer=None, **options):
    options |= {"resolution": (1, 1), "outputs": ["linear_color"]}
    return (renderer or penumbra.Renderer()).render(scene, FRONT, **options).linear_color[0, 0, :3]


class Looks(CommandCase):
    def test_an_empty_list_is_no_lights(self):
        self.assertEqual(seen(paper(), lights=[], ambient=0).max(), 0)
        self.assertGreater(seen(paper(), penumbra.Renderer(lights=[]), lights=None, ambient=0).min(), 0.1)

    def test_a_lamp_is_in_candela(self):
        lamp = penumbra.PointLight((0, 0, 2), intensity=4 * np.pi)
        np.testing.assert_allclose(seen(paper(), lights=[lamp], ambient=0, exposure=-1), 0.5, atol=1e-3)

    def test_a_renderer_notices_a_new_hdri_and_never_saves_over_it(self):
        sky = self.write("sky.exr", even_hdr([128, 128, 128, 128]))
        renderer = pickle.loads(pickle.dumps(penumbra.Renderer(hdri_file=sky)))
        np.testing.assert_allclose(seen(paper(), renderer), 0.5, atol=0.002)
        self.write("sky.exr", even_hdr([128, 0, 0, 129]) + b"\n")
        np.testing.assert_allclose(seen(paper(), renderer), [1, 0, 0], atol=0.002)
        frame = renderer.render(paper(), resolution=(8, 8), outputs=["ambient_occlusion"])
        self.assertEqual(frame.ambient_occlusion.shape, (8, 8))
        with self.assertRaisesRegex(penumbra.Error, "one of the inputs"):
            frame.save(ambient_occlusion=sky)
        with self.assertRaisesRegex(penumbra.Error, "gone.hdr"):
            seen(paper(), renderer, hdri_file=self.folder / "gone.hdr")

    def test_glass_tints_a_background_picture(self):
        scene = penumbra.Scene()
        glass = penumbra.Material(color=(1, 0, 1), roughness=0, transmission=1, specular=0, thickness=0.1)
        scene.add_mesh(SQUARE, SQUARE_FACES, material=glass)
        np.testing.assert_allclose(seen(scene, background_image=np.uint8([[[188, 255, 0]]])), [0.5, 0, 0], atol=0.005)

    def test_every_extension_is_read_and_survives_a_pickle(self):
        # For each extension: glTF's key, the field, and a value; None for a texture.
        members = {
            "ior": [("ior", "ior", 1.25)],
            "specular": [
                ("specularFactor", "specular", 0.25),
                ("specularColorFactor", "specular_color", (1, 0.5, 2)),
                ("specularTexture", "specular_texture", None),
                ("specularColorTexture", "specular_color_texture", None),
            ],
            "volume": [
                ("thicknessFactor", "thickness", 3),
                ("attenuationDistance", "attenuation_distance", 4),
                ("attenuationColor", "attenuation_color", (1, 0, 0.5)),
                ("thicknessTexture", "thickness_texture", None),
            ],
            "clearcoat": [
                ("clearcoatFactor", "clearcoat", 0.5),
                ("clearcoatRoughnessFactor", "clearcoat_roughness", 0.75),
                ("clearcoatTexture", "clearcoat_texture", None),
                ("clearcoatRoughnessTexture", "clearcoat_roughness_texture", None),
                ("clearcoatNormalTexture", "clearcoat_normal_texture", None),
            ],
            "sheen": [
                ("sheenColorFactor", "sheen_color", (0, 1, 0.5)),
                ("sheenRoughnessFactor", "sheen_roughness", 0.125),
                ("sheenColorTexture", "sheen_color_texture", None),
                ("sheenRoughnessTexture", "sheen_roughness_texture", None),
            ],
            "iridescence": [
                ("iridescenceFactor", "iridescence", 0.375),
                ("iridescenceIor", "iridescence_ior", 1.75),
                ("iridescenceThicknessMinimum", "iridescence_thickness_min", 50),
                ("iridescenceThicknessMaximum", "iridescence_thickness_max", 900),
                ("iridescenceTexture", "iridescence_texture", None),
                ("iridescenceThicknessTexture", "iridescence_thickness_texture", None),
            ],
            "anisotropy": [
                ("anisotropyStrength", "anisotropy", 0.625),
                ("anisotropyRotation", "anisotropy_rotation", 2),
                ("anisotropyTexture", "anisotropy_texture", None),
            ],
        }
        model = textured_gltf("t.png")
        self.write("t.png", png_of([[[1, 2, 3, 4]]]))
        model.json["materials"][0]["extensions"] = {
            f"KHR_materials_{name}": {key: value or {"index": 0} for key, _, value in rows}
            for name, rows in members.items()
        }
        model.json["extensionsRequired"] = list(model.json["materials"][0]["extensions"])
        model.node["name"] = "all"
        scene = pickle.loads(pickle.dumps(penumbra.Scene(self.write("m.gltf", model.text()))))
        for _, field, value in sum(members.values(), []):
            np.testing.assert_array_equal(getattr(scene.node("all").material, field), value or [[[1, 2, 3, 4]]], field)
        self.assertTrue(np.isfinite(seen(scene)).all())

    def test_variants_hold_in_a_scene_that_the_model_is_added_to(self):
        model = Gltf()
        model.material(pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1]})
        model.json["materials"].append(model.json["materials"][0] | {"pbrMetallicRoughness": {}})
        model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "white"}]}}
        model.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
        scene = penumbra.Scene()
        first = scene.add(self.write("m.gltf", model.text()))
        scene.add(self.folder / "m.gltf")
        first.remove()
        self.assertEqual(scene.variants, ["white"])
        scene.set_variant("white")
        self.assertEqual(seen(scene).tolist(), [1, 1, 1])
        scene = pickle.loads(pickle.dumps(scene))
        scene.set_variant(None)
        self.assertEqual(seen(scene).tolist(), [1, 0, 0])
