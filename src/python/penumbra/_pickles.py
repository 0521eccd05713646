"""Opens the scenes that release 0.1.0 pickled: the path of a file, and a list of edits."""

from typing import Any

import numpy as np

from penumbra._native import Handle, call, lent_bytes, path_bytes


def _replay(source: tuple[str, str] | None, edits: list[tuple[str, dict[str, Any]]]) -> Handle:
    if source is None:
        scene = Handle(call("new_scene"))
    else:
        scene = Handle(
            call("load_scene", path=path_bytes(source[0]), confine=path_bytes(source[1]), allow_missing=False)
        )
    for function, stored in edits:
        arguments = dict(stored)
        if "other" in stored:
            arguments["other"] = _replay(*stored["other"])
        if "positions" in stored:
            arguments["positions"] = stored["positions"].astype(np.float64)
        if material := stored.get("material"):
            arguments["material"] = material | {"maps": {"texture": material["texture"]} if material["texture"] else {}}
        call(function, scene=scene, **arguments)
    return scene


def current_state(state: dict[str, Any]) -> dict[str, Any]:
    if "edits" not in state:
        return state
    model = lent_bytes(call("store_scene", scene=_replay(state["source"], state["edits"])))
    confine = state["source"][1] if state["source"] else ""
    return {"model": model, "confine": confine, "allow_missing": False, "foreign_models": frozenset()}
