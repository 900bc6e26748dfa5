"""Attributes that Tessera cannot blend, such as creases. The result takes them from the nearest part of the original.

Tessera keeps seams, so the edges that have a value, and the borders between faces' values, are sent as seams.
"""

from dataclasses import dataclass
from functools import cached_property

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from .glb import Array, distinct_rows
from .layers import VALUES, Layer, set_values, values_of
from .topology import Corners, indices_of

SIDE = "_SIDE"
REGION = "_REGION"
# Before Blender 4.0, these were not attributes. Each has a flag on the mesh, a domain and a property.
PROPERTIES = (
    ("has_crease_edge", "EDGE", "crease"),
    ("has_bevel_weight_edge", "EDGE", "bevel_weight"),
    ("has_crease_vertex", "POINT", "crease"),
    ("has_bevel_weight_vertex", "POINT", "bevel_weight"),
)


@dataclass
class Column:
    name: str
    # The attribute's data type, or "" for one of PROPERTIES.
    kind: str
    domain: str
    # Whether it is sent as seams. One that marks most edges is not, as nothing could be simplified.
    is_held: bool = False

    def _place(self, mesh: bpy.types.Mesh) -> tuple[bpy.types.bpy_prop_collection, str, int, type]:
        if self.kind:
            return mesh.attributes[self.name].data, *VALUES[self.kind]
        if (self.domain, self.name) == ("POINT", "crease"):
            return mesh.vertex_creases[0].data, *VALUES["FLOAT"]
        return mesh.edges if self.domain == "EDGE" else mesh.vertices, self.name, 1, np.float32

    def read(self, mesh: bpy.types.Mesh) -> Array:
        return values_of(*self._place(mesh))

    def write(self, mesh: bpy.types.Mesh, values: Array) -> None:
        if self.kind:
            mesh.attributes.new(self.name, self.kind, self.domain)
        items, name, _, kind = self._place(mesh)
        set_values(items, name, values, kind)


def nearest(points: Array, positions: Array, items: Array) -> Array:
    """For each point, the nearest of the items. Those are rows of one, two or three indices into the positions."""
    triangles = items[:, np.minimum(np.arange(3), items.shape[1] - 1)]
    tree = BVHTree.FromPolygons(positions.tolist(), triangles.tolist(), all_triangles=True)
    return np.array([tree.find_nearest(point)[2] for point in points.tolist()], np.int64)


class Transfer:
    def __init__(self, mesh: bpy.types.Mesh, positions: Array, layers: list[Layer]) -> None:
        self._mesh = mesh
        self._positions = positions
        self._columns = [Column(layer.name, layer.kind, layer.domain) for layer in layers]
        self._columns += [Column(name, "", domain) for flag, domain, name in PROPERTIES if getattr(mesh, flag, False)]
        self._outlines = self._first_of_regions = np.zeros(0, np.int64)

    @cached_property
    def _corners(self) -> Corners:
        return Corners(self._mesh)

    def add_seams(self, of_corners: dict[str, Array]) -> None:
        """Adds to the glTF attributes, which have a row for each face corner."""
        cuts: list[Array] = []
        regions: list[Array] = []
        for column in self._columns:
            values = column.read(self._mesh)
            if column.domain == "EDGE":
                column.is_held = values.any(axis=1).mean() <= 0.5
                cuts += [values] if column.is_held else []
            elif column.domain == "FACE":
                first, _ = distinct_rows([*regions, values])
                column.is_held = len(first) < 2**16 and self._corners.seams(values[self._corners.faces]).mean() <= 0.5
                regions += [values] if column.is_held else []
        if regions:
            self._first_of_regions, of_faces = distinct_rows(regions)
            of_corners[REGION] = of_faces[self._corners.faces].astype(np.uint16)
        if cuts:
            corners = self._corners
            of_corners[SIDE] = corners.sides(np.asarray(np.hstack(cuts).any(axis=1)))
            slots = indices_of(self._mesh.polygons, "material_index")[corners.faces]
            self._outlines = np.flatnonzero(corners.seams(slots, *of_corners.values()) | (corners.faces_at_edges != 2))

    def apply(self, mesh: bpy.types.Mesh, positions: Array, of_corners: dict[str, Array]) -> None:
        """To the result, which has only triangles."""
        found: dict[tuple[str, bool, bool], Array] = {}
        for column in self._columns:
            values = column.read(self._mesh)
            # A crease at a vertex is not to spread to the new ones around it.
            is_mark = column.domain == "POINT" and column.kind in ("", "FLOAT")
            key = column.domain, column.is_held, is_mark
            if key not in found:
                found[key] = self._origins(mesh, positions, of_corners, *key)
            if is_mark:
                made = np.zeros((len(positions), 1), np.float32)
                np.maximum.at(made, found[key], values)
            else:
                made = np.vstack([values, np.zeros_like(values[:1])])[found[key]]
            column.write(mesh, made)

    def _origins(
        self,
        mesh: bpy.types.Mesh,
        positions: Array,
        of_corners: dict[str, Array],
        domain: str,
        is_held: bool,
        is_mark: bool,
    ) -> Array:
        """For each new item the old one, or -1 for none. For marks, it is the new vertex for each old one."""
        if domain == "POINT":
            points, among = (self._positions, positions) if is_mark else (positions, self._positions)
            return nearest(points, among, np.arange(len(among))[:, np.newaxis])
        corners = Corners(mesh)
        if domain == "EDGE":
            middles = positions[values_of(mesh.edges, "vertices", 2, np.int32)].mean(axis=1)
            if not is_held:
                return self._nearest_edges(middles)
            return self._nearest_outlines(middles, corners.seams(of_corners[SIDE]) | (corners.faces_at_edges != 2))
        if is_held:
            return np.asarray(self._first_of_regions[of_corners[REGION][::3, 0].astype(np.int64)])
        places = positions[corners.vertices].reshape(-1, 3, 3)
        if domain == "FACE":
            return np.asarray(self._corners.faces[self._nearest_triangles(places.mean(axis=1))[:, 0]])
        # A little way into the face, so as to be on its side of a seam.
        points = (0.8 * places + 0.2 * places.mean(axis=1, keepdims=True)).reshape(-1, 3)
        triangles = self._nearest_triangles(points)
        distances = np.linalg.norm(self._positions[self._corners.vertices[triangles]] - points[:, np.newaxis], axis=2)
        return np.asarray(triangles[np.arange(len(points)), distances.argmin(axis=1)])

    def _triangles(self) -> Array:
        self._mesh.calc_loop_triangles()
        return values_of(self._mesh.loop_triangles, "loops", 3, np.int32)

    def _nearest_triangles(self, points: Array) -> Array:
        triangles = self._triangles()
        return np.asarray(triangles[nearest(points, self._positions, self._corners.vertices[triangles])])

    def _nearest_edges(self, points: Array) -> Array:
        """The diagonals of polygons count as edges without a value."""
        triangles = self._triangles()
        sides = np.dstack([triangles, np.roll(triangles, -1, axis=1)]).reshape(-1, 2)
        diagonals = self._corners.vertices[sides[self._corners.following[sides[:, 0]] != sides[:, 1]]]
        edges = values_of(self._mesh.edges, "vertices", 2, np.int32)
        found = nearest(points, self._positions, np.vstack([edges, diagonals]))
        return np.where(found < len(edges), found, -1)

    def _nearest_outlines(self, points: Array, is_outline: Array) -> Array:
        found = np.full(len(points), -1)
        if len(self._outlines):
            edges = values_of(self._mesh.edges, "vertices", 2, np.int32)[self._outlines]
            found[is_outline] = self._outlines[nearest(points[is_outline], self._positions, edges)]
        return found
