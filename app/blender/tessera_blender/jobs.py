"""What each action sends to Tessera, and what it makes of the result."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .baked_materials import BakedMaterials
from .glb import Reader
from .layers import set_values, values_of
from .modifiers import mesh_at_rest
from .program import Failure
from .receiving import Received
from .sending import Sender, Sent
from .shader_nodes import has_normal_map

MOST_UV_MAPS = 8


class Job:
    """One run of a command on objects that belong together."""

    def __init__(self, sources: list[bpy.types.Object], words: list[str], suffix: str) -> None:
        self.sources = sources
        self.fine: list[bpy.types.Object] = []
        self.warnings: list[str] = []
        self._words = words
        self._suffix = suffix
        self._sent: list[Sent] = []

    def send(self, folder: Path, maps: tuple[str, ...] = ()) -> list[str]:
        """Writes the input, and returns the command's words."""
        sender = Sender(self.warnings, maps)
        simplifies = self._words[0] in ("simplify", "lod")
        for source in self.sources:
            sender.add(source, self._is_shaded_anew(source), simplifies)
        sender.save(folder / "input.glb")
        self._sent = sender.sent
        # The other half has to go on meeting this one.
        is_mirrored = any(modifier.type == "MIRROR" for source in self.sources for modifier in source.modifiers)
        locks = is_mirrored and simplifies
        return [*self._words, *(["--lock-borders"] if locks else []), "input.glb", "-o", "result.glb"]

    def receive(self, folder: Path, report: dict[str, Any]) -> list[list[bpy.types.Object]]:
        """Returns the new objects of each level of detail, in the order of `sources`. They are in no collection."""
        levels = []
        for number, level in enumerate(report.get("lods", [{"file": "result.glb"}])):
            result = Reader(folder / level["file"])
            made = [self._make(result, index, report, self._suffix.format(number)) for index in range(len(self._sent))]
            for each in made if level.get("screen_height") else []:
                each["tessera_screen_height"] = level["screen_height"]
            levels.append(made)
        return levels

    def _is_shaded_anew(self, _source: bpy.types.Object) -> bool:
        return False

    def _make(self, result: Reader, index: int, _report: dict[str, Any], suffix: str) -> bpy.types.Object:
        return Received(result, index, self._sent[index]).make_object(self.sources[index].name + suffix)


class SmoothJob(Job):
    def _is_shaded_anew(self, source: bpy.types.Object) -> bool:
        """Flat shading, which every new mesh has, would make all edges hard and leave nothing to round."""
        if any(has_normal_map(slot.material) for slot in source.material_slots):
            return False  # it was made for these normals
        is_flat = not (source.data.has_custom_normals or values_of(source.data.polygons, "use_smooth", 1, bool).any())
        return is_flat or any(word.startswith("--crease-angle") for word in self._words)


class BakeJob(Job):
    """Without `fine`, the sources are simplified and baked from what they were."""

    def __init__(
        self, sources: list[bpy.types.Object], fine: list[bpy.types.Object], words: list[str], bakes_color: bool
    ) -> None:
        super().__init__(sources, words, "_baked")
        self.fine = fine
        self._bakes_color = bakes_color
        self._materials: BakedMaterials | None = None
        self._made: dict[tuple[bpy.types.Material | None, int], bpy.types.Material] = {}

    def send(self, folder: Path, maps: tuple[str, ...] = ("Normal",)) -> list[str]:
        for source in self.sources:
            if len(source.data.uv_layers) >= MOST_UV_MAPS:
                raise Failure(f"{source.name} has no room for another UV map. Remove one.")
        maps += ("Base Color",) if self._bakes_color else ()
        words = super().send(folder, maps)
        if not self.fine:
            return words
        sender = Sender(self.warnings, maps)
        for source in self.fine:
            # Multires or Displace may hold its detail.
            with mesh_at_rest(source, source.modifiers[:]) as mesh:
                sender.add_fine(source, mesh)
        sender.save(folder / "fine.glb")
        return [*words, "--from", "fine.glb"]

    def _make(self, result: Reader, index: int, report: dict[str, Any], suffix: str) -> bpy.types.Object:
        source = self.sources[index]
        uv_name = self._free_uv_name() if report["unwrapped"] else ""
        received = Received(result, index, self._sent[index])
        made = received.make_object(source.name + suffix, uv_name)
        # Without a name, a node takes the UV map that is rendered.
        self._materials = self._materials or BakedMaterials(result, source.name, uv_name, self.warnings)
        if self._bakes_color:
            indices, slots = np.unique(received.materials, return_inverse=True)
            made.data.materials.clear()
            for each in indices:
                made.data.materials.append(self._material(None, int(each)))
            set_values(made.data.polygons, "material_index", slots, np.int32)
            return made
        if not made.material_slots:
            made.data.materials.append(None)
        for slot, face in zip(*np.unique(received.slots, return_index=True), strict=True):
            own = made.material_slots[int(slot)]
            own.material = self._material(own.material, int(received.materials[face]))
        return made

    def _free_uv_name(self) -> str:
        name = "Baked"
        while any(name in source.data.uv_layers for source in self.sources):
            name += "+"
        return name

    def _material(self, own: "bpy.types.Material | None", index: int) -> bpy.types.Material:
        assert self._materials
        if (own, index) not in self._made:
            materials = self._materials
            self._made[own, index] = (
                materials.whole(index) if self._bakes_color else materials.with_normal_map(own, index)
            )
        return self._made[own, index]
