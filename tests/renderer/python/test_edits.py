"""What an edit to a scene changes, what it leaves alone, and what a pickle keeps."""

import os
import pickle

import numpy as np
import penumbra
from command_case import ROOT, SAMPLE, SQUARE, SQUARE_FACES, SQUARE_OBJ, CommandCase, Gltf, png_of, textured_gltf
from test_package import FRONT, SMALL, moved

QUARTER_TURN = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


def animated_gltf():
    """A node with one clip for each property, named after it."""
    model = Gltf()
    model.node["name"] = "n"
    model.primitive["targets"] = [{"POSITION": model.accessor(SQUARE * 4)}]
    values = {"translation": [[3, 0, 0]], "rotation": [[0, 0, 1, 1]], "scale": [[2, 2, 2]], "weights": [1]}
    model.json["animations"] = [
        {
            "name": path,
            "samplers": [{"input": model.accessor([0]), "output": model.accessor(value)}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
        }
        for path, value in values.items()
    ]
    return model.text()


def assert_same_frames(first, second, camera=FRONT):
    frames = [penumbra.render(scene, camera) for scene in (first, second)]
    for name in ("color", "depth", "ids", "normals", "id_names"):
        np.testing.assert_equal(getattr(frames[0], name), getattr(frames[1], name), name)


class Numbering(CommandCase):
    def test_hiding_and_showing_renumber_neither_ids_nor_cameras(self):
        model = Gltf()
        model.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
        model.json["nodes"] = [
            {"name": name, "mesh": 0, "translation": [x, 0, 0]} for name, x in (("spare", 0), ("a", -3), ("b", 3))
        ] + [{"name": f"eye {z}", "camera": 0, "translation": [0, 0, z]} for z in (5, 6)]
        model.json["scenes"] = [{"nodes": [1, 2, 3, 4]}]
        scene = penumbra.Scene(self.write("m.gltf", model.text()))
        scene.add_mesh(SQUARE, SQUARE_FACES, name="c", transform=moved(y=3))
        before = penumbra.render(scene, FRONT)
        scene.node("a").visible = scene.node("eye 5").visible = False
        scene.node("spare").visible = True
        after = penumbra.render(scene, FRONT)
        self.assertEqual([before.id_names, after.id_names], [{1: "a", 2: "b", 3: "spare", 4: "c"}] * 2)
        self.assertEqual([after.ids[place] for place in ((40, 10), (40, 70), (40, 40), (10, 40))], [0, 2, 3, 4])
        self.assertEqual(penumbra.render(scene, penumbra.Camera(index=1), **SMALL).pose[2, 3], 6)


class Precision(CommandCase):
    def test_doubles_far_from_zero_keep_their_digits(self):
        far = np.array([412345.678, 5432109.876, 5e6])
        camera = penumbra.Camera(position=far + (0, 0, 2), focal_point=far, resolution=(9, 9))
        scene = penumbra.Scene()
        node = scene.add_mesh([*(SQUARE + far + (0, 0, 0.2)), (0, 0, 0)], SQUARE_FACES)  # The last is unused.
        self.assertAlmostEqual(penumbra.render(scene, camera).depth[4, 4], 1.8, 5)
        node.set_vertices(node.vertices() + (0, 0, 0.001))
        for version in (scene, pickle.loads(pickle.dumps(scene))):
            self.assertAlmostEqual(penumbra.render(version, camera).depth[4, 4], 1.799, 5)
            np.testing.assert_allclose(version.bounds[1] - far, (1, 1, 0.201), atol=1e-6)


class Animations(CommandCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("m.gltf", animated_gltf())

    def test_a_pose_does_not_depend_on_the_clip_before(self):
        scene = penumbra.Scene(self.path)
        for clip, corner in (("translation", (4, 1, 0)), ("weights", (5, 5, 0)), ("scale", (2, 2, 0))):
            scene = pickle.loads(pickle.dumps(scene))
            scene.animate(0, clip)
            np.testing.assert_allclose(scene.bounds[1], corner, err_msg=clip)

    def test_a_clip_leaves_what_it_does_not_animate(self):
        stretch, shear = np.diag([3, -4, 5, 1]), np.eye(4) + np.diag([0.5, 0, 0], 1)
        scene = penumbra.Scene(self.path)
        node = scene.node("n")
        for own, clip, expected in (
            (moved(y=9) @ QUARTER_TURN @ shear, "translation", moved(x=3) @ QUARTER_TURN @ shear),
            (moved(y=9) @ stretch, "rotation", moved(y=9) @ QUARTER_TURN @ stretch),
            (moved(y=9) @ QUARTER_TURN, "scale", moved(y=9) @ QUARTER_TURN @ np.diag([2, 2, 2, 1])),
        ):
            node.transform = own
            scene.animate(0, clip)
            np.testing.assert_allclose(node.transform, expected, atol=1e-12, err_msg=clip)
        scene.animate(0, "weights")
        np.testing.assert_array_equal(node.transform, own)

    def test_each_added_model_has_its_own_pose(self):
        posed, scene = penumbra.Scene(self.path), penumbra.Scene()
        posed.animate(0, "translation")
        scene.add(posed)
        scene.add(self.path, transform=moved(y=-9))
        scene.animate(0, 4 + 2)
        np.testing.assert_allclose(scene.bounds, [(-2, -11, 0), (4, 1, 0)])
        scene.animate(0, 2)
        np.testing.assert_allclose(scene.bounds, [(-2, -11, 0), (2, 2, 0)])


class Pickles(CommandCase):
    def test_a_scene_outlives_its_files(self):
        texture = self.write("t.png", png_of([[[255, 0, 0]]]))
        scene = penumbra.Scene(self.write("m.gltf", textured_gltf("t.png").text()))
        scene.add(self.write("wall.obj", SQUARE_OBJ), transform=moved(x=3))
        scene.add(SAMPLE, transform=moved(x=-3) @ np.diag([4, 4, 4, 1]))
        stored = pickle.dumps(scene)
        texture.unlink()
        self.write("wall.obj", "v 0 0 0\n")
        assert_same_frames(pickle.loads(stored), scene)

    def test_what_is_shared_is_stored_once(self):
        one, many = penumbra.Scene(SAMPLE), penumbra.Scene()
        for _ in range(10):
            many.add(one)
        self.assertLess(len(pickle.dumps(many)), 5 * len(pickle.dumps(one)))

    def test_those_of_release_0_1_open(self):
        scene, node, frame = pickle.loads((ROOT / "tests/renderer/python/stored/scene-0.1.pickle").read_bytes())
        self.assertEqual((node.name, node.scene), ("square", scene))
        np.testing.assert_array_equal(penumbra.render(scene, FRONT, samples=1).color[40, 60], (0, 200, 0))
        self.assertEqual(frame.id_names, {1: "square"})


class Attributes(CommandCase):
    def test_one_that_does_not_exist_cannot_be_set(self):
        scene, renderer = penumbra.Scene(SAMPLE), penumbra.Renderer(**SMALL)
        things = [scene, scene.node("sun"), renderer, renderer.render(scene), FRONT, penumbra.Material()]
        for thing in [*things, penumbra.PointLight((0, 0, 0))]:
            with self.subTest(type(thing).__name__), self.assertRaises(AttributeError):
                thing.colour = 1


class Files(CommandCase):
    def test_a_missing_texture_is_an_error_for_what_depends_on_it(self):
        path = self.write("m.gltf", textured_gltf("gone.png").text())
        scene = penumbra.Scene()
        scene.add(SAMPLE)
        node = scene.add(path)
        for model in (path, scene, pickle.loads(pickle.dumps(scene))):
            with self.assertRaisesRegex(penumbra.Error, "m.gltf: .*gone.png.*allow_missing="):
                penumbra.render(model, FRONT)
            self.assertEqual(penumbra.render(model, FRONT, outputs=["depth"]).depth[45, 45], 10)
        self.assertTrue(penumbra.Renderer(allow_missing=True).render(scene, FRONT).ids.any())
        node.visible = False
        self.assertTrue(penumbra.render(scene, FRONT).ids.any())
        for allowed in (
            lambda: penumbra.render(path, FRONT, allow_missing=True),
            lambda: penumbra.render(penumbra.Scene(allow_missing=True).add(path).scene, FRONT),
            lambda: penumbra.batch(path, self.folder / "out", allow_missing=True, **SMALL),
        ):
            with self.assertWarnsRegex(UserWarning, "gone.png"):
                allowed()

    def test_confinement_holds_for_what_is_added(self):
        self.write("private/t.png", png_of([[[255, 0, 0]]]))
        path = self.write("upload/m.gltf", textured_gltf("../private/t.png").text())
        with self.assertRaisesRegex(penumbra.Error, "t.png.*confine="):
            penumbra.render(penumbra.Scene().add(path).scene, FRONT)
        wide = pickle.loads(pickle.dumps(penumbra.Scene(confine=self.folder)))
        for frame in (penumbra.render(wide.add(path).scene, FRONT), penumbra.render(path, FRONT, confine=self.folder)):
            self.assertEqual(frame.color[40, 40].tolist(), [255, 0, 0])
        with self.assertRaisesRegex(penumbra.Error, "confined"):
            wide.add(SAMPLE)

    def test_saving_replaces_no_input(self):
        texture = self.write("t.png", png_of([[[255, 0, 0]]]))
        scene = penumbra.Scene()
        scene.add(self.write("m.gltf", textured_gltf("t.png").text()))
        penumbra.render(scene, FRONT).save(sidecar=self.folder / "camera.json")
        os.link(texture, self.folder / "alias.png")
        before = self.files()
        frame = penumbra.render(pickle.loads(pickle.dumps(scene)), penumbra.Camera.load(self.folder / "camera.json")[0])
        for version in (frame, pickle.loads(pickle.dumps(frame))):
            for product, name in (("color", "t.png"), ("ids", "alias.png"), ("sidecar", "camera.json")):
                with self.assertRaisesRegex(penumbra.Error, "one of the inputs"):
                    version.save(depth=self.folder / "d.npy", **{product: self.folder / name})
        self.assertEqual(self.files(), before)


class Lists(CommandCase):
    def test_a_flag_with_several_values_takes_a_list(self):
        cameras = [self.folder / "a, b.json", self.folder / "c.json"]
        for camera, path in zip(penumbra.Camera().orbit(2), cameras):
            penumbra.render(SAMPLE, camera, **SMALL).save(sidecar=path)
        self.assertEqual(len(penumbra.Camera.load(cameras)), 2)
        lights = {"point_light": [(0, 2, 0), (1, 2, 0)], "light_direction": np.array([0, -1, 0])}
        manifest = penumbra.batch([SAMPLE], self.folder / "out", cameras=cameras, normals=np.False_, **lights)
        self.assertEqual((len(manifest["views"]), len(manifest["settings"]["options"]["lights"])), (2, 3))
        lens = {"camera_pose": moved(z=2), "intrinsics": [[90, 0, 40], [0, 80, 30], [0, 0, 1]]}
        camera = penumbra.batch(SAMPLE, self.folder / "posed", **lens, **SMALL)["views"][0]["camera"]
        self.assertEqual((camera["pose"], camera["intrinsics"]["fy"]), (moved(z=2).tolist(), 80))
        flat = penumbra.Camera(pose=moved(z=2).ravel().tolist())
        np.testing.assert_array_equal(penumbra.render(SAMPLE, flat, **SMALL).pose, moved(z=2))

    def test_a_generator_serves_every_frame(self):
        scene, lamp = penumbra.Scene(SAMPLE), penumbra.PointLight((0, 2, 0))
        frame = penumbra.Renderer(lights=iter([lamp]), outputs=iter(["color"]), **SMALL).render(scene)
        np.testing.assert_array_equal(frame.color, penumbra.render(scene, lights=[lamp], **SMALL).color)
