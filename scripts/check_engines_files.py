"""QC, SMD and VTA readers for check_engines.py. They share nothing with Tessera's, and are as strict as Valve's."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

TOKEN = re.compile(r'/\*.*?\*/|(?://|[;#])[^\n]*|("[^"]*"|[{}\n]|[^\s{};"]+)', re.DOTALL)
NODE = re.compile(r'\s*(\d+)\s*"([^"]+)"\s*(-?\d+)')
NAMING_FILES = {"$sequence", "$animation", "$append", "$prepend", "$continue"}
NAMING_FILES |= {"$collisionmodel", "$collisionjoints"}


class Failure(Exception):
    """Something after which the remaining checks of a model would mean nothing."""


@dataclass
class Reference:
    """A sub-model. Its flexes are the frames that the script uses of each VTA."""

    path: Path
    scale: float
    flexes: dict[Path, set[int]] = field(default_factory=dict)
    lods: list[Path] = field(default_factory=list)


@dataclass
class Smd:
    """An SMD or a VTA. Corners are rows of position, normal and UV; a frame's rows are number, position and normal."""

    path: Path
    nodes: dict[int, tuple[str, int]] = field(default_factory=dict)
    skeleton: dict[int, np.ndarray] = field(default_factory=dict)
    materials: list[str] = field(default_factory=list)
    corners: np.ndarray = field(default_factory=lambda: np.empty((0, 8)))
    links: list[list[tuple[int, float]]] = field(default_factory=list)
    frames: dict[int, np.ndarray] = field(default_factory=dict)


def read_text(path: Path) -> str:
    return path.read_bytes().decode("latin-1").replace("\r\n", "\n")


def find(folder: Path, name: str, extension: str = "") -> Path | None:
    """The file that Windows would open: either slash, in any letter case."""
    for candidate in (name + extension, name):
        path = Path(os.path.normpath(folder / os.fsdecode(candidate.replace("\\", "/").encode("latin-1"))))
        found = Path(path.anchor)
        for part in path.parts[1:]:
            if not os.path.exists(found / part) and os.path.isdir(found):
                part = next((entry for entry in os.listdir(found) if entry.lower() == part.lower()), part)
            found /= part
        if os.path.isfile(found):
            return found
    return None


class Script:
    """What a QC names, with its includes, variables and macros expanded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem
        self.files = {path}
        self.references: list[Reference] = []
        self.is_source = False
        self.renamed_bones: dict[str, str] = {}
        self._variables: dict[str, str] = {}
        self._macros: dict[str, tuple[list[str], list[list[str]]]] = {}
        self._folders = [path.parent]
        self._texture_folders: list[Path] = []
        self._skins: list[str] = []
        self._scale = 1.0
        self._vta = ""
        command = ""
        for line in self._expand(self._lines(path), 0):
            if line[0].startswith("$"):
                command = line[0].lower()
                self._start_command(command, line[1:])
            self._continue_command(command, line)
        if not self.is_source:
            self._add_textures()

    def _need(self, name: str, extension: str = "", folder: Path | None = None) -> Path:
        path = find(folder or self._folders[-1], name, extension)
        if path is None:
            raise Failure(f"{self.path} names {name}, which is missing")
        self.files.add(path)
        return path

    @staticmethod
    def _lines(path: Path) -> list[list[str]]:
        lines: list[list[str]] = [[]]
        for token in filter(None, TOKEN.findall(read_text(path))):
            if token == "\n":
                lines.append([])
            else:
                lines[-1].append(token.strip('"'))
        return [line for line in lines if line]

    def _expand(self, lines: list[list[str]], depth: int) -> Iterator[list[str]]:
        if depth > 32:
            raise Failure(f"{self.path} includes itself")
        remaining = iter(lines)
        for line in remaining:
            if line[0].lower() == "$definemacro":
                body = [line]
                while body[-1][-1].endswith("\\\\"):
                    body.append(next(remaining))
                head, *rest = [[token for token in part if token != "\\\\"] for part in body]
                self._macros["$" + head[1].lower()] = (head[2:], [part for part in rest if part])
                continue
            line = substitute(line, self._variables)
            if line[0].lower() == "$definevariable":
                self._variables[line[1].lower()] = line[2]
            elif line[0].lower() == "$include":
                yield from self._expand(self._lines(self._need(line[1], folder=self.path.parent)), depth + 1)
            elif line[0].lower() in self._macros:
                names, body = self._macros[line[0].lower()]
                values = dict(zip(map(str.lower, names), line[1:]))
                yield from self._expand([substitute(part, values) for part in body], depth + 1)
            else:
                yield line

    def _start_command(self, command: str, words: list[str]) -> None:
        self.is_source |= command in ("$model", "$cdmaterials", "$surfaceprop", "$staticprop")
        if command == "$modelname":
            self.name = words[0].replace("\\", "/")
        elif command == "$cd":
            self._folders = [self.path.parent / words[0].replace("\\", "/")]
        elif command == "$pushd":
            self._folders.append(self._folders[-1] / words[0].replace("\\", "/"))
        elif command == "$popd" and len(self._folders) > 1:
            self._folders.pop()
        elif command == "$cdtexture":
            self._texture_folders += [self.path.parent / word.replace("\\", "/") for word in words]
        elif command == "$scale":
            self._scale = float(words[0])
        elif command == "$renamebone":
            self.renamed_bones[words[0]] = words[1]
        elif command in ("$body", "$model"):
            self._add_reference(words[1:])

    def _continue_command(self, command: str, line: list[str]) -> None:
        words = [word.lower() for word in line]
        if command == "$bodygroup":
            first = 2 if words[0] == command else 0
            for at in range(first, len(line) - 1):
                if words[at] == "studio":
                    self._add_reference(line[at + 1 :])
        elif command == "$model":
            self._add_flex(line, words)
        elif command in ("$lod", "$shadowlod") and "replacemodel" in words:
            old, new = line[words.index("replacemodel") + 1 :][:2]
            for reference in self.references:
                if reference.path == find(self._folders[-1], old, ".smd") and new.lower() != "blank":
                    reference.lods.append(self._need(new, ".smd"))
        elif command == "$texturegroup":
            self._skins += line
        elif command in NAMING_FILES:
            first = 2 if words[0] in ("$sequence", "$animation") else 0
            paths = (find(self._folders[-1], word, ".smd") for word in line[first:])
            self.files |= {path for path in paths if path and path.suffix.lower() == ".smd"}

    def _add_reference(self, words: list[str]) -> None:
        scale = float(words[2]) if words[1:2] == ["scale"] else self._scale
        self.references.append(Reference(self._need(words[0], ".smd"), scale))

    def _add_flex(self, line: list[str], words: list[str]) -> None:
        if words[0] == "flexfile":
            self._vta = line[1]
        elif words[0] in ("eyelid", "flex", "flexpair", "defaultflex"):
            vta = line[2] if words[0] == "eyelid" else self._vta
            frames = self.references[-1].flexes.setdefault(self._need(vta, ".vta"), set())
            options = ("frame", "lowerer", "neutral", "raiser")
            frames |= {int(value) for key, value in zip(words, words[1:]) if key in options and value.isdigit()}

    def _add_textures(self) -> None:
        names = {name for reference in self.references for name in read_smd(reference.path).materials}
        for name in names | {skin for skin in self._skins if skin.lower().endswith(".bmp")}:
            paths = (find(folder, name) for folder in self._texture_folders or self._folders)
            if path := next(filter(None, paths), None):
                self.files.add(path)


def substitute(line: list[str], values: dict[str, str]) -> list[str]:
    return [re.sub(r"\$(\w+)\$", lambda name: values.get(name[1].lower(), name[0]), token) for token in line]


def read_block(lines: Iterator[str]) -> list[str]:
    block = []
    for line in lines:
        if line.strip() == "end":
            return block
        block.append(line)
    raise ValueError("a block has no end")


def read_frames(block: list[str]) -> dict[int, np.ndarray]:
    frames: dict[int, list[list[str]]] = {}
    rows = None
    for line in block:
        words = line.split()
        if words[0] == "time":
            rows = frames.setdefault(int(words[1]), [])
        elif rows is None or len(words) < 7:
            raise ValueError(f"cannot read '{line}'")
        else:
            rows.append(words[:7])
    return {time: np.array(rows, float).reshape(-1, 7) for time, rows in frames.items()}


def read_triangles(smd: Smd, block: list[str]) -> None:
    if len(block) % 4:
        raise ValueError("a triangle is not four lines")
    smd.materials = [line.rstrip() for line in block[::4]]
    rows = [line.split() for number, line in enumerate(block) if number % 4]
    smd.corners = np.array([row[1:9] for row in rows], float).reshape(len(rows), 8)
    for row in rows:
        count = int(row[9]) if len(row) > 9 else 0
        links = [(int(row[10 + 2 * link]), float(row[11 + 2 * link])) for link in range(count)]
        if any(bone not in smd.nodes for bone in [int(row[0]), *dict(links)]):
            raise ValueError("a vertex follows a bone that is not listed")
        smd.links.append(links or [(int(row[0]), 1.0)])


def read_smd(path: Path) -> Smd:
    """Neither compiler takes a comment or an empty line within a block, and so nor does this."""
    smd = Smd(path)
    lines = iter(read_text(path).split("\n"))
    try:
        for line in lines:
            words = line.split()
            if not words or words == ["version", "1"] or words[0].startswith(("//", "#", ";")):
                continue
            if words == ["nodes"]:
                for node in map(NODE.match, read_block(lines)):
                    if node is None:
                        raise ValueError("cannot read a node")
                    smd.nodes[int(node[1])] = (node[2], int(node[3]))
            elif words == ["skeleton"]:
                smd.skeleton = read_frames(read_block(lines))
            elif words == ["triangles"]:
                read_triangles(smd, read_block(lines))
            elif words == ["vertexanimation"]:
                smd.frames = read_frames(read_block(lines))
            else:
                raise ValueError(f"cannot read '{line}'")
    except (ValueError, IndexError) as error:
        raise Failure(f"{path}: {error}") from error
    if not smd.nodes or not smd.skeleton:
        raise Failure(f"{path} has no bones")
    if not all(np.isfinite(rows).all() for rows in (smd.corners, *smd.skeleton.values(), *smd.frames.values())):
        raise Failure(f"{path} holds a number that is not finite")
    return smd


def nearest(points: np.ndarray, targets: np.ndarray, reach: float) -> np.ndarray:
    """For each point the nearest target within reach, or -1. Both are rows of a position and perhaps a normal.

    As in Source's compiler, it is in single precision, and ties go to the closest normal and then to the first target.
    """
    points, targets = points.astype("f4"), targets.astype("f4")
    found = np.full(len(points), -1)
    axis = int(np.ptp(points[:, :3], axis=0).argmax()) if len(points) else 0
    order = points[:, axis].argsort()
    for start in range(0, len(order), 64):
        rows = order[start : start + 64]
        low, high = points[rows[0], axis] - reach, points[rows[-1], axis] + reach
        near = np.flatnonzero((targets[:, axis] >= low) & (targets[:, axis] <= high))
        if len(near):
            squares = sum((points[rows, k, None] - targets[near, k]) ** 2 for k in range(3))
            least = squares.min(axis=1, keepdims=True)
            agreement = np.where(squares == least, points[rows, 3:6] @ targets[near, 3:6].T, -np.inf)
            found[rows] = np.where(least[:, 0] < reach**2, near[agreement.argmax(axis=1)], -1)
    return found
