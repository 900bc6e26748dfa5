"""Attributes that Tessera cannot blend, such as creases. The result takes them from the nearest part of the original.

Tessera keeps seams, so the edges that have a value, and the borders between faces' values, are sent as seams. A
vertex is held in place by making it a corner of seams.
"""

from dataclasses import dataclass, field
from functools import cached_property

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from .glb import Array, distinct_rows
from .layers import VALUES, Layer, set_values, values_of
from .topology import Corners, indices_of

SIDE = "_SIDE"
REGION = "_REGION"
# With a column's number: 1 for the vertices of the edges that have a value.
ON_CHAIN = "_ON_CHAIN_"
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
    # The attribute's data type, or "" for a property of the vertices or edges.
    kind: str
    domain: str
    # Whether it is sent as seams. One that marks most edges is not, if that would stop simplifying.
    is_held: bool = False
    # Strings are read as their numbers here, and the empty one as 0.
    _numbers: dict[str | bytes, int] = field(default_factory=dict)

    @property
    def marks_vertices(self) -> bool:
        """As a crease does, which is not to spread to the new vertices around it."""
        return self.domain == "POINT" and self.kind in ("", "FLOAT")

    def _place(self, mesh: bpy.types.Mesh) -> tuple[bpy.types.bpy_prop_collection, str, int, type]:
        if self.kind:
            return mesh.attributes[self.name].data, *VALUES[self.kind]
        if (self.domain, self.name) == ("POINT", "crease"):
            return mesh.vertex_creases[0].data, *VALUES["FLOAT"]
        kind = bool if self.name == "use_seam" else np.float32
        return mesh.edges if self.domain == "EDGE" else mesh.vertices, self.name, 1, kind

    def read(self, mesh: bpy.types.Mesh) -> Array:
        if self.kind != "STRING":
            return values_of(*self._place(mesh))
        texts, numbers = (item.value for item in mesh.attributes[self.name].data), self._numbers
        return np.array([[numbers.setdefault(text, len(numbers) + 1) if text else 0] for text in texts])

    def write(self, mesh: bpy.types.Mesh, values: Array) -> None:
        if self.kind:
            mesh.attributes.new(self.name, self.kind, self.domain)
        if self.kind == "STRING":
            texts, made = list(self._numbers), mesh.attributes[self.name].data
            for index in np.flatnonzero(values).tolist():
                made[index].value = texts[values[index, 0] - 1]
            return
        items, name, _, kind = self._place(mesh)
        set_values(items, name, values, kind)


def nearest(points: Array, positions: Array, items: Array) -> Array:
    """For each point, the nearest of the items. Those are rows of one, two or three indices into the positions."""
    triangles = items[:, np.minimum(np.arange(3), items.shape[1] - 1)]
    tree = BVHTree.FromPolygons(positions.tolist(), triangles.tolist(), all_triangles=True)
    return np.array([tree.find_nearest(point)[2] for point in points.tolist()], np.int64)


def _ends_of_chains(edges: Array, values: Array, vertices: int) -> Array:
    """For each vertex, whether it has edges with a value, other than just two with the same."""
    is_marked = values.any(axis=1)
    if not is_marked.any():
        return np.zeros(vertices, bool)
    ends = edges[is_marked].ravel()
    first, _ = distinct_rows([ends, np.repeat(values[is_marked], 2, axis=0)])
    return np.asarray(
        ~np.isin(np.bincount(ends, minlength=vertices), (0, 2)) | (np.bincount(ends[first], minlength=vertices) > 1)
    )


@dataclass
class Surface:
    """A mesh at rest. `pieces` numbers the connected piece of each vertex."""

    mesh: bpy.types.Mesh
    positions: Array
    pieces: Array

    @cached_property
    def corners(self) -> Corners:
        return Corners(self.mesh)

    @cached_property
    def edges(self) -> Array:
        return values_of(self.mesh.edges, "vertices", 2, np.int32)

    @cached_property
    def triangles(self) -> Array:
        """Three corners for each."""
        self.mesh.calc_loop_triangles()
        return values_of(self.mesh.loop_triangles, "loops", 3, np.int32)

    def vertices(self) -> Array:
        return np.arange(len(self.positions))[:, np.newaxis]

    def nearest_to(self, other: "Surface", asking: Array, items: Array) -> Array:
        """For the middle of each row of the other's vertices, the nearest of these items in the same piece, or -1."""
        found = np.full(len(asking), -1)
        points, pieces, own_pieces = (
            other.positions[asking].mean(axis=1),
            other.pieces[asking[:, 0]],
            self.pieces[items[:, 0]],
        )
        for piece in np.intersect1d(pieces, own_pieces):
            among = np.flatnonzero(own_pieces == piece)
            used, indices = np.unique(items[among].ravel(), return_inverse=True)
            own = nearest(points[pieces == piece], self.positions[used], indices.reshape(len(among), -1))
            found[pieces == piece] = among[own]
        return found


class Transfer:
    def __init__(self, old: Surface, layers: list[Layer], simplifies: bool) -> None:
        self._old = old
        self._most_held = 0.5 if simplifies else 1
        self._columns = [Column(layer.name, layer.kind, layer.domain) for layer in layers]
        self._columns += [
            Column(name, "", domain) for flag, domain, name in PROPERTIES if getattr(old.mesh, flag, False)
        ]
        if (seams := Column("use_seam", "", "EDGE")).read(old.mesh).any():
            self._columns.append(seams)
        self._outlines = self._first_of_regions = np.zeros(0, np.int64)

    def add_seams(self, of_corners: dict[str, Array]) -> None:
        """Adds to the glTF attributes, which have a row for each face corner."""
        old, regions = self._old, list[Array]()
        is_cut, is_pinned = np.zeros(len(old.edges), bool), np.zeros(len(old.positions), bool)
        is_pinned[old.edges[old.corners.faces_at_edges == 0]] = True
        for index, column in enumerate(self._columns):
            values = column.read(old.mesh)
            is_marked = values.any(axis=1)
            if column.domain == "FACE":
                is_border = old.corners.seams(values[old.corners.faces])
                column.is_held = (
                    is_border.mean() <= self._most_held and len(distinct_rows([*regions, values])[0]) < 2**16
                )
                regions += [values] if column.is_held else []
            elif column.domain == "EDGE" and is_marked.mean() <= self._most_held:
                column.is_held = True
                is_cut |= is_marked
                is_on_chain = np.isin(old.corners.vertices, old.edges[is_marked])
                of_corners[f"{ON_CHAIN}{index}"] = is_on_chain.astype(np.uint16)
                is_pinned |= _ends_of_chains(old.edges, values, len(is_pinned))
            elif column.marks_vertices and is_marked.mean() <= self._most_held:
                is_pinned |= is_marked
        if regions:
            self._first_of_regions, of_faces = distinct_rows(regions)
            of_corners[REGION] = of_faces[old.corners.faces].astype(np.uint16)
        if is_cut.any() or is_pinned.any():
            of_corners[SIDE] = old.corners.sides(is_cut, is_pinned)
            slots = indices_of(old.mesh.polygons, "material_index")[old.corners.faces]
            self._outlines = np.flatnonzero(old.corners.outlines(slots, *of_corners.values()))

    def apply(self, new: Surface, of_corners: dict[str, Array]) -> None:
        """To the result, which has only triangles."""
        origins: dict[tuple[str, bool], Array] = {}
        for index, column in enumerate(self._columns):
            values = column.read(self._old.mesh)
            if column.marks_vertices:
                marked = np.flatnonzero(values)
                found = new.nearest_to(self._old, marked[:, np.newaxis], new.vertices())
                made = np.zeros((len(new.positions), 1), np.float32)
                np.maximum.at(made, found[found >= 0], values[marked[found >= 0]])
            else:
                if (key := (column.domain, column.is_held)) not in origins:
                    origins[key] = self._origins(new, of_corners, *key)
                made = np.vstack([values, np.zeros_like(values[:1])])[origins[key]]
            if column.domain == "EDGE" and column.is_held:
                # The seams around a pinned vertex may end up nearer to a chain than to where they were.
                is_off = (
                    np.bincount(new.corners.vertices, of_corners[f"{ON_CHAIN}{index}"][:, 0], len(new.positions)) == 0
                )
                made[is_off[new.edges].any(axis=1) & (new.corners.faces_at_edges > 0)] = 0
            column.write(new.mesh, made)

    def _origins(self, new: Surface, of_corners: dict[str, Array], domain: str, is_held: bool) -> Array:
        """For each new item, the old one, or -1 for none."""
        old = self._old
        if domain == "POINT":
            return old.nearest_to(new, new.vertices(), old.vertices())
        if domain == "EDGE":
            return self._origins_of_outlines(new, of_corners) if is_held else self._origins_of_edges(new)
        if is_held:
            return np.asarray(self._first_of_regions[of_corners[REGION][::3, 0].astype(np.int64)])
        faces = new.corners.vertices.reshape(-1, 3)
        if domain == "FACE":
            return np.asarray(old.corners.faces[self._nearest_triangles(new, faces)[:, 0]])
        # Each corner asks from a little way into its face, so as to be on its side of a seam.
        corners = new.corners.vertices[:, np.newaxis]
        triangles = self._nearest_triangles(
            new, np.hstack([np.repeat(corners, 12, axis=1), np.repeat(faces, 3, axis=0)])
        )
        distances = np.linalg.norm(old.positions[old.corners.vertices[triangles]] - new.positions[corners], axis=2)
        return np.asarray(triangles[np.arange(len(corners)), distances.argmin(axis=1)])

    def _nearest_triangles(self, new: Surface, asking: Array) -> Array:
        old = self._old
        return np.asarray(old.triangles[old.nearest_to(new, asking, old.corners.vertices[old.triangles])])

    def _origins_of_edges(self, new: Surface) -> Array:
        """The diagonals of polygons count as edges without a value."""
        old = self._old
        sides = np.dstack([old.triangles, np.roll(old.triangles, -1, axis=1)]).reshape(-1, 2)
        diagonals = old.corners.vertices[sides[old.corners.following[sides[:, 0]] != sides[:, 1]]]
        found = old.nearest_to(new, new.edges, np.vstack([old.edges, diagonals]))
        return np.where(found < len(old.edges), found, -1)

    def _origins_of_outlines(self, new: Surface, of_corners: dict[str, Array]) -> Array:
        found = np.full(len(new.edges), -1)
        if SIDE in of_corners:
            is_outline = new.corners.outlines(of_corners[SIDE])
            among = self._old.nearest_to(new, new.edges[is_outline], self._old.edges[self._outlines])
            found[is_outline] = np.append(self._outlines, -1)[among]
        return found
