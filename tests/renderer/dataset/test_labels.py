"""Instances, classes, and the outputs that follow from depth."""

import dataclasses
import json
import pickle

import cv2
import numpy as np
import penumbra
from command_case import FOUR_COLOURS, FRONT, SQUARE, SQUARE_FACES, SQUARE_OBJ, CommandCase, Gltf, png_of, textured_gltf
from PIL import Image
from table_top import CAMERA, CUBE, RENDERER, SIZE, add_box, box_of, placed, table_top, write_gltf

LABELS = ["ids", "instance_ids", "class_ids", "instances"]
FISHEYE = dataclasses.replace(CAMERA, lens="fisheye", distortion=(0.1, 0, 0, 0))


def labels_of(scene, camera=CAMERA):
    frame = RENDERER.render(scene, camera, outputs=LABELS)
    return {
        name: (*np.unique(frame.instance_ids[frame.ids == id]), *np.unique(frame.class_ids[frame.ids == id]))
        for id, name in frame.id_names.items()
        if id in frame.ids
    }


class Ids(CommandCase):
    def test_they_stay_whatever_is_hidden_added_moved_or_removed(self):
        scene = table_top()
        expected = {"table": (0, 0), "brick 1": (1, 1), "brick 2": (2, 1), "handle": (40, 5), "head": (40, 5)}
        self.assertEqual(labels_of(scene), expected)
        self.assertEqual(labels_of(pickle.loads(pickle.dumps(scene)), FISHEYE), expected)
        scene.node("brick 1").visible = False
        scene.node("hammer").transform = placed(0, 0.1)
        scene.node("brick 2").copy("brick 3", transform=placed(-0.2, 0.04))
        scene.node("head").class_id = 6
        scene.node("table").label(9, instance_id=0)
        changed = {"table": (0, 9), "brick 2": (2, 1), "brick 3": (3, 1), "handle": (40, 5), "head": (40, 6)}
        self.assertEqual(labels_of(scene), changed)
        scene.node("brick 2").remove()
        self.assertEqual(labels_of(scene), {name: ids for name, ids in changed.items() if name != "brick 2"})
        self.assertEqual((scene.node("handle").instance_id, scene.node("handle").class_id), (40, 5))

    def test_a_labelled_model_that_is_added_twice_is_two_instances(self):
        scene, model = penumbra.Scene(), penumbra.Scene()
        add_box(model, 0.05).label(3, "tin", instance_id=7)
        for x in (-0.1, 0.1):
            scene.add(model, transform=placed(x))
        found = RENDERER.render(scene, CAMERA, outputs=LABELS).instances
        self.assertEqual([(one.id, one.class_name) for one in found], [(1, "tin"), (7, "tin")])

    def test_flags_label_by_name_and_without_any_each_part_is_an_instance(self):
        def instances(*flags):
            self.penumbra("render", model, "--labels=l.json", "--instance-ids=i.npy", "--class-ids=c.png", *flags)
            found = json.loads((self.folder / "l.json").read_text())["instances"]
            ids, classes = np.load(self.folder / "i.npy"), np.array(Image.open(self.folder / "c.png"))
            for one in found:
                self.assertEqual(set(classes[ids == one["id"]]), {one["class_id"]})
            return [(one["id"], one["name"], one["class_id"], one["class_name"]) for one in found]

        model = write_gltf(self)
        self.assertEqual(instances()[1], (2, "tin 1", 2, "tin 1"))
        self.assertEqual(
            instances("--label-class=tin*=3:a=b: c", "--label-class=chest*=4", "--label-instance=tin 2=1"),
            [(1, "tin 2", 3, "a=b: c"), (2, "tin 1", 3, "a=b: c"), (3, "chest", 4, "class 4")],
        )
        self.assertEqual(instances("--label-instance=*=9"), [(9, "table", 0, "class 0")])
        self.assertIn(
            b"no node's name matches", self.penumbra("render", model, "--label-class=mug=1", "--ids=i.npy").stderr
        )
        for rule in ("tin", "tin=-1", "tin=x", "tin=99999999999"):
            self.assert_refused("PATTERN=ID", "render", model, f"--label-class={rule}")


class Instances(CommandCase):
    def test_masks_and_boxes_agree_with_the_ids_and_with_each_one_drawn_alone(self):
        orthographic = dataclasses.replace(CAMERA, intrinsics=None, orthographic_height=0.5)
        for camera in (CAMERA, FISHEYE, orthographic):
            frame = RENDERER.render(table_top(), camera, outputs=LABELS)
            self.assertEqual([one.name for one in frame.instances], ["brick 1", "brick 2", "hammer"])
            for one in frame.instances:
                alone = table_top()
                for node in alone.nodes:
                    node.visible = node.instance_id == one.id
                np.testing.assert_array_equal(one.mask, frame.instance_ids == one.id)
                np.testing.assert_array_equal(one.amodal_mask, RENDERER.render(alone, camera).ids > 0)
                self.assertEqual((one.box, one.amodal_box), (box_of(one.mask), box_of(one.amodal_mask)))
                self.assertEqual((one.area, one.amodal_area), (one.mask.sum(), one.amodal_mask.sum()))
            self.assertLess(frame.instances[0].visible_share, 0.95)

    def test_what_the_edge_cuts_off_counts_as_not_visible(self):
        brick = RENDERER.render(table_top(), CAMERA, outputs=LABELS).instances[1]
        wider = dataclasses.replace(CAMERA, intrinsics=(190, 180, 81 + 160, 58 + 120), resolution=(480, 360))
        whole = RENDERER.render(table_top(), wider, outputs=LABELS).instances[1]
        self.assertLess(brick.visible_share, 0.8)
        self.assertAlmostEqual(brick.whole_area, whole.amodal_area, delta=2)
        self.assertEqual(np.add(brick.whole_box, (160, 120, 0, 0)).tolist(), list(whole.amodal_box))

    def test_one_that_is_wholly_hidden_is_listed_and_one_behind_the_camera_is_not(self):
        scene = table_top()
        scene.node("brick 1").transform = placed(y=-0.2)
        scene.node("brick 2").transform = placed(z=5)
        found = RENDERER.render(scene, CAMERA, outputs=["instances"]).instances
        self.assertEqual(
            [(one.id, one.box == (0, 0, 0, 0), one.amodal_area > 0) for one in found],
            [(1, True, True), (40, False, True)],
        )

    def test_the_pose_is_rigid_and_the_box_is_tight_even_under_a_scale_and_a_mirror(self):
        for stretch in ((1, 1, 1), (1, 2, -0.5)):
            scene = table_top()
            hammer = scene.node("hammer")
            hammer.transform = hammer.transform @ np.diag([*stretch, 1])
            frame = RENDERER.render(scene, CAMERA, outputs=LABELS)
            one = frame.instances[2]
            np.testing.assert_allclose(one.pose, placed(0, 0.06, 0.08, (0.1, 0.2, 0.4)), atol=1e-12)
            np.testing.assert_allclose(
                frame.sidecar["camera"]["pose_opencv"] @ one.pose_in_camera, one.pose, atol=1e-12
            )
            points = [np.c_[part.vertices(), np.ones(8)] @ part.transform.T for part in hammer.children]
            own = np.vstack(points)[:, :3] * 2 * stretch
            np.testing.assert_allclose(one.box_3d, [own.min(0), own.max(0)], atol=1e-7)
        corners = np.c_[CUBE * (0.06, 0.04, 0.03), np.ones(8)] @ scene.node("brick 1").transform.T
        np.testing.assert_allclose(frame.instances[0].corners, corners[:, :3], atol=1e-7)

    def test_mesas_driver_gives_the_same(self):
        model = write_gltf(self)
        words = ["render", model, "--resolution=160,120", "--albedo=a.png", "--labels=l.json"]
        results = []
        for driver in ("penumbra", "system"):
            self.penumbra(
                *words,
                f"--driver={driver}",
                __EGL_VENDOR_LIBRARY_FILENAMES="/usr/share/glvnd/egl_vendor.d/50_mesa.json",
            )
            areas = [one["amodal"]["area"] for one in json.loads((self.folder / "l.json").read_text())["instances"]]
            results.append([*areas, np.array(Image.open(self.folder / "a.png")).mean()])
        np.testing.assert_allclose(*results, atol=3)


class Outputs(CommandCase):
    def test_albedo_is_the_base_colour_whatever_the_light(self):
        scene = penumbra.Scene()
        paint = penumbra.Material(color=(1, 0.2158605, 1), texture=FOUR_COLOURS, metallic=1, emissive=(0, 0, 1))
        scene.add_mesh(SQUARE, SQUARE_FACES, uvs=SQUARE[:, :2] * (0.5, -0.5) + 0.5, material=paint)
        for lens in ({}, {"distortion": [0.01]}):
            camera = penumbra.Camera(position=(0, 0, 5), **lens)
            albedo = RENDERER.render(scene, camera, outputs=["albedo"], resolution=(81, 80), ambient=0).albedo
            found = albedo[[25, 25, 55, 55, 0], [25, 55, 25, 55, 0]]
            np.testing.assert_allclose(found, [[255, 0, 0], [0, 128, 0], [0, 0, 255], [255, 128, 0], [0, 0, 0]], atol=1)

    def test_albedo_needs_its_texture_and_masks_do_not(self):
        model = self.write("m.gltf", textured_gltf("gone.png").text())
        self.assert_refused("gone.png.*--allow-missing", "render", model, "--albedo=a.png")
        self.penumbra("render", model, "--labels=l.json", "--ray-distance=r.npy")
        model = self.write("m.gltf", textured_gltf("gone.png", alphaMode="MASK").text())
        for output in ("--labels=l2.json", "--class-ids=c.png", "--camera-normals=n.npy", "--ray-distance=r2.npy"):
            self.assert_refused("gone.png", "render", model, output)

    def test_camera_normals_are_the_normals_turned(self):
        frame = RENDERER.render(table_top(), CAMERA, outputs=["normals", "camera_normals"])
        np.testing.assert_allclose(frame.camera_normals, frame.normals @ frame.pose[:3, :3], atol=1e-6)
        self.assertGreater(frame.camera_normals[100, 80, 1], 0.8)

    def test_a_depth_png_has_the_scale_that_the_sidecar_records(self):
        model = self.write("m.obj", SQUARE_OBJ)
        self.penumbra(
            "render", model, *FRONT, "--depth=d.png", "--ray-distance=r.png", "--depth-scale=5000", "--sidecar=s.json"
        )
        self.assertEqual(
            [Image.open(self.folder / name).getpixel((40, 40)) for name in ("d.png", "r.png")], [50000] * 2
        )
        self.assertEqual(json.loads((self.folder / "s.json").read_text())["depth_scale"], 5000)
        self.assert_refused(
            "does not fit.*--depth-scale", "render", model, *FRONT, "--depth=e.png", "--depth-scale=7000"
        )
        frame = RENDERER.render(table_top(), CAMERA, depth_scale=10000)
        pickle.loads(pickle.dumps(frame)).save(depth=self.folder / "p.png")
        np.testing.assert_allclose(Image.open(self.folder / "p.png"), frame.depth * 10000, atol=0.51)

    def test_alpha_is_the_model_alone_unless_the_shadow_is_asked_for(self):
        scene = penumbra.Scene()
        add_box(scene, (0.2, 1, 0.2))
        for asked in (False, True):
            frame = penumbra.render(scene, resolution=SIZE, background=False, shadow_in_alpha=asked)
            near_model = cv2.dilate(np.uint8(frame.ids > 0), np.ones((3, 3))) > 0
            self.assertEqual(frame.color[~near_model, 3].any(), asked)

    def test_a_background_picture_fills_the_frame_and_is_an_input(self):
        picture = self.write("wall.png", png_of(FOUR_COLOURS))
        frame = RENDERER.render(table_top(), dataclasses.replace(CAMERA, position=(0, 1, 3)), background_image=picture)
        np.testing.assert_array_equal(
            frame.color[[0, 0, -1, -1], [0, -1, 0, -1]], FOUR_COLOURS[[0, 0, -1, -1], [0, -1, 0, -1]]
        )
        self.assertLess(np.ptp(frame.color[frame.ids == 1].mean(0)), 60)
        self.assertRaisesRegex(penumbra.Error, "one of the inputs", frame.save, picture)
        noise = np.random.default_rng(1).integers(0, 256, (120, 200, 3), np.uint8)
        np.testing.assert_array_equal(RENDERER.render(penumbra.Scene(), background_image=noise).color, noise[:, 20:180])
        model = self.write("m.obj", SQUARE_OBJ)
        self.assert_refused("one of the inputs", "render", model, "--background-image=wall.png", "--output=wall.png")
        self.assert_refused("m.obj: it is no PNG", "render", model, "--background-image=m.obj", "--output=p.png")
        flags = ["batch", model, "--resolution=32,32", "--background-image=wall.png", "--output=out"]
        self.penumbra(*flags)
        self.assertEqual(Image.open(self.folder / "out/m/00000.png").getpixel((0, 0)), (255, 0, 0))
        self.write("wall.png", png_of(noise))
        self.assert_refused("differs in settings/background", *flags)


class Flow(CommandCase):
    def painted(self):
        """Each box's colour changes smoothly across it, so a colour names a point."""
        scene = penumbra.Scene()
        for name, x in (("left", -0.12), ("right", 0.12)):
            add_box(scene, 0.08, name, colors=CUBE * 0.35 + 0.6, transform=placed(x, turn=(0.2, 0.5, 0)))
        return scene

    def assert_warps(self, before, after):
        across, down = np.float32(np.mgrid[: SIZE[1], : SIZE[0]][::-1] + before.flow.transpose(2, 0, 1))
        warped = cv2.remap(after.albedo.astype(np.float32), across, down, cv2.INTER_LINEAR)
        inside = cv2.erode(np.uint8(before.ids > 0), np.ones((5, 5))) > 0
        self.assertGreater(np.abs(before.flow[inside]).mean(), 2)
        self.assertLess(np.percentile(np.abs(warped - before.albedo)[inside], 90), 1)
        self.assertFalse(before.flow[before.ids == 0].any())

    def test_it_warps_the_next_frame_onto_this_one(self):
        orthographic = dataclasses.replace(CAMERA, intrinsics=None, orthographic_height=0.45)
        for camera in (CAMERA, FISHEYE, orthographic):
            for bends in (False, True):
                scene = self.painted()
                earlier = scene.copy()
                scene.node("left").transform = placed(-0.1, 0.03, 0.02, (0.2, 0.55, 0.05))
                if bends:
                    scene.node("right").set_vertices(CUBE * (0.1, 0.06, 0.08) + CUBE[:, 1:2] * (0.01, 0, 0) + 0.01)
                moved = dataclasses.replace(camera, position=(0.13, 0.36, 0.68), focal_point=(0.02, 0.03, 0))
                before = RENDERER.render(
                    earlier, camera, flow_scene=scene, flow_camera=moved, outputs=["albedo", "ids"]
                )
                self.assert_warps(before, RENDERER.render(scene, moved, outputs=["albedo"]))

    def test_what_is_gone_has_none_and_a_panorama_goes_the_short_way_round(self):
        scene = self.painted()
        earlier = scene.copy()
        scene.node("left").remove()
        add_box(scene, 0.08, "new")
        frame = RENDERER.render(earlier, CAMERA, flow_scene=scene)
        self.assertTrue(np.isnan(frame.flow[frame.ids == 1]).all())
        np.testing.assert_allclose(frame.flow[frame.ids == 2], 0, atol=1e-4)
        here, turned = (
            penumbra.Camera(pose=placed(0.12, turn=(0, turn, 0)), lens="equirectangular") for turn in (0, np.pi / 8)
        )
        flow = RENDERER.render(earlier, here, flow_camera=turned).flow
        np.testing.assert_allclose(flow, np.broadcast_to((10, 0), flow.shape), atol=1e-3)
        self.assertRaisesRegex(penumbra.Error, "next pose", RENDERER.render, scene, outputs=["flow"])

    def test_the_command_follows_an_animation_or_a_camera_and_opencv_reads_its_file(self):
        model = Gltf()
        sampler = {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], [2, 1, 0]])}
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        model.json["animations"] = [{"samplers": [sampler], "channels": [channel]}]
        self.write("m.gltf", model.text())
        self.penumbra("render", "m.gltf", *FRONT, "--flow=f.flo", "--flow-time=0.5")
        np.testing.assert_allclose(cv2.readOpticalFlow(str(self.folder / "f.flo"))[40, 40], (10, -5), atol=1e-4)
        self.assert_refused("--flow-time", "render", "m.gltf", "--flow=g.npy")
        self.penumbra("batch", "m.gltf", "--views=20", "--resolution=32,32", "--flow", "--output=out")
        self.penumbra(
            "render", "m.gltf", "--camera-file=out/m/00019.json", "--flow-camera-file=out/m/00000.json", "--flow=f.npy"
        )
        flow = np.load(self.folder / "f.npy")
        self.assertGreater(np.abs(flow).max(), 0.2)
        np.testing.assert_allclose(flow, np.load(self.folder / "out/m/00019.flow.npy"), atol=1e-4)
