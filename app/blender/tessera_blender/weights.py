"""Vertex groups. Those of bones travel as a skin, and each of the others as an attribute."""

import bpy
import numpy as np

from .glb import Array

# A skin's weights add up to 1, and Blender's need not.
SUM = "_WEIGHT_SUM"


def weight_attributes(mesh_object: bpy.types.Object, joints: dict[str, int]) -> dict[str, Array]:
    """Returns glTF attributes, with a row for each vertex."""
    groups, count = mesh_object.vertex_groups, len(mesh_object.data.vertices)
    if not groups and not joints:
        return {}
    rows = [(vertex.index, each.group, each.weight) for vertex in mesh_object.data.vertices for each in vertex.groups]
    table = np.array([row for row in rows if row[2] > 0 and row[1] < len(groups)]).reshape(-1, 3)
    vertex, group, weight = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2].astype(np.float32)
    joint = np.array([joints.get(each.name, 0) for each in groups], np.uint16)[group]
    attributes: dict[str, Array] = {}
    for index in np.unique(group[joint == 0]):
        values = attributes[f"_GROUP_{index}"] = np.zeros(count, np.float32)
        values[vertex[group == index]] = weight[group == index]
    if joints:
        attributes.update(_skin(count, vertex[joint > 0], joint[joint > 0], weight[joint > 0]))
    return attributes


def _skin(count: int, vertex: Array, joint: Array, weight: Array) -> dict[str, Array]:
    place = np.arange(len(vertex)) - np.searchsorted(vertex, vertex)
    sets = int(place.max(initial=0)) // 4 + 1
    joints, weights = np.zeros((count, 4 * sets), np.uint16), np.zeros((count, 4 * sets), np.float32)
    joints[vertex, place], weights[vertex, place] = joint, weight
    total = weights.sum(axis=1)
    weights[total == 0, 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    attributes: dict[str, Array] = {} if np.allclose(total, 1, atol=1e-3) else {SUM: total}
    for index in range(sets):
        attributes[f"JOINTS_{index}"] = joints[:, 4 * index : 4 * index + 4]
        attributes[f"WEIGHTS_{index}"] = weights[:, 4 * index : 4 * index + 4]
    return attributes


def group_weights(
    mesh_object: bpy.types.Object, joints: dict[str, int], attributes: dict[str, Array]
) -> dict[int, Array]:
    """The reverse of weight_attributes(): for the index of each group that is in use, every vertex's weight."""
    weights = {
        int(name.removeprefix("_GROUP_")): each[:, 0] for name, each in attributes.items() if name.startswith("_GROUP_")
    }
    sets = [name.removeprefix("JOINTS_") for name in attributes if name.startswith("JOINTS_")]
    if not sets:
        return weights
    of_joints = np.hstack([attributes[f"JOINTS_{index}"] for index in sets])
    of_weights = np.hstack([attributes[f"WEIGHTS_{index}"] for index in sets]) * attributes.get(SUM, 1)
    for group in mesh_object.vertex_groups:
        if group.name in joints and (follows := of_joints == joints[group.name]).any():
            weights[group.index] = (of_weights * follows).sum(axis=1)
    return weights
