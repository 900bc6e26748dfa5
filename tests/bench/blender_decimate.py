"""Run by Blender, with a number of triangles: decimates scan.obj into made.obj."""

import sys
import time

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath="scan.obj")
scan = bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
scan.modifiers.new("decimate", "DECIMATE").ratio = int(sys.argv[-1]) / len(scan.data.polygons)
start = time.perf_counter()
bpy.ops.object.modifier_apply(modifier="decimate")
print("seconds", time.perf_counter() - start)
bpy.ops.wm.obj_export(filepath="made.obj", export_materials=False, export_normals=False)
