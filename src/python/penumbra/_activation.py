"""Makes Penumbra the OpenGL driver of this process and its children."""

import ctypes
import os
import re
import sys
from pathlib import Path
from typing import Literal

from penumbra._native import FOLDER, Error

# A library that is loaded already is found by its name, wherever it lies.
_OWN_LIBRARIES = ("libEGL_penumbra.so.0", "libGLX_penumbra.so.0", "libOSMesa.so.8", "libOSMesa-unversioned.so")
_GLVND_LIBRARIES = ("libGLdispatch.so.0", "libEGL.so.1", "libOpenGL.so.0", "libGLESv2.so.2")
_DRIVER_FILE = re.compile(r"/.*/lib(?:EGL_|GLX_|OSMesa)[^/]*$", re.MULTILINE)
_TOO_LATE = "penumbra.activate() comes too late: {}. Call it before importing anything that uses OpenGL"


def _check_in_time() -> None:
    for path in _DRIVER_FILE.findall(os.fsdecode(Path("/proc/self/maps").read_bytes())):
        if Path(path).parent != FOLDER:
            raise Error(_TOO_LATE.format(f"the driver {path} is loaded"))
    for module, variable in (("mujoco", "MUJOCO_GL"), ("OpenGL.platform", "PYOPENGL_PLATFORM")):
        if module in sys.modules and os.environ.get(variable) not in ("egl", "osmesa"):
            raise Error(_TOO_LATE.format(f"{module} has chosen its window system"))


def _load_glvnd() -> list[Path]:
    """Loads the wheel's copies of what the system lacks, and returns their folder if there were any."""
    folders = []
    for name in _GLVND_LIBRARIES:
        try:
            ctypes.CDLL(name)
        except OSError:
            if not (FOLDER / "glvnd" / name).exists():
                raise Error(f"EGL needs libglvnd's {name}; install libegl1, libopengl0 and libgles2") from None
            ctypes.CDLL(str(FOLDER / "glvnd" / name))
            folders = [FOLDER / "glvnd"]
    return folders


def _egl_has_a_driver() -> bool:
    """libglvnd looks for drivers once, so it has none if it looked before and found none."""
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglQueryString.restype = ctypes.c_char_p
    egl_extensions = 0x3055
    return b"EGL_MESA_platform_surfaceless" in (egl.eglQueryString(None, egl_extensions) or b"")


def activate(backend: Literal["egl", "osmesa"] | None = None, *, gl_version: str | None = None) -> None:
    """Makes MuJoCo, pyrender, VTK, ModernGL and other users of EGL, OSMesa or GLX run on Penumbra.

    Call it before importing them. MuJoCo, PyOpenGL and VTK are told to use `backend`: by default the one that
    MUJOCO_GL or PYOPENGL_PLATFORM names, or else EGL. `gl_version` lowers the version of OpenGL that is
    offered, which is 4.6. Raises Error if another driver is loaded already.
    """
    if backend not in (None, "egl", "osmesa"):
        raise Error(f"backend is {backend!r}, not 'egl' or 'osmesa'")
    if gl_version is not None and not re.fullmatch(r"3\.3|4\.[0-6]", str(gl_version)):
        raise Error(f"gl_version is {gl_version!r}, not '3.3' or one from '4.0' to '4.6'")
    _check_in_time()
    asked = (backend, os.environ.get("MUJOCO_GL"), os.environ.get("PYOPENGL_PLATFORM"))
    chosen = next((name for name in asked if name == "egl" or name == "osmesa"), "egl")

    for name in _OWN_LIBRARIES:
        ctypes.CDLL(str(FOLDER / name))
    os.environ["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(FOLDER / "penumbra.json")
    os.environ["__GLX_VENDOR_LIBRARY_NAME"] = "penumbra"
    searched = [FOLDER, *os.environ.get("LD_LIBRARY_PATH", "").split(":"), *_load_glvnd()]
    os.environ["LD_LIBRARY_PATH"] = ":".join(dict.fromkeys(str(folder) for folder in searched if folder))
    if not _egl_has_a_driver():
        raise Error(_TOO_LATE.format("EGL has already looked for its drivers"))

    os.environ["MUJOCO_GL"] = os.environ["PYOPENGL_PLATFORM"] = chosen
    os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkEGLRenderWindow" if chosen == "egl" else "vtkOSOpenGLRenderWindow"
    if gl_version is not None:
        os.environ["PENUMBRA_GL_VERSION"] = str(gl_version)
