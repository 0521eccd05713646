"""3MF packages."""

from command_case import FOUR_COLOURS, SQUARE, ModelCase, png_of, zip_of

RELATIONSHIPS = """<Relationships><Relationship Target="/Metadata/thumbnail.png" Type="http://x/thumbnail"/>
    <Relationship Target="/3D/My%20Part.model" Type="http://x/3dmodel"/></Relationships>"""
VERTICES = "<vertices>" + "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in SQUARE) + "</vertices>"
TEXTURE = """<m:texture2d id="5" path="/3D/t.png"/><m:texture2dgroup id="6" texid="5"><m:tex2coord u="0" v="0"/>
    <m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/></m:texture2dgroup>"""
HALVES = [(0.5, -0.5), (-0.5, 0.5)]


def square(fields='id="1"', first="", second=""):
    triangles = f'<triangle v1="0" v2="1" v3="2" {first}/><triangle v1="0" v2="2" v3="3" {second}/>'
    return f"<object {fields}><mesh>{VERTICES}<triangles>{triangles}</triangles></mesh></object>"


def part(resources, items='<item objectid="1"/>', fields=""):
    return f"<model {fields}><resources>{resources}</resources><build>{items}</build></model>"


def package(model, others=None, zip64=False):
    entries = {"_rels/.rels": RELATIONSHIPS, "3D/my part.model": model, "Metadata/thumbnail.png": "?"}
    return zip_of(entries | (others or {}), zip64)


class ThreeMf(ModelCase):
    def file(self, *arguments, **options):
        return self.write("m.3mf", package(*arguments, **options))

    def test_parts_in_several_files_of_a_zip64_archive(self):
        component = '<component p:path="/3D/Objects/a.model" objectid="1" transform="0 1 0 -2 0 0 0 0 1 0 0 0"/>'
        item = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 1 2 0"/>'
        root = part(f'<object id="1"><components>{component}</components></object>', item)
        model = self.file(root, {"3D/Objects/a.model": part(square(), "")}, zip64=True)
        self.assertEqual(self.extent(model), [-1, 3, 1, 3])

    def test_colours(self):
        groups = """<basematerials id="2"><base displaycolor="#FF0000"/>
            <base displaycolor="#00FF00FF"/></basematerials>
            <m:colorgroup id="3"><m:color color="#0000FF"/></m:colorgroup>
            <m:compositematerials id="4" matid="2" matindices="0 1">
            <m:composite values="1 1"/></m:compositematerials>"""
        for first, seen in (('p1="1"', "GR"), ('pid="3" p1="0"', "BR"), ('pid="4" p1="0"', "YR")):
            model = self.file(part(groups + square('id="1" pid="2" pindex="0"', first)))
            self.assertEqual(self.colours(model, at=HALVES), seen)

    def test_a_property_that_does_not_exist(self):
        self.assertEqual(self.colour(self.file(part(square('id="1" pid="9" pindex="0"')))), "W")
        self.assertIn("does not exist", self.warnings)

    def test_a_texture_alone_and_over_a_colour(self):
        corners = ('pid="6" p1="0" p2="1" p3="2"', 'pid="6" p1="0" p2="2" p3="3"')
        mapped = part(TEXTURE + square('id="1"', *corners))
        self.assertEqual(self.colours(self.file(mapped, {"3D/t.png": png_of(FOUR_COLOURS)})), "RGBY")
        self.assert_refused("t.png.*not in the archive.*--allow-missing", "render", self.file(mapped))
        layers = """<m:colorgroup id="3"><m:color color="#0000FF"/></m:colorgroup>
            <m:multiproperties id="7" pids="3 6"><m:multi pindices="0 0"/></m:multiproperties>"""
        for alpha, seen in ((0, "B"), (255, "R")):
            model = part(TEXTURE + layers + square('id="1" pid="7" pindex="0"'))
            self.assertEqual(self.colour(self.file(model, {"3D/t.png": png_of([[[255, 0, 0, alpha]]])})), seen)

    def test_the_modifiers_of_slicers_are_not_drawn(self):
        volume = '<volume firstid="1" lastid="1"><metadata key="volume_type" value="SupportBlocker"/></volume>'
        notes = {"Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volume}</object></config>'}
        self.assertEqual(self.colours(self.file(part(square()), notes), at=HALVES), "WK")
        components = '<component objectid="2"/><component objectid="3" transform="3 0 0 0 3 0 0 0 3 0 0 0"/>'
        model = part(
            square('id="2"') + square('id="3"') + f'<object id="1"><components>{components}</components></object>'
        )
        notes = '<config><object id="1"><part id="3" subtype="modifier_part"/></object></config>'
        self.assertEqual(self.extent(self.file(model, {"Metadata/model_settings.config": notes})), [-1, 1, -1, 1])

    def test_beams_and_slices(self):
        beams = '<b:beamlattice radius="0.5"><b:beams><b:beam v1="0" v2="1" cap2="butt"/></b:beams></b:beamlattice>'
        model = self.file(part(f'<object id="1"><mesh>{VERTICES}{beams}</mesh></object>'))
        self.assertEqual(self.extent(model), [-1.5, 1, -1.5, -0.5])
        ring = '<polygon startv="0"><segment v2="1"/><segment v2="2"/><segment v2="0"/></polygon>'
        stack = f'<s:slicestack id="2"><s:slice ztop="1">{VERTICES}{ring}</s:slice></s:slicestack>'
        model = self.file(part(stack + square('id="1" s:slicestackid="2" s:meshresolution="lowres"')))
        self.assertEqual(self.colours(model, at=HALVES), "WK")

    def test_damage(self):
        loop = '<object id="1"><components><component objectid="1"/></components></object>'
        for cause, content in (
            ("not a ZIP", "text"),
            ("truncated", package(part(square()))[:-40]),
            ("Part.model.*truncated", package(part(square())[:-20])),
            ("no object 1", package(part(""))),
            ("cycle", package(part(loop))),
            (
                "requires the extension.*volumetric",
                package(part(square(), fields='xmlns:v="/volumetric/" requiredextensions="v"')),
            ),
        ):
            self.assert_unreadable(cause, "m.3mf", content)
