"""COCO, BOP and NeRF files, from `penumbra batch` and from a loop."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import penumbra
from command_case import ROOT, SQUARE_OBJ, CommandCase
from PIL import Image
from table_top import CAMERA, CUBE, RENDERER, add_box, box_of, placed, table_top, write_gltf

SMALL = "--resolution=160,120"
TINS = ["--label-class=tin*=3:tin", "--label-class=chest=7:chest"]


class FormatCase(CommandCase):
    def json(self, name):
        return json.loads((self.folder / name).read_text())

    def stamps(self, folder="out"):
        return {path: path.stat().st_ctime_ns for path in (self.folder / folder).rglob("*") if path.is_file()}

    def read_coco(self, folder="out"):
        install = [ROOT / "scripts/install-tools", "coco", "pycocotools", "pillow"]
        python = subprocess.check_output(install, text=True).strip() + "/python"
        line = [python, "-B", Path(__file__).with_name("through_pycocotools.py"), self.folder / folder]
        done = subprocess.run(line, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def check_bop(self, scene, folder="out"):
        """Returns each picture's object ids."""
        top = self.folder / folder / "bop"
        place = top / f"train/{scene:06}"
        cameras, poses, details = (self.json(place / f"scene_{name}.json") for name in ("camera", "gt", "gt_info"))
        for image, camera in cameras.items():
            lens = np.reshape(camera["cam_K"], (3, 3))
            depth = np.array(Image.open(place / f"depth/{int(image):06}.png")) * camera["depth_scale"]
            self.assertEqual(Image.open(place / f"rgb/{int(image):06}.png").size, depth.shape[::-1])
            for number, (pose, detail) in enumerate(zip(poses[image], details[image], strict=True)):
                visible, whole = (
                    np.array(Image.open(place / f"{kind}/{int(image):06}_{number:06}.png")) == 255
                    for kind in ("mask_visib", "mask")
                )
                self.assertEqual((detail["px_count_visib"], detail["px_count_valid"]), (visible.sum(), whole.sum()))
                self.assertEqual(
                    detail["bbox_visib"],
                    np.subtract(box_of(visible), (0, 0, 1, 1)).tolist() if visible.any() else [-1] * 4,
                )
                # The model's own file, where the pose puts it, is drawn as that very depth.
                model = top / f"models/obj_{pose['obj_id']:06}.ply"
                to_camera = np.eye(4)
                to_camera[:3] = np.c_[np.reshape(pose["cam_R_m2c"], (3, 3)), pose["cam_t_m2c"]]
                there = penumbra.Camera(pose=np.linalg.inv(to_camera), pose_axes="opencv", intrinsics=lens)
                alone = RENDERER.render(
                    penumbra.Scene(model), there, resolution=depth.shape[::-1], outputs=["depth"]
                ).depth
                self.assertLess(np.sum((alone > 0) != whole), 3)
                np.testing.assert_allclose(
                    alone[visible & (alone > 0)], depth[visible & (alone > 0)], atol=0.5 * camera["depth_scale"] + 0.15
                )
        for class_id, info in self.json(top / "models/models_info.json").items():
            data = (top / f"models/obj_{int(class_id):06}.ply").read_bytes()
            count = int(data.split(b"element vertex ")[1].split()[0])
            points = np.frombuffer(data.split(b"end_header\n", 1)[1], [("at", "<3f4"), ("rest", "15u1")], count)["at"]
            np.testing.assert_allclose(
                info["diameter"], np.linalg.norm(points - points[:, None], axis=2).max(), rtol=1e-6
            )
            np.testing.assert_allclose([info[f"size_{axis}"] for axis in "xyz"], np.ptp(points, axis=0), rtol=1e-6)
        return {int(image): [pose["obj_id"] for pose in listed] for image, listed in poses.items()}


class Batches(FormatCase):
    def test_pycocotools_reads_the_masks_and_bop_poses_put_the_models_on_the_depth(self):
        self.penumbra(
            "batch",
            write_gltf(self),
            SMALL,
            *TINS,
            "--views=3",
            "--view-pattern=hemisphere",
            "--coco",
            "--bop",
            "--output=out",
        )
        self.assertEqual(self.read_coco(), [3, 9, [[3, "tin"], [7, "chest"]]])
        self.assertEqual(self.check_bop(0), dict.fromkeys(range(3), [3, 3, 7]))
        self.assertAlmostEqual(self.json("out/bop/models/models_info.json")["3"]["size_x"], 100, places=3)

    def test_each_model_is_an_object_of_its_own_unless_its_parts_are(self):
        write_gltf(self, "in/bop.gltf")
        self.write("in/sheet.obj", SQUARE_OBJ)
        self.penumbra("batch", "in", SMALL, "--coco", "--bop", "--metres-per-unit=0.1", "--output=out")
        self.assertEqual(self.read_coco(), [2, 2, [[1, "bop-2"], [2, "sheet"]]])
        self.assertEqual([self.check_bop(scene) for scene in (0, 1)], [{0: [1]}, {0: [2]}])
        self.assertEqual(self.json("out/bop/models/models_info.json")["2"]["size_x"], 200)
        self.penumbra("batch", "in/bop.gltf", SMALL, "--coco", "--label-parts", "--output=parts")
        self.assertEqual([one["name"] for one in self.json("parts/coco.json")["categories"]][:2], ["table", "tin 1"])
        self.assertIn(
            b"class 1 is both", self.attempt("batch", "in", SMALL, "--coco", "--label-parts", "--output=both").stderr
        )

    def test_what_bop_cannot_describe_is_refused(self):
        model = write_gltf(self)
        for cause, flag in (
            ("only pinholes", "--distortion=0.1"),
            ("npy", "--depth-format=png"),
            ("EXR", "--color-format=exr"),
        ):
            self.assert_refused(cause, "batch", model, "--bop", flag, "--output=out")
        done = self.attempt("batch", model, SMALL, "--bop", "--label-class=*=1", "--output=out")
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"instances of class 1 differ in their shape", done.stderr)

    def test_it_makes_again_only_what_is_lost_or_out_of_date(self):
        model = write_gltf(self, "in/table.gltf")
        flags = ["batch", "in", SMALL, *TINS, "--views=2", "--coco", "--bop"]
        self.penumbra(*flags, "--output=out")
        whole, before = self.files("out"), self.stamps()
        self.penumbra(*flags, "--output=out")
        self.assertEqual(self.stamps(), before)
        lost = [
            "coco.json",
            "bop/models/obj_000003.ply",
            "bop/train/000000/mask/000001_000002.png",
            "table/transforms.json",
        ]
        for damage in (os.remove, lambda path: os.truncate(path, 40)):
            for name in lost:
                damage(self.folder / "out" / name)
            self.penumbra(*flags, "--output=out")
            self.assertEqual(self.files("out"), whole)
            self.assertEqual(
                {path for path, _ in self.stamps().items() - before.items()} - {self.folder / "out/.penumbra-files"},
                {self.folder / "out" / name for name in lost},
            )

        model.write_text(model.read_text().replace('"chest"', '"crate"'))
        for folder in ("out", "new"):
            self.penumbra(*flags, f"--output={folder}")
        self.assertEqual(self.files("out"), self.files("new"))
        self.assertEqual(self.check_bop(0), dict.fromkeys(range(2), [3, 3]))
        self.penumbra("batch", "in", SMALL, "--output=out", "--overwrite")
        self.assertEqual(
            {path.name for path in (self.folder / "out").iterdir()}, {".penumbra-files", "manifest.json", "table"}
        )

    def test_a_file_that_is_not_its_own_or_is_an_input_stays(self):
        self.write("m.obj", SQUARE_OBJ)
        self.write("n.obj", SQUARE_OBJ)
        for name in ("coco.json", "m/transforms.json"):
            self.write(f"out/{name}", "mine")
        for more in ([], ["--overwrite"]):
            done = self.attempt("batch", "m.obj", "n.obj", SMALL, "--coco", "--output=out", *more)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, b"m/transforms.json is not as Penumbra wrote it.*1 more")
            self.assertEqual([self.files("out")[name] for name in ("coco.json", "m/transforms.json")], [b"mine"] * 2)
        cameras = self.files("out")["n/transforms.json"]
        self.attempt(
            "batch",
            "n.obj",
            "--cameras=out/n/transforms.json",
            "--resolution=8,8",
            "--color-format=jpg",
            "--output=out",
            "--overwrite",
        )
        self.assertEqual(self.files("out")["n/transforms.json"], cameras)
        self.write(
            "other/.penumbra-files",
            '{"format":"penumbra-files","version":1}\n'
            '{"group":"export x","stamp":0,"note":"","files":{"../m.obj":[1,1]}}\n',
        )
        self.assertIn(b"outside the folder", self.attempt("batch", "n.obj", SMALL, "--output=other").stderr)


class Views(FormatCase):
    def places(self, *flags, count=40):
        self.write(
            "m.obj",
            "".join(f"v {x} {y} {z}\n" for x, y, z in CUBE * (4, 1, 0.4) + 7) + "f 1 2 4 3\nf 5 6 8 7\nf 1 5 7 3\n",
        )
        self.penumbra(
            "batch",
            "m.obj",
            "--resolution=40,30",
            f"--views={count}",
            "--normalize",
            "--output=out",
            "--overwrite",
            *flags,
        )
        masks = np.array([np.load(path) > 0 for path in sorted((self.folder / "out/m").glob("*.depth.npy"))])
        self.assertFalse(masks[:, [0, -1]].any() or masks[:, :, [0, -1]].any())
        self.assertGreater(max(max(box_of(mask)[2] / 40, box_of(mask)[3] / 30) for mask in masks), 0.6)
        places = np.array([frame["transform_matrix"] for frame in self.json("out/m/transforms.json")["frames"]])[
            :, :3, 3
        ]
        distances = np.linalg.norm(places, axis=1)
        self.assertLess(np.ptp(distances), 1e-12)
        return places / distances[0]

    def test_each_pattern_keeps_one_distance_and_all_of_the_model_in_view(self):
        np.testing.assert_allclose(self.places()[:, 1], np.sin(np.radians(22)))
        sphere = self.places("--view-pattern=sphere")
        np.testing.assert_allclose(sphere.mean(0), 0, atol=0.02)
        self.assertLess((sphere @ sphere.T - np.eye(40)).max(), 0.9)
        np.testing.assert_allclose(np.sort(self.places("--view-pattern=hemisphere")[:, 1]), (np.arange(40) + 0.5) / 40)
        random = self.places("--view-pattern=random", "--seed=5")
        np.testing.assert_array_equal(self.places("--view-pattern=random", "--seed=5", count=30), random[:30])
        self.assertFalse(np.allclose(self.places("--view-pattern=random"), random))
        cameras = penumbra.Camera().views(40, "random")
        scene = penumbra.Scene(self.folder / "m.obj")
        scene.normalize()
        sidecar = RENDERER.render(scene, cameras[7], resolution=(40, 30)).sidecar
        self.assertEqual(sidecar, self.json("out/m/00007.json"))
        np.testing.assert_allclose(sidecar["normalization"], placed(-7 / 8, -7 / 8, -7 / 8, scale=1 / 8))

    def test_transforms_json_has_what_each_reader_takes(self):
        self.places(count=2)
        file, train = self.json("out/m/transforms.json"), self.json("out/m/transforms_train.json")
        self.assertEqual(
            (file["w"], file["h"], file["cx"], file["cy"], file["camera_model"]), (40, 30, 20, 15, "OPENCV")
        )
        self.assertAlmostEqual(file["fl_x"], 20 / np.tan(train["camera_angle_x"] / 2))
        self.assertEqual(
            [frame["file_path"] for frame in file["frames"] + train["frames"]],
            ["00000.png", "00001.png", "00000", "00001"],
        )
        self.assertEqual(self.json("out/m/transforms_test.json")["frames"], [])
        np.testing.assert_allclose([file["scale"], *file["offset"]], [0.8, 0.5, 0.5, 0.5])

    def test_models_of_one_name_get_folders_after_what_tells_them_apart(self):
        def folders(*inputs):
            self.penumbra("batch", *inputs, "--resolution=8,8", "--output=out")
            return [model["folder"] for model in self.json("out/manifest.json")["models"]]

        for name in ("net/chair/1a/models/model.obj", "net/chair/2b/models/model.obj", "net/sofa/1a/models/model.obj"):
            self.write(name, SQUARE_OBJ)
        self.assertEqual(folders("net"), ["chair-1a", "chair-2b", "sofa-1a"])
        for name in ("more/cup.obj", "more/x/lamp.obj", "more/.y/lamp.obj"):
            self.write(name, SQUARE_OBJ)
        write_gltf(self, "more/cup.gltf")
        self.assertEqual(folders("net", "more", "more/.y")[3:], ["model.y-lamp", "cup-gltf", "cup-obj", "x-lamp"])


def frame_of(index, outputs=("color", "depth", "instances", "instance_ids", "class_ids")):
    scene = table_top()
    scene.node("hammer").transform = placed(0.02 * (index % 7), 0.06, 0.08, (0.1, index, 0.4), 2).astype(np.float32)
    return RENDERER.render(scene, CAMERA, outputs=outputs)


def fill(folder, indices, **settings):
    with penumbra.Dataset(folder, **({"coco": True, "bop": True, "nerf": True} | settings)) as data:
        missing = data.missing(indices)
        for index in missing:
            data.add(index, frame_of(index))
    return missing


class Examples(FormatCase):
    def test_both_run(self):
        for name, *words in (("nerf_dataset.py", ROOT / "models", "nerf", "2"), ("table_top.py", "out", "1")):
            subprocess.run(
                [sys.executable, ROOT / "examples" / name, *words], cwd=self.folder, check=True, capture_output=True
            )
        self.assertEqual(len(self.json("nerf/orrery/transforms.json")["frames"]), 2)
        self.assertEqual(set(self.check_bop(0)[0]), {1, 2, 3, 4})


class Loops(FormatCase):
    def test_a_stored_data_set_of_ledger_version_1_opens(self):
        self.write("out/.penumbra-files", (ROOT / "tests/renderer/command/stored/ledger-1.jsonl").read_bytes())
        self.write("out/views/000000.png", "picture")
        self.write("out/views/000000.json", "{}")
        self.assertEqual(penumbra.Dataset(self.folder / "out").missing(range(2)), [1])

    def test_the_formats_hold_what_the_frames_do(self):
        fill(self.folder / "out", [0, 1, 1002])
        self.assertEqual(self.read_coco(), [3, 9, [[1, "brick"], [5, "hammer"]]])
        self.assertEqual([self.check_bop(scene) for scene in (0, 1)], [{0: [1, 1, 5], 1: [1, 1, 5]}, {2: [1, 1, 5]}])
        self.assertEqual(len(penumbra.Camera.load(self.folder / "out/views/transforms.json")), 3)

    def test_after_a_kill_it_goes_on_to_the_same_bytes(self):
        fill(self.folder / "whole", range(4))
        code = "import os, test_formats as t\nd = t.penumbra.Dataset('out', coco=True, bop=True, nerf=True)\n"
        code += "for i in range(3): d.add(i, t.frame_of(i))\nos.kill(os.getpid(), 9)"
        path = os.environ["PYTHONPATH"] + ":" + str(Path(__file__).parent)
        subprocess.run([sys.executable, "-B", "-c", code], cwd=self.folder, env=os.environ | {"PYTHONPATH": path})
        os.truncate(self.folder / "out/views/000001.png", 100)
        with (self.folder / "out/.penumbra-files").open("a") as ledger:
            ledger.write('{"files":{"views/0000')
        self.assertEqual(fill(self.folder / "out", range(4)), [1, 3])
        self.assertEqual(self.files("out"), self.files("whole"))
        before = self.stamps()
        self.assertEqual((fill(self.folder / "out", range(4)), self.stamps()), ([], before))

    def test_frames_from_other_processes_give_the_same_files(self):
        fill(self.folder / "here", range(2))
        frames = pickle.loads(pickle.dumps([frame_of(index) for index in range(2)]))
        with penumbra.Dataset(self.folder / "out", coco=True, bop=True, nerf=True) as data:
            self.assertRaisesRegex(penumbra.Error, "add_models", data.add, 0, frames[0])
            scene = table_top()
            scene.node("hammer").visible = False
            data.add_models(scene)
            data.add(1, frames[1])
            data.add(0, frames[0])
        ours, theirs = (
            {name: data for name, data in self.files(folder).items() if "model" not in name and name[0] != "."}
            for folder in ("out", "here")
        )
        self.assertEqual(ours, theirs)
        self.assertEqual(len(self.check_bop(0)), 2)

    def test_it_keeps_to_its_own_files_and_settings(self):
        out = self.folder / "out"
        self.write("out/views/000001.png", "mine")
        self.assertRaisesRegex(penumbra.Error, "000001.png is not as Penumbra wrote it", fill, out, range(2))
        self.assertFalse((out / "coco.json").exists())
        fill(out, [0, 2])
        before = self.files("out")
        self.assertRaisesRegex(penumbra.Error, "other settings", fill, out, [0], bop=False)
        with penumbra.Dataset(out, coco=True, overwrite=True) as data:
            self.assertRaisesRegex(penumbra.Error, "another writer", penumbra.Dataset, out)
            self.assertRaisesRegex(penumbra.Error, "without instances", data.add, 0, frame_of(0, ["color"]))
        self.assertEqual(self.files("out"), before)
        with penumbra.Dataset(out, coco=True, bop=True, nerf=True) as data:
            frame = RENDERER.render(
                table_top(), penumbra.Camera.load(out / "views/000000.json")[0], outputs=data.outputs, ambient=0
            )
            self.assertRaisesRegex(penumbra.Error, "one of the inputs", data.add, 0, frame)
            scene = table_top()
            add_box(scene, 0.02, transform=placed(y=0.1)).label(1)
            self.assertRaisesRegex(
                penumbra.Error, "class 1 differ", data.add, 3, RENDERER.render(scene, CAMERA, outputs=data.outputs)
            )
        fill(out, [3], bop=False, nerf=False, overwrite=True)
        self.assertEqual(
            {name.split(".")[0] for name in self.files("out")}, {"", "coco", "views/000001", "views/000003"}
        )
