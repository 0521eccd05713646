"""`penumbra animate` and `save_video`."""

import json
import subprocess

import numpy as np
import penumbra
from command_case import SAMPLE, TEXTURED_OBJ, CommandCase, Gltf, picture_of
from PIL import Image, ImageSequence
from table_top import box_of

SMALL = "--resolution=81,60"


class Videos(CommandCase):
    def frames(self, folder):
        return np.array([np.array(Image.open(path)) for path in sorted((self.folder / folder).glob("*.png"))], int)

    def test_a_turntable_is_the_same_in_each_form(self):
        for name in ("frames", "turn.gif", "-a turn.mp4", "turn.webm"):
            self.penumbra("animate", SAMPLE, SMALL, "--turntable", "--frames=6", "--fps=30", f"--output={name}")
        frames = self.frames("frames")
        self.assertGreater(np.abs(frames[0] - frames[3]).mean(), 1)
        gif = [
            (np.array(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(Image.open(self.folder / "turn.gif"))
        ]
        self.assertLess(np.abs([picture for picture, _ in gif] - frames).mean(), 1)
        self.assertEqual(sum(duration for _, duration in gif), 200)
        for name in ("-a turn.mp4", "turn.webm"):
            line = ["ffmpeg", "-i", self.folder / name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
            video = np.frombuffer(subprocess.run(line, capture_output=True, check=True).stdout, np.uint8)
            self.assertLess(np.abs(video.reshape(6, 60, 82, 3)[:, :, :81] - frames).mean(), 4)
            probe = subprocess.check_output(
                ["ffprobe", "-v", "error", "-show_streams", "-of", "json", self.folder / name]
            )
            self.assertEqual(json.loads(probe)["streams"][0]["r_frame_rate"], "30/1")

    def test_an_animation_passes_before_a_camera_that_stays_and_sees_all_of_it(self):
        model = Gltf()
        sampler = {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], [8, 0, 0]])}
        model.json["animations"] = [
            {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
        ]
        penumbra.animate(
            self.write("m.gltf", model.text()), self.folder / "frames", fps=5, resolution=(81, 60), no_background=True
        )
        boxes = np.array([box_of(frame[..., 3] > 0) for frame in self.frames("frames")])
        self.assertEqual(len(boxes), 5)
        self.assertTrue((np.diff(boxes[:, 0]) > 4).all() and boxes[0, 0] > 0 and boxes[-1, 0] + boxes[-1, 2] < 81)

    def test_a_folder_is_resumed_and_loses_only_its_own_frames(self):
        flags = ["animate", SAMPLE, SMALL, "--turntable", "--output=frames"]
        self.penumbra(*flags, "--frames=4")
        whole, kept = self.files("frames"), (self.folder / "frames/00001.png").stat().st_ctime_ns
        (self.folder / "frames/00002.png").unlink()
        self.penumbra(*flags, "--frames=4")
        self.assertEqual((self.files("frames"), (self.folder / "frames/00001.png").stat().st_ctime_ns), (whole, kept))
        self.write("frames/00003.png", "mine")
        self.penumbra(*flags, "--frames=2")
        self.assertEqual(sorted(self.files("frames")), [".penumbra-files", "00000.png", "00001.png", "00003.png"])
        self.assertIn(b"00003.png is not as Penumbra wrote it", self.attempt(*flags, "--frames=4").stderr)
        self.assertEqual(self.files("frames")["00003.png"], b"mine")

    def test_what_cannot_be_written_is_refused(self):
        self.write("m.obj", TEXTURED_OBJ)
        self.write("m.mtl", "newmtl paint\nmap_Kd t.gif\n")
        self.write("t.gif", picture_of([[[255, 0, 0]]], "gif"))
        flags = ["animate", "m.obj", SMALL, "--frames=2"]
        self.assert_refused("one of the inputs", *flags, "--output=t.gif")
        self.assert_refused("must end in", *flags, "--output=a.avi")
        self.assert_refused("frame rate", *flags, "--output=a.gif", "--fps=60")
        self.assert_refused("no transparency", *flags, "--output=a.mp4", "--no-background")
        self.assert_refused("needs ffmpeg", *flags, "--output=a.mp4", PATH=str(self.folder))
        self.write("ffmpeg", "#!/bin/sh\necho no such encoder >&2; exit 1\n").chmod(0o755)
        done = self.attempt(*flags, "--output=a.mp4", PATH=str(self.folder))
        self.assertIn(b"ffmpeg has failed: no such encoder", done.stderr)
        self.assertEqual((done.returncode, (self.folder / "a.mp4").exists()), (1, False))

    def test_python_saves_frames_and_arrays(self):
        frames = [
            penumbra.render(SAMPLE, camera, resolution=(81, 60), background=False)
            for camera in penumbra.Camera().orbit(2)
        ]
        penumbra.save_video(self.folder / "a.gif", iter(frames))
        for shown, frame in zip(ImageSequence.Iterator(Image.open(self.folder / "a.gif")), frames, strict=True):
            np.testing.assert_array_equal(np.array(shown.convert("RGBA"))[..., 3] > 0, frame.color[..., 3] >= 128)
        penumbra.save_video(self.folder / "frames", [frame.color[..., :3] for frame in frames])
        np.testing.assert_array_equal(self.frames("frames")[1], frames[1].color[..., :3])
        for cause, given in (("another size", [frames[0], frames[1].color[1:]]), ("no frames", [])):
            self.assertRaisesRegex(penumbra.Error, cause, penumbra.save_video, self.folder / "b.gif", given)
        self.assertFalse((self.folder / "b.gif").exists())
