"""Principled materials on their way to a bake, and the baked maps on their way back."""

import struct
import zlib

import bpy
import numpy as np

from .glb import Array, Json, Reader, Writer


def _nodes(material: "bpy.types.Material | None") -> list[bpy.types.Node]:
    # Since Blender 5.0, every material uses nodes, and use_nodes is deprecated.
    has_nodes = material and material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    return list(material.node_tree.nodes) if material and has_nodes else []


def _principled(material: "bpy.types.Material | None") -> "bpy.types.Node | None":
    return next((node for node in _nodes(material) if node.type == "BSDF_PRINCIPLED"), None)


def has_normal_map(material: "bpy.types.Material | None") -> bool:
    return any(node.type == "NORMAL_MAP" for node in _nodes(material))


def _source(socket: bpy.types.NodeSocket) -> "bpy.types.Node | None":
    node = socket.links[0].from_node if socket.is_linked else None
    return _source(node.inputs[0]) if node and node.type == "REROUTE" else node


def _layer_name(node: bpy.types.Node) -> str:
    return str(node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name)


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


def _pixels(image: bpy.types.Image, is_color: bool) -> Array:
    """As Blender has them now, which may not be saved, or not in a format that Tessera reads."""
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    pixels = np.clip(values, 0, 1, out=values).reshape(image.size[1], image.size[0], 4)[::-1]
    if is_color and (image.is_float or image.colorspace_settings.name != "sRGB"):
        linear = pixels[..., :3]
        pixels[..., :3] = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    pixels *= 255
    return np.rint(pixels, out=pixels).astype(np.uint8)


class MaterialWriter:
    """Adds materials to a glTF. `maps` names the inputs that a bake needs: "Normal", "Base Color", both or neither."""

    def __init__(self, writer: Writer, maps: tuple[str, ...], warnings: list[str]) -> None:
        self._writer = writer
        self._maps = maps
        self._warnings = warnings
        self._textures: dict[tuple[str, bool], int] = {}

    def _texture(self, image: "bpy.types.Image | None", is_color: bool) -> int:
        key = (image.name_full if image else "", is_color)
        if key not in self._textures:
            data = _png(_pixels(image, is_color) if image else np.full((1, 1, 4), 255, np.uint8))
            source = self._writer.add("images", {"bufferView": self._writer.view(data), "mimeType": "image/png"})
            self._textures[key] = self._writer.add("textures", {"source": source})
        return self._textures[key]

    def _map(self, node: "bpy.types.Node | None", sets: dict[str, int], is_color: bool) -> "Json | None":
        """For an image that is laid on by a UV map alone."""
        if not (node and node.type == "TEX_IMAGE" and node.image and node.image.source != "TILED"):
            return None
        mapping = _source(node.inputs["Vector"])
        uv_name = getattr(mapping, "uv_map", None) if mapping else ""
        if uv_name not in sets or not all(node.image.size) or node.image.channels != 4:
            return None
        return {"index": self._texture(node.image, is_color), "texCoord": sets[uv_name]}

    def add(
        self, material: "bpy.types.Material | None", sets: dict[str, int], colors: dict[str, str]
    ) -> tuple[int, str]:
        """Returns its index, and the glTF attribute of the mesh's colours if it shows some.

        `sets` numbers the UV maps by name, and `colors` has the attribute of each colour layer. "" is the rendered one.
        """
        shader = _principled(material)
        surface: Json = {"metallicFactor": 0.0}
        described: Json = {"pbrMetallicRoughness": surface}
        shown_colors = self._describe_color(material, sets, colors, surface) if "Base Color" in self._maps else ""
        if shader and "Normal" in self._maps and (node := _source(_normal_input(shader))):
            is_plain = node.type == "NORMAL_MAP" and node.space == "TANGENT"
            is_plain &= getattr(node, "convention", "OPENGL") == "OPENGL"  # Blender 5.1 added DirectX
            if is_plain and (texture := self._map(_source(node.inputs["Color"]), sets, False)):
                described["normalTexture"] = {**texture, "scale": node.inputs["Strength"].default_value}
            else:
                self._leave_out(material, "normal")
        if sets and not self._maps:
            # Tessera keeps a texture from sliding, and the normals under a normal map, only if it knows of them.
            if any(node.type in ("TEX_IMAGE", "GROUP") for node in _nodes(material)):
                surface["baseColorTexture"] = {"index": self._texture(None, True)}
            if has_normal_map(material):
                described["normalTexture"] = {"index": self._texture(None, False)}
        return self._writer.add("materials", described), shown_colors

    def _describe_color(
        self, material: "bpy.types.Material | None", sets: dict[str, int], colors: dict[str, str], surface: Json
    ) -> str:
        if not material:
            # A scan shows its colours, and anything else Blender's default surface.
            surface |= {"baseColorFactor": [1, 1, 1, 1] if colors else [0.8, 0.8, 0.8, 1], "roughnessFactor": 0.5}
            return colors.get("", "")
        shader = _principled(material)
        if not shader:
            if _nodes(material):
                self._leave_out(material, "colour")
            surface["baseColorFactor"] = [*material.diffuse_color[:3], 1]
            surface |= {"metallicFactor": material.metallic, "roughnessFactor": material.roughness}
            return ""
        for name, factor in (("Metallic", "metallicFactor"), ("Roughness", "roughnessFactor")):
            surface[factor] = shader.inputs[name].default_value
        for name in ("Metallic", "Roughness", "Alpha"):
            if shader.inputs[name].is_linked:
                self._leave_out(material, name.lower())
        glow = shader.inputs.get("Emission Color") or shader.inputs["Emission"]  # Blender 4.0 renamed it
        glows = shader.inputs["Emission Strength"].default_value and (glow.is_linked or any(glow.default_value[:3]))
        if glows or shader.inputs["Alpha"].default_value < 1:
            self._warnings.append(f"The emission and alpha of {material.name} are not baked.")
        node = _source(shader.inputs["Base Color"])
        if not node:
            surface["baseColorFactor"] = [*shader.inputs["Base Color"].default_value[:3], 1]
        elif node.type in ("VERTEX_COLOR", "ATTRIBUTE") and _layer_name(node) in colors:
            return colors[_layer_name(node)]
        elif texture := self._map(node, sets, True):
            surface["baseColorTexture"] = texture
        else:
            self._leave_out(material, "colour")
        return ""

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
            image.colorspace_settings.is_data = kind != "Color"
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

    def whole(self, index: int) -> bpy.types.Material:
        material = self.with_normal_map(None, index)
        tree, shader = material.node_tree, _principled(material)
        assert shader
        surface = self._result.json["materials"][index].get("pbrMetallicRoughness", {})
        shader.inputs["Base Color"].default_value = surface.get("baseColorFactor", (1, 1, 1, 1))
        shader.inputs["Metallic"].default_value = surface.get("metallicFactor", 1)
        shader.inputs["Roughness"].default_value = surface.get("roughnessFactor", 1)
        if "baseColorTexture" in surface:
            color = self._image_node(tree, surface["baseColorTexture"], "Color", (-600, 300))
            tree.links.new(color.outputs["Color"], shader.inputs["Base Color"])
        if "metallicRoughnessTexture" in surface:
            image = self._image_node(tree, surface["metallicRoughnessTexture"], "Roughness", (-600, 0))
            channels = tree.nodes.new("ShaderNodeSeparateColor")
            channels.location = (-300, 0)
            tree.links.new(image.outputs["Color"], channels.inputs[0])
            tree.links.new(channels.outputs[1], shader.inputs["Roughness"])
            tree.links.new(channels.outputs[2], shader.inputs["Metallic"])
        return material
