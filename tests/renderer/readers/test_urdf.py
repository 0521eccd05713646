"""URDF, and the positions of joints."""

import pickle

import numpy as np
import penumbra
from command_case import FOUR_COLOURS, FRONT, SQUARE_OBJ, ModelCase, png_of
from scene_files import collada

QUARTER_TURN = np.pi / 2


def link(name, shape, more=""):
    return f'<link name="{name}"><visual><geometry>{shape}</geometry>{more}</visual></link>'


def joint(name, kind, parent, child, more=""):
    return f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{more}</joint>'


def robot(*elements):
    return f'<robot name="r">{"".join(elements)}</robot>'


ARM = robot(
    '<link name="base"/><link name="upper"/>',
    link("hand", '<box size="2 1 1"/>', '<origin xyz="1 0 0"/>'),
    link("thumb", '<sphere radius="0.2"/>'),
    joint("shoulder", "revolute", "base", "upper", '<axis xyz="0 0 2"/>'),
    joint("reach", "prismatic", "upper", "hand", '<origin xyz="1 0 0"/>'),
    joint(
        "pinch",
        "prismatic",
        "hand",
        "thumb",
        '<origin xyz="1 0 0"/><axis xyz="0 0 1"/><mimic joint="reach" multiplier="2" offset="0.1"/>',
    ),
)


class Joints(ModelCase):
    def test_the_flag(self):
        model = self.write("arm.urdf", ARM)
        self.assertEqual(self.extent(model), [1, 3, -0.5, 0.5])
        self.assertEqual(
            self.extent(model, f"--joint=shoulder={QUARTER_TURN}", "--joint", "reach=-3"), [-0.5, 0.5, -2, 0]
        )
        self.assertAlmostEqual(self.depth_of(model, *FRONT, "--joint=shoulder=0,reach=1").max(), 9.5, places=4)
        for cause, value in (
            ("named 'elbow'.*shoulder, reach", "elbow=1"),
            ("mimics 'reach'", "pinch=1"),
            ("NAME=VALUE", "1"),
        ):
            self.assert_refused(cause, "render", model, f"--joint={value}")

    def test_python(self):
        path = self.write("arm.urdf", ARM)
        scene = penumbra.Scene(path)
        scene.set_joints([QUARTER_TURN, 0])
        scene = pickle.loads(pickle.dumps(scene))
        scene.set_joints({"reach": 1})
        self.assertEqual(dict(scene.joints), {"shoulder": QUARTER_TURN, "reach": 1})
        np.testing.assert_allclose(scene.bounds, [(-0.5, 2, -0.5), (0.5, 4, 2.3)], atol=1e-6)
        self.assertEqual(list(penumbra.render(scene, resolution=(8, 8)).id_names.values()), ["hand", "thumb"])

        second = scene.add(path)
        second.set_joints({"reach": 2})
        self.assertEqual(second.joints["reach"], 2)
        self.assertAlmostEqual(scene.bounds[1, 0], 5)
        with self.assertRaisesRegex(penumbra.Error, "several robots"):
            scene.set_joints({"reach": 0})
        manifest = penumbra.batch(path, self.folder / "out", joint={"reach": 1}, resolution=(8, 8))
        self.assertEqual(manifest["settings"]["model"]["joints"], {"reach": 1})

    def test_damage(self):
        links = '<link name="a"/>' + link("b", '<sphere radius="1"/>')
        for cause, text in (
            ("joint 'j': its child link 'c' does not exist", robot(links, joint("j", "fixed", "a", "c"))),
            ("cycle", robot(links, joint("j", "fixed", "a", "b"), joint("k", "fixed", "b", "a"))),
            ("mimics itself", robot(links, joint("j", "revolute", "a", "b", '<mimic joint="j"/>'))),
            ("link 'a'.*has 2 numbers", robot(link("a", '<box size="1 1"/>'))),
            ("xacro", robot(link("a", '<sphere radius="${r}"/>'))),
        ):
            self.assert_unreadable(cause, "m.urdf", text)


class Visuals(ModelCase):
    GREEN = '<material name="green"><color rgba="0 1 0 1"/></material>'

    def with_mesh(self, name, folder="kit/urdf", fields=""):
        return self.write(
            f"{folder}/m.urdf",
            robot(self.GREEN, link("a", f'<mesh filename="{name}" {fields}/>', '<material name="green"/>')),
        )

    def test_shapes(self):
        turned = f'<origin rpy="{QUARTER_TURN} 0 {QUARTER_TURN}"/>'
        self.assertEqual(
            self.extent(self.write("m.urdf", robot(link("a", '<cylinder radius="1" length="4"/>', turned)))),
            [-2, 2, -1, 1],
        )
        self.write("t.png", png_of(FOUR_COLOURS))
        box = link("a", '<box size="2 2 2"/>', '<material name="m"><texture filename="t.png"/></material>')
        self.assertEqual(self.colours(self.write("m.urdf", robot(box))), "RGBY")

    def test_a_mesh_keeps_its_own_look_and_colladas_unit(self):
        self.write("kit/meshes/plain.obj", SQUARE_OBJ)
        model = self.with_mesh("../meshes/plain.obj", fields='scale="-2 1 1"')
        self.assertEqual((self.colour(model), self.extent(model)), ("G", [-2, 2, -1, 1]))
        self.write("kit/meshes/a/m.dae", collada(shader='<diffuse><texture texture="i"/></diffuse>'))
        self.write("kit/meshes/a/my maps/t.png", png_of([[[255, 0, 0]]]))
        model = self.with_mesh("package://kit/meshes/a/m.dae")
        self.assertEqual((self.colour(model), self.extent(model)), ("R", [-0.5, 0.5, -0.5, 0.5]))
        self.assert_refused("one of the inputs", "render", model, "--output=kit/meshes/a/my maps/t.png")

    def test_it_reads_its_own_package_and_no_other(self):
        self.write("kit-main/package.xml", "<package><name> kit </name></package>")
        self.write("kit-main/parts/m.obj", SQUARE_OBJ)
        self.write("other/parts/m.obj", SQUARE_OBJ)
        self.assertEqual(self.colour(self.with_mesh("package://kit/parts/m.obj", "kit-main/a/b")), "G")
        for name in (
            "package://other/parts/m.obj",
            "package://kit/../other/parts/m.obj",
            f"package://{self.folder.name}/other/parts/m.obj",
        ):
            model = self.with_mesh(name, "kit-main/a/b")
            self.assert_refused("m.obj.*--confine", "render", model, "--depth=d.npy")
            self.assertEqual(self.colour(model, "--confine=."), "G")

    def test_a_plain_path_may_start_above_it_but_reads_no_more_than_before(self):
        for path in ("kit/meshes/m.obj", "kit/private/m.obj", "whole/parts/m.obj"):
            self.write(path, SQUARE_OBJ)
        self.write("whole/package.xml", "<package/>")
        self.assertEqual(self.colour(self.with_mesh("meshes/m.obj")), "G")
        self.assertEqual(self.colour(self.with_mesh("parts/m.obj", "whole/a/b")), "G")
        self.assert_refused("private/m.obj", "render", self.with_mesh("private/m.obj"), "--depth=d.npy")

    def test_a_missing_mesh_fails_every_output_unless_allowed(self):
        model = self.write("m.urdf", robot(link("a", '<box size="2 2 2"/>'), link("b", '<mesh filename="gone.stl"/>')))
        self.assert_refused("mesh 'gone.stl'.*--allow-missing", "render", model, "--depth=d.npy")
        self.assertEqual(self.extent(model, "--allow-missing"), [-1, 1, -1, 1])
