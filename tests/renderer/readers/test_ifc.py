"""IFC."""

import json

import numpy as np
from command_case import FRONT, ModelCase, zip_of
from scene_files import ifc

SLAB = "#30=IFCEXTRUDEDAREASOLID(#31,#2,#3,2.);#31=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,6.,4.);"
TRIANGLE = "#21=IFCCARTESIANPOINTLIST3D(((0.,0.,1.),(4.,0.,1.),(0.,2.,1.)));"


class Ifc(ModelCase):
    def heights(self, entities):
        """Of what is seen from above; 0 for nothing."""
        depth = self.depth_of(self.write("m.ifc", ifc(entities)), *FRONT)
        return np.where(depth > 0, 10 - depth, 0)

    def assert_volume(self, volume, entities):
        self.assertAlmostEqual(self.heights(entities).sum() / 100, volume, delta=0.02 * volume, msg=entities)

    def test_a_sites_placement_its_names_and_an_archive(self):
        text = ifc(SLAB.replace("#30", "#20"), site=(1, 2, 0), schema="IFC2X3")
        for model in (self.write("m.ifc", text), self.write("m.ifczip", zip_of({"m.ifc": text}))):
            self.assertEqual(self.extent(model, "--sidecar=s.json"), [-2, 4, 0, 4])
        self.assertEqual(json.loads((self.folder / "s.json").read_text())["ids"], {"1": "Außen; it's id"})

    def test_profiles(self):
        for area, profile in (
            (np.pi * (9 - 4), "CIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,3.,1.)"),
            (24 - 8, "RECTANGLEHOLLOWPROFILEDEF(.AREA.,$,$,6.,4.,1.,$,$)"),
            (8 + 4, "ISHAPEPROFILEDEF(.AREA.,$,$,4.,6.,1.,1.,$)"),
            (6 + 3, "LSHAPEPROFILEDEF(.AREA.,$,$,6.,4.,1.,$,$,$)"),
            (6 + 6, "USHAPEPROFILEDEF(.AREA.,$,$,6.,4.,1.,1.,$,$,$)"),
            (4 + 5, "TSHAPEPROFILEDEF(.AREA.,$,$,6.,4.,1.,1.,$,$,$,$,$)"),
            (
                np.pi * 4.5,
                "ARBITRARYCLOSEDPROFILEDEF(.AREA.,$,#22);#23=IFCCARTESIANPOINTLIST2D(((3.,0.),(0.,3.),(-3.,0.)));"
                "#22=IFCINDEXEDPOLYCURVE(#23,(IFCARCINDEX((1,2,3)),IFCLINEINDEX((3,1))),$)",
            ),
            (
                np.pi * 4.5,
                "ARBITRARYCLOSEDPROFILEDEF(.AREA.,$,#22);#22=IFCCOMPOSITECURVE((#23),.F.);"
                "#23=IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.F.,#24);#25=IFCCIRCLE(#2,3.);"
                "#24=IFCTRIMMEDCURVE(#25,(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(3.14159)),.T.,.PARAMETER.)",
            ),
        ):
            self.assert_volume(area, f"#20=IFCEXTRUDEDAREASOLID(#21,#2,#3,1.);#21=IFC{profile};")

    def test_other_solids(self):
        points = (
            "#22=IFCCARTESIANPOINT((0.,0.,1.));#23=IFCCARTESIANPOINT((4.,0.,1.));#24=IFCCARTESIANPOINT((0.,2.,1.));"
        )
        for volume, entities in (
            (4, f"#20=IFCTRIANGULATEDFACESET(#21,$,$,((1,2,3)),$);{TRIANGLE}"),
            (4, f"#20=IFCPOLYGONALFACESET(#21,$,(#22),(3,2,1));#22=IFCINDEXEDPOLYGONALFACE((1,2,3));{TRIANGLE}"),
            (
                4,
                "#20=IFCFACETEDBREP(#21);#21=IFCCLOSEDSHELL((#25));#25=IFCFACE((#26));#26=IFCFACEBOUND(#27,.T.);"
                f"#27=IFCPOLYLOOP((#22,#23,#24));{points}",
            ),
            (6, "#20=IFCCSGSOLID(#21);#21=IFCBLOCK(#2,1.,2.,3.);"),
            (
                4 * (1 + np.pi / 2) + 2 * 4 - 4,
                f"#20=IFCSWEPTDISKSOLID(#21,1.,$,$,$);#21=IFCPOLYLINE((#22,#23));{points}",
            ),
            (
                12,
                "#20=IFCMAPPEDITEM(#21,#23);#21=IFCREPRESENTATIONMAP(#2,#22);#22=IFCSHAPEREPRESENTATION($,$,$,(#30));"
                f"#23=IFCCARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM($,$,#1,0.5,$,0.5,1.);{SLAB}",
            ),
            (
                48,
                "#20=IFCREVOLVEDAREASOLID(#21,#2,#22,6.2832);#22=IFCAXIS1PLACEMENT(#1,#23);#23=IFCDIRECTION((0.,1.,0.));"
                "#21=IFCRECTANGLEPROFILEDEF(.AREA.,$,#24,3.,3.395);#24=IFCAXIS2PLACEMENT2D(#25,$);#25=IFCCARTESIANPOINT((1.5,0.));",
            ),
        ):
            self.assert_volume(volume, entities)

    def test_openings_go_through_or_leave_a_recess(self):
        def opening(number, corner, size):
            return (
                f"#{number}0=IFCOPENINGELEMENT('o',$,$,$,$,#{number}1,#{number}2,$);#{number}1=IFCLOCALPLACEMENT(#7,#{number}5);"
                f"#{number}2=IFCPRODUCTDEFINITIONSHAPE($,$,(#{number}3));#{number}3=IFCSHAPEREPRESENTATION($,'Body',$,(#{number}4));"
                f"#{number}4=IFCBLOCK(#2,{size});#{number}5=IFCAXIS2PLACEMENT3D(#{number}6,$,$);"
                f"#{number}6=IFCCARTESIANPOINT({corner});#{number}7=IFCRELVOIDSELEMENT('v',$,$,$,#10,#{number}0);"
            )

        expected = np.zeros((80, 80))
        expected[20:60, 10:70] = 2
        expected[30:50, 35:70] = 1.5
        expected[30:40, 30:40] = 0
        cuts = opening(4, (-1, 0, 0), "1.,1.,2.") + opening(5, (-0.5, -1, 1.5), "9.,2.,9.")
        np.testing.assert_allclose(self.heights(SLAB.replace("#30", "#20") + cuts), expected, atol=1e-5)

    def test_half_spaces_clip(self):
        plane = "#22=IFCPLANE(#23);#23=IFCAXIS2PLACEMENT3D(#24,$,$);#24=IFCCARTESIANPOINT((0.,0.,1.));"
        clipped = f"#20=IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,#30,#21);{SLAB}{plane}"
        self.assert_volume(24, clipped + "#21=IFCHALFSPACESOLID(#22,.F.);")
        self.assert_volume(48, clipped + "#21=IFCHALFSPACESOLID(#22,.T.);")
        self.assert_volume(
            48 - np.pi * 4, clipped + "#21=IFCPOLYGONALBOUNDEDHALFSPACE(#22,.F.,#2,#25);#25=IFCCIRCLE(#2,2.);"
        )

    def test_colours_of_items_and_of_materials(self):
        style = "#40=IFCSURFACESTYLE($,.BOTH.,(#41));#41=IFCSURFACESTYLESHADING(#42,$);#42=IFCCOLOURRGB($,0.,1.,0.);"
        of_material = """#43=IFCSTYLEDITEM($,(#40),$);#44=IFCSTYLEDREPRESENTATION($,$,$,(#43));#46=IFCMATERIAL('m');
            #45=IFCMATERIALDEFINITIONREPRESENTATION($,$,(#44),#46);#47=IFCMATERIALLIST((#46));
            #48=IFCRELASSOCIATESMATERIAL('r',$,$,$,(#10),#47);"""
        for use in ("#43=IFCSTYLEDITEM(#20,(#44),$);#44=IFCPRESENTATIONSTYLEASSIGNMENT((#40));", of_material):
            self.assertEqual(self.colour(self.write("m.ifc", ifc(SLAB.replace("#30", "#20") + style + use))), "G")

    def test_what_is_not_drawn_is_named(self):
        self.assert_unreadable("IFC4's IFCSECTIONEDSPINE is not drawn", "m.ifc", ifc("#20=IFCSECTIONEDSPINE($,$,$);"))
        self.assert_unreadable("#10: it is damaged: #20 does not exist", "m.ifc", ifc(""))
        self.assert_unreadable("cycle", "m.ifc", ifc("#20=IFCCSGSOLID(#20);"))
        self.assert_unreadable("truncated", "m.ifc", ifc(SLAB)[:-40])
