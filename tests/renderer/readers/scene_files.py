"""Small Collada, FBX and IFC files."""

import struct
import zlib

import numpy as np
from command_case import SQUARE

UVS = (SQUARE[:, :2] + 1) / 2


def words(values):
    return " ".join(map(str, np.ravel(values).tolist()))


def source(name, values, kind="float"):
    accessor = f'<technique_common><accessor stride="{np.size(values[0])}"/></technique_common>'
    return f'<source id="{name}"><{kind}_array>{words(values)}</{kind}_array>{accessor}</source>'


def collada(*, points=SQUARE, faces=None, shader="", colours=None, steps="", nodes="", libraries="", use="geometry"):
    inputs = '<input semantic="VERTEX" source="#v"/><input semantic="TEXCOORD" source="#uv"/>'
    inputs += '<input semantic="COLOR" source="#c"/>' if colours else ""
    kind, indices = faces or ("polylist", "<vcount>4</vcount><p>0 1 2 3</p>")
    binding = '<bind_material><technique_common><instance_material symbol="s" target="#m"/>'
    binding += "</technique_common></bind_material>"
    return f"""<COLLADA><asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>{libraries}
    <library_images><image id="i"><init_from>my%20maps/t.png</init_from></image></library_images>
    <library_effects><effect id="e"><profile_COMMON><technique>
    <lambert>{shader}</lambert></technique></profile_COMMON></effect></library_effects>
    <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
    <library_geometries><geometry id="geometry"><mesh>
    {source("p", points)}{source("uv", np.resize(UVS, (len(points), 2)))}{source("c", [colours] * 4) if colours else ""}
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices><{kind} material="s">{inputs}{indices}</{kind}>
    </mesh></geometry></library_geometries><library_visual_scenes><visual_scene>
    <node id="n">{steps}<instance_{use} url="#{use}">{binding if shader else ""}</instance_{use}></node>{nodes}
    </visual_scene></library_visual_scenes></COLLADA>"""


# An FBX record is a name, its values, and its children.
def properties(**values):
    return (
        "Properties70",
        [],
        [("P", [key.replace("_", " "), "", "", "", *np.ravel(value).tolist()], []) for key, value in values.items()],
    )


def leaves(**values):
    return [(key, [value], []) for key, value in values.items()]


def layer(name, mapping, **values):
    return (
        f"LayerElement{name}",
        [0],
        leaves(MappingInformationType=mapping, ReferenceInformationType="Direct", **values),
    )


def fbx(*, points=SQUARE, node=None, layers=(), objects=(), links=(), binary=False):
    """The square is node 2. Each link is two ids, and perhaps a property."""
    mesh = leaves(Vertices=np.float64(points), PolygonVertexIndex=np.int32([0, 1, 2, -4]))
    mesh += [layer("UV", "ByPolygonVertex", UV=np.float64(UVS)), *layers]
    square = [
        ("Geometry", [1, "Geometry::", "Mesh"], mesh),
        ("Model", [2, "Model::square", "Mesh"], [properties(**node or {})]),
    ]
    connections = [("C", ["OP" if len(link) > 2 else "OO", *link], []) for link in [(1, 2), (2, 0), *links]]
    records = [("Objects", [], [*square, *objects]), ("Connections", [], connections)]
    return (
        _binary_list(records, b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7500))
        if binary
        else _text_list(records)
    )


def _text_list(records):
    def spelled(value):
        if isinstance(value, np.ndarray):
            return f"*{value.size} {{ a: {words(value).replace(' ', ',')} }}"
        return f'"{value}"' if isinstance(value, str) else str(value)

    lines = (
        f"{name}: {', '.join(map(spelled, values))}" + (f" {{\n{_text_list(below)}}}" if below else "")
        for name, values, below in records
    )
    return "; A comment.\n" + "".join(line + "\n" for line in lines)


def _binary_list(records, file):
    def packed(value):
        if isinstance(value, np.ndarray):
            deflated = zlib.compress(value.tobytes())
            return value.dtype.char.encode() + struct.pack("<3I", value.size, 1, len(deflated)) + deflated
        if isinstance(value, str | bytes):
            data = value.encode() if isinstance(value, str) else value
            return b"S" + struct.pack("<I", len(data)) + data
        return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)

    for name, values, below in records:
        start, data = len(file), b"".join(map(packed, values))
        file += struct.pack("<3QB", 0, len(values), len(data), len(name)) + name.encode() + data
        file = _binary_list(below, file) if below else file
        file = file[:start] + struct.pack("<Q", len(file)) + file[start + 8 :]
    return file + bytes(25)


def ifc(entities, site=(0, 0, 0), schema="IFC4"):
    """One product, #10, whose body is the item #20. #1 is the origin, #2 the frame there, and #3 is up."""
    return f"""ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('{schema}'));\nENDSEC;\nDATA;
#1=IFCCARTESIANPOINT((0.,0.,0.));#2=IFCAXIS2PLACEMENT3D(#1,$,$);#3=IFCDIRECTION((0.,0.,1.));
#4=IFCCARTESIANPOINT({tuple(site)});#5=IFCAXIS2PLACEMENT3D(#4,$,$);#6=IFCLOCALPLACEMENT($,#5); /* A site; it's */
#7= IFCLOCALPLACEMENT(#6,#2);
#10=IFCWALL('id',$,'Au\\X2\\00DF\\X0\\en; it''s',$,$,#7,#11,$);#11=IFCPRODUCTDEFINITIONSHAPE($,$,(#12));
#12=IFCSHAPEREPRESENTATION($,'Body','Any',(#20));
{entities}
ENDSEC;\nEND-ISO-10303-21;\n"""
