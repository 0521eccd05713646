"""The files that a frame was made from, which saving it must not replace."""

import functools
import os
from collections.abc import Iterable
from dataclasses import dataclass

from penumbra._native import AnyPath, call, lent_bytes, path_bytes


@functools.lru_cache(maxsize=256)
def _files_named_by(model: str, _modified: float) -> bytes:
    return lent_bytes(call("list_model_files", path=path_bytes(model)))


@dataclass(frozen=True)
class Inputs:
    paths: bytes = b""  # Each ends with a null character.
    foreign_models: frozenset[str] = frozenset()  # Loaded by another library, which does not say what else it read.

    def at_risk_from(self, outputs: Iterable[AnyPath]) -> bytes:
        """Reads the foreign models only if an output would replace a file."""
        if not self.foreign_models or not any(map(os.path.isfile, outputs)):
            return self.paths
        return self.all_paths()

    def all_paths(self) -> bytes:
        models = filter(os.path.exists, self.foreign_models)
        return self.paths + b"".join(_files_named_by(model, os.path.getmtime(model)) for model in models)
