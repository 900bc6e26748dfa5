"""Run by Blender: does to scan.obj what `tessera simplify --budget 5000 --bake 2048` does, and writes made.glb."""

import math
import time

import bpy
import numpy

# Blender 3.4's add-on uses a name that NumPy 1.24 dropped.
numpy.bool = bool

bpy.ops.wm.read_factory_settings(use_empty=True)
start = time.perf_counter()
bpy.ops.wm.obj_import(filepath="scan.obj")
fine = bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
bpy.ops.object.shade_smooth()
bpy.ops.object.duplicate()
coarse = bpy.context.active_object
coarse.modifiers.new("decimate", "DECIMATE").ratio = 5000 / len(fine.data.polygons)
bpy.ops.object.modifier_apply(modifier="decimate")
bpy.ops.object.mode_set(mode="EDIT")
bpy.ops.mesh.select_all(action="SELECT")
bpy.ops.uv.smart_project(angle_limit=math.radians(66), island_margin=0.002)
bpy.ops.object.mode_set(mode="OBJECT")

material = bpy.data.materials.new("baked")
material.use_nodes = True
coarse.data.materials.clear()
coarse.data.materials.append(material)
nodes = material.node_tree.nodes
texture = nodes.active = nodes.new("ShaderNodeTexImage")
texture.image = bpy.data.images.new("normal", 2048, 2048, is_data=True)
bpy.context.scene.render.engine = "CYCLES"
# As many as Tessera takes. Blender's default is 4,096.
bpy.context.scene.cycles.samples = 4
bpy.context.scene.cycles.use_denoising = False
fine.select_set(True)
bpy.ops.object.bake(type="NORMAL", use_selected_to_active=True, cage_extrusion=0.005 * max(fine.dimensions))

normal_map = nodes.new("ShaderNodeNormalMap")
material.node_tree.links.new(texture.outputs["Color"], normal_map.inputs["Color"])
material.node_tree.links.new(normal_map.outputs["Normal"], nodes["Principled BSDF"].inputs["Normal"])
fine.select_set(False)
bpy.ops.export_scene.gltf(filepath="made.glb", use_selection=True, export_tangents=True)
print("seconds", time.perf_counter() - start)
