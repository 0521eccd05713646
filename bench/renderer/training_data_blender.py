"""Blender's side of training_data.py. It runs inside Blender, in a folder that has scene.npz."""

import os
import time
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

arrays = np.load("scene.npz")
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def add_object(data: Any) -> Any:
    added = bpy.data.objects.new(data.name, data)
    scene.collection.objects.link(added)
    return added


def add_mesh(vertices: Any, faces: list[list[int]], color: Any) -> Any:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(vertices.tolist(), [], faces)
    mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    mesh.materials.append(material)
    return add_object(mesh)


add_mesh(arrays["table"], [[0, 1, 2, 3]], (0.42, 0.47, 0.56))
objects = [add_mesh(mesh, arrays["faces"].tolist(), color) for mesh, color in zip(arrays["vertices"], arrays["colors"])]
sun = add_object(bpy.data.lights.new("sun", "SUN"))
sun.data.energy, sun.rotation_euler = 3, (0.66, 0, -0.56)
scene.world = bpy.data.worlds.new("world")
scene.world.color = (0.3, 0.3, 0.3)
scene.camera = add_object(bpy.data.cameras.new("camera"))
scene.camera.data.sensor_fit = "VERTICAL"
scene.camera.data.angle_y = np.radians(arrays["view_angle"])
scene.render.engine, scene.eevee.taa_render_samples = "BLENDER_EEVEE", 4
scene.render.resolution_x, scene.render.resolution_y = 640, 480
scene.view_layers[0].use_pass_z = scene.use_nodes = True
depth = scene.node_tree.nodes.new("CompositorNodeOutputFile")
depth.base_path, depth.format.file_format = os.path.abspath("blender"), "OPEN_EXR"
scene.node_tree.links.new(scene.node_tree.nodes["Render Layers"].outputs["Depth"], depth.inputs[0])

times = []
for view, camera in enumerate(arrays["cameras"]):
    before = time.perf_counter(), time.process_time()
    for placed, pose in zip([scene.camera, *objects], [camera, *arrays["poses"][view]]):
        placed.matrix_world = Matrix(pose.tolist())
    scene.frame_current, scene.render.filepath = view, os.path.abspath(f"blender/{view}.png")
    bpy.ops.render.render(write_still=True)
    times.append(np.subtract((time.perf_counter(), time.process_time()), before))
np.savetxt("seconds.txt", np.median(times[1:], axis=0))
