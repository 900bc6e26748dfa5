"""The four actions, with their menu and their panel."""

# mypy: disable-error-code=valid-type

import math

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from .jobs import BakeJob, Job, SmoothJob
from .program import Failure
from .rig import armature_of
from .running import Action, selected_meshes


def _models(context: bpy.types.Context) -> list[list[bpy.types.Object]]:
    """The parts of one character share a budget and stay joined. Any other object is a model by itself."""
    models: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    for each in selected_meshes(context):
        models.setdefault(armature_of(each) or each, []).append(each)
    return list(models.values())


def _budget(ratio: float) -> str:
    return f"--budget={100 * ratio:.6g}%"


def _ratio(default: float) -> FloatProperty:
    description = "The share of the triangles to keep"
    return FloatProperty(
        name="Ratio", description=description, default=default, min=1e-4, max=1, precision=3, subtype="FACTOR"
    )


class Smooth(Action, bpy.types.Operator):
    """Round the selected meshes, with new triangles only where they show. Flat faces and hard edges stay"""

    bl_idname = "tessera.smooth"
    bl_label = "Smooth"

    ratio: FloatProperty(
        name="Ratio",
        description="The most triangles, as a multiple of the original's",
        default=4,
        min=1,
        soft_max=32,
        max=1000,
    )
    strength: FloatProperty(
        name="Strength", description="How far the surface bulges", default=1, min=0, max=1, subtype="FACTOR"
    )
    use_crease_angle: BoolProperty(name="By Angle", description="Choose hard edges by angle, and not by the shading")
    crease_angle: FloatProperty(
        name="Crease Angle",
        description="Edges that fold by more than this stay hard",
        default=math.radians(60),
        min=0,
        max=math.pi,
        subtype="ANGLE",
    )

    def draw_options(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "ratio")
        self.layout.prop(self, "strength")
        _draw_optional(self, "Crease Angle", "use_crease_angle", "crease_angle")

    def jobs(self, context: bpy.types.Context) -> list[Job]:
        words = ["subdivide", "--scheme=curved", _budget(self.ratio), f"--strength={self.strength:.6g}"]
        words.append("--max-influences=16")  # Blender has no limit, and the default of 4 would move new vertices
        if self.use_crease_angle:
            words.append(f"--crease-angle={math.degrees(self.crease_angle):.5g}")
        return [SmoothJob(model, words, "_smooth") for model in _models(context)]


class Simplify(Action, bpy.types.Operator):
    """Remove triangles from the selected meshes, and keep their shape keys and weights"""

    bl_idname = "tessera.simplify"
    bl_label = "Simplify"

    ratio: _ratio(0.5)
    use_max_error: BoolProperty(name="Limit Error", description="Stop before the ratio if the error would pass a limit")
    max_error: FloatProperty(
        name="Max Error",
        description="How far the surface may move, in any pose",
        default=0.005,
        min=1e-6,
        precision=4,
        subtype="DISTANCE",
    )
    lock_borders: BoolProperty(name="Lock Borders", description="Keep open borders where they are")
    fast: BoolProperty(name="Fast", description="Work more quickly, and leave a larger error")

    def draw_options(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "ratio")
        _draw_optional(self, "Max Error", "use_max_error", "max_error")
        self.layout.prop(self, "lock_borders")
        self.layout.prop(self, "fast")

    def jobs(self, context: bpy.types.Context) -> list[Job]:
        words = ["simplify", _budget(self.ratio)]
        words += [f"--max-error={self.max_error:.6g}"] if self.use_max_error else []
        words += ["--lock-borders"] if self.lock_borders else []
        words += ["--fast"] if self.fast else []
        return [Job(model, words, "_simplified") for model in _models(context)]


class MakeLods(Action, bpy.types.Operator):
    """Make levels of detail of the selected meshes, named as game engines expect"""

    bl_idname = "tessera.make_lods"
    bl_label = "Make LODs"

    levels: IntProperty(name="Levels", description="How many there are, with the full one", default=4, min=2, max=8)

    def draw_options(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "levels")

    def jobs(self, context: bpy.types.Context) -> list[Job]:
        words = ["lod", f"--levels={self.levels}", "--lod-layout=files"]
        return [Job(model, words, "_LOD{}") for model in _models(context)]


class Bake(Action, bpy.types.Operator):
    """Put the detail of dense meshes into maps on a light one, with no cage"""

    bl_idname = "tessera.bake"
    bl_label = "Bake"

    selected_to_active: BoolProperty(
        name="Selected to Active",
        description="Bake the other selected meshes onto the active one, in place of simplifying",
    )
    ratio: _ratio(0.25)
    size: IntProperty(name="Size", description="The side of the maps", default=2048, min=16, max=8192, subtype="PIXEL")
    materials: EnumProperty(
        name="Materials",
        items=[
            ("AUTO", "Automatic", "Keep the materials if there are any, and otherwise bake one"),
            ("KEEP", "Add a Normal Map", "Keep the materials, as copies that have the normal map"),
            ("BAKE", "Bake into One", "Bake the colours too, into one new material"),
        ],
    )
    unwrap: BoolProperty(name="Always Unwrap", description="Add a UV map even if the mesh's own could hold the maps")

    def draw_options(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "selected_to_active")
        row = self.layout.row()
        row.enabled = not self.selected_to_active
        row.prop(self, "ratio")
        for name in ("size", "materials", "unwrap"):
            self.layout.prop(self, name)

    def jobs(self, context: bpy.types.Context) -> list[Job]:
        words = [f"--bake={self.size}", *(["--unwrap"] if self.unwrap else [])]
        if not self.selected_to_active:
            words = ["simplify", _budget(self.ratio), *words]
            return [BakeJob(model, [], words, self._bakes_color(model)) for model in _models(context)]
        active, selected = context.view_layer.objects.active, selected_meshes(context)
        if active not in selected or len(selected) < 2:
            raise Failure("Select the dense meshes, and then the light one, so that it is active.")
        fine = [each for each in selected if each != active]
        return [BakeJob([active], fine, ["bake", *words], self._bakes_color([active]))]

    def _bakes_color(self, model: list[bpy.types.Object]) -> bool:
        has_materials = any(slot.material for each in model for slot in each.material_slots)
        return bool(self.materials == "BAKE" or (self.materials == "AUTO" and not has_materials))


def _draw_optional(action: Action, heading: str, switch: str, value: str) -> None:
    row = action.layout.row(heading=heading)
    row.prop(action, switch, text="")
    field = row.row()
    field.enabled = getattr(action, switch)
    field.prop(action, value, text="")


ACTIONS = (Smooth, Simplify, MakeLods, Bake)


class _ListOfActions:
    bl_label = "Tessera"
    layout: bpy.types.UILayout

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for action in ACTIONS:
            self.layout.operator(action.bl_idname, text=f"{action.bl_label}...")


class Menu(_ListOfActions, bpy.types.Menu):
    bl_idname = "TESSERA_MT_actions"


class Panel(_ListOfActions, bpy.types.Panel):
    bl_idname = "TESSERA_PT_actions"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Tessera"
