"""Writes objects as a glTF. Unlike Blender's exporter, it keeps all that is needed to make the same objects again."""

from dataclasses import dataclass, field
from pathlib import Path

import bpy
import numpy as np

from .glb import Array, Json, Writer, distinct_rows
from .layers import Layer, layers_of, render_uv_name, values_of
from .materials import MaterialWriter
from .program import Failure
from .rig import Y_UP, Skeleton, armature_of, columns_of
from .weights import weight_attributes

# A bake joins primitives, so each vertex has to know its own material.
MATERIAL_SLOT = "_MATERIAL_SLOT"
# These hold data for particular vertices or faces.
BOUND_MODIFIERS = {"MULTIRES", "SURFACE_DEFORM", "MESH_DEFORM", "LAPLACIANDEFORM", "HOOK", "MESH_CACHE", "PARTICLE_SYSTEM"}


@dataclass
class Sent:
    """An object in the glTF, whose mesh has the same index as this."""

    source: bpy.types.Object
    layers: list[Layer]
    joints: dict[str, int] = field(default_factory=dict)


def _corner_normals(mesh: bpy.types.Mesh) -> Array:
    if hasattr(mesh, "calc_normals_split"):  # since Blender 4.1 they are always there
        mesh.calc_normals_split()
    return values_of(mesh.loops, "normal", 3)


def _losses(source: bpy.types.Object, attributes: list[str]) -> list[str]:
    lost = [f"the attribute {name}" for name in attributes]
    if getattr(source.data, "has_crease_edge", False):
        lost.append("its creases")
    if values_of(source.data.edges, "is_loose", 1, bool).any():
        lost.append("its loose edges")
    texts = [f"The result of {source.name} lacks {what}." for what in lost]
    bound = [modifier.name for modifier in source.modifiers if modifier.type in BOUND_MODIFIERS]
    return texts + [f"The modifier {name} was set up for the old vertices of {source.name}." for name in bound]


class Sender:
    """With `maps`, the objects are for a bake, which replaces the first UV and colour sets. Those are then copies."""

    def __init__(self, warnings: list[str], maps: tuple[str, ...] = ()) -> None:
        self.sent: list[Sent] = []
        self._writer = Writer()
        self._materials = MaterialWriter(self._writer, maps, warnings)
        self._first_set = 1 if maps else 0
        self._warnings = warnings
        self._skeleton: Skeleton | None = None

    def add(self, source: bpy.types.Object) -> None:
        """Adds an object's own mesh, without its modifiers. All that have an armature must have the same."""
        layers, lost = layers_of(source.data, self._first_set)
        self._warnings += _losses(source, lost)
        sent = Sent(source, layers)
        node: Json = {"matrix": columns_of(Y_UP @ source.matrix_world)}
        if armature := armature_of(source):
            if not self._skeleton:
                self._skeleton = Skeleton(self._writer, armature)
                self._skeleton.add_poses()
            sent.joints = self._skeleton.joints
            if sent.joints:
                node = {"skin": self._skeleton.skin_for(source)}
        self._add(sent, source.data, node, weight_attributes(source, sent.joints))

    def add_fine(self, source: bpy.types.Object, mesh: bpy.types.Mesh) -> None:
        """Adds a mesh that is only to be baked from."""
        self._add(Sent(source, layers_of(mesh, 1)[0]), mesh, {"matrix": columns_of(Y_UP @ source.matrix_world)}, {})

    def save(self, path: Path) -> None:
        self._writer.save(path)

    def _add(self, sent: Sent, mesh: bpy.types.Mesh, node: Json, of_vertices: dict[str, Array]) -> None:
        mesh.calc_loop_triangles()
        if not mesh.loop_triangles:
            raise Failure(f"{sent.source.name} has no faces.")
        keys = [values_of(key.data, "co", 3) for key in (mesh.shape_keys.key_blocks if mesh.shape_keys else [])]
        positions = keys[0] if keys else values_of(mesh.vertices, "co", 3)
        vertex_of_corner = values_of(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
        of_corners = {layer.gltf_name: layer.read(mesh, vertex_of_corner) for layer in sent.layers}
        of_corners["NORMAL"] = _corner_normals(mesh)
        if self._first_set and "TEXCOORD_1" in of_corners:
            of_corners["TEXCOORD_0"] = of_corners["TEXCOORD_1"]
        sets = {layer.name: int(layer.gltf_name.rpartition("_")[2]) for layer in sent.layers if layer.kind == "UV"}
        if sets:
            sets[""] = sets[render_uv_name(mesh)] = 0

        triangles = values_of(mesh.loop_triangles, "loops", 3, np.int32)
        materials = [slot.material for slot in sent.source.material_slots] or [None]
        slots = np.minimum(values_of(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0], len(materials) - 1)
        primitives = []
        for slot in np.unique(slots):
            corners = triangles[slots == slot].ravel()
            first, indices = distinct_rows([each[corners] for each in (vertex_of_corner, *of_corners.values())])
            vertices = vertex_of_corner[corners[first]]
            attributes = {name: each[corners[first]] for name, each in of_corners.items()}
            attributes |= {name: each[vertices] for name, each in {"POSITION": positions, **of_vertices}.items()}
            attributes[MATERIAL_SLOT] = np.full(len(first), slot, np.uint16)
            material, shows_colors = self._materials.add(materials[slot], sets)
            if self._first_set and "COLOR_1" in attributes:
                attributes["COLOR_0"] = attributes["COLOR_1"] if shows_colors else np.ones_like(attributes["COLOR_1"])
            primitive: Json = {
                "attributes": {name: self._writer.accessor(each) for name, each in attributes.items()},
                "indices": self._writer.accessor(indices.astype(np.uint32)),
                "material": material,
            }
            if keys[1:]:
                primitive["targets"] = [{"POSITION": self._writer.accessor((key - positions)[vertices])} for key in keys[1:]]
            primitives.append(primitive)
        self._writer.add("nodes", {**node, "name": sent.source.name, "mesh": self._writer.add("meshes", {"primitives": primitives})})
        self.sent.append(sent)
