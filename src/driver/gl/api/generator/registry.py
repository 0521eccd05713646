"""Reads the Khronos registry: the commands, their aliases, and the contexts that have each."""

import xml.etree.ElementTree as ET
from dataclasses import dataclass, field
from pathlib import Path

CONTEXTS = ("core", "compat", "es")

# Commands that do the same as another, although the registry names no alias.
EXTRA_ALIASES = {
    "glBindFramebufferEXT": "glBindFramebuffer",
    "glBindRenderbufferEXT": "glBindRenderbuffer",
    "glDeleteTexturesEXT": "glDeleteTextures",
    "glGenTexturesEXT": "glGenTextures",
    "glIsTextureEXT": "glIsTexture",
    "glAreTexturesResidentEXT": "glAreTexturesResident",
    "glGenQueriesEXT": "glGenQueries",
    "glDeleteQueriesEXT": "glDeleteQueries",
    "glIsQueryEXT": "glIsQuery",
    "glBeginQueryEXT": "glBeginQuery",
    "glEndQueryEXT": "glEndQuery",
    "glGetQueryivEXT": "glGetQueryiv",
    "glGetQueryObjectuivEXT": "glGetQueryObjectuiv",
    "glGetAttachedObjectsARB": "glGetAttachedShaders",
    "glDiscardFramebufferEXT": "glInvalidateFramebuffer",
    "glGetGraphicsResetStatusARB": "glGetGraphicsResetStatus",
    "glGetnUniformfvARB": "glGetnUniformfv",
    "glGetnUniformivARB": "glGetnUniformiv",
    "glGetnUniformuivARB": "glGetnUniformuiv",
    "glGetnUniformdvARB": "glGetnUniformdv",
    "glGetnTexImageARB": "glGetnTexImage",
    "glGetnCompressedTexImageARB": "glGetnCompressedTexImage",
    "glGetnMapdvARB": "glGetnMapdv",
    "glGetnMapfvARB": "glGetnMapfv",
    "glGetnMapivARB": "glGetnMapiv",
    "glGetnPixelMapfvARB": "glGetnPixelMapfv",
    "glGetnPixelMapuivARB": "glGetnPixelMapuiv",
    "glGetnPixelMapusvARB": "glGetnPixelMapusv",
    "glGetnPolygonStippleARB": "glGetnPolygonStipple",
}

# Extensions list these only for use with a feature that we do not offer: ARB_imaging, doubles, direct state access.
CONDITIONAL = {
    "glGetnColorTableARB",
    "glGetnConvolutionFilterARB",
    "glGetnSeparableFilterARB",
    "glGetnHistogramARB",
    "glGetnMinmaxARB",
    "glGetnUniformdvARB",
}


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    length: str | None  # The registry's expression for the number of elements behind a pointer.

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type


@dataclass
class Command:
    name: str
    result: str
    parameters: list[Parameter]
    alias: str | None
    contexts: set[str] = field(default_factory=set)  # Empty for commands outside our versions and extensions.


def read_extensions(path: Path) -> dict[str, set[str]]:
    """Maps the name of each offered extension to the contexts that offer it."""
    rows = (line.split() for line in path.read_text().splitlines() if line and not line.startswith("#"))
    return {name: set(contexts.split(",")) for name, contexts in rows}


def _declaration(element: ET.Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    text = "".join(element.itertext())
    before, _, after = text.rpartition(name)
    return before.strip() + ("*" if after.strip() else ""), name


def _command(element: ET.Element) -> Command:
    result, name = _declaration(next(element.iter("proto")))
    parameters = [Parameter(*_declaration(child), child.get("len")) for child in element.findall("param")]
    alias = next((child.attrib["name"] for child in element.findall("alias")), None)
    return Command(name, result, parameters, EXTRA_ALIASES.get(name, alias))


def _names(block: ET.Element) -> list[str]:
    return [command.attrib["name"] for command in block.findall("command")]


def _contexts_of(api: str | None, profile: str | None) -> set[str]:
    by_api = {None: set(CONTEXTS), "gl": {"core", "compat"}, "glcore": {"core"}, "gles2": {"es"}}.get(api, set())
    return by_api & {None: set(CONTEXTS), "core": {"core", "compat"}, "compatibility": {"compat"}}.get(profile, set())


def _mark_versions(root: ET.Element, commands: dict[str, Command]) -> None:
    newest = {"gl": 3.3, "gles2": 3.0}
    for feature in root.findall("feature"):
        api = feature.attrib["api"]
        if float(feature.attrib["number"]) > newest.get(api, 0):
            continue
        for block in feature.findall("require"):
            for name in _names(block):
                commands[name].contexts |= _contexts_of(api, block.get("profile"))
        for block in feature.findall("remove"):
            for name in _names(block):
                commands[name].contexts.discard("core")


def _mark_extensions(root: ET.Element, commands: dict[str, Command], offered: dict[str, set[str]]) -> None:
    for extension in root.findall("extensions/extension"):
        contexts = offered.get(extension.attrib["name"], set())
        for block in extension.findall("require"):
            for name in set(_names(block)) - CONDITIONAL:
                commands[name].contexts |= contexts & _contexts_of(block.get("api"), block.get("profile"))


def read_commands(path: Path, offered: dict[str, set[str]]) -> dict[str, Command]:
    """Returns every command by name. A command also has the contexts of all its aliases."""
    root = ET.parse(path).getroot()
    commands = {command.name: command for command in map(_command, root.findall("commands/command"))}
    _mark_versions(root, commands)
    _mark_extensions(root, commands, offered)
    for command in commands.values():
        while command.alias and commands[command.alias].alias:
            command.alias = commands[command.alias].alias
        if command.alias:
            commands[command.alias].contexts |= command.contexts
    return commands
