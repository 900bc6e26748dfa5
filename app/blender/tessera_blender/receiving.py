"""Makes a new object from a mesh of Tessera's result. It starts as a copy of the old one, to keep all else."""

import bmesh
import bpy
import numpy as np

from .glb import Array, Json, Reader, distinct_rows
from .layers import Layer, render_uv_name, set_values, values_of
from .modifiers import mirror_planes
from .sending import MATERIAL_SLOT, ON_MIRROR, PIECE, Part, Sent
from .transfer import Surface, nearest
from .weights import group_weights


def _part(result: Reader, primitive: Json) -> Part:
    attributes = {name: result.accessor(accessor) for name, accessor in primitive["attributes"].items()}
    return Part(attributes, [result.accessor(target["POSITION"]) for target in primitive.get("targets", [])])


def _joined(parts: list[Part]) -> Part:
    """A part that lacks an attribute gets zeros."""
    counts = [len(part.attributes["POSITION"]) for part in parts]
    attributes: dict[str, Array] = {}
    for start, part in zip(np.cumsum([0, *counts[:-1]]), parts, strict=True):
        for name, values in part.attributes.items():
            rows = values[:, np.newaxis] if values.ndim == 1 else values
            whole = attributes.setdefault(name, np.zeros((sum(counts), rows.shape[1]), np.float32))
            whole[start : start + len(rows)] = rows
    return Part(attributes, [np.concatenate(each) for each in zip(*(part.offsets for part in parts), strict=True)])


class Received:
    """One mesh of the result, with the vertices that glTF keeps apart at seams joined again."""

    def __init__(self, result: Reader, index: int, sent: Sent) -> None:
        self._sent = sent
        primitives = result.json["meshes"][index]["primitives"]
        assert sent.loose
        whole = _joined([*(_part(result, each) for each in primitives), sent.loose])
        self._attributes, self._offsets = whole.attributes, whole.offsets
        self._weights = group_weights(sent.source, sent.joints, self._attributes)
        self._meet_mirrors()

        parts, start = [], 0
        for primitive in primitives:
            parts.append(result.accessor(primitive["indices"]).reshape(-1, 3).astype(np.int64) + start)
            start += result.json["accessors"][primitive["attributes"]["POSITION"]]["count"]
        triangles = np.concatenate(parts)
        materials = np.repeat([each["material"] for each in primitives], [len(part) for part in parts])
        # Lips that touch are of one piece, but are told apart by how they move.
        marks = [
            *self._offsets,
            *(each for name, each in self._attributes.items() if name.startswith(("JOINTS_", "WEIGHTS_", PIECE))),
        ]
        self._vertices, joined = distinct_rows([each[:start] for each in (self._attributes["POSITION"], *marks)])
        self._triangles = joined[triangles]
        is_whole = (self._triangles != np.roll(self._triangles, 1, axis=1)).all(axis=1)
        self._triangles, self._corners = self._triangles[is_whole], triangles[is_whole].ravel()
        self._separate_twins()
        self._loose_edges = self._add_loose_parts(start)
        # For each face: the slot that it had, and its material in the result.
        self.slots = self._attributes[MATERIAL_SLOT][self._corners[::3], 0].astype(np.int32)
        self.materials: Array = materials[is_whole]

    def _is_on_mirror(self, index: int) -> Array:
        return np.greater(self._attributes[f"{ON_MIRROR}{index}"][:, 0], 0.9999)

    def _meet_mirrors(self) -> None:
        """Rounding may bend the rim of a mirrored half away from the other half."""
        for index, (normal, distance, _) in enumerate(mirror_planes(self._sent.source)):
            is_on = self._is_on_mirror(index)
            for values, goal in [(self._attributes["POSITION"], distance), *((each, 0) for each in self._offsets)]:
                values[is_on] -= np.outer(values[is_on] @ normal - goal, normal)

    def _separate_twins(self) -> None:
        """Blender allows no two faces on the same vertices, so the back of a two-sided card gets its own."""
        while True:
            first, _ = distinct_rows([np.sort(self._triangles, axis=1)])
            is_twin = np.ones(len(self._triangles), bool)
            is_twin[first] = False
            if not is_twin.any():
                return
            copied, indices = np.unique(self._triangles[is_twin].ravel(), return_inverse=True)
            self._triangles[is_twin] = len(self._vertices) + indices.reshape(-1, 3)
            self._vertices = np.concatenate([self._vertices, self._vertices[copied]])

    def _add_loose_parts(self, first_row: int) -> Array:
        """Returns the edges that have no face. One that ended on a face ends at the nearest new vertex."""
        old, loose = self._sent.source.data, self._sent.loose_vertices
        edges = values_of(old.edges, "vertices", 2, np.int32)[values_of(old.edges, "is_loose", 1, bool)[:, 0]]
        new_of = np.zeros(len(old.vertices), np.int64)
        if len(attached := np.setdiff1d(edges, loose)):
            points = values_of(old.vertices, "co", 3)[attached]
            new_of[attached] = nearest(points, self._attributes["POSITION"], self._vertices[:, np.newaxis])
        new_of[loose] = len(self._vertices) + np.arange(len(loose))
        self._vertices = np.concatenate([self._vertices, first_row + np.arange(len(loose))])
        edges = np.sort(new_of[edges], axis=1)
        return np.unique(edges[edges[:, 0] != edges[:, 1]], axis=0)

    def make_object(self, name: str, baked_uv_name: str = "") -> bpy.types.Object:
        source = self._sent.source
        made = source.copy()
        made.data = source.data.copy()
        made.name = made.data.name = name
        for modifier in self._sent.applied_modifiers:
            made.modifiers.remove(made.modifiers[modifier])
        mesh = made.data
        positions = self._attributes["POSITION"][self._vertices]
        self._replace_geometry(mesh, positions)
        if mesh.shape_keys:
            offsets = [0, *(each[self._vertices] for each in self._offsets)]
            for key, offset in zip(mesh.shape_keys.key_blocks, offsets, strict=True):
                set_values(key.data, "co", positions + offset)
        set_values(mesh.polygons, "material_index", self.slots, np.int32)
        self._add_layers(mesh, baked_uv_name)
        assert self._sent.transfer
        pieces = self._attributes[PIECE][self._vertices, 0] if PIECE in self._attributes else np.zeros(len(positions))
        of_corners = {name: each[self._corners] for name, each in self._attributes.items()}
        self._sent.transfer.apply(Surface(mesh, positions, pieces), of_corners)
        self._add_weights(made)
        self._add_normals(mesh)
        return made

    def _replace_geometry(self, mesh: bpy.types.Mesh, positions: Array) -> None:
        """By way of BMesh, since that resizes the shape keys, and keeps their settings, drivers and animation."""
        bare = bpy.data.meshes.new("Tessera")
        bare.from_pydata(positions.tolist(), self._loose_edges.tolist(), self._triangles.tolist())
        geometry = _with_layers_for_keys(mesh)
        geometry.from_mesh(bare)
        if getattr(mesh, "has_crease_vertex", False):  # before Blender 4.0, only BMesh can add them
            geometry.verts.layers.crease.verify()
        geometry.to_mesh(mesh)
        geometry.free()
        bpy.data.meshes.remove(bare)

    def _add_layers(self, mesh: bpy.types.Mesh, baked_uv_name: str) -> None:
        old = self._sent.source.data
        for layer in self._sent.layers + (
            [Layer(baked_uv_name, "TEXCOORD_0", "UV", "CORNER")] if baked_uv_name else []
        ):
            layer.write(
                mesh, self._attributes[layer.gltf_name][self._vertices if layer.domain == "POINT" else self._corners]
            )
        if old.uv_layers:
            mesh.uv_layers.active_index = old.uv_layers.active_index
            mesh.uv_layers[render_uv_name(old) or 0].active_render = True
        for choice in ("active_color_index", "render_color_index"):
            if getattr(old.color_attributes, choice) >= 0:
                setattr(mesh.color_attributes, choice, getattr(old.color_attributes, choice))

    def _add_weights(self, made: bpy.types.Object) -> None:
        for index, of_all in self._weights.items():
            weights, group = of_all[self._vertices], made.vertex_groups[index]
            for vertex in np.flatnonzero(weights > 1e-6).tolist():
                group.add((vertex,), min(float(weights[vertex]), 1), "REPLACE")

    def _add_normals(self, mesh: bpy.types.Mesh) -> None:
        mesh.update()
        if "NORMAL" not in self._attributes:
            set_values(mesh.polygons, "use_smooth", np.zeros(len(mesh.polygons)), bool)
            return
        normals = self._attributes["NORMAL"][self._corners]
        of_faces = np.repeat(values_of(mesh.polygons, "normal", 3), 3, axis=0)
        is_flat = bool(((normals * of_faces).sum(axis=1) > 0.9999 * (of_faces * of_faces).sum(axis=1) - 1e-6).all())
        set_values(mesh.polygons, "use_smooth", np.full(len(mesh.polygons), not is_flat), bool)
        if is_flat:
            return
        if hasattr(mesh, "use_auto_smooth"):  # before Blender 4.1, custom normals need it
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set(normals.tolist())
        self._shade_across_mirrors(mesh, normals)

    def _shade_across_mirrors(self, mesh: bpy.types.Mesh, normals: Array) -> None:
        """A custom normal is relative to the faces around it, and a mirror adds faces unless the rim is sharp."""
        for index, (across, _, _) in enumerate(mirror_planes(self._sent.source)):
            is_on = self._is_on_mirror(index)[self._corners]
            # The halves count as one surface if they fold by less than 60 degrees, or 30 if it was shaded before.
            is_soft = is_on & (abs(normals @ across) < (0.5 if self._sent.is_shaded_anew else 0.25))
            is_hard = (is_on & ~is_soft).reshape(-1, 3) & np.roll(is_on.reshape(-1, 3), -1, axis=1)
            for corner in np.flatnonzero(is_hard).tolist():
                mesh.edges[mesh.loops[corner].edge_index].use_edge_sharp = True
            normals[is_soft] = 0  # which asks for Blender's own
            mesh.normals_split_custom_set(normals.tolist())


def _with_layers_for_keys(mesh: bpy.types.Mesh) -> bmesh.types.BMesh:
    """An empty BMesh. Without a layer for each shape key, Blender would print a warning for each."""
    blank = mesh.copy()
    blank.clear_geometry()
    blank.vertices.add(1)
    geometry = bmesh.new()
    geometry.from_mesh(blank)
    geometry.verts.remove(next(iter(geometry.verts)))
    bpy.data.meshes.remove(blank)
    return geometry


def redirect(made_from: dict[bpy.types.Object, bpy.types.Object]) -> None:
    """As after Duplicate, new objects follow each other and not the old ones, as teeth follow a head's shape keys."""
    new_of: dict[bpy.types.ID, bpy.types.ID] = {}
    for old, new in made_from.items():
        new_of |= {old: new, old.data: new.data, old.data.shape_keys: new.data.shape_keys}
    for new in made_from.values():
        if new.parent and new.parent_type == "OBJECT":
            inverse = new.matrix_parent_inverse.copy()  # a new parent resets it
            new.parent = new_of.get(new.parent, new.parent)
            new.matrix_parent_inverse = inverse
        for owner in (new, new.data, new.data.shape_keys):
            for curve in owner.animation_data.drivers if owner and owner.animation_data else []:
                for target in (each for variable in curve.driver.variables for each in variable.targets):
                    target.id = new_of.get(target.id, target.id)
