"""OpenGL without a GPU, and a renderer of colour, metric depth and smooth shadows.

>>> frame = penumbra.render("arm.glb", resolution=(640, 480))  # frame.color, .depth, .ids, .normals
>>> penumbra.activate()  # MuJoCo, pyrender, VTK and ModernGL, imported after this, run on Penumbra
"""

from penumbra._activation import activate
from penumbra._camera import Camera
from penumbra._command import animate, batch, compare_shadows, depth_precision
from penumbra._frame import Fight, Frame
from penumbra._instance import Instance
from penumbra._lights import DirectionalLight, Light, PointLight, SpotLight
from penumbra._material import Material, Sampler
from penumbra._native import Error
from penumbra._native import call as _call
from penumbra._node import Node
from penumbra._options import Options
from penumbra._renderer import Renderer, render
from penumbra._scene import Scene
from penumbra._writers import Dataset, save_video

__version__: str = _call("version")
__all__ = [
    "Camera",
    "Dataset",
    "DirectionalLight",
    "Error",
    "Fight",
    "Frame",
    "Instance",
    "Light",
    "Material",
    "Node",
    "Options",
    "PointLight",
    "Renderer",
    "Sampler",
    "Scene",
    "SpotLight",
    "activate",
    "animate",
    "batch",
    "compare_shadows",
    "depth_precision",
    "render",
    "save_video",
]
