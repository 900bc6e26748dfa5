"""Usage: blender --background --factory-startup --python test_add_on.py -- ADD_ON.zip PROGRAM VERSION [TEST...]"""

import sys
import unittest
from pathlib import Path
from unittest import mock

import bmesh
import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))
sys.dont_write_bytecode = True
from character import add_driver, distance, make_character, make_egg, open_edges  # noqa: E402

ADD_ON, PROGRAM, VERSION, *CHOSEN = sys.argv[sys.argv.index("--") + 1 :]


def values(items, name):
    return np.array([getattr(item, name) for item in items])


def counts():
    return [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.scenes, bpy.data.armatures)]


def select(*objects):
    for each in bpy.data.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def image_of(material, kind):
    image = next(
        node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE" and kind in node.image.name
    )
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4)


def add_egg(is_smooth=True, is_half=False):
    mesh = make_egg(12, 8)
    if is_half:
        geometry = bmesh.new()
        geometry.from_mesh(mesh)
        bmesh.ops.delete(geometry, geom=[vertex for vertex in geometry.verts if vertex.co.x < -0.01])
        geometry.to_mesh(mesh)
    mesh.polygons.foreach_set("use_smooth", [is_smooth] * len(mesh.polygons))
    egg = bpy.data.objects.new("Egg", mesh)
    bpy.context.scene.collection.objects.link(egg)
    select(egg)
    return egg


def shown(each):
    """The mesh after its modifiers, with the place and the normal of each corner."""
    mesh = each.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
    return mesh, values(mesh.vertices, "co")[values(mesh.loops, "vertex_index")], values(mesh.loops, "normal")


def length_of(mesh, weight):
    ends = values(mesh.vertices, "co")[values(mesh.edges, "vertices")]
    return values(mesh.edges, weight) @ np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)


def shader_of(material):
    material.use_nodes = True
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


class AddOnTest(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.preferences.addons["tessera_blender"].preferences.program = PROGRAM

    def assert_plays_like(self, made, body, tolerance):
        self.assertFalse(made.data.validate())
        self.assertEqual(open_edges(made.data), 0)
        self.assertEqual(made.modifiers[0].object, body.modifiers[0].object)
        self.assertEqual(made.vertex_groups.keys(), body.vertex_groups.keys())
        ours, theirs = (each.data.shape_keys.key_blocks for each in (made, body))
        for name in ("name", "slider_min", "vertex_group"):
            self.assertEqual(list(values(ours, name)), list(values(theirs, name)))
        dimple = made.data.shape_keys.animation_data.drivers.find('key_blocks["Dimple"].value')
        self.assertEqual(dimple.driver.variables[0].targets[0].id, made.data.shape_keys)
        for each in (made, body):
            each.hide_set(False)
        for frame in (1, 5, 10):
            bpy.context.scene.frame_set(frame)
            self.assertEqual(list(values(ours, "value")), list(values(theirs, "value")))
            self.assertLess(distance([made], [body]), tolerance)
        self.assertGreater(min(values(ours, "value")[1:]), 0.2)

        mesh = made.data
        points = values(mesh.vertices, "co")
        corners = points[values(mesh.loops, "vertex_index")]
        self.assertEqual(mesh.uv_layers.keys()[:2], ["UVMap", "Front"])
        self.assertTrue(mesh.uv_layers["Front"].active_render)
        weights = np.zeros((len(points), 4))
        for vertex in mesh.vertices:
            for each in vertex.groups:
                weights[vertex.index, each.group] = each.weight
        for found, expected in (
            (values(mesh.uv_layers["Front"].data, "uv"), corners[:, ::2]),
            (values(mesh.color_attributes["Tint"].data, "color")[:, 0], points[:, 2] / 4 + 0.5),
            (values(mesh.color_attributes["Dirt"].data, "color")[:, 0], corners[:, 0] / 2 + 0.5),
            (values(mesh.attributes["Heat"].data, "value"), points[:, 1]),
            (weights[:, 0], points[:, 0].clip(0, 1)),
            (weights[:, 1:].sum(axis=1), 0.5),
        ):
            np.testing.assert_allclose(found, expected, atol=2 * tolerance)
        heights = values(mesh.polygons, "center")[:, 2]
        self.assertTrue(((heights < 0) == values(mesh.polygons, "material_index"))[abs(heights) > 0.1].all())

    def run_action(self, action, **options):
        body = make_character()
        before = counts()
        self.assertEqual(action(**options), {"FINISHED"})
        self.assertEqual(counts()[2:], before[2:])
        self.assertTrue(body.hide_get())
        self.assertEqual(len(body.data.polygons), 960)
        return body, bpy.context.object

    def test_smooth(self):
        body, made = self.run_action(bpy.ops.tessera.smooth)
        self.assertAlmostEqual(len(made.data.polygons), 4 * 1840, delta=40)
        self.assertEqual(made.data.materials[:], body.data.materials[:])
        self.assert_plays_like(made, body, 0.03)

    def test_simplify(self):
        body, made = self.run_action(bpy.ops.tessera.simplify)
        self.assertAlmostEqual(len(made.data.polygons), 920, delta=2)
        self.assertEqual(made.data.materials[:], body.data.materials[:])
        self.assert_plays_like(made, body, 0.04)

    def test_make_lods(self):
        body, _ = self.run_action(bpy.ops.tessera.make_lods, levels=3)
        levels = [bpy.data.objects[f"{body.name}_LOD{level}"] for level in range(3)]
        self.assertEqual([each.hide_get() for each in levels], [False, True, True])
        self.assertTrue(
            1840 == len(levels[0].data.polygons) > len(levels[1].data.polygons) > len(levels[2].data.polygons)
        )
        self.assert_plays_like(levels[0], body, 0.01)
        self.assert_plays_like(levels[1], body, 0.1)

    def test_bake_keeps_the_materials_and_adds_a_normal_map(self):
        body, made = self.run_action(bpy.ops.tessera.bake, size=128, ratio=0.5)
        self.assertEqual(made.data.materials.keys(), ["Skin Baked", "Cloth Baked"])
        self.assertEqual(len(body.data.materials[0].node_tree.nodes), 2)
        for material in made.data.materials:
            shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
            self.assertEqual(shader.inputs["Normal"].links[0].from_node.uv_map, "Baked")
            np.testing.assert_allclose(image_of(material, "Normal").mean(axis=(0, 1)), (0.5, 0.5, 1, 1), atol=0.02)
        self.assert_plays_like(made, body, 0.04)

    def test_bake_takes_shape_and_colour_from_the_selected(self):
        bpy.ops.mesh.primitive_plane_add(rotation=(0.1, 0, 0))
        fine = bpy.context.object
        material = bpy.data.materials.new("Painted")
        material.use_nodes = True
        fine.data.materials.append(material)
        node = material.node_tree.nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.new("Halves", 8, 8)
        node.image.pixels = [1, 0, 0, 1] * 32 + [0, 0, 1, 1] * 32
        material.node_tree.links.new(node.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
        bpy.ops.mesh.primitive_plane_add()
        select(fine, bpy.context.object)
        bpy.ops.tessera.bake(selected_to_active=True, size=32)
        baked = bpy.context.object.data.materials[0]
        np.testing.assert_allclose(image_of(baked, "Color")[[8, 24], 16, :3], [(1, 0, 0), (0, 0, 1)], atol=0.02)
        np.testing.assert_allclose(image_of(baked, "Normal")[16, 16, :2], (0.5, 0.5 - np.sin(0.1) / 2), atol=0.01)

    def test_a_flat_shaded_card_with_two_sides_stays_so(self):
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.duplicate()
        bpy.ops.mesh.flip_normals()
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.ops.tessera.simplify()
        mesh = bpy.context.object.data
        self.assertFalse(mesh.validate() or mesh.has_custom_normals or values(mesh.polygons, "use_smooth").any())
        facing = values(mesh.polygons, "normal")[:, 2] * values(mesh.polygons, "area")
        np.testing.assert_allclose([facing[facing > 0].sum(), facing[facing < 0].sum()], [4, -4], atol=1e-4)

    def test_mirrored_halves_meet_without_a_crack_or_a_crease(self):
        for action, is_smooth in (("smooth", True), ("smooth", False), ("simplify", True)):
            with self.subTest(action=action, is_smooth=is_smooth):
                add_egg(is_smooth, is_half=True).modifiers.new("Mirror", "MIRROR")
                getattr(bpy.ops.tessera, action)()
                mesh, corners, normals = shown(bpy.context.object)
                self.assertEqual(open_edges(mesh), 0)
                self.assertLess(abs(normals[abs(corners[:, 0]) < 1e-6, 0]).max(), 0.01)

    def test_a_hard_edge_between_mirrored_halves_stays_so(self):
        egg = add_egg(is_half=True)
        for vertex in egg.data.vertices:
            vertex.co.x /= 4
        for edge in egg.data.edges:
            edge.use_edge_sharp = all(egg.data.vertices[end].co.x < 0.01 for end in edge.vertices)
        egg.modifiers.new("Mirror", "MIRROR")
        egg.modifiers.new("Split", "EDGE_SPLIT").use_edge_angle = False
        bpy.ops.tessera.simplify(ratio=0.8)
        _, corners, normals = shown(bpy.context.object)
        self.assertGreater(abs(normals[abs(corners[:, 0]) < 1e-6, 0]).min(), 0.5)

    def test_smooth_rounds_a_flat_shaded_ball_and_leaves_a_box(self):
        add_egg(is_smooth=False)
        bpy.ops.tessera.smooth()
        self.assertGreater(len(bpy.context.object.data.polygons), 600)
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.tessera.smooth()
        _, corners, normals = shown(bpy.context.object)
        np.testing.assert_allclose([abs(corners).max(axis=1), abs(normals).max(axis=1)], 1, atol=1e-3)

    def test_edges_that_a_modifier_makes_hard_stay_so(self):
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.object.shade_smooth()
        bpy.context.object.modifiers.new("Split", "EDGE_SPLIT")
        bpy.ops.tessera.smooth()
        _, corners, normals = shown(bpy.context.object)
        np.testing.assert_allclose([abs(corners).max(axis=1), abs(normals).max(axis=1)], 1, atol=1e-3)

    def test_smooth_keeps_the_normals_under_a_normal_map(self):
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.object.shade_smooth()
        material = bpy.data.materials.new("Bumpy")
        material.use_nodes = True
        material.node_tree.nodes.new("ShaderNodeNormalMap")
        bpy.context.object.data.materials.append(material)
        bpy.ops.tessera.smooth(use_crease_angle=True)
        _, corners, normals = shown(bpy.context.object)
        np.testing.assert_allclose(normals, corners / 3**0.5, atol=0.01)

    def test_pieces_that_touch_stay_apart(self):
        for add, area in ((bpy.ops.mesh.primitive_grid_add, 4), (bpy.ops.mesh.primitive_cube_add, 24)):
            for action in (bpy.ops.tessera.simplify, bpy.ops.tessera.smooth):
                with self.subTest(area=area, action=action.idname()):
                    add()
                    bpy.ops.object.mode_set(mode="EDIT")
                    bpy.ops.mesh.subdivide(number_cuts=2 if area == 24 else 1)
                    add(location=(2, 0, 0))
                    bpy.ops.object.mode_set(mode="OBJECT")
                    mesh = bpy.context.object.data
                    sides = np.zeros(len(mesh.vertices), int)
                    for face in mesh.polygons:
                        sides[list(face.vertices)] = face.select
                    mesh.attributes.new("Side", "INT", "POINT").data.foreach_set("value", sides.tolist())
                    action()
                    bpy.ops.mesh.separate(type="LOOSE")
                    found = [
                        set(values(each.data.attributes["Side"].data, "value")) for each in bpy.context.selected_objects
                    ]
                    self.assertCountEqual(found, [{0}, {1}])
                    areas = [values(each.data.polygons, "area").sum() for each in bpy.context.selected_objects]
                    np.testing.assert_allclose(areas, [area, area], atol=1e-3)

    def test_loose_faces_are_simplified_as_one_surface(self):
        add_egg(is_smooth=False).modifiers.new("Split", "EDGE_SPLIT").split_angle = 0
        bpy.ops.object.modifier_apply(modifier="Split")
        bpy.ops.tessera.simplify()
        self.assertAlmostEqual(len(bpy.context.object.data.polygons), 84, delta=2)
        self.assertEqual(open_edges(bpy.context.object.data), 0)

    def test_new_parts_follow_each_other(self):
        head, teeth = add_egg(), add_egg()
        head.name, teeth.name, teeth.parent = "Head", "Teeth", head
        teeth.matrix_parent_inverse.translation.x = 5
        for each in (head, teeth):
            each.shape_key_add(name="Basis")
            each.shape_key_add(name="Open")
        path = 'key_blocks["Open"].value'
        add_driver(teeth.data.shape_keys, path, "x", "SINGLE_PROP", head.data.shape_keys, data_path=path)
        select(head, teeth)
        bpy.ops.tessera.make_lods(levels=2)
        for level in range(2):
            head, teeth = (bpy.data.objects[f"{name}_LOD{level}"] for name in ("Head", "Teeth"))
            head.data.shape_keys.key_blocks["Open"].value = 0.5
            bpy.context.view_layer.update()
            self.assertEqual(teeth.data.shape_keys.key_blocks["Open"].value, 0.5)
            self.assertEqual((teeth.parent, teeth.matrix_world.translation.x), (head, 5))

    def test_smooth_keeps_more_than_four_bones_for_a_vertex(self):
        bpy.ops.object.armature_add()
        armature = bpy.context.object
        bpy.ops.object.mode_set(mode="EDIT")
        for _ in range(7):
            bpy.ops.armature.bone_primitive_add()
        bpy.ops.object.mode_set(mode="OBJECT")
        egg = add_egg()
        egg.modifiers.new("Armature", "ARMATURE").object = armature
        for index, bone in enumerate(armature.data.bones):
            egg.vertex_groups.new(name=bone.name).add(range(index % 2, len(egg.data.vertices), 2), 0.25, "REPLACE")
        bpy.ops.tessera.smooth()
        self.assertEqual(max(len(vertex.groups) for vertex in bpy.context.object.data.vertices), 8)

    def test_a_second_try_is_rendered(self):
        egg = add_egg()
        bpy.ops.tessera.simplify()
        egg.hide_set(False)
        select(egg)
        bpy.ops.tessera.simplify()
        self.assertFalse(bpy.context.object.hide_render)

    def test_bake_gives_a_bare_mesh_the_default_grey(self):
        add_egg()
        bpy.ops.tessera.bake(size=32)
        color = shader_of(bpy.context.object.data.materials[0]).inputs["Base Color"].default_value
        np.testing.assert_allclose(color[:3], 0.8, atol=0.01)

    def test_bake_takes_the_colours_that_the_material_names(self):
        mesh = add_egg().data
        for name, color in (("Red", (1, 0, 0, 1)), ("Blue", (0, 0, 1, 1))):
            mesh.color_attributes.new(name, "FLOAT_COLOR", "POINT").data.foreach_set(
                "color", color * len(mesh.vertices)
            )
        mesh.color_attributes.render_color_index = 0
        material = bpy.data.materials.new("Painted")
        mesh.materials.append(material)
        socket = shader_of(material).inputs["Base Color"]
        node = material.node_tree.nodes.new("ShaderNodeVertexColor")
        node.layer_name = "Blue"
        material.node_tree.links.new(node.outputs[0], socket)
        bpy.ops.tessera.bake(size=32, materials="BAKE")
        color = shader_of(bpy.context.object.data.materials[0]).inputs["Base Color"].default_value
        np.testing.assert_allclose(color[:3], (0, 0, 1), atol=0.01)

    def test_bake_takes_alpha_roughness_and_emission(self):
        bpy.ops.mesh.primitive_plane_add()
        material = bpy.data.materials.new("Lamp")
        bpy.context.object.data.materials.append(material)
        inputs, tree = shader_of(material).inputs, material.node_tree
        node, channels = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeSeparateColor")
        node.image = bpy.data.images.new("Halves", 8, 8, alpha=True)
        node.image.pixels = [1, 0, 0, 1] * 32 + [0, 0.5, 1, 0.25] * 32
        tree.links.new(node.outputs["Color"], inputs.get("Emission Color") or inputs["Emission"])
        tree.links.new(node.outputs["Alpha"], inputs["Alpha"])
        tree.links.new(node.outputs["Color"], channels.inputs[0])
        tree.links.new(channels.outputs[1], inputs["Roughness"])
        inputs["Emission Strength"].default_value, material.blend_method = 5, "BLEND"
        bpy.ops.tessera.bake(size=32, ratio=1, materials="BAKE")
        baked = bpy.context.object.data.materials[0]
        for kind, channel, expected in (("Color", 3, (1, 0.25)), ("Roughness", 1, (0, 0.214)), ("Emission", 0, (1, 0))):
            np.testing.assert_allclose(image_of(baked, kind)[[8, 24], 16, channel], expected, atol=0.02)
        self.assertTrue(shader_of(baked).inputs["Alpha"].is_linked)
        self.assertAlmostEqual(shader_of(baked).inputs["Emission Strength"].default_value, 5, places=3)

    def test_creases_and_attributes_of_every_domain_stay_in_place(self):
        for action in ("smooth", "simplify", "bake"):
            with self.subTest(action=action):
                body = make_character()
                mesh = body.data
                points = values(mesh.vertices, "co")
                ends = points[values(mesh.edges, "vertices")]
                # An open arc, and a single edge. Neither is on a seam.
                is_on_arc = (abs(ends[:, :, 2] - 1) < 1e-4).all(axis=1) & (ends[:, :, 0] < 0).all(axis=1)
                lengths = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)
                single = np.linalg.norm(ends.mean(axis=1) - (0, 0.8, -1.2), axis=1).argmin()
                mesh.edges.foreach_set("crease", 0.5 * is_on_arc)
                mesh.edges[single].bevel_weight = 1
                mesh.vertices[300].bevel_weight = 1
                for name, kind, domain, given in (
                    ("Top", "INT", "FACE", 7 * (values(mesh.polygons, "center")[:, 2] > 2**0.5)),
                    ("Height", "FLOAT", "FACE", values(mesh.polygons, "center") @ (0.01, 0.02, 1)),
                    ("Left", "BOOLEAN", "POINT", points[:, 0] < 0),
                    ("Back", "INT", "CORNER", 3 * (points[values(mesh.loops, "vertex_index"), 1] > 0)),
                ):
                    mesh.attributes.new(name, kind, domain).data.foreach_set("value", given.tolist())
                getattr(bpy.ops.tessera, action)(**({"size": 32, "ratio": 0.5} if action == "bake" else {}))

                made = bpy.context.object.data
                self.assertFalse(made.validate() or open_edges(made))
                new_points = values(made.vertices, "co")
                new_ends = new_points[values(made.edges, "vertices")]
                new_lengths = np.linalg.norm(new_ends[:, 0] - new_ends[:, 1], axis=1)
                creases = values(made.edges, "crease")
                np.testing.assert_allclose(new_ends[creases > 0, :, 2], 1, atol=0.03)
                self.assertAlmostEqual(2 * creases @ new_lengths, lengths[is_on_arc].sum(), delta=0.05)
                self.assertAlmostEqual(values(made.edges, "bevel_weight") @ new_lengths, lengths[single], delta=0.05)
                [marked] = new_points[values(made.vertices, "bevel_weight") > 0]
                self.assertLess(np.linalg.norm(marked - points[300]), 0.2)
                heights = values(made.polygons, "center")[:, 2]
                found = {
                    name: values(made.attributes[name].data, "value") for name in ("Top", "Height", "Left", "Back")
                }
                np.testing.assert_array_equal(found["Top"], 7 * (heights > 2**0.5))
                np.testing.assert_allclose(found["Height"], heights, atol=0.2)
                across = new_points[values(made.loops, "vertex_index"), 1]
                self.assertTrue((found["Left"] == (new_points[:, 0] < 0))[abs(new_points[:, 0]) > 0.15].all())
                self.assertTrue((found["Back"] == 3 * (across > 0))[abs(across) > 0.25].all())

    def test_bake_reads_only_what_reaches_the_output(self):
        egg, material = add_egg(), bpy.data.materials.new("Painted")
        egg.data.materials.append(material)
        shader_of(material).inputs["Base Color"].default_value = (1, 0, 0, 1)
        egg.data.color_attributes.new("Blue", "FLOAT_COLOR", "POINT").data.foreach_set(
            "color", (0, 0, 1, 0.2) * len(egg.data.vertices)
        )
        tree = material.node_tree
        shader, colors = tree.nodes.new("ShaderNodeBsdfPrincipled"), tree.nodes.new("ShaderNodeVertexColor")
        tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs[0])
        tree.links.new(colors.outputs["Color"], shader.inputs["Base Color"])
        tree.links.new(colors.outputs["Alpha"], shader.inputs["Roughness"]).is_muted = True
        shader.inputs["Alpha"].default_value, shader.inputs["Transmission"].default_value = 0.9, 1
        material.blend_method = "HASHED"
        warnings = []
        sys.modules["tessera_blender"].sending.Sender(warnings, ("Base Color",)).add(egg, False, True)
        self.assertEqual(warnings, ["The Transmission input of Painted is not baked in full."])
        bpy.ops.tessera.bake(size=32, materials="BAKE")
        baked = bpy.context.object.data.materials[0]
        np.testing.assert_allclose(shader_of(baked).inputs["Base Color"].default_value, (0, 0, 1, 0.9), atol=0.01)
        self.assertEqual(baked.blend_method, "HASHED")

    def test_smooth_keeps_every_crease_and_adds_none(self):
        egg = add_egg()
        egg.data.edges.foreach_set("crease", [1] * len(egg.data.edges))
        bpy.ops.tessera.smooth(ratio=16)
        self.assertAlmostEqual(
            length_of(bpy.context.object.data, "crease") / length_of(egg.data, "crease"), 1, delta=0.03
        )

    def test_simplify_holds_what_is_marked_on_a_plane(self):
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=10, y_subdivisions=10)
        mesh = bpy.context.object.data
        for edge in mesh.edges:
            x, y, _ = np.mean([mesh.vertices[end].co for end in edge.vertices], axis=0)
            edge.crease = (1 if x < -0.4 else 0.25) * (abs(y) < 0.01) + (y < -0.99 and x > 0.4)
            edge.use_seam = bool(abs(x - 0.2) < 0.01 and y > 0.2)
        mesh.vertices[24].bevel_weight = 1
        bpy.ops.tessera.simplify(ratio=0.3)
        made = bpy.context.object.data
        self.assertLessEqual(len(made.polygons), 60)
        for name in ("crease", "use_seam"):
            self.assertAlmostEqual(length_of(made, name), length_of(mesh, name), delta=0.01)
        marked = values(made.vertices, "co")[values(made.vertices, "bevel_weight") > 0]
        np.testing.assert_allclose(marked, [mesh.vertices[24].co], atol=0.01)

    def test_attributes_that_are_empty_or_hold_strings_are_kept(self):
        mesh = add_egg().data
        for domain in ("POINT", "EDGE", "FACE"):
            mesh.attributes.new(domain, "INT", domain)
        mesh.edges[0].crease = mesh.vertices[0].bevel_weight = 0
        mesh.attributes.new("Half", "STRING", "FACE")
        for face in mesh.polygons:
            mesh.attributes["Half"].data[face.index].value = "top" if face.center.z > 0 else ""
        bpy.ops.tessera.simplify()
        made = bpy.context.object.data
        for domain in ("POINT", "EDGE", "FACE"):
            self.assertFalse(values(made.attributes[domain].data, "value").any())
        halves = ["top" if face.center.z > 0 else "" for face in made.polygons]
        self.assertEqual(list(values(made.attributes["Half"].data, "value")), halves)

    def test_a_box_that_is_creased_all_over_gets_no_creased_diagonals(self):
        bpy.ops.mesh.primitive_cube_add()
        geometry = bmesh.new()
        geometry.from_mesh(bpy.context.object.data)
        for items in (geometry.verts, geometry.edges):
            layer = items.layers.crease.verify()
            for item in items:
                item[layer] = 1
        geometry.to_mesh(bpy.context.object.data)
        bpy.ops.tessera.simplify(ratio=1)
        mesh = bpy.context.object.data
        self.assertEqual(sorted(values(mesh.edges, "crease")), [0] * 6 + [1] * 12)
        self.assertEqual(list(values(mesh.vertex_creases[0].data, "value")), [1] * 8)

    def test_loose_edges_keep_their_place_weights_and_shape_keys(self):
        egg = add_egg()
        geometry = bmesh.new()
        geometry.from_mesh(egg.data)
        strand = [next(iter(geometry.verts)), *(geometry.verts.new((0, 0, height)) for height in (3, 4))]
        for pair in (strand[:2], strand[1:]):
            geometry.edges.new(pair)
        geometry.to_mesh(egg.data)
        egg.vertex_groups.new(name="Tip").add([len(egg.data.vertices) - 1], 0.75, "REPLACE")
        egg.shape_key_add(name="Basis")
        egg.shape_key_add(name="Bend").data[-1].co.x = 2
        bpy.ops.tessera.simplify()
        mesh = bpy.context.object.data
        self.assertFalse(mesh.validate())
        ends = values(mesh.vertices, "co")[values(mesh.edges, "vertices")[values(mesh.edges, "is_loose")]]
        np.testing.assert_allclose(sorted(ends[:, :, 2].ravel()), (2, 3, 3, 4), atol=0.2)
        self.assertEqual(mesh.shape_keys.key_blocks["Bend"].data[-1].co[:], (2, 0, 4))
        self.assertEqual(mesh.vertices[-1].groups[0].weight, 0.75)

    def test_undo_takes_back_an_action_in_one_step(self):
        name = make_character().name
        before = counts()
        bpy.ops.ed.undo_push()
        bpy.ops.tessera.bake("EXEC_DEFAULT", True, size=32, ratio=0.9)
        bpy.ops.ed.undo()
        self.assertEqual((counts(), len(bpy.data.materials), len(bpy.data.images)), (before, 2, 0))
        self.assertFalse(bpy.data.objects[name].hide_get() or bpy.data.objects[name].hide_render)

    def test_esc_ends_the_program_and_leaves_nothing(self):
        body = make_character()
        before = counts()
        # Without a window Blender runs nothing modal, so the test sends the events.
        add_on = sys.modules["tessera_blender"]
        action = add_on.running.Action()
        action.bl_label, action.is_modal, action.report = "Bake", True, mock.Mock()
        action.jobs = lambda _: [add_on.jobs.Job([body], ["simplify", "--bake=8192"], "")]
        context = mock.Mock(preferences=bpy.context.preferences)
        self.assertEqual(action.execute(context), {"RUNNING_MODAL"})
        self.assertEqual(action.modal(context, mock.Mock(type="TIMER")), {"RUNNING_MODAL"})
        self.assertIn("%", context.workspace.status_text_set.call_args.args[0])
        self.assertEqual(action.modal(context, mock.Mock(type="X", value="PRESS")), {"RUNNING_MODAL"})
        self.assertEqual(action.modal(context, mock.Mock(type="ESC", value="PRESS")), {"CANCELLED"})
        self.assertTrue(action._run.has_ended())
        self.assertFalse(Path(action._folder.name).exists() or body.hide_get())
        self.assertEqual(counts(), before)
        context.workspace.status_text_set.assert_called_with(None)
        context.window_manager.event_timer_remove.assert_called_once()

    def test_a_failure_is_explained_and_changes_nothing(self):
        body = make_character()
        empty = bpy.data.objects.new("Nothing", bpy.data.meshes.new("Nothing"))
        bpy.context.scene.collection.objects.link(empty)
        select(body, empty)
        before = counts()
        self.assertRaisesRegex(RuntimeError, "Nothing has no faces", bpy.ops.tessera.simplify)
        bpy.context.preferences.addons["tessera_blender"].preferences.program = "/nowhere"
        self.assertRaisesRegex(RuntimeError, "was not found", bpy.ops.tessera.smooth)
        self.assertEqual(counts(), before)
        self.assertFalse(body.hide_get())

    def test_it_has_the_programs_version(self):
        module = sys.modules["tessera_blender"]
        self.assertIn(f'"version": {tuple(map(int, VERSION.split(".")))}', Path(module.__file__).read_text())
        self.assertIn(f'\nversion = "{VERSION}"', Path(module.__file__).with_name("blender_manifest.toml").read_text())


bpy.ops.preferences.addon_install(filepath=ADD_ON)
bpy.ops.preferences.addon_enable(module="tessera_blender")
sys.exit(not unittest.main(argv=["test", *CHOSEN], exit=False).result.wasSuccessful())
