"""Usage: bundle_libraries.py ROOT TREE LIBRARIES NOTICES

Copies the libraries of the conda prefix ROOT that the programs in TREE need into the folder LIBRARIES, and their
licences into NOTICES. Each copy gets a name of its own, so that it never stands in for a library of its host process.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

# A package under any other licence stops the build. Read its terms before adding it, and list it in NOTICE.
ALLOWED_LICENCES = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "bzip2-1.0.6",
    "GPL-3.0-only WITH GCC-exception-3.1",
    "HPND",
    "IJG",
    "MIT",
    "Zlib",
    "zlib-acknowledgement",
}
# Exceptions work only if a process has one unwinder, and every Linux has this one.
LEFT_TO_THE_SYSTEM = {"libgcc_s.so.1"}


def patchelf(*words: str | Path) -> str:
    return subprocess.run(["patchelf", *words], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def is_elf(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and path.read_bytes().startswith(b"\x7fELF")


def copy_notice(root: Path, library: Path, notices: Path) -> None:
    packages: list[dict[str, Any]] = [json.loads(path.read_text()) for path in root.glob("conda-meta/*.json")]
    package = next(package for package in packages if str(library.relative_to(root)) in package["files"])
    if not set(package["license"].split(" AND ")) <= ALLOWED_LICENCES:
        sys.exit(f"{library.name} is under {package['license']}, which our packages may not carry")
    texts = sorted(path for path in Path(package["extracted_package_dir"]).glob("info/licenses/**/*") if path.is_file())
    texts += [root / name for name in package["files"] if name.startswith("share/licenses/")]
    if not texts:
        sys.exit(f"{package['name']} has no licence text")
    if "GPL-3.0" in package["license"]:
        texts.append(Path("/usr/share/common-licenses/GPL-3"))
    heading = f"{package['name']} {package['version']}, as conda-forge builds it: {package['license']}"
    (notices / f"{package['name']}.txt").write_bytes(b"\n\n".join([heading.encode(), *map(Path.read_bytes, texts)]))


def bundle(root: Path, tree: Path, libraries: Path, notices: Path) -> None:
    libraries.mkdir(parents=True)
    waiting = [path for path in sorted(tree.rglob("*")) if is_elf(path)]
    not_copied = LEFT_TO_THE_SYSTEM | {path.name for path in waiting}
    while waiting:
        program = waiting.pop()
        old_path = patchelf("--print-rpath", program)
        folders = [folder for folder in old_path.split(":") if folder.startswith("$ORIGIN")]
        for name in patchelf("--print-needed", program).split():
            source = (root / "lib" / name).resolve()
            if name in not_copied or not source.exists():
                continue
            copy = libraries / re.sub(r"\.so\b", "-penumbra.so", name, count=1)
            if not copy.exists():
                copy_notice(root, source, notices)
                shutil.copy(source, copy)
                subprocess.run(["strip", "--strip-unneeded", copy], check=True)
                patchelf("--set-soname", copy.name, copy)
                waiting.append(copy)
            patchelf("--replace-needed", name, copy.name, program)
            folders.append(f"$ORIGIN/{os.path.relpath(libraries, program.parent)}")
        if folders:
            patchelf("--set-rpath", ":".join(dict.fromkeys(folders)), program)
        elif old_path:
            patchelf("--remove-rpath", program)


if __name__ == "__main__":
    bundle(*(Path(word).resolve() for word in sys.argv[1:]))
