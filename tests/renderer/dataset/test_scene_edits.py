"""Removing and copying nodes, and changing their materials."""

import dataclasses
import pickle

import numpy as np
import penumbra
from command_case import FOUR_COLOURS, SAMPLE, SQUARE, CommandCase, Gltf, png_of, textured_gltf
from PIL import Image
from table_top import CAMERA, CUBE, RENDERER, add_box, placed, table_top

FRONT = penumbra.Camera(position=(0, 0, 10), focal_point=(0, 0, 0), orthographic_height=12)


class Nodes(CommandCase):
    def test_removing_changes_no_other_id_and_a_loop_of_it_leaves_nothing(self):
        scene = table_top()
        names = RENDERER.render(scene, CAMERA).id_names
        brick, head = scene.node("brick 1"), scene.node("head")
        brick.remove()
        self.assertEqual(RENDERER.render(scene, CAMERA).id_names, {id: name for id, name in names.items() if id != 2})
        self.assertEqual((head.name, head.parent.name, len(scene.nodes)), ("head", "hammer", 5))
        model, sizes = penumbra.Scene(SAMPLE), []
        oldest = scene.add(model)
        for _ in range(6):
            newest = scene.add(model)
            oldest.remove()
            oldest = newest
            sizes.append((len(pickle.dumps(scene)), max(RENDERER.render(scene, outputs=["ids"]).id_names)))
        self.assertEqual(sizes[-1], sizes[-3])
        self.assertRaisesRegex(penumbra.Error, "has been removed", lambda: brick.name)
        copy = pickle.loads(pickle.dumps(scene))
        np.testing.assert_array_equal(RENDERER.render(copy).ids, RENDERER.render(scene).ids)
        newest.remove()
        self.assertLess(len(pickle.dumps(scene)), 20_000)

    def test_an_instance_shares_its_vertices_and_a_copy_does_not(self):
        scene = table_top()
        brick = scene.node("brick 1")
        copy, twin = brick.copy(), brick.instance("twin")
        brick.set_vertices(CUBE)
        np.testing.assert_array_equal(twin.vertices(), CUBE)
        self.assertLess(copy.vertices().max(), 0.1)
        hammer = scene.node("hammer").copy(transform=placed(1))
        self.assertEqual([(part.name, part.instance_id) for part in hammer.children], [("handle", 5), ("head", 5)])
        self.assertRaisesRegex(penumbra.Error, "last row", brick.copy, transform=np.ones((4, 4)))
        self.assertEqual(len(scene.nodes), 11)

    def test_a_copy_has_its_own_skin_and_animation_and_survives_its_original(self):
        model = Gltf()
        attributes = model.primitive["attributes"]
        attributes["JOINTS_0"] = model.accessor(np.zeros((4, 4), np.uint8))
        attributes["WEIGHTS_0"] = model.accessor([[1, 0, 0, 0]] * 4)
        model.node["skin"] = 0
        model.json["nodes"].append({"name": "bone"})
        sampler = {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], [0, 2, 0]])}
        channel = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
        model.json |= {"skins": [{"joints": [1]}], "animations": [{"samplers": [sampler], "channels": [channel]}]}
        scene = penumbra.Scene()
        first = scene.add(self.write("m.gltf", model.text()))
        first.copy(transform=placed(3))
        self.assertRaisesRegex(penumbra.Error, "joint of the skin", scene.node("bone").remove)
        scene.animate(0.5, 1)
        np.testing.assert_allclose(scene.bounds, [[-1, -1, 0], [4, 2, 0]])
        first.remove()
        scene.animate(1)
        np.testing.assert_allclose(scene.bounds, [[2, 1, 0], [4, 3, 0]])

    def test_a_copy_of_a_robot_has_joints_of_its_own(self):
        link = '<link name="{}"><visual><geometry><box size="1 1 1"/></geometry></visual></link>'
        joint = (
            '<joint name="j" type="prismatic"><parent link="a"/><child link="b"/><limit lower="0" upper="9"/></joint>'
        )
        scene = penumbra.Scene()
        first = scene.add(self.write("r.urdf", f'<robot name="r">{link.format("a")}{link.format("b")}{joint}</robot>'))
        second = first.copy()
        second.set_joints({"j": 2})
        self.assertEqual((first.joints["j"], scene.bounds[1, 0]), (0, 2.5))
        first.remove()
        scene.set_joints([3])
        self.assertEqual(scene.bounds[1, 0], 3.5)


class Materials(CommandCase):
    def textured(self):
        model = textured_gltf("t.png")
        model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {
            "KHR_texture_transform": {"offset": [0.5, 0]}
        }
        model.json["samplers"] = [{"wrapS": 33648}]
        model.json["textures"][0]["sampler"] = 0
        self.write("t.png", png_of(FOUR_COLOURS))
        return penumbra.Scene(self.write("m.gltf", model.text()))

    def test_a_material_that_is_read_and_written_back_looks_the_same(self):
        for scene in (self.textured(), penumbra.Scene(SAMPLE)):
            before = RENDERER.render(scene).color
            for node in scene.nodes:
                if node.materials:
                    node.materials = pickle.loads(pickle.dumps(node.materials))
            np.testing.assert_array_equal(RENDERER.render(scene).color, before)

    def test_a_change_holds_for_one_node_and_keeps_the_rest(self):
        scene = self.textured()
        [node] = scene.nodes
        twin = node.instance(transform=placed(3))
        paint = node.material
        self.assertEqual((paint.unlit, paint.samplers["texture"].wrap_u), (True, "mirror"))
        np.testing.assert_array_equal(paint.texture[..., :3], FOUR_COLOURS)
        self.assertRaises(ValueError, paint.texture.fill, 0)
        twin.update_material(color=(0, 1, 1))
        self.assertTrue(np.shares_memory(twin.material.texture, paint.texture))
        node.material = dataclasses.replace(paint, texture=255 - FOUR_COLOURS)
        albedo = RENDERER.render(scene, FRONT, outputs=["albedo"]).albedo
        self.assertEqual(albedo[65, [75, 105]].tolist(), [[0, 0, 255], [0, 255, 0]])

    def test_new_textures_replace_old_ones_and_the_same_one_is_kept(self):
        scene = penumbra.Scene()
        box = add_box(scene, 1, uvs=CUBE[:, :2])
        for shade in range(20):
            box.material = penumbra.Material(texture=np.full((64, 64, 3), shade, np.uint8))
        self.assertLess(len(pickle.dumps(scene)), 2 * 64 * 64 * 4)
        held = box.material.texture
        box.material = penumbra.Material(color=(1, 0, 0), texture=np.full((64, 64, 3), 19, np.uint8))
        self.assertTrue(np.shares_memory(box.material.texture, held))

    def test_a_texture_may_be_grey_or_in_any_of_pillows_modes(self):
        box = add_box(penumbra.Scene(), 1, uvs=CUBE[:, :2])
        for mode, colour in (("CMYK", (255, 0, 0)), ("P", (0, 0, 255)), ("L", (99, 99, 99)), ("LA", (9, 9, 9))):
            box.update_material(texture=Image.new("RGB", (4, 4), colour).convert(mode))
            self.assertEqual(box.material.texture[1, 2].tolist(), [*colour, 255], mode)
        self.assertRaisesRegex(penumbra.Error, "not a path", box.update_material, texture="wood.png")

    def test_bad_changes_are_refused(self):
        scene = penumbra.Scene(self.write("m.gltf", textured_gltf("gone.png").text()))
        self.assertRaisesRegex(penumbra.Error, "gone.png.*allow_missing", scene.nodes[0].update_material, roughness=1)
        dots = scene.add_mesh(SQUARE)
        self.assertRaisesRegex(penumbra.Error, "no texture coordinates", dots.update_material, texture=FOUR_COLOURS)
        self.assertRaises(TypeError, dots.update_material, colour=(1, 0, 0))
        self.assertRaisesRegex(penumbra.Error, "roughness", dots.update_material, roughness="high")
        self.assertRaisesRegex(penumbra.Error, "has 1 materials", setattr, dots, "materials", [penumbra.Material()] * 2)
        self.assertRaisesRegex(penumbra.Error, "no mesh", setattr, scene.add_node(), "material", penumbra.Material())
