"""Finds its way through a material's nodes."""

import bpy


def nodes_of(material: "bpy.types.Material | None") -> list[bpy.types.Node]:
    # Since Blender 5.0, every material uses nodes, and use_nodes is deprecated.
    has_nodes = material and material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    return list(material.node_tree.nodes) if material and has_nodes else []


def link_into(socket: bpy.types.NodeSocket) -> "bpy.types.NodeLink | None":
    link = next((each for each in socket.links if not each.is_muted), None)
    return link_into(link.from_node.inputs[0]) if link and link.from_node.type == "REROUTE" else link


def source_of(socket: bpy.types.NodeSocket) -> "bpy.types.Node | None":
    link = link_into(socket)
    return link.from_node if link else None


def surface_of(material: "bpy.types.Material | None") -> "bpy.types.Node | None":
    """The node that feeds the output."""
    trees = [material.node_tree] if material and nodes_of(material) else []
    outputs = (tree.get_output_node(target) for tree in trees for target in ("ALL", "CYCLES", "EEVEE"))
    return next((source_of(output.inputs["Surface"]) for output in outputs if output), None)


def principled_of(material: "bpy.types.Material | None") -> "bpy.types.Node | None":
    """The one that is nearest to the output."""
    nodes = [surface_of(material)]
    for node in filter(None, nodes):
        if node.type == "BSDF_PRINCIPLED":
            return node
        nodes += [source for each in node.inputs if each.type == "SHADER" and (source := source_of(each)) not in nodes]
    return None


def has_normal_map(material: "bpy.types.Material | None") -> bool:
    return any(node.type == "NORMAL_MAP" for node in nodes_of(material))


def emission_input(shader: bpy.types.Node) -> bpy.types.NodeSocket:
    return shader.inputs.get("Emission Color") or shader.inputs["Emission"]  # Blender 4.0 renamed it


def normal_input(shader: bpy.types.Node) -> bpy.types.NodeSocket:
    """Where a normal map goes, which is before any bumps."""
    source = source_of(shader.inputs["Normal"])
    return normal_input(source) if source and source.type == "BUMP" else shader.inputs["Normal"]
