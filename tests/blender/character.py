"""A rigged figure with all that the add-on must keep, and ways to measure a copy of it."""

import bmesh
import bpy
import numpy as np
from bpy_extras.object_utils import object_data_add
from mathutils.bvhtree import BVHTree


def add_driver(owner, path, expression, kind, target, **settings):
    driver = owner.driver_add(path).driver
    variable = driver.variables.new()
    variable.name, variable.type = "x", kind
    if isinstance(target, bpy.types.Key):
        variable.targets[0].id_type = "KEY"
    variable.targets[0].id = target
    for name, value in settings.items():
        setattr(variable.targets[0], name, value)
    driver.expression = expression


def make_armature():
    bpy.ops.object.armature_add(location=(1, 2, 0), rotation=(0, 0, 0.5))
    armature = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    lower = armature.data.edit_bones[0]
    lower.name, lower.head, lower.tail = "Lower", (0, 0, -2), (0, 0, 0)
    upper = armature.data.edit_bones.new("Upper")
    upper.head, upper.tail, upper.parent = (0, 0, 0), (0, 0, 2), lower
    bpy.ops.object.mode_set(mode="OBJECT")
    bone = armature.pose.bones["Upper"]
    bone.rotation_mode = "XYZ"
    for frame, angle in ((1, 0), (10, 1.1)):
        bone.rotation_euler.x = angle
        bone.keyframe_insert("rotation_euler", frame=frame)
    return armature


def make_egg(around=40, rings=24):
    """Blender's own sphere has its faces in another order each time."""

    def place(step, ring):
        turn, fall = 2 * np.pi * (step % around) / around, np.pi * ring / rings
        return tuple(np.round([np.cos(turn) * np.sin(fall), np.sin(turn) * np.sin(fall), 2 * np.cos(fall)], 9))

    indices, faces, uv = {}, [], []
    for ring, step in np.ndindex(rings, around):
        corners = {place(step + x, ring + y): (step + x, ring + y) for x, y in ((0, 0), (0, 1), (1, 1), (1, 0))}
        faces.append([indices.setdefault(point, len(indices)) for point in corners])
        uv += [(x / around, 1 - y / rings) for x, y in corners.values()]
    mesh = bpy.data.meshes.new("Egg")
    mesh.from_pydata(list(indices), [], faces)
    mesh.uv_layers.new().data.foreach_set("uv", np.ravel(uv))
    return mesh


def make_character(name="Héro --x *"):
    """It is closed, and its layers follow from where a vertex is, so a result can be checked without the original."""
    armature = make_armature()
    body = object_data_add(bpy.context, make_egg(), name=name)
    body.location, mesh = (1, 2, 0), body.data
    bpy.ops.object.shade_smooth()
    body.modifiers.new("Armature", "ARMATURE").object = armature
    for material in ("Skin", "Cloth"):
        mesh.materials.append(bpy.data.materials.new(material))
        mesh.materials[-1].use_nodes = True
    for face in mesh.polygons:
        face.material_index = face.center.z < 0
    points = np.array([vertex.co for vertex in mesh.vertices])
    corners = points[[corner.vertex_index for corner in mesh.loops]]
    mesh.uv_layers.new(name="Front").data.foreach_set("uv", corners[:, ::2].ravel())
    mesh.uv_layers["Front"].active_render = True
    mesh.color_attributes.new("Tint", "FLOAT_COLOR", "POINT").data.foreach_set(
        "color", np.repeat(points[:, 2] / 4 + 0.5, 4)
    )
    mesh.color_attributes.new("Dirt", "BYTE_COLOR", "CORNER").data.foreach_set(
        "color", np.repeat(corners[:, 0] / 2 + 0.5, 4)
    )
    mesh.attributes.new("Heat", "FLOAT", "POINT").data.foreach_set("value", points[:, 1].copy())
    bend = np.clip(points[:, 2] / 2 + 0.5, 0, 1)
    for group, weights in (
        ("Mask", points[:, 0].clip(0, 1)),
        ("Upper", bend / 2),
        ("Empty", []),
        ("Lower", (1 - bend) / 2),
    ):
        made = body.vertex_groups.new(name=group)
        for vertex, weight in enumerate(weights):
            made.add([vertex], weight, "REPLACE")

    body.shape_key_add(name="Basis")
    for key, place in (("Smile", (0, -0.8, 1.2)), ("Bulge", (0, 1, 0)), ("Dimple", (0.8, 0, 1.2))):
        swell = 0.3 * np.exp(-3 * ((points - place) ** 2).sum(axis=1, keepdims=True))
        body.shape_key_add(name=key, from_mix=False).data.foreach_set("co", (points * (1 + swell)).ravel())
    keys = mesh.shape_keys.key_blocks
    keys["Dimple"].slider_min, keys["Dimple"].vertex_group = -1, "Mask"
    for frame, value in ((1, 0), (5, 1), (10, 0.3)):
        keys["Smile"].value = value
        keys["Smile"].keyframe_insert("value", frame=frame)
    add_driver(
        keys["Bulge"],
        "value",
        "x / 2",
        "TRANSFORMS",
        armature,
        bone_target="Upper",
        transform_type="ROT_X",
        transform_space="LOCAL_SPACE",
    )
    add_driver(keys["Dimple"], "value", "x", "SINGLE_PROP", mesh.shape_keys, data_path='key_blocks["Smile"].value')
    return body


def surface(objects):
    """The points and the faces that show now, in the world."""
    points, faces = [], []
    for each in objects:
        mesh = each.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        faces += [[len(points) + vertex for vertex in face.vertices] for face in mesh.polygons]
        points += [each.matrix_world @ vertex.co for vertex in mesh.vertices]
    return points, faces


def distance(first, second):
    """The furthest that a vertex of either is from the other."""
    surfaces = [surface(first), surface(second)]
    trees = [BVHTree.FromPolygons(*each) for each in reversed(surfaces)]
    return max(
        tree.find_nearest(point)[3] for tree, (points, _) in zip(trees, surfaces, strict=True) for point in points
    )


def open_edges(mesh):
    geometry = bmesh.new()
    geometry.from_mesh(mesh)
    return sum(not edge.is_manifold for edge in geometry.edges)
