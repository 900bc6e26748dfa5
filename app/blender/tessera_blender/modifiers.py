"""Modifiers are copied and not applied, but some of them decide what Tessera has to be given."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

import bpy
import numpy as np

from .glb import Array
from .layers import values_of
from .topology import indices_of


@contextmanager
def mesh_at_rest(source: bpy.types.Object, modifiers: list[bpy.types.Modifier]) -> Iterator[bpy.types.Mesh]:
    """With these modifiers, but without bones and shape keys."""
    copy = source.copy()
    try:
        copy.show_only_shape_key, copy.active_shape_key_index = True, 0
        for own, modifier in zip(source.modifiers, copy.modifiers, strict=True):
            modifier.show_viewport = own in modifiers and own.show_render and own.type != "ARMATURE"
            if modifier.type in ("MULTIRES", "SUBSURF"):
                modifier.levels = max(modifier.levels, modifier.render_levels)
        bpy.context.scene.collection.objects.link(copy)
        yield copy.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    finally:
        bpy.data.objects.remove(copy)


def _only_shades(modifier: bpy.types.Modifier) -> bool:
    if modifier.type == "NODES":  # since Blender 4.1, Shade Auto Smooth adds this one
        return bool(modifier.node_group and modifier.node_group.name.startswith("Smooth by Angle"))
    return modifier.type in ("EDGE_SPLIT", "WEIGHTED_NORMAL")


def normals_of(mesh: bpy.types.Mesh) -> Array:
    if hasattr(mesh, "calc_normals_split"):  # before Blender 4.1
        mesh.calc_normals_split()
        return values_of(mesh.loops, "normal", 3)
    return values_of(mesh.corner_normals, "vector", 3)


def _corners(mesh: bpy.types.Mesh, positions: Array) -> Array:
    return positions[indices_of(mesh.loops, "vertex_index")]


def shown_normals(source: bpy.types.Object, positions: Array) -> tuple[Array, list[str]]:
    """Returns a normal for each face corner, and the names of the modifiers whose whole work is in them.

    By itself, a mirrored half would have a crease down the middle, and an edge that a modifier makes hard would not be.
    """
    shown = (each for each in source.modifiers if each.show_render and each.type != "ARMATURE")
    modifiers = list(takewhile(lambda each: each.type == "MIRROR" or _only_shades(each), shown))
    if modifiers:
        own = _corners(source.data, positions)
        reach = max(getattr(each, "merge_threshold", 0) for each in modifiers) + 1e-6
        with mesh_at_rest(source, modifiers) as mesh:
            # The mesh's own corners come first, unless a mirror has cut some away.
            first = _corners(mesh, values_of(mesh.vertices, "co", 3))[: len(own)]
            if first.shape == own.shape and np.allclose(first, own, atol=reach):
                return normals_of(mesh)[: len(own)], [each.name for each in modifiers if _only_shades(each)]
    return normals_of(source.data), []


def mirror_planes(source: bpy.types.Object) -> Iterator[tuple[Array, float, float]]:
    """For each: its normal and its distance from the object's origin, and how near it vertices are merged."""
    for modifier in source.modifiers:
        if modifier.type == "MIRROR":
            to_mirror = (modifier.mirror_object or source).matrix_world.inverted_safe() @ source.matrix_world
            for row in np.array(to_mirror)[np.flatnonzero(modifier.use_axis[:])]:
                if length := np.linalg.norm(row[:3]):
                    yield row[:3] / length, -row[3] / length, modifier.merge_threshold
