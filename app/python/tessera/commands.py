"""The commands as functions. The build writes their stub, with every option, from the commands' own tables."""

import inspect
import json
import os
import pathlib
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from . import _core
from ._jobs import Job, Progress, execute, stamps_of
from ._options import FOR_OUTPUT, documentation_of, flags_for, keyword_of, with_keywords
from .errors import ERRORS_BY_CODE, Error, FileError, OptionError, TesseraWarning
from .model import Model, Origin, Result

Path = str | os.PathLike[str]

Z_UP_FORMATS = (".3mf", ".smd", ".qc")
STATE_THE_AXIS = 'Arrays are taken to have Y up. Give Model() up="z" or up="y" to say which they have.'


def read(path: Path, *, progress: Progress | None = None, **options: object) -> Model:
    """Reads a glTF, VRM, FBX, OBJ, PLY, STL, 3MF, SMD or QC model, and the files that it names."""
    # The model remembers its files, so as not to be written over them, and the working folder may change.
    path = pathlib.Path(os.fsdecode(path)).absolute()
    run, _ = _run(Job(("read", *flags_for("read", options), str(path))), progress)
    extension = _extension(path)
    # These two also say how the model is written.
    flags = flags_for("read", {name: options.get(name) for name in ("fps", "vertex_colors")})
    origin = Origin(".glb" if extension == ".fbx" else extension, tuple(flags), (str(path),))
    return Model._of(run.levels[0], origin)


def write(model: Model, path: Path, *, progress: Progress | None = None, **options: object) -> dict[str, Any]:
    """Writes a model in the format that the extension names, and returns the command's report.

    The bytes are those of the command that made the model. A result is made for the format of its input, so that
    command runs again for another format or a scale, and for any sphere or planet. Give it `output` to run it only
    once. If an image that it took has changed or gone, the model is written as it is in memory.
    """
    origin, made = _require_model(model)._origin, model._job
    job = Job(("subdivide", "<model>", "--level=0", *origin.flags), {"<model>": model._handle})
    if made and made.can_run_again():
        job = made if made.extension == _extension(path) and options.get("scale") is None else replace(made, run=None)
    elif made and made.run and len(made.run.levels) > 1:
        text = f"These levels were made from {', '.join(made.stamps)}, which has changed or gone."
        raise FileError(f"{text} Write each of the result's .levels, or make them with output=.", "missing_file")
    flags = (*flags_for("write", options), *_output_flags(origin, path, options))
    report = _run(replace(job, words=(*job.words, *flags)), progress, made.run if made else None)[1]
    _warn_if_turned(origin, path, stacklevel=3)
    return report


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
    _warn_if_axes_differ(model, from_)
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
    _warn_if_axes_differ(first, second)
    inputs = {"<model>": first._handle, "<other>": second._handle}
    return _run(Job(("compare", *inputs, *flags_for("compare", options)), inputs), progress)[1]


def _make(command: str, models: Mapping[str, Model], options: dict[str, Any], progress: Progress | None) -> Result:
    inputs = {name: _require_model(model)._handle for name, model in models.items()}
    origin = models["<model>"]._origin if models else Origin()
    # An iterator can be read only once.
    options = {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}
    output = options.pop("output", None)
    flags = flags_for(command, options)
    for name in FOR_OUTPUT:
        if options.get(name) and output is None and options.get("parts") is None:
            text = f"{name} applies only as a file is written. Give it to tessera.write(), or give output too."
            raise OptionError(text, option=name)
    if output is not None:
        flags += _output_flags(origin, output, options)
    operands = [{"<model>": "<model>", "<fine>": "--from=<fine>"}[name] for name in inputs]
    start = (command, *operands, *origin.flags)
    lasting = flags_for(command, {name: options[name] for name in options if name not in ("parts", *FOR_OUTPUT)})
    extension = _extension(output) if output is not None else _extension_for(command, origin, options)
    job = Job((*start, *lasting), inputs, extension, stamps=stamps_of(flag.partition("=")[2] for flag in lasting))
    run, report = _run(replace(job, words=(*start, *flags)), progress, stacklevel=4)
    if output is not None:
        _warn_if_turned(origin, output, stacklevel=4)
    if command in ("simplify", "lod") or "maps" in report:
        paths = tuple(path for model in models.values() for path in model._origin.paths)
        origin = replace(origin, paths=paths, has_lost_detail=True)
    levels = tuple(Model._of(handle, origin) for handle in run.levels)
    return Result(report, Model._of(run.levels[0], origin, replace(job, run=run)) if levels else None, levels)


def _extension_for(command: str, origin: Origin, options: Mapping[str, object]) -> str:
    """Returns the format for a result with no output: that of its input, unless only glTF is sure to hold it."""
    bakes = command == "bake" or any(options.get(name) for name in ("bake", "unwrap", "ao", "ao_texture", "ao_animate"))
    return ".glb" if bakes or options.get("lod_layout") in ("msft", "nodes") else origin.extension


def _run(
    job: Job, progress: Progress | None, earlier: _core.Run | None = None, stacklevel: int = 3
) -> tuple[_core.Run, dict[str, Any]]:
    """The warnings of `earlier` have been given already."""
    run = execute(job, progress)
    report = json.loads(run.report)
    if "error" in report:
        raise ERRORS_BY_CODE.get(report["code"], Error)(*_details(report, report["error"]))
    given = json.loads(earlier.report)["diagnostics"] if earlier else []
    for diagnostic in report["diagnostics"]:
        details = _details(diagnostic, diagnostic["text"])
        if diagnostic["code"] == "error_not_reached" and job.words[0] == "compare":
            raise Error(*details)
        if diagnostic not in given:
            warnings.warn(TesseraWarning(*details), stacklevel=stacklevel)
    return run, report


def _details(fields: dict[str, str], text: str) -> tuple[str, str, str | None, str | None]:
    option = keyword_of(fields["option"].removeprefix("--")) if "option" in fields else None
    return with_keywords(text), fields["code"], option, fields.get("path")


def _output_flags(origin: Origin, path: Path, options: Mapping[str, object]) -> list[str]:
    name = os.fsdecode(path)
    if not name:
        raise OptionError("The name of the output cannot be empty.", option="output")
    # A command knows only what its own step loses.
    is_own_file = any(
        os.path.exists(name) and os.path.exists(own) and os.path.samefile(name, own) for own in origin.paths
    )
    if origin.has_lost_detail and is_own_file and not options.get("force"):
        text = f"{name} has detail that this model has lost. Choose another name, or give force=True."
        raise FileError(text, "file_in_the_way", "force", name)
    return [f"--output={name}"]


def _warn_if_turned(origin: Origin, path: Path, stacklevel: int) -> None:
    if origin.assumes_y_up and _extension(path) in Z_UP_FORMATS:
        text = f"This format has Z up, so the model is turned. {STATE_THE_AXIS}"
        warnings.warn(TesseraWarning(text, "output_notice", path=os.fsdecode(path)), stacklevel=stacklevel)


def _warn_if_axes_differ(first: Model, second: Model) -> None:
    origins = [_require_model(each)._origin for each in (first, second)]
    if any(each.assumes_y_up for each in origins) and any(each.extension in Z_UP_FORMATS for each in origins):
        text = f"The other model has Z up, so the same numbers are not the same place. {STATE_THE_AXIS}"
        warnings.warn(TesseraWarning(text, "input_notice"), stacklevel=3)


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
