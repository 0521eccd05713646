"""Reads the Khronos registry: the commands, their aliases, and the contexts that have each."""

import re
import xml.etree.ElementTree as ET
from dataclasses import dataclass, field
from pathlib import Path

from feature_table import CONTEXTS, Feature, newest_version, offered_extensions

# Commands that do the same as another, although the registry names no alias.
SUFFIXED_ALIASES = re.compile(
    r"(gl(?:Bind(?:Frame|Render)buffer|(?:Delete|Gen)(?:Textures|Queries)|IsTexture|AreTexturesResident|(?:Is|Begin|End)Query"
    r"|GetQuery(?:Objectu)?iv|\w*ProgramPipeline\w*|ActiveShaderProgram|CreateShaderProgramv|UseProgramStages"
    r"|GetProgramResourceLocationIndex))EXT"
    r"|(glGetn(?!\w*64)\w+|glGetGraphicsResetStatus)ARB|(glTextureBarrier)NV"
)
OTHER_ALIASES = {
    "glGetAttachedObjectsARB": "glGetAttachedShaders",
    "glDiscardFramebufferEXT": "glInvalidateFramebuffer",
}

# These are listed only for use with ARB_imaging, which we do not offer.
IMAGING = {
    f"glGetn{table}{suffix}"
    for table in ("ColorTable", "ConvolutionFilter", "SeparableFilter", "Histogram", "Minmax")
    for suffix in ("", "ARB")
}
# Extensions list these only for use with another feature.
CONDITIONAL = {"glDepthRangeArraydvNV", "glDepthRangeIndexeddNV"}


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
    is_promised: bool = False  # By an extension, or by a version that is whole.


def _declaration(element: ET.Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    text = "".join(element.itertext())
    before, _, after = text.rpartition(name)
    return before.strip() + ("*" if after.strip() else ""), name


def _command(element: ET.Element) -> Command:
    result, name = _declaration(next(element.iter("proto")))
    parameters = [Parameter(*_declaration(child), child.get("len")) for child in element.findall("param")]
    alias = next((child.attrib["name"] for child in element.findall("alias")), None)
    if match := SUFFIXED_ALIASES.fullmatch(name):
        alias = next(filter(None, match.groups()))
    return Command(name, result, parameters, OTHER_ALIASES.get(name, alias))


def _names(block: ET.Element) -> list[str]:
    return [command.attrib["name"] for command in block.findall("command")]


def _contexts_of(api: str | None, profile: str | None) -> set[str]:
    by_api = {None: set(CONTEXTS), "gl": {"core", "compat"}, "glcore": {"core"}, "gles2": {"es"}}.get(api, set())
    return by_api & {None: set(CONTEXTS), "core": {"core", "compat"}, "compatibility": {"compat"}}.get(profile, set())


def _mark_versions(root: ET.Element, commands: dict[str, Command], features: list[Feature]) -> None:
    whole = {"gl": newest_version(features, "gl"), "gles2": newest_version(features, "es")}
    for feature in root.findall("feature"):
        api = feature.attrib["api"]
        if api not in whole:
            continue
        for block in feature.findall("require"):
            for name in set(_names(block)) - IMAGING:
                commands[name].contexts |= _contexts_of(api, block.get("profile"))
                commands[name].is_promised |= int(feature.attrib["number"].replace(".", "")) <= whole[api]
        for block in feature.findall("remove"):
            for name in _names(block):
                commands[name].contexts.discard("core")


def _mark_extensions(root: ET.Element, commands: dict[str, Command], offered: dict[str, set[str]]) -> None:
    for extension in root.findall("extensions/extension"):
        contexts = offered.get(extension.attrib["name"], set())
        for block in extension.findall("require"):
            for name in set(_names(block)) - IMAGING - CONDITIONAL:
                offering = contexts & _contexts_of(block.get("api"), block.get("profile"))
                commands[name].contexts |= offering
                commands[name].is_promised |= bool(offering)


def read_commands(path: Path, features: list[Feature]) -> dict[str, Command]:
    """Returns every command by name. A command also has the contexts of all its aliases."""
    root = ET.parse(path).getroot()
    commands = {command.name: command for command in map(_command, root.findall("commands/command"))}
    _mark_versions(root, commands, features)
    _mark_extensions(root, commands, offered_extensions(features))
    for command in commands.values():
        while command.alias and commands[command.alias].alias:
            command.alias = commands[command.alias].alias
        if command.alias:
            commands[command.alias].contexts |= command.contexts
            commands[command.alias].is_promised |= command.is_promised
    return commands
