"""The Python package."""

import copy
import gc
import io
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import penumbra
from command_case import SAMPLE, SQUARE, SQUARE_FACES, SQUARE_OBJ, CommandCase
from PIL import Image

SMALL = {"resolution": (96, 64)}
FRONT = penumbra.Camera(position=(0, 0, 10), focal_point=(0, 0, 0), orthographic_height=8, resolution=(80, 80))


def moved(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def draw(renderer, scene, azimuth):
    return renderer.render(scene, penumbra.Camera(azimuth=azimuth))


class Frames(CommandCase):
    def test_a_frame_saves_the_commands_files(self):
        names = {"output": "p.png", "depth": "d.npy", "ids": "i.png", "normals": "n.exr", "sidecar": "s.json"}
        self.penumbra(
            "render",
            SAMPLE,
            "--resolution=96,64",
            "--shadows=soft",
            "--spot-light=0,1,0,0,-1,0,30",
            *(f"--{flag}={name}" for flag, name in names.items()),
        )
        expected = self.files()
        frame = penumbra.render(SAMPLE, **SMALL, shadows="soft", lights=[penumbra.SpotLight((0, 1, 0), (0, -1, 0), 30)])
        (self.folder / "own").mkdir()
        frame.save(**{flag.replace("output", "color"): self.folder / "own" / name for flag, name in names.items()})
        self.assertEqual(self.files("own"), expected)
        self.assertEqual(
            (frame.color.shape, frame.depth.shape, frame.normals.shape), ((64, 96, 3), (64, 96), (64, 96, 3))
        )
        np.testing.assert_array_equal(Image.open(io.BytesIO(frame._repr_png_())), frame.color)
        again = penumbra.render(SAMPLE, penumbra.Camera.load(self.folder / "s.json")[0])
        np.testing.assert_array_equal(again.ids, frame.ids)

    def test_arrays_outlive_their_frame(self):
        depth = penumbra.render(SAMPLE, **SMALL).depth
        kept = depth.copy()
        gc.collect()
        penumbra.render(SAMPLE, penumbra.Camera(azimuth=200), **SMALL)
        np.testing.assert_array_equal(depth, kept)

    def test_the_point_cloud_lies_on_the_surface(self):
        scene = penumbra.Scene()
        scene.add_mesh(SQUARE, SQUARE_FACES, transform=moved(z=2))
        opencv = penumbra.Camera(pose=moved(z=-3), pose_axes="opencv", intrinsics=[[90, 0, 40], [0, 80, 30], [0, 0, 1]])
        for camera in (penumbra.Camera(), penumbra.Camera(orthographic_height=3), opencv):
            points = penumbra.render(scene, camera, **SMALL).point_cloud()
            np.testing.assert_allclose(points[:, 2], 2, atol=1e-3)
            np.testing.assert_allclose([points.min(axis=0), points.max(axis=0)], scene.bounds, atol=0.08)

    def test_errors_name_their_cause(self):
        scene = penumbra.Scene(SAMPLE)
        for error, cause, action in (
            (penumbra.Error, "absent.glb: No such file", lambda: penumbra.render("absent.glb")),
            (TypeError, "did you mean 'shadows'", lambda: penumbra.render(scene, shadow="off")),
            (penumbra.Error, "shadows: 'x' is not one of off", lambda: penumbra.render(scene, shadows="x")),
            (
                penumbra.Error,
                "position must have the shape",
                lambda: penumbra.render(scene, penumbra.Camera(position=(1, 2))),
            ),
            (penumbra.Error, "add 'ids'", lambda: penumbra.render(scene, outputs=["depth"], **SMALL).ids),
            (penumbra.Error, "uses vertex 9", lambda: scene.add_mesh(SQUARE, [[0, 1, 9]])),
            (penumbra.Error, "run from -1", lambda: scene.add_mesh(SQUARE, [[0, 1, -1]])),
            (penumbra.Error, "no node is named 'moon'", lambda: scene.node("moon")),
            (penumbra.Error, "must be positive", lambda: penumbra.depth_precision(0, 1)),
        ):
            with self.subTest(cause), self.assertRaisesRegex(error, cause):
                action()

    def test_the_other_commands(self):
        self.assertEqual(len(penumbra.batch(SAMPLE, self.folder, views=2, no_ground=True, **SMALL)["views"]), 2)
        self.assertEqual(penumbra.depth_precision(0.5, 20)["distances"][-1], 20)


class Scenes(CommandCase):
    def test_edits_show_in_the_next_frame_and_survive_pickling(self):
        scene, renderer = penumbra.Scene(), penumbra.Renderer()
        arm = scene.add_node("arm", transform=moved(x=2))
        hand = scene.add_mesh(
            SQUARE, SQUARE_FACES, name="hand", parent=arm, material=penumbra.Material((1, 0, 0), unlit=True)
        )
        scene.add(self.write("wall.obj", SQUARE_OBJ), transform=moved(y=3, z=-1))
        first = renderer.render(scene, FRONT)
        self.assertEqual(
            (first.color[40, 60].tolist(), first.id_names[first.ids[40, 60]], first.depth[10, 40]),
            ([255, 0, 0], "hand", 11),
        )

        scene.node("arm").transform = moved(x=-2, z=1)
        hand.set_vertices(hand.vertices() / 2)
        scene.node("wall").visible = False
        expected = np.zeros((80, 80))
        expected[35:45, 15:25] = 9
        for version in (scene, pickle.loads(pickle.dumps(scene)), copy.deepcopy(scene)):
            np.testing.assert_allclose(renderer.render(version, FRONT).depth, expected, rtol=1e-6)

    def test_textures_and_vertex_colours(self):
        scene = penumbra.Scene()
        texture = np.uint8([[[0, 200, 0]]])
        scene.add_mesh(SQUARE, SQUARE_FACES, uvs=SQUARE[:, :2], material=penumbra.Material(texture=texture, unlit=True))
        scene.add_mesh([[3, 3, 0]], colors=[[10, 20, 250]])
        color = penumbra.render(scene, FRONT, point_size=6).color
        self.assertEqual([color[40, 40].tolist(), color[10, 70].tolist()], [[0, 200, 0], [10, 20, 250]])

    def test_what_looks_like_a_trimesh(self):
        visual = SimpleNamespace(kind="face", face_colors=np.uint8([[255, 0, 0, 255], [0, 0, 255, 255]]))
        color = penumbra.render(SimpleNamespace(vertices=SQUARE, faces=SQUARE_FACES, visual=visual), FRONT).color
        self.assertEqual([color[45, 45].argmax(), color[35, 35].argmax()], [0, 2])

    def test_a_frame_does_not_depend_on_those_before_it(self):
        scene, cameras = penumbra.Scene(SAMPLE), penumbra.Camera().orbit(3)
        frames = penumbra.Renderer(**SMALL).render_many(scene, cameras)
        np.testing.assert_array_equal(frames[2].color, penumbra.render(scene, cameras[2], **SMALL).color)

    def test_memory_stays_flat(self):
        scene, renderer = penumbra.Scene(SAMPLE), penumbra.Renderer(**SMALL)
        sun = scene.node("sun")

        def resident_after(frames):
            for azimuth in range(frames):
                sun.set_vertices(sun.vertices())
                draw(renderer, scene, azimuth)
            return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

        before = resident_after(200)
        self.assertLess(resident_after(400), before + 6e6)


class Concurrency(CommandCase):
    def test_threads_and_processes_give_the_same_frames(self):
        scene, renderer = penumbra.Scene(SAMPLE), penumbra.Renderer(**SMALL)
        jobs = [(renderer, scene, azimuth) for azimuth in (0, 90, 180, 270)]
        expected = [draw(*job).color for job in jobs]
        with ThreadPoolExecutor(3) as pool:
            np.testing.assert_array_equal([frame.color for frame in pool.map(draw, *zip(*jobs))], expected)
        for method in ("fork", "spawn"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                np.testing.assert_array_equal([frame.color for frame in pool.starmap(draw, jobs)], expected)

    def test_a_child_inherits_a_renderer_that_another_thread_is_using(self):
        scene, renderer = penumbra.Scene(SAMPLE), penumbra.Renderer(**SMALL)
        expected, stop = draw(renderer, scene, 0).color, threading.Event()

        def keep_drawing():
            while not stop.is_set():
                draw(renderer, scene, 50)

        other = threading.Thread(target=keep_drawing)
        other.start()
        self.addCleanup(other.join)
        self.addCleanup(stop.set)
        for _ in range(10):
            child = multiprocessing.get_context("fork").Process(
                target=lambda: np.testing.assert_array_equal(draw(renderer, scene, 0).color, expected)
            )
            child.start()
            child.join(60)
            child.kill()
            self.assertEqual(child.exitcode, 0)


EGL_VENDOR = """
import ctypes, json, os, sys, penumbra
def vendor():
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetPlatformDisplay.restype, egl.eglQueryString.restype = ctypes.c_void_p, ctypes.c_char_p
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))
    egl.eglInitialize(display, None, None)
    return (egl.eglQueryString(display, 0x3053) or b"").decode()
"""


class Activation(CommandCase):
    def python(self, script, **variables):
        environment = {name: value for name, value in os.environ.items() if "EGL" not in name} | variables
        return subprocess.run(
            [sys.executable, "-c", EGL_VENDOR + script], env=environment, capture_output=True, text=True
        )

    def test_it_covers_egl_and_osmesa(self):
        done = self.python("""
penumbra.activate(gl_version="4.1")
penumbra.activate()
ctypes.CDLL("libOSMesa.so"), ctypes.CDLL("libOSMesa.so.8")
folders = {os.path.dirname(line.split()[-1]) for line in open("/proc/self/maps") if "OSMesa" in line}
print(json.dumps([vendor(), os.environ["MUJOCO_GL"], os.environ["PENUMBRA_GL_VERSION"], *folders]))""")
        self.assertEqual(
            json.loads(done.stdout), ["Penumbra", "egl", "4.1", os.path.realpath(os.environ["PENUMBRA_BUILD"])]
        )

    def test_rendering_leaves_the_programs_choice_of_driver_alone(self):
        done = self.python(f"penumbra.render({str(SAMPLE)!r}); print(vendor()); penumbra.render({str(SAMPLE)!r})")
        self.assertEqual((done.stdout, done.returncode), ("Mesa Project\n", 0))

    def test_rendering_leaves_the_programs_context_current(self):
        done = self.python(f"""
penumbra.activate("osmesa")
gl = ctypes.CDLL("libOSMesa.so.8")
gl.OSMesaCreateContext.restype = gl.OSMesaGetCurrentContext.restype = ctypes.c_void_p
context, pixel = gl.OSMesaCreateContext(0x1908, None), ctypes.c_uint()
gl.OSMesaMakeCurrent(ctypes.c_void_p(context), ctypes.byref(pixel), 0x1401, 1, 1)
print(penumbra.render({str(SAMPLE)!r}).depth.any(), gl.OSMesaGetCurrentContext() == context)""")
        self.assertEqual(done.stdout, "True True\n")

    def test_too_late(self):
        self.assertRegex(self.python("vendor(); penumbra.activate()").stderr, "too late: the driver .*libEGL_mesa")
        self.assertIn(
            "too late: EGL has",
            self.python("vendor(); penumbra.activate()", __EGL_VENDOR_LIBRARY_FILENAMES="/absent.json").stderr,
        )
        self.assertIn("too late: mujoco", self.python("sys.modules['mujoco'] = sys; penumbra.activate()").stderr)
