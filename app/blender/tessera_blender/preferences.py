"""Where the tessera program is."""

# mypy: disable-error-code=valid-type

import os
import shutil

import bpy

from .program import Failure

ADVICE = "Install Tessera, or choose its program in Preferences > Add-ons > Tessera."


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    program: bpy.props.StringProperty(
        name="Program",
        description="The tessera program, or its folder. If this is empty, it is looked for on the PATH",
        subtype="FILE_PATH",
    )

    def found(self) -> str | None:
        if not self.program:
            return shutil.which("tessera")
        path = os.path.abspath(bpy.path.abspath(self.program))
        if os.path.isdir(path):
            path = os.path.join(path, "tessera.exe" if os.name == "nt" else "tessera")
        return path if os.path.isfile(path) else None

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")
        found = self.found()
        self.layout.label(
            text=f"Using {found}" if found else "The program was not found.", icon="INFO" if found else "ERROR"
        )


def find_program(context: bpy.types.Context) -> str:
    found: str | None = context.preferences.addons[__package__].preferences.found()
    if not found:
        raise Failure(f"The tessera program was not found. {ADVICE}")
    return found
