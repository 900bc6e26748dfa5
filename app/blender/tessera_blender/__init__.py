"""The add-on hands meshes to the tessera program as glTF, and makes new objects of the results."""

import bpy

from . import actions, preferences

# Blender 4.2 and later read blender_manifest.toml instead.
bl_info = {
    "name": "Tessera",
    "description": "Smooth, simplify and bake meshes, and keep their shape keys",
    "author": "The Tessera authors",
    "version": (0, 3, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Object > Tessera",
    "category": "Mesh",
}

CLASSES = (preferences.Preferences, *actions.ACTIONS, actions.Menu, actions.Panel)


def add_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu(actions.Menu.bl_idname)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.VIEW3D_MT_object.append(add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_object.remove(add_menu)
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
