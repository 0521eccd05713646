"""Collada and FBX."""

import base64

import numpy as np
from command_case import FOUR_COLOURS, SQUARE, ModelCase, dimmed, png_of, zip_of
from scene_files import collada, fbx, layer, leaves, properties, source, words

RED = "<diffuse><color>1 0 0 1</color></diffuse>"


class Collada(ModelCase):
    def file(self, **parts):
        return self.write("m.dae", collada(**parts))

    def test_each_kind_of_face(self):
        for faces in (
            ("triangles", "<p>0 1 2 0 2 3</p>"),
            ("polygons", "<p>0 1 2</p><p>0 2 3</p>"),
            ("trifans", "<p>0 1 2 3</p>"),
            ("tristrips", "<p>0 1 3 2</p>"),
        ):
            self.assertEqual(self.colours(self.file(faces=faces)), "WWWW", faces)
        small = SQUARE * 0.4
        points = np.vstack([SQUARE * 3, small - [1, 0, 0], small + [1, 0, 0], small + [1, 1.5, 0]])
        holed = self.file(
            points=points, faces=("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h><h>11 10 9 8</h><h>12 13 14 15</h></ph>")
        )
        self.assertEqual(self.colours(holed, at=[(-1, 0), (0, 0), (1, 0), (2, 0), (1, 0.7), (1, 1.5)]), "KWKWWK")

    def test_tiling_in_a_file_and_in_an_archive(self):
        extra = "<extra><technique><repeatU>0.5</repeatU><offsetU>0,5</offsetU></technique></extra>"
        shader = f'<diffuse><texture texture="i">{extra}</texture></diffuse>'
        archive = zip_of({"a/m.dae": collada(shader=shader), "a/my maps/t.png": png_of(FOUR_COLOURS)})
        self.assertEqual(self.colours(self.write("m.zae", archive)), "GGYY")
        self.write("my maps/t.png", png_of(FOUR_COLOURS))
        self.assertEqual(self.colours(self.file(shader=shader)), "GGYY")

    def test_vertex_colours_and_transparency(self):
        for colours, seen in (([1, 1, 1], "R"), ([255, 255, 255], "R"), ([0, 200, 0], "G")):
            self.assertEqual(self.colour(self.file(shader=RED, colours=colours)), seen)
        solid = self.picture(self.file(shader=RED))[40, 40, 0]
        for mode, colour, amount, share in (
            ("A_ONE", "1 1 1 1", 0, 1),
            ("A_ONE", "0 0 0 0.5", 1, 0.5),
            ("RGB_ZERO", "1 1 1 1", 0.75, 0.25),
        ):
            shader = f'{RED}<transparent opaque="{mode}"><color>{colour}</color></transparent>'
            shader += f"<transparency><float>{amount}</float></transparency>"
            self.assertAlmostEqual(self.picture(self.file(shader=shader))[40, 40, 0], dimmed(solid, share), delta=2)

    def test_an_animated_joint_makes_a_whole_turn(self):
        libraries = f"""<library_controllers><controller id="controller"><skin source="#geometry">
            <bind_shape_matrix>1 0 0 2 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
            {source("j", ["bone"], "Name")}{source("b", [np.eye(4)])}{source("w", [1])}
            <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
            <vertex_weights><input semantic="JOINT" source="#j"/><input semantic="WEIGHT" source="#w" offset="1"/>
            <vcount>1 1 1 1</vcount><v>{words([0] * 8)}</v></vertex_weights></skin></controller></library_controllers>
            <library_animations><animation>{source("t", [0, 4])}{source("a", [0, 360])}
            <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#a"/></sampler>
            <channel source="#s" target="joint/turn.ANGLE"/></animation></library_animations>"""
        joint = '<node id="joint" sid="bone"><rotate sid="turn">0 0 1 0</rotate></node>'
        model = self.file(libraries=libraries, nodes=joint, use="controller")
        self.assertEqual(self.extent(model), [1, 3, -1, 1])
        self.assertEqual(self.extent(model, "--animation-time=1"), [-1, 1, 1, 3])

    def test_damage(self):
        for cause, text in (
            ("truncated", collada()[:-30]),
            ("outermost XML element is 'html'", "<html/>"),
            ("fewer indices", collada(faces=("polylist", "<vcount>5</vcount><p>0 1 2 3</p>"))),
            ("cycle", collada(steps='<instance_node url="#n"/>')),
            ("another file", collada(steps='<instance_node url="other.dae#n"/>')),
        ):
            self.assert_unreadable(cause, "m.dae", text)


class Fbx(ModelCase):
    MATERIAL = ("Material", [3, "Material::red", ""], [properties(DiffuseColor=(1, 0, 0))])

    def both(self, **parts):
        return [self.write(f"{binary}.fbx", fbx(**parts, binary=binary)) for binary in (False, True)]

    def test_pivots_and_the_geometric_transform(self):
        node = {
            "Lcl_Rotation": (0, 0, 45),
            "PreRotation": (0, 0, 45),
            "RotationPivot": (1, 0, 0),
            "GeometricScaling": (2, 1, 1),
        }
        for model in self.both(node=node):
            self.assertEqual(self.extent(model), [0, 2, -3, 1])

    def test_vertex_colours(self):
        for colour, seen in (([1, 1, 1, 1], "R"), ([0, 0, 255, 255], "B")):
            colours = layer("Color", "ByVertice", Colors=np.float64([colour] * 4))
            for model in self.both(layers=[colours], objects=[self.MATERIAL], links=[(3, 2)]):
                self.assertEqual(self.colour(model), seen)

    def test_an_embedded_texture_is_tiled(self):
        placement = properties(Scaling=(0.5, 1, 1), Translation=(0.5, 0, 0))
        texture = ("Texture", [4, "Texture::", ""], [placement, *leaves(RelativeFilename="gone.png")])
        for binary, content in ((True, png_of(FOUR_COLOURS)), (False, base64.b64encode(png_of(FOUR_COLOURS)).decode())):
            video = ("Video", [5, "Video::", "Clip"], leaves(RelativeFilename="gone.png", Content=content))
            model = fbx(
                objects=[self.MATERIAL, texture, video], links=[(3, 2), (4, 3, "DiffuseColor"), (5, 4)], binary=binary
            )
            self.assertEqual(self.colours(self.write("m.fbx", model)), "GGYY")

    def test_a_blend_shape_and_an_animated_joint(self):
        everything = np.int32([0, 1, 2, 3])
        keys = leaves(KeyTime=np.int64([0, 2 * 46186158000]), KeyValueFloat=np.float32([0, 4]))
        objects = [
            ("Model", [10, "Model::bone", "LimbNode"], []),
            ("Deformer", [11, "", "Skin"], []),
            ("Deformer", [12, "", "Cluster"], leaves(Indexes=everything, Weights=np.ones(4), Transform=np.eye(4))),
            ("Deformer", [13, "", "BlendShape"], []),
            ("Deformer", [14, "", "BlendShapeChannel"], leaves(DeformPercent=50.0)),
            ("Geometry", [15, "", "Shape"], leaves(Indexes=everything, Vertices=np.float64(SQUARE))),
            ("AnimationStack", [16, "AnimStack::walk", ""], []),
            ("AnimationLayer", [17, "", ""], []),
            ("AnimationCurveNode", [18, "", ""], []),
            ("AnimationCurve", [19, "", ""], keys),
        ]
        links = [
            (11, 1),
            (12, 11),
            (10, 12),
            (13, 1),
            (14, 13),
            (15, 14),
            (17, 16),
            (18, 17),
            (18, 10, "Lcl Translation"),
            (19, 18, "d|Y"),
        ]
        for model in self.both(objects=objects, links=links):
            self.assertEqual(self.extent(model, "--animation-time=1"), [-1.5, 1.5, 0.5, 3.5])

    def test_damage(self):
        self.assert_unreadable("truncated", "m.fbx", fbx()[:-60])
        self.assert_unreadable("truncated", "m.fbx", fbx(binary=True)[:-60])
        self.assert_unreadable("not an FBX file", "m.fbx", "<html>")
        surface = ("Model", [3, "Model::hull", "NurbsSurface"], [])
        self.assert_unreadable("'hull': NURBS.*--allow-missing", "m.fbx", fbx(objects=[surface]))
