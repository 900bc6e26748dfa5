"""The baked maps on their way back to Blender."""

import bpy

from .glb import Json, Reader
from .materials import EMISSIVE_STRENGTH
from .shader_nodes import emission_input, normal_input, principled_of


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
            tree.links.new(normal.outputs[0], normal_input(shader))

    def with_normal_map(self, own: "bpy.types.Material | None", index: int) -> bpy.types.Material:
        """Returns a copy, since other objects that have the material do not have the map's UVs."""
        material = own.copy() if own else bpy.data.materials.new("")
        material.name = f"{own.name if own else self._name} Baked"
        if bpy.app.version < (5, 0) and not material.use_nodes:
            material.use_nodes = True
            if shader := principled_of(material):
                shader.inputs["Base Color"].default_value = material.diffuse_color
        self._add_normal_map(material, self._result.json["materials"][index])
        return material

    def _add_emission(self, tree: bpy.types.NodeTree, shader: bpy.types.Node, described: Json) -> None:
        glow = described.get("emissiveFactor", (0, 0, 0))
        strength = described.get("extensions", {}).get(EMISSIVE_STRENGTH, {}).get("emissiveStrength", 1)
        emission_input(shader).default_value = (*glow, 1)
        if "emissiveTexture" in described:
            image = self._image_node(tree, described["emissiveTexture"], "Emission", (-600, -300))
            tree.links.new(image.outputs["Color"], emission_input(shader))
            strength *= max(glow)
        shader.inputs["Emission Strength"].default_value = strength

    def whole(self, index: int) -> bpy.types.Material:
        material = self.with_normal_map(None, index)
        tree, shader = material.node_tree, principled_of(material)
        assert shader
        described = self._result.json["materials"][index]
        surface, is_opaque = described.get("pbrMetallicRoughness", {}), described.get("alphaMode", "OPAQUE") == "OPAQUE"
        shader.inputs["Base Color"].default_value = surface.get("baseColorFactor", (1, 1, 1, 1))
        shader.inputs["Metallic"].default_value = surface.get("metallicFactor", 1)
        shader.inputs["Roughness"].default_value = surface.get("roughnessFactor", 1)
        if not is_opaque:
            shader.inputs["Alpha"].default_value = shader.inputs["Base Color"].default_value[3]
            if bpy.app.version < (4, 2):  # since then, Eevee always heeds the alpha
                material.blend_method = material.shadow_method = (
                    "CLIP" if described["alphaMode"] == "MASK" else "HASHED"
                )
                material.alpha_threshold = described.get("alphaCutoff", 0.5)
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
