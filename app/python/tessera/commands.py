"""The commands as functions. The build writes their stub, with every option, from the commands' own tables."""

import inspect
import json
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from . import _core
from ._options import documentation_of, flags_for, keyword_of, with_keywords
from .errors import ERRORS_BY_CODE, Error, FileError, OptionError, TesseraWarning
from .model import Job, Model, Origin, Result

Path = str | os.PathLike[str]
Progress = Callable[[str, float], object]


def read(path: Path, *, progress: Progress | None = None, **options: object) -> Model:
    """Reads a glTF, VRM, FBX, OBJ, PLY, STL, 3MF, SMD or QC model, and the files that it names."""
    words = ("read", *flags_for("read", options), "--", os.fsdecode(path))
    run, _ = _run(Job(words), progress)
    extension = _extension(path)
    # These two also say how the model is written.
    flags = flags_for("read", {name: options.get(name) for name in ("fps", "vertex_colors")})
    origin = Origin(".glb" if extension == ".fbx" else extension, tuple(flags), os.path.abspath(path))
    return Model._of(run.levels[0], origin)


def write(model: Model, path: Path, *, progress: Progress | None = None, **options: object) -> dict[str, Any]:
    """Writes a model in the format that the extension names, and returns the command's report.

    The bytes are those of the command that made the model. A result is made for the format of its input, so for another
    format that command runs again. Give it `output` to run it only once.
    """
    origin = _require_model(model)._origin
    job = model._job or Job(("subdivide", "<model>", "--level=0", *origin.flags), {"<model>": model._handle})
    if job.extension != _extension(path) or options.get("scale") is not None:
        job = replace(job, run=None)
    words = (*job.words, *_output_flags(origin, path, options), *flags_for("write", options))
    return _run(replace(job, words=words), progress)[1]


def subdivide(model: Model, *, progress: Progress | None = None, **options: object) -> Result:
    """Adds triangles to a model, and keeps its skin, morph targets, animations and materials."""
    return _make("subdivide", {"<model>": model}, options, progress)


def simplify(model: Model, *, progress: Progress | None = None, **options: object) -> Result:
    """Removes triangles, to a budget or an error, and measures how far the model has moved."""
    return _make("simplify", {"<model>": model}, options, progress)


def lod(model: Model, *, progress: Progress | None = None, **options: object) -> Result:
    """Makes a chain of levels of detail, each with its error and the size on the screen at which it may be drawn."""
    return _make("lod", {"<model>": model}, options, progress)


def bake(model: Model, from_: Model, *, progress: Progress | None = None, **options: object) -> Result:
    """Bakes the shape and the look of a fine model, `from_`, into maps on a coarse one in the same place."""
    return _make("bake", {"<model>": model, "<fine>": from_}, options, progress)


def sphere(*, progress: Progress | None = None, **options: object) -> Result:
    """Builds a sphere, a Goldberg polyhedron or a dome, and measures it."""
    return _make("sphere", {}, options, progress)


def planet(*, progress: Progress | None = None, **options: object) -> Result:
    """Builds a planet or a region of it. Maps, tiles and 3D Tiles are only written, so they need `output`."""
    return _make("planet", {}, options, progress)


def compare(first: Model, second: Model, *, progress: Progress | None = None, **options: object) -> dict[str, Any]:
    """Measures how far two models are apart, at rest and in motion, and returns the command's report.

    `report["posed"]["max"]` is the largest distance in any pose. Past `fail_above`, it raises an Error.
    """
    inputs = {"<model>": _require_model(first)._handle, "<other>": _require_model(second)._handle}
    return _run(Job(("compare", *inputs, *flags_for("compare", options)), inputs), progress)[1]


def _make(command: str, models: Mapping[str, Model], options: dict[str, Any], progress: Progress | None) -> Result:
    inputs = {name: _require_model(model)._handle for name, model in models.items()}
    origin = models["<model>"]._origin if models else Origin()
    output = options.pop("output", None)
    operands = [{"<model>": "<model>", "<fine>": "--from=<fine>"}[name] for name in inputs]
    words = (command, *operands, *origin.flags, *flags_for(command, options))
    extension = origin.extension
    if output is not None:
        extension = _extension(output)
    elif command == "bake" or any(options.get(name) for name in ("bake", "unwrap", "ao", "ao_texture", "ao_animate")):
        extension = ".glb"  # not every format can hold these
    job = Job(words, inputs, extension)
    if output is not None:
        words = (command, *_output_flags(origin, output, options), *words[1:])
    run, report = _run(replace(job, words=words), progress, stacklevel=4)
    if command in ("simplify", "lod") or "maps" in report:
        origin = replace(origin, has_lost_detail=True)
    levels = tuple(Model._of(handle, origin) for handle in run.levels)
    return Result(report, Model._of(run.levels[0], origin, replace(job, run=run)) if levels else None, levels)


def _run(job: Job, progress: Progress | None, stacklevel: int = 3) -> tuple[_core.Run, dict[str, Any]]:
    run = _core.run([os.fsencode(word) for word in job.words], job.inputs, "result" + job.extension, job.run, progress)
    report = json.loads(run.report)
    if "error" in report:
        raise ERRORS_BY_CODE.get(report["code"], Error)(*_details(report, report["error"]))
    for diagnostic in report["diagnostics"]:
        details = _details(diagnostic, diagnostic["text"])
        if diagnostic["code"] == "error_not_reached" and job.words[0] == "compare":
            raise Error(*details)
        # The function that made the model has given its own warnings.
        if not (job.run and diagnostic in json.loads(job.run.report)["diagnostics"]):
            warnings.warn(TesseraWarning(*details), stacklevel=stacklevel)
    return run, report


def _details(fields: dict[str, str], text: str) -> tuple[str, str, str | None, str | None]:
    option = keyword_of(fields["option"].removeprefix("--")) if "option" in fields else None
    return with_keywords(text), fields["code"], option, fields.get("path")


def _output_flags(origin: Origin, path: Path, options: Mapping[str, object]) -> list[str]:
    # A command knows only what its own step loses.
    is_own_file = os.path.exists(path) and os.path.exists(origin.path) and os.path.samefile(path, origin.path)
    if origin.has_lost_detail and is_own_file and not options.get("force"):
        text = f"{os.fsdecode(path)} has detail that this model has lost. Choose another name, or give force=True."
        raise FileError(text, "file_in_the_way", "force", os.fsdecode(path))
    # Arrays state no axis, so as with an OBJ, their numbers stay as they are.
    keeps_axes = origin.is_arrays and _extension(path) == ".stl"
    return [f"--output={os.fsdecode(path)}", *(["--up=y"] if keeps_axes else [])]


def _extension(path: Path) -> str:
    return os.path.splitext(os.fsdecode(path))[1].lower()


def _require_model(model: object) -> Model:
    if not isinstance(model, Model):
        raise OptionError(
            f"This needs a tessera.Model, not {type(model).__name__}. "
            "tessera.read(path), Model(vertices, faces) and a result's .model each give one."
        )
    return model


for _function in (read, write, subdivide, simplify, lod, bake, sphere, planet, compare):
    _function.__doc__ = f"{inspect.getdoc(_function)}\n\n{documentation_of(_function.__name__)}"
