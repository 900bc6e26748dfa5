"""Usage: blender --background --factory-startup --python test_add_on.py -- ADD_ON.zip PROGRAM VERSION [TEST...]"""

import sys
import unittest
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))
sys.dont_write_bytecode = True
from character import distance, make_character, open_edges  # noqa: E402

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
    image = next(node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE" and kind in node.image.name)
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4)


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
        self.assertTrue(1840 == len(levels[0].data.polygons) > len(levels[1].data.polygons) > len(levels[2].data.polygons))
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
