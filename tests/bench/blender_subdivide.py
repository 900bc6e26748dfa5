"""Run by Blender: does to small.glb what `tessera subdivide --level 4` does."""

import bpy
import numpy

# Blender 3.4's add-on uses a name that NumPy 1.24 dropped.
numpy.bool = bool

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="small.glb")
for figure in [each for each in bpy.data.objects if each.type == "MESH"]:
    bpy.context.view_layer.objects.active = figure
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide(number_cuts=15)
    bpy.ops.object.mode_set(mode="OBJECT")
bpy.ops.export_scene.gltf(filepath="made.glb")
