"""Models, and the results that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._jobs import Job
from .errors import Error, OptionError
from .mesh import Mesh, from_library, to_library

Up = Literal["y", "z"]


@dataclass(frozen=True)
class Origin:
    """What the file that a model came from decides, for all that is made from it."""

    extension: str = ".glb"
    flags: tuple[str, ...] = ()
    # Its own file, if it has one, and those of the models that were baked into it.
    paths: tuple[str, ...] = ()
    # Arrays whose up axis was not given.
    assumes_y_up: bool = False
    # Whether simplifying or baking has taken away something that only those files still have.
    has_lost_detail: bool = False


class Model:
    """A model with its materials, skins, morph targets and animations. It never changes.

    `Model(vertices, faces)` makes one from arrays, as Mesh describes them, and `tessera.read` makes one from a file.
    Like an OBJ, arrays have no unit, and have Y up unless `up` is "z". Their numbers stay as they are in an STL.
    """

    _handle: _core.Handle
    _origin: Origin
    _job: Job | None = None

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        up: Up | None = None,
    ) -> None:
        arrays: list[Any] = [vertices, faces, normals, uv, colors]
        self._take([Mesh(*arrays)], up)

    @classmethod
    def from_meshes(cls, meshes: Iterable[Mesh], *, up: Up | None = None) -> "Model":
        """Returns a model with a part for each mesh."""
        model = cls.__new__(cls)
        model._take(meshes, up)
        return model

    @classmethod
    def _of(cls, handle: _core.Handle, origin: Origin, job: Job | None = None) -> "Model":
        model = cls.__new__(cls)
        model._handle, model._origin, model._job = handle, origin, job
        return model

    def _take(self, meshes: Iterable[Mesh], up: Up | None) -> None:
        if up not in (None, "y", "z"):
            raise OptionError(f'up must be "y" or "z", not {up!r}.', option="up")
        arrays = [to_library(mesh) for mesh in meshes]
        if not arrays:
            raise OptionError("A model needs at least one mesh.")
        try:
            self._handle = _core.Handle(arrays, up == "z")
        except _core.InvalidMesh as error:
            raise OptionError(str(error)) from None
        self._origin = Origin(".obj", assumes_y_up=up is None)

    @cached_property
    def meshes(self) -> tuple[Mesh, ...]:
        """Each mesh as it shows at rest, in the axes of the model's file. The arrays are read-only."""
        has_z_up = self._handle.has_z_up()
        return tuple(from_library(arrays, has_z_up) for arrays in self._handle.arrays())

    @property
    def vertices(self) -> NDArray[np.float32]:
        """The positions of all the meshes, as a new array. A vertex on a seam appears once for each side."""
        return np.concatenate([np.empty((0, 3), np.float32), *(mesh.vertices for mesh in self.meshes)])

    @property
    def faces(self) -> NDArray[np.int64]:
        """The triangles of all the meshes, as a new array of indices into `vertices`."""
        starts = np.cumsum([0, *(len(mesh.vertices) for mesh in self.meshes)])[:-1]
        parts = (mesh.faces.astype(np.int64) + start for mesh, start in zip(self.meshes, starts, strict=True))
        return np.concatenate([np.empty((0, 3), np.int64), *parts])

    def __copy__(self) -> "Model":
        return self

    def __deepcopy__(self, memo: object) -> "Model":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("A tessera.Model cannot be pickled. Use threads, or send its .meshes or the name of a file.")

    def __repr__(self) -> str:
        return f"<tessera.Model of {self._handle.triangles():,} triangles>"


class Result:
    """What a function has made.

    `report` is what the command's `--json` prints. `levels` has each level of detail as a model, finest first.
    """

    def __init__(self, report: dict[str, Any], model: Model | None, levels: tuple[Model, ...]) -> None:
        self.report = report
        self.levels = levels
        self._model = model

    @property
    def model(self) -> Model:
        """The result. With several levels, `tessera.write` writes them all, and all else takes the finest."""
        if self._model is None:
            raise Error("This result is only in files. Name them with output=, and see report['files'].")
        return self._model

    def __repr__(self) -> str:
        return f"<tessera.Result of {self.report['triangles']:,} triangles>"
