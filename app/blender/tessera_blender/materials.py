"""Principled materials on their way to a bake."""

import bpy
import numpy as np

from .glb import Json, Writer
from .shader_nodes import (
    emission_input,
    has_normal_map,
    link_into,
    nodes_of,
    normal_input,
    principled_of,
    source_of,
    surface_of,
)
from .textures import Channels, as_png, channels_of, packed

# The inputs of a Principled BSDF that glTF's plain material lacks.
LAYERS = {"Clearcoat", "Coat", "Sheen", "Subsurface", "Transmission"}
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"


def _alpha_mode(material: bpy.types.Material) -> str:
    """Cycles always heeds the alpha, and so does Eevee since Blender 4.2."""
    if bpy.app.version >= (4, 2) or bpy.context.scene.render.engine == "CYCLES":
        return "BLEND"
    return {"OPAQUE": "OPAQUE", "CLIP": "MASK"}.get(material.blend_method, "BLEND")


def _layer_name(node: bpy.types.Node) -> str:
    return str(node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name)


class MaterialWriter:
    """Adds materials to a glTF. `maps` names the inputs that a bake needs: "Normal", "Base Color", both or neither."""

    def __init__(self, writer: Writer, maps: tuple[str, ...], warnings: list[str]) -> None:
        self._writer = writer
        self._maps = maps
        self._warnings = warnings
        self._textures: dict[tuple[object, ...], int] = {}

    def _texture(self, parts: dict[int, Channels], is_color: bool) -> Json:
        """Without parts, it is white."""
        key = (*parts.items(), is_color)
        if key not in self._textures:
            view = self._writer.view(as_png(packed(parts, is_color)))
            source = self._writer.add("images", {"bufferView": view, "mimeType": "image/png"})
            self._textures[key] = self._writer.add("textures", {"source": source})
        return {"index": self._textures[key], "texCoord": next((part.uv_set for part in parts.values()), 0)}

    def _images_of(
        self, material: bpy.types.Material, inputs: dict[int, bpy.types.NodeSocket], sets: dict[str, int]
    ) -> dict[int, Channels]:
        """Those of the inputs that can share one texture, by their places in it."""
        parts: dict[int, Channels] = {}
        for place, socket in inputs.items():
            part = channels_of(socket, sets)
            if part and all(other.uv_set == part.uv_set for other in parts.values()):
                parts[place] = part
            elif link_into(socket):
                self._leave_out(material, socket.name)
        return parts

    def add(
        self, material: "bpy.types.Material | None", sets: dict[str, int], colors: dict[str, str]
    ) -> tuple[int, str]:
        """Returns its index, and the glTF attribute of the mesh's colours if it shows some.

        `sets` numbers the UV maps by name, and `colors` has the attribute of each colour layer. "" is the rendered one.
        """
        shader = principled_of(material)
        surface: Json = {"metallicFactor": 0.0}
        described: Json = {"pbrMetallicRoughness": surface}
        shown_colors = self._describe_look(material, sets, colors, described) if "Base Color" in self._maps else ""
        if shader and "Normal" in self._maps and (node := source_of(normal_input(shader))):
            is_plain = node.type == "NORMAL_MAP" and node.space == "TANGENT"
            is_plain &= getattr(node, "convention", "OPENGL") == "OPENGL"  # Blender 5.1 added DirectX
            if is_plain and (image := channels_of(node.inputs["Color"], sets)):
                scale = node.inputs["Strength"].default_value
                described["normalTexture"] = {**self._texture({0: image}, False), "scale": scale}
            else:
                self._leave_out(material, "Normal")
        if sets and not self._maps:
            # Tessera keeps a texture from sliding, and the normals under a normal map, only if it knows of them.
            if any(node.type in ("TEX_IMAGE", "GROUP") for node in nodes_of(material)):
                surface["baseColorTexture"] = self._texture({}, True)
            if has_normal_map(material):
                described["normalTexture"] = self._texture({}, False)
        return self._writer.add("materials", described), shown_colors

    def _describe_look(
        self, material: "bpy.types.Material | None", sets: dict[str, int], colors: dict[str, str], described: Json
    ) -> str:
        surface = described["pbrMetallicRoughness"]
        if not material:
            # A scan shows its colours, and anything else Blender's default surface.
            surface |= {"baseColorFactor": [1, 1, 1, 1] if colors else [0.8, 0.8, 0.8, 1], "roughnessFactor": 0.5}
            return colors.get("", "")
        shader = principled_of(material)
        if surface_of(material) != shader:
            self._leave_out(material, "Surface")
        if not shader:
            surface["baseColorFactor"] = [*material.diffuse_color[:3], 1]
            surface |= {"metallicFactor": material.metallic, "roughnessFactor": material.roughness}
            return ""
        inputs = shader.inputs
        for each in inputs:
            if each.name.removesuffix(" Weight") in LAYERS and (each.default_value > 0 or link_into(each)):
                self._leave_out(material, each.name)
        parts = self._images_of(material, {1: inputs["Roughness"], 2: inputs["Metallic"]}, sets)
        surface["roughnessFactor"] = 1 if 1 in parts else inputs["Roughness"].default_value
        surface["metallicFactor"] = 1 if 2 in parts else inputs["Metallic"].default_value
        if parts:
            surface["metallicRoughnessTexture"] = self._texture(parts, False)
        self._describe_emission(material, shader, sets, described)

        node = source_of(inputs["Base Color"])
        shown_colors = colors.get(_layer_name(node), "") if node and node.type in ("VERTEX_COLOR", "ATTRIBUTE") else ""
        parts = self._images_of(
            material, ({} if shown_colors else {0: inputs["Base Color"]}) | {3: inputs["Alpha"]}, sets
        )
        alpha = 1 if 3 in parts else inputs["Alpha"].default_value
        surface["baseColorFactor"] = [*((1, 1, 1) if node else inputs["Base Color"].default_value[:3]), alpha]
        if parts:
            surface["baseColorTexture"] = self._texture(parts, True)
        if alpha < 1 or 3 in parts:
            described["alphaMode"] = _alpha_mode(material)
        if described.get("alphaMode") == "MASK":
            described["alphaCutoff"] = material.alpha_threshold
        return shown_colors

    def _describe_emission(
        self, material: bpy.types.Material, shader: bpy.types.Node, sets: dict[str, int], described: Json
    ) -> None:
        color, strength = emission_input(shader), shader.inputs["Emission Strength"]
        if link_into(strength):
            self._leave_out(material, strength.name)
        parts = self._images_of(material, {0: color}, sets) if strength.default_value > 0 else {}
        glow = np.multiply((1, 1, 1) if parts else color.default_value[:3], strength.default_value)
        if parts:
            described["emissiveTexture"] = self._texture(parts, True)
        # glTF's factor stops at 1.
        described["emissiveFactor"] = (glow.clip(0) / max(glow.max(), 1)).tolist()
        if glow.max() > 1:
            described["extensions"] = {EMISSIVE_STRENGTH: {"emissiveStrength": float(glow.max())}}

    def _leave_out(self, material: bpy.types.Material, what: str) -> None:
        self._warnings.append(f"The {what} input of {material.name} is not baked in full.")
