"""Writes objects as a glTF. Unlike Blender's exporter, it keeps all that is needed to make the same objects again."""

from dataclasses import dataclass, field
from pathlib import Path

import bpy
import numpy as np

from .glb import Array, Json, Writer, distinct_rows
from .layers import VALUES, Layer, layers_of, render_uv_name, values_of
from .materials import MaterialWriter
from .modifiers import mirror_planes, normals_of, shown_normals
from .program import Failure
from .rig import Y_UP, Skeleton, armature_of, columns_of
from .topology import components, indices_of
from .transfer import Surface, Transfer
from .weights import weight_attributes

# A bake joins primitives, so each vertex has to know its own material.
MATERIAL_SLOT = "_MATERIAL_SLOT"
# Tessera joins what touches, so that no crack opens. This tells the pieces apart again.
PIECE = "_PIECE"
# With the number of a mirror's plane: 1 for the vertices that are on it.
ON_MIRROR = "_ON_MIRROR_"
# These hold data for particular vertices or faces.
BOUND_MODIFIERS = {
    "MULTIRES",
    "SURFACE_DEFORM",
    "MESH_DEFORM",
    "LAPLACIANDEFORM",
    "HOOK",
    "MESH_CACHE",
    "PARTICLE_SYSTEM",
}


@dataclass
class Part:
    """Some vertices, with their glTF attributes and their offset in each shape key."""

    attributes: dict[str, Array]
    offsets: list[Array]


@dataclass
class Sent:
    """An object in the glTF, whose mesh has the same index as this."""

    source: bpy.types.Object
    layers: list[Layer]
    joints: dict[str, int] = field(default_factory=dict)
    # Tessera gets no normals, and finds the hard edges by their angles.
    is_shaded_anew: bool = False
    applied_modifiers: list[str] = field(default_factory=list)
    transfer: Transfer | None = None
    # The vertices that are on no face, which stay as they are, and their indices in the source.
    loose: Part | None = None
    loose_vertices: Array = field(default_factory=lambda: np.zeros(0, np.int64))


def _pieces(mesh: bpy.types.Mesh) -> Array:
    """For each vertex, the number of its connected piece. Loose triangles and quads are together piece 0."""
    roots = components(len(mesh.vertices), values_of(mesh.edges, "vertices", 2, np.int32))
    roots[np.bincount(roots)[roots] <= 4] = -1
    return np.unique(roots, return_inverse=True)[1].astype(np.uint16)


def _shapes(mesh: bpy.types.Mesh) -> list[Array]:
    """The positions at rest, and then those of each further shape key."""
    keys = [key.data for key in mesh.shape_keys.key_blocks] if mesh.shape_keys else [mesh.vertices]
    return [values_of(each, "co", 3) for each in keys]


def _losses(source: bpy.types.Object, layers: list[Layer]) -> list[str]:
    texts = [f"The result of {source.name} lacks the attribute {each.name}." for each in layers]
    bound = [modifier.name for modifier in source.modifiers if modifier.type in BOUND_MODIFIERS]
    return texts + [f"The modifier {name} was set up for the old vertices of {source.name}." for name in bound]


def _keep_loose_vertices(sent: Sent, shapes: list[Array], of_vertices: dict[str, Array]) -> None:
    mesh, (positions, *keys) = sent.source.data, shapes
    loose = sent.loose_vertices = np.setdiff1d(np.arange(len(positions)), indices_of(mesh.loops, "vertex_index"))
    attributes = {name: each[loose] for name, each in {"POSITION": positions, **of_vertices}.items()}
    attributes |= {layer.gltf_name: layer.read(mesh, loose) for layer in sent.layers if layer.domain == "POINT"}
    sent.loose = Part(attributes, [key[loose] - positions[loose] for key in keys])


class Sender:
    """With `maps`, the objects are for a bake, which replaces the first UV and colour sets. Those are then copies."""

    def __init__(self, warnings: list[str], maps: tuple[str, ...] = ()) -> None:
        self.sent: list[Sent] = []
        self._writer = Writer()
        self._materials = MaterialWriter(self._writer, maps, warnings)
        self._first_set = 1 if maps else 0
        self._warnings = warnings
        self._skeleton: Skeleton | None = None

    def add(self, source: bpy.types.Object, is_shaded_anew: bool, simplifies: bool) -> None:
        """Adds an object's own mesh, without its modifiers. All that have an armature must have the same."""
        layers, others = layers_of(source.data, self._first_set)
        known = [each for each in others if each.kind in (*VALUES, "STRING")]
        self._warnings += _losses(source, [each for each in others if each not in known])
        sent = Sent(source, layers, is_shaded_anew=is_shaded_anew)
        node: Json = {"matrix": columns_of(Y_UP @ source.matrix_world)}
        if armature := armature_of(source):
            if not self._skeleton:
                self._skeleton = Skeleton(self._writer, armature)
                self._skeleton.add_poses()
            sent.joints = self._skeleton.joints
            if sent.joints:
                node = {"skin": self._skeleton.skin_for(source)}
        shapes = _shapes(source.data)
        normals, sent.applied_modifiers = shown_normals(source, shapes[0])
        of_vertices = weight_attributes(source, sent.joints)
        if (pieces := _pieces(source.data)).any():
            of_vertices[PIECE] = pieces
        for index, (normal, distance, reach) in enumerate(mirror_planes(source)):
            is_on = np.all([abs(shape @ normal - distance) <= reach / 2 for shape in shapes], axis=0)
            of_vertices[f"{ON_MIRROR}{index}"] = is_on.astype(np.float32)
        sent.transfer = Transfer(Surface(source.data, shapes[0], pieces), known, simplifies)
        self._add(sent, source.data, node, shapes, normals, of_vertices)
        _keep_loose_vertices(sent, shapes, of_vertices)

    def add_fine(self, source: bpy.types.Object, mesh: bpy.types.Mesh) -> None:
        """Adds a mesh that is only to be baked from."""
        node = {"matrix": columns_of(Y_UP @ source.matrix_world)}
        positions = values_of(mesh.vertices, "co", 3)
        self._add(Sent(source, layers_of(mesh, 1)[0]), mesh, node, [positions], normals_of(mesh), {})

    def save(self, path: Path) -> None:
        self._writer.save(path)

    def _add(
        self,
        sent: Sent,
        mesh: bpy.types.Mesh,
        node: Json,
        shapes: list[Array],
        normals: Array,
        of_vertices: dict[str, Array],
    ) -> None:
        mesh.calc_loop_triangles()
        if not mesh.loop_triangles:
            raise Failure(f"{sent.source.name} has no faces.")
        positions, *keys = shapes
        vertex_of_corner = indices_of(mesh.loops, "vertex_index")
        of_corners = {layer.gltf_name: layer.read(mesh, vertex_of_corner) for layer in sent.layers}
        if not sent.is_shaded_anew:
            of_corners["NORMAL"] = normals
        if sent.transfer:
            sent.transfer.add_seams(of_corners)
        if self._first_set and "TEXCOORD_1" in of_corners:
            of_corners["TEXCOORD_0"] = of_corners["TEXCOORD_1"]
        sets = {layer.name: int(layer.gltf_name.rpartition("_")[2]) for layer in sent.layers if layer.kind == "UV"}
        if sets:
            sets[""] = sets[render_uv_name(mesh)] = 0

        colors = {layer.name: layer.gltf_name for layer in sent.layers if layer.gltf_name.startswith("COLOR_")}
        if colors:
            colors[""] = min(colors.values())

        triangles = values_of(mesh.loop_triangles, "loops", 3, np.int32)
        materials = [slot.material for slot in sent.source.material_slots] or [None]
        slots = np.minimum(indices_of(mesh.loop_triangles, "material_index"), len(materials) - 1)
        primitives = []
        for slot in np.unique(slots):
            corners = triangles[slots == slot].ravel()
            first, indices = distinct_rows([each[corners] for each in (vertex_of_corner, *of_corners.values())])
            vertices = vertex_of_corner[corners[first]]
            attributes = {name: each[corners[first]] for name, each in of_corners.items()}
            attributes |= {name: each[vertices] for name, each in {"POSITION": positions, **of_vertices}.items()}
            attributes[MATERIAL_SLOT] = np.full(len(first), slot, np.uint16)
            material, shown_colors = self._materials.add(materials[slot], sets, colors)
            if self._first_set and "COLOR_1" in attributes:
                attributes["COLOR_0"] = np.ones_like(attributes["COLOR_1"])
                if shown_colors:
                    attributes["COLOR_0"][:, :3] = attributes[shown_colors][:, :3]
            primitive: Json = {
                "attributes": {name: self._writer.accessor(each) for name, each in attributes.items()},
                "indices": self._writer.accessor(indices.astype(np.uint32)),
                "material": material,
            }
            if keys:
                primitive["targets"] = [
                    {"POSITION": self._writer.accessor((key - positions)[vertices])} for key in keys
                ]
            primitives.append(primitive)
        self._writer.add(
            "nodes", {**node, "name": sent.source.name, "mesh": self._writer.add("meshes", {"primitives": primitives})}
        )
        self.sent.append(sent)
