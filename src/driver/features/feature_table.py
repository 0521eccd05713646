"""Reads features.txt, and writes it as C++.

Usage: feature_table.py OUTPUT_FOLDER
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

TABLE = Path(__file__).with_name("features.txt")
CONTEXTS = ("core", "compat", "es")  # In the order of the enumeration Api.
DESKTOP = {"core", "compat"}
BANNER = "// Generated from src/driver/features/features.txt.\n"


@dataclass
class Feature:
    name: str
    works: bool
    versions: dict[str, int]  # By "gl" or "es", as 10 * major + minor.
    languages: dict[str, int]  # By "gl" or "es", as #version has it.
    extensions: dict[str, set[str]]  # The contexts that offer each.
    limits: dict[str, str] = field(default_factory=dict)

    @property
    def contexts(self) -> set[str]:
        by_version = (DESKTOP if family == "gl" else {"es"} for family in self.versions)
        return set().union(*by_version, *self.extensions.values()) if self.works else set()


def _numbers(column: str) -> dict[str, int]:
    words = [] if column == "-" else column.split(",")
    return {"es" if word.startswith("es") else "gl": int(re.sub(r"\D", "", word)) for word in words}


def _feature(line: str) -> Feature:
    name, versions, languages, *words = line.split()
    extensions = {}
    for word in words:
        contexts, extension = word.split(":")
        extensions["GL_" + extension] = set(contexts.replace("gl", "core,compat").split(","))
    return Feature(name.lstrip("!"), not name.startswith("!"), _numbers(versions), _numbers(languages), extensions)


def read_features() -> list[Feature]:
    features: list[Feature] = []
    for line in TABLE.read_text().splitlines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if line.startswith(" "):
            name, value = line.split("=")
            features[-1].limits[name.strip()] = value.strip()
        else:
            features.append(_feature(line))
    return features


def offered_extensions(features: list[Feature]) -> dict[str, set[str]]:
    """Maps the name of each extension that works to the contexts that offer it."""
    return {name: contexts for feature in features if feature.works for name, contexts in feature.extensions.items()}


def newest_version(features: list[Feature], family: str) -> int:
    """The last version of "gl" or "es" that is whole."""
    rows = [(feature.versions[family], feature.works) for feature in features if family in feature.versions]
    first_broken = min((version for version, works in rows if not works), default=sys.maxsize)
    return max(version for version, _ in rows if version < first_broken)


def constant(name: str) -> str:
    """MAX_3D_TEXTURE_SIZE becomes kMax3DTextureSize."""
    return "k" + "".join(word.upper() if word[0].isdigit() else word.capitalize() for word in name.split("_"))


def _expression(value: str) -> str:
    return re.sub(r"\b[A-Za-z]\w*_\w+", lambda name: constant(name[0]), value)


def _api_bits(contexts: set[str]) -> int:
    return sum(1 << index for index, context in enumerate(CONTEXTS) if context in contexts)


def _header(body: str) -> str:
    return f"{BANNER}#pragma once\n\nnamespace penumbra {{\n\n{body}\n}}\n"


def names_header(features: list[Feature]) -> str:
    names = "".join(f"  {constant(feature.name)},\n" for feature in features)
    return _header(
        f"enum class Feature : unsigned char {{\n{names}}};\ninline constexpr int kFeatureCount = {len(features)};\n"
    )


def limits_header(features: list[Feature]) -> str:
    limits = [(name, value) for feature in features for name, value in feature.limits.items() if "," not in value]
    return _header(
        "".join(f"inline constexpr auto {constant(name)} = {_expression(value)};\n" for name, value in limits)
    )


def limit_cases(features: list[Feature]) -> str:
    return BANNER + "".join(
        f"case GL_{name}: return has_feature(api, Feature::{constant(feature.name)}) && "
        f"value.set({_expression(value)});\n"
        for feature in features
        for name, value in feature.limits.items()
        if name.isupper()
    )


def rows(features: list[Feature]) -> str:
    extensions = sorted(
        f'  {{"{name}", Feature::{constant(feature.name)}, {_api_bits(contexts)}, '
        f"{feature.languages.get('gl', 0)}, {feature.languages.get('es', 0)}}},\n"
        for feature in features
        if feature.works
        for name, contexts in feature.extensions.items()
    )
    return (
        f"{BANNER}const ApiBits kFeatureApis[] = {{{', '.join(str(_api_bits(each.contexts)) for each in features)}}};\n"
        f"constexpr Extension kExtensionRows[] = {{\n{''.join(extensions)}}};\n"
        f"constexpr int kWholeDesktopVersion = {newest_version(features, 'gl')};\n"
        f"constexpr int kWholeEsVersion = {newest_version(features, 'es')};\n"
    )


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an unchanged file's date alone, so that it is not compiled again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    features = read_features()
    writers = {"names.hpp": names_header, "limits.hpp": limits_header, "limit_cases.inc": limit_cases, "rows.inc": rows}
    for name, write in writers.items():
        write_if_changed(Path(sys.argv[1]) / name, write(features))


if __name__ == "__main__":
    main()
