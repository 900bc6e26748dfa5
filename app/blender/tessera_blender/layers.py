"""A mesh's UV maps, colours and other attributes. Each that can be blended travels as one glTF attribute."""

from dataclasses import dataclass

import bpy
import numpy as np

from .glb import Array

# For each type: the property that holds a value, its width and its type of number.
VALUES: dict[str, tuple[str, int, type]] = {
    "FLOAT": ("value", 1, np.float32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "BOOLEAN": ("value", 1, bool),
    "INT8": ("value", 1, np.int32),
    "INT": ("value", 1, np.int32),
    "INT16_2D": ("value", 2, np.int32),
    "INT32_2D": ("value", 2, np.int32),
    "QUATERNION": ("value", 4, np.float32),
    "FLOAT4X4": ("value", 16, np.float32),
}
BLENDED_TYPES = {"FLOAT", "FLOAT2", "FLOAT_VECTOR", "FLOAT_COLOR", "BYTE_COLOR"}
# These come through in other ways.
BUILT_IN = {"position", "material_index", "sharp_face", "sharp_edge", "custom_normal", "uv_seam"}
VERTEX_MARKS = {"crease_vert", "bevel_weight_vert"}


def values_of(items: bpy.types.bpy_prop_collection, name: str, width: int, kind: type = np.float32) -> Array:
    values: Array = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def set_values(items: bpy.types.bpy_prop_collection, name: str, values: Array, kind: type = np.float32) -> None:
    items.foreach_set(name, np.ascontiguousarray(values, kind).ravel())


def uv_values(layer: bpy.types.MeshUVLoopLayer) -> tuple[bpy.types.bpy_prop_collection, str]:
    """The items and their property. Blender 3.5 added `uv`, and `data` is now deprecated."""
    return (layer.uv, "vector") if hasattr(layer, "uv") else (layer.data, "uv")


def with_v_flipped(uv: Array) -> Array:
    return np.column_stack([uv[:, 0], 1 - uv[:, 1]]).astype(np.float32)


@dataclass
class Layer:
    name: str
    # It has none if it cannot be blended.
    gltf_name: str
    # "UV", or the attribute's data type.
    kind: str
    domain: str

    def read(self, mesh: bpy.types.Mesh, vertex_of_corner: Array) -> Array:
        """Returns a row for each face corner."""
        if self.kind == "UV":
            return with_v_flipped(values_of(*uv_values(mesh.uv_layers[self.name]), 2))
        values = values_of(mesh.attributes[self.name].data, *VALUES[self.kind])
        return values[vertex_of_corner] if self.domain == "POINT" else values

    def write(self, mesh: bpy.types.Mesh, values: Array) -> None:
        """There is a row for each item of its domain."""
        if self.kind == "UV":
            set_values(*uv_values(mesh.uv_layers.new(name=self.name, do_init=False)), with_v_flipped(values))
        else:
            set_values(mesh.attributes.new(self.name, self.kind, self.domain).data, VALUES[self.kind][0], values)


def render_uv_name(mesh: bpy.types.Mesh) -> str:
    return next((str(layer.name) for layer in mesh.uv_layers if layer.active_render), "")


def layers_of(mesh: bpy.types.Mesh, first_set: int) -> tuple[list[Layer], list[Layer]]:
    """Returns the layers that can be blended, in the mesh's order, and the others.

    Tessera looks after the first sets best, so those that are rendered get the lowest numbers, from `first_set`.
    """
    uv_names = [layer.name for layer in mesh.uv_layers]
    uv_order = sorted(uv_names, key=lambda name: name != render_uv_name(mesh))
    rendered = mesh.color_attributes.render_color_index
    color_order = [
        layer.name for index, layer in sorted(enumerate(mesh.color_attributes), key=lambda e: e[0] != rendered)
    ]
    layers = [Layer(name, f"TEXCOORD_{first_set + uv_order.index(name)}", "UV", "CORNER") for name in uv_names]
    others = []
    for attribute in mesh.attributes:
        name = attribute.name
        if name.startswith(".") or name in BUILT_IN or name in uv_names:
            continue
        if attribute.data_type not in BLENDED_TYPES or attribute.domain in ("EDGE", "FACE") or name in VERTEX_MARKS:
            others.append(Layer(name, "", attribute.data_type, attribute.domain))
            continue
        gltf_name = f"COLOR_{first_set + color_order.index(name)}" if name in color_order else f"_LAYER_{len(layers)}"
        layers.append(Layer(name, gltf_name, attribute.data_type, attribute.domain))
    return layers, others
