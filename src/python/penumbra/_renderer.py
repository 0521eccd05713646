"""From a scene and a camera to a frame."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Unpack

from penumbra._camera import Camera, describe_camera
from penumbra._frame import Frame
from penumbra._inputs import Inputs
from penumbra._locks import ForkSafeLock
from penumbra._native import AnyPath, Error, Handle, call, lent_bytes
from penumbra._options import Options, describe_options, describe_resolution, settled
from penumbra._scene import Scene, check_nothing_to_confine, take_snapshot

Driver = Literal["penumbra", "system"]


class Renderer:
    """Keeps the last scene's meshes, textures and shadow maps, so reuse one for many frames.

    Its options are the defaults of every call. It draws on all cores, without the GIL. Threads that share one take
    turns. It works after a fork, and can be pickled. `name` is the driver's GL_RENDERER.
    """

    __slots__ = ("__weakref__", "_driver", "_handle", "_lock", "_name", "_options")

    def __init__(self, *, driver: Driver = "penumbra", **options: Unpack[Options]) -> None:
        self._driver = driver
        self._options = settled(options)
        describe_options(self._options)
        self._lock = ForkSafeLock()
        self._open()

    def _open(self) -> None:
        opened = call("new_renderer", driver=self._driver)
        self._handle: Handle | None = Handle(opened["handle"])
        self._name: str = opened["name"]

    @property
    def name(self) -> str:
        return self._name

    def __getstate__(self) -> dict[str, Any]:
        return {"driver": self._driver, **self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Renderer.__init__(self, **state)

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees its memory now, rather than when it is collected."""
        self._handle = None

    def render(
        self,
        scene: Scene,
        camera: Camera | None = None,
        *,
        flow_scene: Scene | None = None,
        flow_camera: Camera | None = None,
        **options: Unpack[Options],
    ) -> Frame:
        """One frame. With no camera, the whole model is seen.

        With `flow_scene`, `flow_camera` or both, it has the optical flow to that next pose. Keep the earlier pose with
        `scene.copy()` before you move anything.
        """
        return self._render(scene, [camera or Camera()], options, flow_scene, flow_camera)[0]

    def render_many(self, scene: Scene, cameras: Iterable[Camera], **options: Unpack[Options]) -> list[Frame]:
        """A frame for each camera, of the scene as it is now."""
        return self._render(scene, cameras, options)

    def _render(
        self,
        scene: Scene,
        cameras: Iterable[Camera],
        options: Mapping[str, Any],
        flow_scene: Scene | None = None,
        flow_camera: Camera | None = None,
    ) -> list[Frame]:
        for given in (scene, flow_scene or scene):
            if not isinstance(given, Scene):
                raise TypeError(f"expected a penumbra.Scene, not {type(given).__name__}")
        options = settled({**self._options, **options})
        shared = describe_options(options)
        shared["outputs"]["flow"] |= bool(flow_scene or flow_camera)
        snapshot = take_snapshot(scene)
        motion = {
            "flow_snapshot": flow_scene and take_snapshot(flow_scene),
            "flow_camera": flow_camera and describe_camera(flow_camera),
        }
        files = flow_camera._file if flow_camera else b""
        files += background.file if (background := options.get("background_image")) else b""
        frames = []
        for camera in cameras:
            own = {"resolution": describe_resolution(camera.resolution)} if camera.resolution is not None else {}
            drawn = self._draw(snapshot=snapshot, camera=describe_camera(camera), options=shared | own, **motion)
            inputs = Inputs(lent_bytes(drawn["inputs"]) + camera._file + files, scene._foreign_models)
            frames.append(Frame(drawn, inputs, snapshot))
        return frames

    def _draw(self, **arguments: Any) -> Any:
        with self._lock:
            if self._handle is None:
                raise Error("the renderer is closed")
            if self._lock.interrupted:
                self._handle.abandon()
                self._open()
                self._lock.interrupted = False
            return call("render", renderer=self._handle, **arguments)


def render(
    model: AnyPath | Scene | Any,
    camera: Camera | None = None,
    *,
    driver: Driver = "penumbra",
    confine: AnyPath | None = None,
    **options: Unpack[Options],
) -> Frame:
    """One frame of a model file, a Scene, or one of trimesh's objects. For more, keep a Scene and a Renderer."""
    if isinstance(model, str | os.PathLike):
        scene = Scene(model, confine=confine, allow_missing=options.get("allow_missing", False))
    elif isinstance(model, Scene):
        check_nothing_to_confine(confine)
        scene = model
    else:
        scene = Scene()
        scene.add(model, confine=confine)
    with Renderer(driver=driver, **options) as renderer:
        return renderer.render(scene, camera)
