"""An armature as a glTF skeleton, with poses from its actions, so that Tessera measures its error in motion."""

from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Matrix

from .glb import Writer

Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
MOST_POSES = 512


def armature_of(mesh_object: bpy.types.Object) -> "bpy.types.Object | None":
    for modifier in mesh_object.modifiers:
        if modifier.type == "ARMATURE" and modifier.object:
            return modifier.object
    return mesh_object.parent if mesh_object.parent_type == "ARMATURE" else None


def columns_of(matrix: Matrix) -> list[float]:
    return [float(value) for column in matrix.col for value in column]


def _transform(matrix: Matrix, parent: "Matrix | None") -> dict[str, list[float]]:
    place, turn, scale = (parent.inverted_safe() @ matrix if parent else matrix).decompose()
    return {"translation": list(place), "rotation": [turn.x, turn.y, turn.z, turn.w], "scale": list(scale)}


def _poses(armature: bpy.types.Object) -> Iterator[bpy.types.Pose]:
    """A copy plays each action in a scene of its own, so that nothing of the user's moves."""
    scene = bpy.data.scenes.new("Tessera")
    copy = armature.copy()
    copy.data = armature.data.copy()
    try:
        copy.data.pose_position = "POSE"
        copy.hide_viewport = False
        scene.collection.objects.link(copy)
        animation = copy.animation_data_create()
        animation.use_tweak_mode = animation.use_nla = False
        for action in [None, *bpy.data.actions]:
            if action and not _assign(action, animation):
                continue
            start, end = action.frame_range if action else (bpy.context.scene.frame_current,) * 2
            count = min(int(end - start) + 1, max(3, MOST_POSES // (len(bpy.data.actions) + 1)))
            for frame in np.linspace(start, end, count):
                scene.frame_set(round(frame))
                yield copy.evaluated_get(scene.view_layers[0].depsgraph).pose
    finally:
        bpy.data.batch_remove([scene, copy, copy.data])


def _assign(action: bpy.types.Action, animation: bpy.types.AnimData) -> bool:
    """Returns whether the action is one for objects."""
    if not hasattr(animation, "action_slot"):
        if action.id_root == "OBJECT":
            animation.action = action
        return bool(action.id_root == "OBJECT")
    # Since Blender 4.4, an action has a slot for each thing that it moves.
    animation.action = action
    if not animation.action_slot:
        animation.action_slot = next(iter(animation.action_suitable_slots), None)
    return bool(animation.action_slot)


class Skeleton:
    """Joint 0 is the armature itself, which vertices without weights follow. Each bone has the next joint."""

    def __init__(self, writer: Writer, armature: bpy.types.Object) -> None:
        self._writer = writer
        self._armature = armature
        self._bones = list(armature.data.bones)
        self.joints = {bone.name: 1 + index for index, bone in enumerate(self._bones) if bone.use_deform}
        root = writer.add("nodes", {"matrix": columns_of(Y_UP @ armature.matrix_world)})
        self._nodes = {None: root}
        for bone in self._bones:
            transform = _transform(bone.matrix_local, bone.parent.matrix_local if bone.parent else None)
            self._nodes[bone.name] = writer.add("nodes", transform)
        for bone in self._bones:
            parent = writer.lists["nodes"][self._nodes[bone.parent.name if bone.parent else None]]
            parent.setdefault("children", []).append(self._nodes[bone.name])
        self._skins: dict[bytes, int] = {}

    def skin_for(self, mesh_object: bpy.types.Object) -> int:
        to_armature = self._armature.matrix_world.inverted_safe() @ mesh_object.matrix_world
        matrices = [to_armature, *(bone.matrix_local.inverted_safe() @ to_armature for bone in self._bones)]
        values = np.array([columns_of(matrix) for matrix in matrices], np.float32)
        # Parts must share a skin for the borders between them to stay closed.
        if values.tobytes() not in self._skins:
            skin = {"joints": list(self._nodes.values()), "inverseBindMatrices": self._writer.accessor(values)}
            self._skins[values.tobytes()] = self._writer.add("skins", skin)
        return self._skins[values.tobytes()]

    def add_poses(self) -> None:
        """All go into one clip, a frame apart."""
        keys: dict[tuple[int, str], list[list[float]]] = {}
        for pose in _poses(self._armature):
            for bone in pose.bones:
                for path, value in _transform(bone.matrix, bone.parent.matrix if bone.parent else None).items():
                    keys.setdefault((self._nodes[bone.name], path), []).append(value)
        if not keys:
            return
        times = self._writer.accessor(np.arange(len(next(iter(keys.values()))), dtype=np.float32) / 30)
        samplers = [
            {"input": times, "output": self._writer.accessor(np.array(values, np.float32)), "interpolation": "STEP"}
            for values in keys.values()
        ]
        channels = [
            {"sampler": index, "target": {"node": node, "path": path}} for index, (node, path) in enumerate(keys)
        ]
        self._writer.add("animations", {"samplers": samplers, "channels": channels})
