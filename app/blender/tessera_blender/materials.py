"""Principled materials on their way to a bake, and the baked maps on their way back."""

import struct
import zlib
from dataclasses import dataclass

import bpy
import numpy as np

from .glb import Array, Json, Reader, Writer

# By which Blender takes a colour as one number.
LUMINANCE = np.array([[0.2126], [0.7152], [0.0722]], np.float32)
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"


def _nodes(material: "bpy.types.Material | None") -> list[bpy.types.Node]:
    # Since Blender 5.0, every material uses nodes, and use_nodes is deprecated.
    has_nodes = material and material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    return list(material.node_tree.nodes) if material and has_nodes else []


def _principled(material: "bpy.types.Material | None") -> "bpy.types.Node | None":
    return next((node for node in _nodes(material) if node.type == "BSDF_PRINCIPLED"), None)


def has_normal_map(material: "bpy.types.Material | None") -> bool:
    return any(node.type == "NORMAL_MAP" for node in _nodes(material))


def _source(socket: bpy.types.NodeSocket) -> "bpy.types.Node | None":
    link = _link(socket)
    return link.from_node if link else None


def _layer_name(node: bpy.types.Node) -> str:
    return str(node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name)


def _emission_input(shader: bpy.types.Node) -> bpy.types.NodeSocket:
    return shader.inputs.get("Emission Color") or shader.inputs["Emission"]  # Blender 4.0 renamed it


def _normal_input(shader: bpy.types.Node) -> bpy.types.NodeSocket:
    """Where a normal map goes, which is before any bumps."""
    source = _source(shader.inputs["Normal"])
    return _normal_input(source) if source and source.type == "BUMP" else shader.inputs["Normal"]


def _png(pixels: Array) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with its filter, which is none
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows.tobytes(), 1)) + chunk(b"IEND", b"")


def _pixels(image: bpy.types.Image, as_srgb: bool, as_linear: bool) -> Array:
    """As Blender has them now, which may not be saved, or not in a format that Tessera reads."""
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    pixels = np.clip(values, 0, 1, out=values).reshape(image.size[1], image.size[0], 4)[::-1]
    color, is_srgb = pixels[..., :3], not image.is_float and image.colorspace_settings.name == "sRGB"
    if as_srgb and not is_srgb:
        color[:] = np.where(color > 0.0031308, 1.055 * color ** (1 / 2.4) - 0.055, 12.92 * color)
    elif as_linear and is_srgb:
        color[:] = np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)
    return pixels


@dataclass(frozen=True)
class Channels:
    """Some channels of an image that is laid on by a UV map alone."""

    image: bpy.types.Image
    uv_set: int
    first: int
    count: int


def _link(socket: bpy.types.NodeSocket) -> "bpy.types.NodeLink | None":
    link = socket.links[0] if socket.is_linked else None
    return _link(link.from_node.inputs[0]) if link and link.from_node.type == "REROUTE" else link


def _channels(socket: bpy.types.NodeSocket, sets: dict[str, int]) -> Channels | None:
    if not (link := _link(socket)):
        return None
    node, output = link.from_node, link.from_node.outputs[:].index(link.from_socket)
    if node.type == "SEPRGB" or (node.type == "SEPARATE_COLOR" and node.mode == "RGB"):
        whole = _channels(node.inputs[0], sets)
        return Channels(whole.image, whole.uv_set, output, 1) if whole and whole.count == 3 else whole
    if not (node.type == "TEX_IMAGE" and node.image and node.image.source != "TILED"):
        return None
    mapping = _source(node.inputs["Vector"])
    uv_name = getattr(mapping, "uv_map", None) if mapping else ""
    if uv_name not in sets or not all(node.image.size) or node.image.channels != 4:
        return None
    return Channels(node.image, sets[uv_name], *((3, 1) if output == 1 else (0, 3)))


def _packed(parts: dict[int, Channels], is_color: bool) -> Array:
    """Puts each at its place among the four channels. A colour fills the first three."""
    width, height = np.max([part.image.size[:] for part in parts.values()] or [(1, 1)], axis=0)
    packed = np.ones((height, width, 4), np.float32)
    for place, part in parts.items():
        pixels = _pixels(part.image, is_color and place == 0, place > 0)[..., part.first : part.first + part.count]
        if place > 0 and part.count == 3:
            pixels = pixels @ LUMINANCE
        rows, columns = (np.arange(new) * old // new for new, old in zip((height, width), pixels.shape, strict=False))
        packed[..., place : place + 1 if place else 3] = pixels[np.ix_(rows, columns)]
    return np.asarray(np.rint(255 * packed), np.uint8)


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
            view = self._writer.view(_png(_packed(parts, is_color)))
            source = self._writer.add("images", {"bufferView": view, "mimeType": "image/png"})
            self._textures[key] = self._writer.add("textures", {"source": source})
        return {"index": self._textures[key], "texCoord": next((part.uv_set for part in parts.values()), 0)}

    def _images_of(
        self, material: bpy.types.Material, inputs: dict[int, bpy.types.NodeSocket], sets: dict[str, int]
    ) -> dict[int, Channels]:
        """Those of the inputs that can share one texture, by their places in it."""
        parts: dict[int, Channels] = {}
        for place, socket in inputs.items():
            part = _channels(socket, sets)
            if part and all(other.uv_set == part.uv_set for other in parts.values()):
                parts[place] = part
            elif socket.is_linked:
                self._leave_out(material, socket.name)
        return parts

    def add(
        self, material: "bpy.types.Material | None", sets: dict[str, int], colors: dict[str, str]
    ) -> tuple[int, str]:
        """Returns its index, and the glTF attribute of the mesh's colours if it shows some.

        `sets` numbers the UV maps by name, and `colors` has the attribute of each colour layer. "" is the rendered one.
        """
        shader = _principled(material)
        surface: Json = {"metallicFactor": 0.0}
        described: Json = {"pbrMetallicRoughness": surface}
        shown_colors = self._describe_look(material, sets, colors, described) if "Base Color" in self._maps else ""
        if shader and "Normal" in self._maps and (node := _source(_normal_input(shader))):
            is_plain = node.type == "NORMAL_MAP" and node.space == "TANGENT"
            is_plain &= getattr(node, "convention", "OPENGL") == "OPENGL"  # Blender 5.1 added DirectX
            if is_plain and (image := _channels(node.inputs["Color"], sets)):
                scale = node.inputs["Strength"].default_value
                described["normalTexture"] = {**self._texture({0: image}, False), "scale": scale}
            else:
                self._leave_out(material, "Normal")
        if sets and not self._maps:
            # Tessera keeps a texture from sliding, and the normals under a normal map, only if it knows of them.
            if any(node.type in ("TEX_IMAGE", "GROUP") for node in _nodes(material)):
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
        shader = _principled(material)
        if not shader:
            if _nodes(material):
                self._leave_out(material, "Base Color")
            surface["baseColorFactor"] = [*material.diffuse_color[:3], 1]
            surface |= {"metallicFactor": material.metallic, "roughnessFactor": material.roughness}
            return ""
        inputs = shader.inputs
        parts = self._images_of(material, {1: inputs["Roughness"], 2: inputs["Metallic"]}, sets)
        surface["roughnessFactor"] = 1 if 1 in parts else inputs["Roughness"].default_value
        surface["metallicFactor"] = 1 if 2 in parts else inputs["Metallic"].default_value
        if parts:
            surface["metallicRoughnessTexture"] = self._texture(parts, False)
        self._describe_emission(material, shader, sets, described)

        node = _source(inputs["Base Color"])
        shown_colors = colors.get(_layer_name(node), "") if node and node.type in ("VERTEX_COLOR", "ATTRIBUTE") else ""
        parts = self._images_of(
            material, ({} if shown_colors else {0: inputs["Base Color"]}) | {3: inputs["Alpha"]}, sets
        )
        alpha = 1 if 3 in parts else inputs["Alpha"].default_value
        surface["baseColorFactor"] = [*((1, 1, 1) if node else inputs["Base Color"].default_value[:3]), alpha]
        if parts:
            surface["baseColorTexture"] = self._texture(parts, True)
        if alpha < 1 or 3 in parts:
            described["alphaMode"] = "BLEND"
        return shown_colors

    def _describe_emission(
        self, material: bpy.types.Material, shader: bpy.types.Node, sets: dict[str, int], described: Json
    ) -> None:
        color, strength = _emission_input(shader), shader.inputs["Emission Strength"]
        if strength.is_linked:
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
        self._warnings.append(f"The nodes that give {material.name} its {what} input are not baked.")


class BakedMaterials:
    """Makes Blender's materials from those of a baked glTF."""

    def __init__(self, result: Reader, name: str, uv_name: str, warnings: list[str]) -> None:
        self._warnings = warnings
        self._result = result
        self._name = name
        self._uv_name = uv_name
        self._images: dict[int, bpy.types.Image] = {}

    def _image_node(
        self, tree: bpy.types.NodeTree, texture: Json, kind: str, place: tuple[float, float]
    ) -> bpy.types.Node:
        source = self._result.json["textures"][texture["index"]]["source"]
        if source not in self._images:
            data = bytes(self._result.view(self._result.json["images"][source]["bufferView"]))
            image = self._images[source] = bpy.data.images.new(f"{self._name} {kind}", 1, 1)
            image.pack(data=data, data_len=len(data))
            image.source = "FILE"
            image.colorspace_settings.is_data = kind not in ("Color", "Emission")
        uv, node = tree.nodes.new("ShaderNodeUVMap"), tree.nodes.new("ShaderNodeTexImage")
        uv.uv_map, uv.location = self._uv_name, (place[0] - 200, place[1])
        node.image, node.location = self._images[source], place
        tree.links.new(uv.outputs[0], node.inputs["Vector"])
        return node

    def _add_normal_map(self, material: bpy.types.Material, described: Json) -> None:
        if "normalTexture" not in described:
            return
        tree = material.node_tree
        shaders = [node for node in tree.nodes if node.type.startswith("BSDF_") and "Normal" in node.inputs]
        if not shaders:
            self._warnings.append(f"Connect the normal map in {material.name} yourself, as it has no BSDF node.")
        lowest = min((node.location.y for node in tree.nodes), default=0) - 700
        image = self._image_node(tree, described["normalTexture"], "Normal", (-600, lowest))
        normal = tree.nodes.new("ShaderNodeNormalMap")
        normal.uv_map, normal.location = self._uv_name, (-300, lowest)
        tree.links.new(image.outputs["Color"], normal.inputs["Color"])
        for shader in shaders:
            tree.links.new(normal.outputs[0], _normal_input(shader))

    def with_normal_map(self, own: "bpy.types.Material | None", index: int) -> bpy.types.Material:
        """Returns a copy, since other objects that have the material do not have the map's UVs."""
        material = own.copy() if own else bpy.data.materials.new("")
        material.name = f"{own.name if own else self._name} Baked"
        if bpy.app.version < (5, 0) and not material.use_nodes:
            material.use_nodes = True
            if shader := _principled(material):
                shader.inputs["Base Color"].default_value = material.diffuse_color
        self._add_normal_map(material, self._result.json["materials"][index])
        return material

    def _add_emission(self, tree: bpy.types.NodeTree, shader: bpy.types.Node, described: Json) -> None:
        glow = described.get("emissiveFactor", (0, 0, 0))
        strength = described.get("extensions", {}).get(EMISSIVE_STRENGTH, {}).get("emissiveStrength", 1)
        _emission_input(shader).default_value = (*glow, 1)
        if "emissiveTexture" in described:
            image = self._image_node(tree, described["emissiveTexture"], "Emission", (-600, -300))
            tree.links.new(image.outputs["Color"], _emission_input(shader))
            strength *= max(glow)
        shader.inputs["Emission Strength"].default_value = strength

    def whole(self, index: int) -> bpy.types.Material:
        material = self.with_normal_map(None, index)
        tree, shader = material.node_tree, _principled(material)
        assert shader
        described = self._result.json["materials"][index]
        surface, is_opaque = described.get("pbrMetallicRoughness", {}), "alphaMode" not in described
        shader.inputs["Base Color"].default_value = surface.get("baseColorFactor", (1, 1, 1, 1))
        shader.inputs["Metallic"].default_value = surface.get("metallicFactor", 1)
        shader.inputs["Roughness"].default_value = surface.get("roughnessFactor", 1)
        if not is_opaque:
            shader.inputs["Alpha"].default_value = shader.inputs["Base Color"].default_value[3]
            if bpy.app.version < (4, 2):  # since then, Eevee always heeds the alpha
                material.blend_method = material.shadow_method = "HASHED"
        if "baseColorTexture" in surface:
            color = self._image_node(tree, surface["baseColorTexture"], "Color", (-600, 300))
            tree.links.new(color.outputs["Color"], shader.inputs["Base Color"])
            if not is_opaque:
                tree.links.new(color.outputs["Alpha"], shader.inputs["Alpha"])
        self._add_emission(tree, shader, described)
        if "metallicRoughnessTexture" in surface:
            image = self._image_node(tree, surface["metallicRoughnessTexture"], "Roughness", (-600, 0))
            channels = tree.nodes.new("ShaderNodeSeparateColor")
            channels.location = (-300, 0)
            tree.links.new(image.outputs["Color"], channels.inputs[0])
            tree.links.new(channels.outputs[1], shader.inputs["Roughness"])
            tree.links.new(channels.outputs[2], shader.inputs["Metallic"])
        return material
