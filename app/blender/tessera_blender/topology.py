"""How a mesh's vertices, edges and face corners join."""

import bpy
import numpy as np

from .glb import Array, distinct_rows
from .layers import values_of


def indices_of(items: bpy.types.bpy_prop_collection, name: str) -> Array:
    return values_of(items, name, 1, np.int32)[:, 0]


def components(count: int, pairs: Array) -> Array:
    """For each item, the lowest one that the pairs connect it to."""
    roots = np.arange(count)
    while len(pairs := pairs[roots[pairs[:, 0]] != roots[pairs[:, 1]]]):
        np.minimum.at(roots, roots[pairs].max(axis=1), roots[pairs].min(axis=1))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots


class Corners:
    """Each array has an entry for each face corner. Its edge leads to the following corner."""

    def __init__(self, mesh: bpy.types.Mesh) -> None:
        self.vertices = indices_of(mesh.loops, "vertex_index")
        self.edges = indices_of(mesh.loops, "edge_index")
        starts, sizes = indices_of(mesh.polygons, "loop_start"), indices_of(mesh.polygons, "loop_total")
        order = np.argsort(starts)
        self.faces = np.repeat(order, sizes[order])
        self.following = np.arange(1, len(mesh.loops) + 1)
        self.following[starts + sizes - 1] = starts
        self.faces_at_edges = np.bincount(self.edges, minlength=len(mesh.edges))

    def ends(self) -> tuple[Array, Array]:
        """For each corner's edge, the face's corners at its lower vertex and at its higher one."""
        own, rises = np.arange(len(self.edges)), self.vertices < self.vertices[self.following]
        return np.where(rises, own, self.following), np.where(rises, self.following, own)

    def seams(self, *values: Array) -> Array:
        """For each edge, whether its faces disagree in any of these, which have a row for each corner."""
        first, _ = distinct_rows([self.edges, *(each[end] for each in values for end in self.ends())])
        return np.bincount(self.edges[first], minlength=len(self.faces_at_edges)) > 1

    def outlines(self, *values: Array) -> Array:
        """Those seams, and the edges that do not have just two faces."""
        return np.asarray(self.seams(*values) | (self.faces_at_edges != 2))

    def sides(self, is_cut: Array, is_pinned: Array) -> Array:
        """For each corner, a number that differs across the edges that are cut, and is 0 away from them.

        All the corners at a pinned vertex differ. Where a cut ends, its vertex must be pinned.
        """
        order = np.argsort(self.edges, kind="stable")
        neighbours = np.column_stack([order[:-1], order[1:]])[np.diff(self.edges[order]) == 0]
        across_cut = is_cut[self.edges[neighbours[:, 0]]]
        joined = np.concatenate([end[neighbours[~across_cut]] for end in self.ends()])
        sectors = components(len(order), joined[~is_pinned[self.vertices[joined[:, 0]]]])
        is_split = is_pinned.copy()
        for end in self.ends():
            is_split[self.vertices[end[neighbours[across_cut, 0]]]] = True
        return np.where(is_split[self.vertices], sectors % 65535 + 1, 0).astype(np.uint16)
