"""Meshes as NumPy arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import OptionError

Floats = NDArray[np.float32]

_GLTF_NAMES = {"normals": ("NORMAL", (3,)), "uv": ("TEXCOORD_0", (2,)), "colors": ("COLOR_0", (3, 4))}


@dataclass(frozen=True, eq=False)
class Mesh:
    """One mesh. Every array but `faces` has a row for each vertex.

    `faces` has three indices in a row, counter-clockwise, or more for polygons that go in. In `uv`, V runs up the
    image, as in trimesh and Blender. `colors` are linear RGB or RGBA, from 0 to 1. `attributes` has any others under
    glTF's names, such as "TEXCOORD_1", or under your own, which start with an underscore.
    """

    vertices: NDArray[Any]
    faces: NDArray[Any]
    normals: NDArray[Any] | None = None
    uv: NDArray[Any] | None = None
    colors: NDArray[Any] | None = None
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict)
    name: str = ""


def _floats(name: str, values: ArrayLike, widths: tuple[int, ...], rows: int | None = None) -> Floats:
    try:
        with np.errstate(over="ignore"):
            array = np.ascontiguousarray(values, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise OptionError(f"{name} must be an array of numbers: {error}") from None
    if array.ndim == 1 and 1 in widths:
        array = array[:, np.newaxis]
    if array.ndim != 2 or array.shape[1] not in widths:
        columns = " or ".join(map(str, widths))
        raise OptionError(f"{name} must have {columns} columns, but its shape is {array.shape}.")
    if rows is not None and len(array) != rows:
        raise OptionError(f"{name} must have a row for each of the {rows} vertices, but has {len(array)}.")
    if not np.isfinite(array).all():
        raise OptionError(f"{name} must be finite.")
    return array


def _positions(vertices: ArrayLike) -> Floats:
    positions = _floats("vertices", vertices, (3,))
    exact = np.asarray(vertices, dtype=np.float64)
    if len(exact) and np.abs(positions - exact).max() > 1e-4 * np.ptp(exact, axis=0).max():
        raise OptionError("The vertices are too far from the origin for 32-bit floats. Subtract their centre first.")
    return positions


def _indices(faces: ArrayLike, vertices: int) -> NDArray[np.uint32]:
    try:
        array = np.asarray(faces)
    except ValueError:
        raise OptionError("All faces of a mesh must have the same number of corners.") from None
    if array.ndim != 2 or array.shape[1] < 3 or array.dtype.kind not in "iu" or len(array) == 0:
        raise OptionError(f"faces must be rows of three or more integers, not {array.dtype} of shape {array.shape}.")
    if array.min() < 0 or array.max() >= vertices:
        raise OptionError(f"faces must be from 0 to {vertices - 1}, but run from {array.min()} to {array.max()}.")
    return np.ascontiguousarray(array, dtype=np.uint32)


def _attribute(name: str, values: ArrayLike, rows: int) -> Floats:
    if not name.startswith(("_", "TEXCOORD_", "COLOR_", "TANGENT")):
        raise OptionError(f"The name of the attribute {name!r} must start with an underscore, as in glTF.")
    array = _floats(name, values, (2,) if name.startswith("TEXCOORD_") else (1, 2, 3, 4), rows)
    exact = np.asarray(values)
    if exact.dtype.kind in "iu" and not np.array_equal(array.ravel(), exact.ravel()):
        raise OptionError(f"{name} has integers that 32-bit floats cannot hold. Keep them within 16,777,216.")
    return array


def _unit_normals(normals: Floats, faces: NDArray[np.uint32]) -> Floats:
    """Those that have unit length keep their bits."""
    lengths = np.linalg.norm(normals.astype(np.float64), axis=1, keepdims=True)
    if not lengths[faces].all():
        raise OptionError("normals must not be zero. Leave them out if they are not known.")
    lengths[(np.abs(lengths - 1) < 1e-5) | (lengths == 0)] = 1
    return np.asarray(normals / lengths, np.float32)


def _with_v_flipped(attributes: dict[str, Floats]) -> dict[str, Floats]:
    flipped = dict(attributes)
    for name, values in attributes.items():
        if name.startswith("TEXCOORD_"):
            flipped[name] = values * np.array([1, -1], np.float32) + np.array([0, 1], np.float32)
    return flipped


def to_library(mesh: Mesh) -> tuple[str, Floats, NDArray[np.uint32], dict[str, Floats]]:
    """Checks a user's mesh, and returns its arrays as the library takes them."""
    if not isinstance(mesh, Mesh):
        raise OptionError(f"This needs a tessera.Mesh, not {type(mesh).__name__}. Mesh(vertices, faces) gives one.")
    positions = _positions(mesh.vertices)
    faces = _indices(mesh.faces, len(positions))
    attributes = {name: _attribute(name, values, len(positions)) for name, values in mesh.attributes.items()}
    for member, (name, widths) in _GLTF_NAMES.items():
        if getattr(mesh, member) is not None:
            attributes[name] = _floats(member, getattr(mesh, member), widths, len(positions))
    if mesh.normals is not None:
        attributes["NORMAL"] = _unit_normals(attributes["NORMAL"], faces)
    # Blending leaves some a little outside.
    if mesh.colors is not None and np.abs(attributes["COLOR_0"] - 0.5).max() > 0.501:
        raise OptionError("colors must be linear, from 0 to 1, and not bytes. Divide by 255, and undo any sRGB curve.")
    return mesh.name, positions, faces, _with_v_flipped(attributes)


def from_library(arrays: tuple[bytes, Any, Any, dict[str, Any]], has_z_up: bool) -> Mesh:
    """The library has turned a model so that Y is up, which this undoes."""
    name, positions, triangles, views = arrays
    attributes = _with_v_flipped({key: np.asarray(view) for key, view in views.items()})
    attributes["POSITION"] = np.asarray(positions)
    for key, values in attributes.items():
        if has_z_up and key in ("POSITION", "NORMAL", "TANGENT"):
            attributes[key] = np.column_stack([values[:, 0], -values[:, 2], values[:, 1], values[:, 3:]])
        attributes[key].flags.writeable = False
    members = {member: attributes.pop(key, None) for member, (key, _) in _GLTF_NAMES.items()}
    vertices = attributes.pop("POSITION")
    return Mesh(vertices, np.asarray(triangles), attributes=attributes, name=name.decode(errors="replace"), **members)
