"""Refines, simplifies, bakes and compares 3D models, and makes spheres and planets.

    model = tessera.read("hero.glb")
    result = tessera.simplify(model, budget="20%")
    tessera.write(result.model, "hero_far.glb")

Each function runs the command of its name. Its keywords are that command's flags, with underscores.
"""

from . import _core
from .commands import bake, compare, lod, planet, read, simplify, sphere, subdivide, write
from .errors import Error, FileError, LimitError, OptionError, TesseraWarning
from .mesh import Mesh
from .model import Model, Result

__version__: str = _core.version

__all__ = [
    "Error",
    "FileError",
    "LimitError",
    "Mesh",
    "Model",
    "OptionError",
    "Result",
    "TesseraWarning",
    "bake",
    "compare",
    "lod",
    "planet",
    "read",
    "simplify",
    "sphere",
    "subdivide",
    "write",
]
