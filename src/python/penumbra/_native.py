"""Calls into the C++ library. bridge.hpp describes the other side."""

import ctypes
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

FOLDER = (Path(__file__).parent / "native").resolve()
AnyPath = str | os.PathLike[str]

_library = ctypes.CDLL(str(FOLDER / "libpenumbra_bridge.so"))
_library.penumbra_call.argtypes = [ctypes.c_char_p, ctypes.c_char_p]
_library.penumbra_call.restype = ctypes.c_void_p
_library.free.argtypes = [ctypes.c_void_p]


class Error(Exception):
    """A failure that the caller can act on. Its message names the cause."""

    __module__ = "penumbra"


class Handle:
    """Owns a C++ object."""

    def __init__(self, address: int) -> None:
        self.address = address
        self._release = _library.penumbra_call, _library.free  # The module's names may be gone at exit.

    def __del__(self) -> None:
        enter, free = self._release
        free(enter(b"release", b'{"handle": %d}' % self.address))

    def abandon(self) -> None:
        """Never free it: a thread that a fork left behind may have been using it."""
        self.address = 0

    def array(self, lent: list[int], dtype: DTypeLike) -> NDArray[Any]:
        """An array that lies in the object, and keeps it alive."""
        address, size = lent
        return np.asarray(_Memory(self, address, size)).view(dtype)


class _Memory:
    def __init__(self, owner: Handle, address: int, size: int) -> None:
        self.owner = owner
        self.__array_interface__ = {"data": (address, False), "shape": (size,), "typestr": "|u1", "version": 3}


def _encode(value: Any) -> Any:
    if isinstance(value, Handle):
        return value.address
    if isinstance(value, np.ndarray) and value.flags.c_contiguous:
        return [value.ctypes.data, value.nbytes]
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"a {type(value).__name__} is not a number, text or a list")


def call(function: str, /, **arguments: Any) -> Any:
    """Runs without the GIL. NumPy arrays and handles among the arguments go by address."""
    try:
        text = json.dumps(arguments, default=_encode, allow_nan=False)
    except ValueError:
        raise Error("numbers must be finite") from None
    answer = _library.penumbra_call(function.encode(), text.encode())
    if not answer:
        raise MemoryError
    reply = json.loads(ctypes.string_at(answer))
    _library.free(answer)
    if "error" in reply:
        raise Error(reply["error"])
    return reply["result"]


def lent_bytes(given: dict[str, Any]) -> bytes:
    """A copy of what give_bytes made."""
    return Handle(given["handle"]).array(given["bytes"], np.uint8).tobytes()


def path_list(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)


def path_bytes(path: AnyPath) -> NDArray[np.uint8]:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise Error(f"the path {path!r} has a null character")
    return np.frombuffer(encoded, np.uint8)


def numbers(name: str, values: ArrayLike, *shape: int) -> list[Any]:
    """Checks the shape, and gives nested lists."""
    array = np.asarray(values, dtype=float)
    if array.shape != shape:
        raise Error(f"{name} must have the shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise Error(f"{name} must be finite")
    listed: list[Any] = array.tolist()
    return listed


def rows(name: str, values: ArrayLike, width: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """A table with that many columns, as the library takes it."""
    array = np.asarray(values, dtype=dtype, order="C")
    if array.ndim != 2 or array.shape[1] != width:
        raise Error(f"{name} must have the shape (n, {width}), not {array.shape}")
    return array
