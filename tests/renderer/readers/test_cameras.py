"""The cameras in model files and in transforms.json."""

import json

import numpy as np
import penumbra
from command_case import SQUARE_OBJ, Gltf, ModelCase, png_of
from scene_files import collada, fbx, properties

AT_FIVE = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]]


class CameraCase(ModelCase):
    def camera(self, model, *flags):
        self.penumbra("render", model, "--sidecar=s.json", *flags)
        sidecar = json.loads((self.folder / "s.json").read_text())
        facts = sidecar | sidecar["camera"] | sidecar["camera"]["intrinsics"]
        return facts | {"angle": 2 * np.degrees(np.arctan(facts["height"] / 2 / facts["fy"]))}


class InModels(CameraCase):
    def gltf(self):
        model = Gltf()
        model.json["cameras"] = [
            {"type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 1.5, "znear": 1, "zfar": 7}},
            {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 1, "znear": 0, "zfar": 9}},
            {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}},
        ]
        model.json["nodes"] += [{"camera": 1, "translation": [0, 0, 8]}, {"camera": 0, "translation": [0, 0, 3]}]
        return self.write("m.gltf", model.text())

    def test_gltfs_index_shape_and_planes(self):
        for flags, expected in (
            (["--camera-index=0"], (1080, 720, 1, 7, 3)),
            (["--camera-index=1"], (1280, 320, 0, 9, 8)),
            (["--camera-index=0", "--resolution=9,9", "--near=2"], (9, 9, 2, 7, 3)),
        ):
            seen = self.camera(self.gltf(), *flags)
            self.assertEqual((seen["width"], seen["height"], seen["near"], seen["far"], seen["pose"][2][3]), expected)
        self.assert_refused("no node", "render", self.gltf(), "--camera-index=2")

    def test_python_and_batches_take_the_cameras_shape_too(self):
        self.assertEqual(
            penumbra.render(self.gltf(), penumbra.Camera(index=1), outputs="depth").depth.shape, (320, 1280)
        )
        self.penumbra("batch", self.gltf(), "--camera-index=1", "--output=out")
        self.assertEqual(np.load(self.folder / "out/m/00000.depth.npy").shape, (320, 1280))

    def test_colladas_fields_of_view(self):
        for optics, angle in (
            ("<yfov>40</yfov>", 40),
            ("<xfov>90</xfov><aspect_ratio>1.7320508</aspect_ratio>", 60),
            ("<xfov>90</xfov>", 53.130),
        ):
            camera = f"""<camera id="c"><optics><technique_common><perspective>{optics}</perspective>
                </technique_common></optics></camera>"""
            node = '<node><lookat>0 0 5 0 0 0 0 1 0</lookat><instance_camera url="#c"/></node>'
            model = self.write("m.dae", collada(libraries=f"<library_cameras>{camera}</library_cameras>", nodes=node))
            seen = self.camera(model, "--camera-index=0", "--resolution=20,10")
            self.assertAlmostEqual(seen["angle"], angle, places=2)
            np.testing.assert_allclose(seen["pose"], AT_FIVE, atol=1e-9)

    def test_fbxs_fields_of_view(self):
        film = {"FilmWidth": 2, "FilmHeight": 1, "AspectWidth": 100, "AspectHeight": 100}
        for lens, angle in (
            ({"FieldOfView": 40}, 40),
            (film | {"ApertureMode": 3, "FocalLength": 25.4}, 53.130),
            (film | {"ApertureMode": 3, "FocalLength": 25.4, "GateFit": 2}, 90),
            ({"ApertureMode": 1, "FieldOfView": 90, "AspectWidth": 200, "AspectHeight": 100}, 53.130),
        ):
            objects = [
                ("NodeAttribute", [3, "", "Camera"], [properties(**lens)]),
                (
                    "Model",
                    [4, "Model::eye", "Camera"],
                    [properties(Lcl_Translation=(0, 0, 5), Lcl_Rotation=(0, 90, 0))],
                ),
            ]
            seen = self.camera(self.write("m.fbx", fbx(objects=objects, links=[(3, 4)])), "--camera-index=0")
            self.assertAlmostEqual(seen["angle"], angle, places=2)
            np.testing.assert_allclose(seen["pose"], AT_FIVE, atol=1e-9)


class Transforms(CameraCase):
    def frame(self, shared, own, *flags):
        self.write("set/t.json", json.dumps(shared | {"frames": [{"transform_matrix": AT_FIVE} | own]}))
        return self.camera(self.write("m.obj", SQUARE_OBJ), "--camera-file=set/t.json", *flags)

    def test_a_frames_own_lens_replaces_the_files(self):
        shared = {"fl_x": 10, "fl_y": 20, "w": 64, "h": 32}
        for own in ({"fl_x": 32}, {"camera_angle_x": np.pi / 2}, {"camera_angle_y": 2 * np.arctan(0.5)}):
            seen = self.frame(shared, own)
            np.testing.assert_allclose([seen["fx"], seen["fy"]], 32)

    def test_the_photograph_gives_the_size_and_is_never_replaced(self):
        self.write("set/train/r_0.png", png_of(np.zeros((30, 80))))
        for lens in ({"fl_x": 40}, {"camera_angle_x": np.pi / 2}):
            seen = self.frame(lens, {"file_path": "./train/r_0"})
            np.testing.assert_allclose([seen[key] for key in ("width", "height", "fy")], [80, 30, 40])
        self.assert_refused(
            "one of the inputs", "render", "m.obj", "--camera-file=set/t.json", "--output=set/train/r_0.png"
        )

    def test_the_poses_axes(self):
        seen = self.frame({"camera_angle_x": 1}, {}, "--pose-axes=opencv", "--resolution=8,8")
        self.assertEqual(seen["pose_opencv"], AT_FIVE)
        np.testing.assert_array_equal(
            penumbra.Camera.load(self.folder / "set/t.json", pose_axes="opencv")[0].pose, seen["pose"]
        )
