"""Decides which C++ function serves each command, and with which arguments."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from registry import Command, Parameter

DEFINITION = re.compile(r"^(?!static\b|template\b)\w[\w *]*[ *](\w+)\(\s*Context&([^)]*)", re.MULTILINE)

SCALAR = r"(?:b|s|i|f|d|ub|us|ui)"
FLOAT_FAMILY = re.compile(
    r"gl(Vertex|TexCoord|MultiTexCoord|Color|SecondaryColor|Normal|FogCoord|Index|RasterPos|WindowPos|VertexAttrib)"
    rf"([1-4]?)(N?){SCALAR}v?"
)
PACKED_FAMILY = re.compile(r"gl(Vertex|TexCoord|MultiTexCoord|Color|SecondaryColor|Normal|VertexAttrib)P([1-4])uiv?")
INTEGER_FAMILY = re.compile(rf"glVertexAttribI([1-4]){SCALAR}v?")
DOUBLE_FAMILY = re.compile(r"glVertexAttribL([1-4])dv?")
UNIFORM_FAMILY = re.compile(r"gl(?:Program)?Uniform([1-4])(f|i|ui|d)v?")
MATRIX_FAMILY = re.compile(r"gl(?:Program)?UniformMatrix([2-4])(?:x([2-4]))?([fd])v")

# The commands that set, and those that read, one parameter chosen by name.
PARAMETERS = "TexParameter|SamplerParameter|Light|TexEnv|TexGen"
SETTER_FAMILY = re.compile(rf"gl({PARAMETERS}|LightModel|Material(?=.v)|Fog|PointParameter)(I?)(?:i|ui|f|d)v?")
GETTER_FAMILY = re.compile(rf"glGet({PARAMETERS}|Material|TexLevelParameter|BufferParameter)(I?)(?:i|ui|i64|f|d)v")
STATE_FAMILY = re.compile(r"glGet(?:Boolean|Integer|Integer64|Float|Double)(i_)?v")
ALWAYS_NORMALIZED = {"Color", "SecondaryColor", "Normal"}
LEADING = {"MultiTexCoord": 1, "VertexAttrib": 1}  # How many parameters come before the components.
UNIFORM_BASES = {"f": "kFloat", "i": "kInt", "ui": "kUint", "d": "kDouble"}


@dataclass(frozen=True)
class Argument:
    type: str
    value: str  # A C++ expression over the command's parameters.
    length: str | None = None  # For a pointer: the registry's expression for the number of elements.


@dataclass(frozen=True)
class Call:
    key: str  # The normalised name of the function to call.
    arguments: list[Argument]
    prelude: str = ""  # Statements that must run first.


@dataclass(frozen=True)
class Function:
    name: str
    selectors: list[int]  # Which of its parameters after the context have the type Selector.


Functions = dict[str, Function]  # By normalised name.


def normalise(name: str) -> str:
    """Makes glTexImage2D and tex_image_2d equal."""
    return name.replace("_", "").lower()


def find_functions(folders: list[Path]) -> Functions:
    """The functions, in any file of those folders, whose first parameter is a Context."""
    paths = sorted(path for folder in folders for path in folder.glob("*.cpp"))
    return {
        normalise(name): Function(name, [i for i, each in enumerate(rest.split(",")[1:]) if "Selector " in each])
        for path in paths
        for name, rest in DEFINITION.findall(path.read_text())
    }


def _forward(parameters: list[Parameter]) -> list[Argument]:
    return [Argument(parameter.type, parameter.name, parameter.length) for parameter in parameters]


def _components(parameters: list[Parameter], count: int) -> list[str]:
    if parameters[0].is_pointer:
        return [f"{parameters[0].name}[{index}]" for index in range(count)]
    return [parameter.name for parameter in parameters]


def _float_call(command: Command, match: re.Match[str]) -> Call:
    family, count, normalized = match[1], int(match[2] or 1), match[3]
    leading = LEADING.get(family, 0)
    convert = "normalized_float" if normalized or family in ALWAYS_NORMALIZED else "static_cast<float>"
    values = [f"{convert}({value})" for value in _components(command.parameters[leading:], count)]
    vector = ", ".join(values + ["0", "0", "0", "1"][count:])
    return Call(normalise(family), [*_forward(command.parameters[:leading]), Argument("Float4", f"Float4{{{vector}}}")])


def _packed_call(command: Command, match: re.Match[str]) -> Call:
    family = match[1]
    leading = _forward(command.parameters[: LEADING.get(family, 0)])
    normalized = "normalized" if family == "VertexAttrib" else str(family in ALWAYS_NORMALIZED).lower()
    word = _components(command.parameters[-1:], 1)[0]
    prelude = f"Float4 unpacked; if (!unpack_attribute(ctx, type, {normalized}, {match[2]}, {word}, unpacked)) return;"
    return Call(normalise(family), [*leading, Argument("Float4", "unpacked")], prelude)


def _integer_call(command: Command, match: re.Match[str]) -> Call:
    count = int(match[1])
    values = [f"static_cast<GLint>({value})" for value in _components(command.parameters[1:], count)]
    vector = ", ".join(values + ["0", "0", "0", "1"][count:])
    return Call("vertexattribi", [*_forward(command.parameters[:1]), Argument("Int4", f"Int4{{{vector}}}")])


def _double_call(command: Command, match: re.Match[str]) -> Call:
    count = int(match[1])
    vector = ", ".join(_components(command.parameters[1:], count) + ["0", "0", "0", "1"][count:])
    return Call("vertexattribl", [*_forward(command.parameters[:1]), Argument("Double4", f"Double4{{{vector}}}")])


def _uniform_shaped(command: Command, base: str, columns: int, rows: int) -> Call:
    names = [parameter.name for parameter in command.parameters]
    place = names.index("location")
    words = columns * rows * (2 if base == "d" else 1)
    is_array = command.parameters[-1].is_pointer
    arguments = [
        *_forward(command.parameters[:place]),
        Argument("UniformShape", f"UniformShape{{UniformShape::{UNIFORM_BASES[base]}, {columns}, {rows}}}"),
        Argument("GLint", "location"),
        Argument("GLsizei", "count" if is_array else "1"),
        Argument("GLboolean", "transpose" if "transpose" in names else "GL_FALSE"),
        Argument("const void*", "static_cast<const void*>(value)", f"count*{words}" if is_array else str(words)),
    ]
    prelude = "" if is_array else f"const {command.parameters[-1].type} value[] = {{{', '.join(names[place + 1 :])}}};"
    return Call("programuniform" if place else "uniform", arguments, prelude)


def _uniform_call(command: Command, match: re.Match[str]) -> Call:
    return _uniform_shaped(command, match[2], 1, int(match[1]))


def _matrix_call(command: Command, match: re.Match[str]) -> Call:
    return _uniform_shaped(command, match[3], int(match[1]), int(match[2] or match[1]))


def _setter_call(command: Command, match: re.Match[str]) -> Call:
    *leading, pname, given = command.parameters
    parameter = f"Parameter::{'raw' if match[2] else 'of'}({pname.name}, {given.name})"
    return Call(normalise(match[1]), [*_forward(leading), Argument("Parameter", parameter)])


def _answering(key: str, command: Command, is_raw: bool) -> Call:
    *leading, out = command.parameters
    return Call(key, [*_forward(leading), Argument("Answer", f"Answer{{{out.name}, {str(is_raw).lower()}}}")])


def _getter_call(command: Command, match: re.Match[str]) -> Call:
    return _answering(normalise("get" + match[1]), command, bool(match[2]))


def _state_call(command: Command, match: re.Match[str]) -> Call:
    return _answering("getindexed" if match[1] else "get", command, False)


FAMILIES = (
    (SETTER_FAMILY, _setter_call),
    (GETTER_FAMILY, _getter_call),
    (STATE_FAMILY, _state_call),
    (FLOAT_FAMILY, _float_call),
    (PACKED_FAMILY, _packed_call),
    (INTEGER_FAMILY, _integer_call),
    (DOUBLE_FAMILY, _double_call),
    (UNIFORM_FAMILY, _uniform_call),
    (MATRIX_FAMILY, _matrix_call),
)


def _plain_call(command: Command) -> Call:
    for pattern, make_call in FAMILIES:
        if match := pattern.fullmatch(command.name):
            return make_call(command, match)
    # Only an underscore tells glGetTransformFeedbacki_v from glGetTransformFeedbackiv.
    return Call(normalise(command.name.removeprefix("gl").replace("_v", "Indexed")), _forward(command.parameters))


def _with_selectors(call: Call, function: Function, is_name: bool) -> Call:
    arguments = list(call.arguments)
    for index in function.selectors:
        arguments[index] = Argument("Selector", f"Selector{{{arguments[index].value}, {str(is_name).lower()}}}")
    return replace(call, arguments=arguments)


def call_for(command: Command, functions: Functions) -> Call:
    """The call that serves a command: that of its family of type variants, or the function of its own name.

    A command of direct state access that has neither is served as the one that takes a target, if that has a Selector.
    """
    call = _plain_call(command)
    if call.key in functions:
        return _with_selectors(call, functions[call.key], False)
    name = command.name.replace("Named", "") if "Named" in command.name else command.name.replace("Texture", "Tex")
    bound = _plain_call(replace(command, name=name))
    function = functions.get(bound.key)
    return _with_selectors(bound, function, True) if function and function.selectors else call
