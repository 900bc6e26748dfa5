"""For check_engines.py: compiles a GoldSrc model before and after, and compares the two in every frame."""

import shutil
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from check_engines_files import Failure, Reference, Script, read_smd

MOST_VERTICES = 2048
MOST_MOTION = 1.5
# The compiler cuts positions to this, so smaller distances say nothing.
GRID = 0.01
NEIGHBOURS = 3
FRAMES_AT_ONCE = 32

BONE = np.dtype([("name", "S32"), ("parent", "<i4"), ("spare", "V28"), ("value", "<f4", 6), ("scale", "<f4", 6)])


@dataclass
class SubModel:
    """Each position is in the space of its bone."""

    positions: np.ndarray
    bones: np.ndarray
    triangles: np.ndarray
    normals: int

    def posed(self, poses: np.ndarray, vertices: np.ndarray) -> np.ndarray:
        """Poses are a matrix for each frame and bone."""
        matrices = poses[:, self.bones[vertices]]
        return np.einsum("f...ij,...j->f...i", matrices[..., :3, :3], self.positions[vertices]) + matrices[..., :3, 3]


class Mdl:
    """A compiled model, of version 10."""

    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        self.bones = np.frombuffer(self.data, BONE, *self._read("2i", 140))
        self.sequences: list[tuple[bytes, float, int, int]] = []
        self._animations: list[tuple[int, int]] = []
        for at in self._table(164, 176):
            name, fps, frames, blends, first, group = self._read("32sf20xi60x2i28xi", at)
            if group:
                raise Failure(f"{path} keeps sequences in other files, which this check cannot read")
            self.sequences.append((name.split(b"\0")[0], fps, frames, blends))
            self._animations += [(first + 12 * len(self.bones) * blend, frames) for blend in range(blends)]
        self.models: list[SubModel] = []
        for part in self._table(204, 76):
            count, first = self._read("i4xi", part + 64)
            models = (self._sub_model(first + 112 * number) for number in range(count))
            self.models += [model for model in models if len(model.triangles)]

    def _read(self, layout: str, at: int) -> tuple:
        return struct.unpack_from("<" + layout, self.data, at)

    def _table(self, at: int, size: int) -> range:
        count, first = self._read("2i", at)
        return range(first, first + count * size, size)

    def _sub_model(self, at: int) -> SubModel:
        triangles = []
        for mesh in self._table(at + 72, 20):
            (strip,) = self._read("i", mesh + 4)
            while length := self._read("h", strip)[0]:
                corners = self._read("h6x" * abs(length), strip + 2)
                is_fan = length < 0
                triangles += [(corners[0 if is_fan else k], *corners[k + 1 : k + 3]) for k in range(abs(length) - 2)]
                strip += 2 + 8 * abs(length)
        count, bones, positions, normals = self._read("4i", at + 80)
        return SubModel(
            np.frombuffer(self.data, "<f4", 3 * count, positions).reshape(-1, 3).astype(float),
            np.frombuffer(self.data, "u1", count, bones),
            np.array(triangles),
            normals,
        )

    def _channel(self, at: int, frames: int) -> list[int]:
        """Runs of stored values, each padded out with its last."""
        values: list[int] = []
        while len(values) < frames:
            stored, length = self._read("2B", at)
            run = self._read(f"{stored}h", at + 2)
            values += run + run[-1:] * (length - stored)
            at += 2 + 2 * stored
        return values[:frames]

    def poses(self) -> np.ndarray:
        """Every frame of every blend of every sequence."""
        clips = []
        for first, frames in self._animations:
            clip = np.zeros((frames, len(self.bones), 6))
            for bone in range(len(self.bones)):
                for channel, offset in enumerate(self._read("6H", first + 12 * bone)):
                    if offset:
                        clip[:, bone, channel] = self._channel(first + 12 * bone + offset, frames)
            clips.append(clip * self.bones["scale"] + self.bones["value"])
        return to_model_space(np.concatenate(clips), list(self.bones["parent"]))


def to_model_space(channels: np.ndarray, parents: list[int]) -> np.ndarray:
    """From a position and three angles for each frame and bone. Parents come before their children."""
    matrices = identity = np.broadcast_to(np.eye(4), (*channels.shape[:2], 4, 4))
    for axis in range(3):
        turn, angle, u, v = identity.copy(), channels[..., 3 + axis], (axis + 1) % 3, (axis + 2) % 3
        turn[..., u, u] = turn[..., v, v] = np.cos(angle)
        turn[..., v, u], turn[..., u, v] = np.sin(angle), -np.sin(angle)
        matrices = turn @ matrices
    matrices[..., :3, 3] = channels[..., :3]
    for bone, parent in enumerate(parents):
        if parent >= 0:
            matrices[:, bone] = matrices[:, parent] @ matrices[:, bone]
    return matrices


def rest_pose(script: Script, reference: Reference, mdl: Mdl) -> np.ndarray:
    """Each sub-model has its own, and the compiled model keeps only the first's."""
    smd = read_smd(reference.path)
    rows = smd.skeleton[min(smd.skeleton)]
    channels = np.zeros((1, max(smd.nodes) + 1, 6))
    channels[0, rows[:, 0].astype(int)] = rows[:, 1:] * np.repeat([reference.scale, 1], 3)
    matrices = to_model_space(channels, [smd.nodes.get(bone, ("", -1))[1] for bone in range(channels.shape[1])])
    names = {script.renamed_bones.get(name, name)[:31]: bone for bone, (name, _) in smd.nodes.items()}
    return matrices[:, [names.get(name.decode("latin-1")[:31], 0) for name in mdl.bones["name"]]]


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def distances(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """From points (..., 3) to triangles (..., 3, 3), which may have no area."""
    edges = np.roll(triangles, -1, axis=-2) - triangles
    offsets = points[..., None, :] - triangles
    along = np.clip(dot(offsets, edges) / np.maximum(dot(edges, edges), 1e-20), 0, 1)
    across = offsets - along[..., None] * edges
    normal = np.cross(edges[..., 0, :], edges[..., 1, :])
    size = dot(normal, normal)
    is_above = (dot(offsets, np.cross(normal[..., None, :], edges)) >= 0).all(axis=-1) & (size > 1e-12)
    height = dot(offsets[..., 0, :], normal) ** 2 / np.maximum(size, 1e-12)
    return np.sqrt(np.where(is_above, height, dot(across, across).min(axis=-1)))


def distance_table(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    return np.concatenate([distances(points[at : at + 32, None], triangles) for at in range(0, len(points), 32)])


def rigid_bounds(before: SubModel, after: SubModel) -> np.ndarray:
    """How far each vertex is from the faces, edges and corners that follow its bone alone. No pose changes that."""
    bounds = np.full(len(after.bones), np.inf)
    for bone in np.intersect1d(before.bones, after.bones):
        follows = before.bones[before.triangles] == bone
        stand_in = np.take_along_axis(before.triangles, follows.argmax(axis=1)[:, None], axis=1)
        pieces = before.positions[np.where(follows, before.triangles, stand_in)[follows.any(axis=1)]]
        bounds[after.bones == bone] = distance_table(after.positions[after.bones == bone], pieces).min(axis=1)
    return bounds


def furthest(before: SubModel, after: SubModel, rest: np.ndarray, poses: np.ndarray) -> tuple[float, float]:
    """The largest distance from a vertex to the input's surface: at rest, and in any pose.

    Both are exact. Upper bounds only skip the vertices that cannot beat the largest so far.
    """
    table = distance_table(after.posed(rest, np.arange(len(after.bones)))[0], before.posed(rest, before.triangles)[0])
    neighbours = before.triangles[table.argsort(axis=1)[:, :NEIGHBOURS]]
    rigid = rigid_bounds(before, after)
    worst = 0.0
    for chunk in np.array_split(poses, range(1, len(poses), FRAMES_AT_ONCE)):
        vertices = np.flatnonzero(rigid > worst + 1e-6)
        points = after.posed(chunk, vertices)
        bounds = distances(points[:, :, None], before.posed(chunk, neighbours[vertices])).min(axis=2)
        bounds = np.minimum(bounds, rigid[vertices])
        for frame in np.flatnonzero((bounds > worst + 1e-6).any(axis=1)):
            surface = before.posed(chunk[frame : frame + 1], before.triangles)[0]
            low, high = surface.min(axis=1), surface.max(axis=1)
            for vertex in np.argsort(-bounds[frame]):
                point, bound = points[frame, vertex], bounds[frame, vertex] + 1e-9
                if bound <= worst + 1e-6:
                    break
                is_near = ((low <= point + bound) & (high >= point - bound)).all(axis=1)
                worst = max(worst, float(distances(point, surface[is_near]).min(initial=bound)))
    return float(table.min(axis=1).max()), worst


def compile_model(studiomdl: Path, qc: Path, name: str, within: Path) -> Mdl:
    mdl = (qc.parent / name).with_suffix(".mdl").resolve()
    if not mdl.is_relative_to(within):
        raise Failure(f"{qc} would be compiled to {mdl}, outside the work folder")
    mdl.parent.mkdir(parents=True, exist_ok=True)
    done = subprocess.run([studiomdl, qc.name], cwd=qc.parent, capture_output=True, encoding="latin-1")
    if done.returncode or not mdl.is_file():
        last_line = (done.stdout + done.stderr).strip().rpartition("\n")[2]
        raise Failure(f"studiomdl ends with {done.returncode} on {qc}: {last_line}")
    return Mdl(mdl)


def check_goldsrc(script: Script, result: Script, studiomdl: Path, folder: Path, problems: list[str]) -> str:
    """The input is compiled as a copy, since the compiler writes beside the script."""
    copies = {path: folder / "input" / path.relative_to(path.anchor) for path in script.files}
    for path, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    before = compile_model(studiomdl, copies[script.path], script.name, folder)
    after = compile_model(studiomdl, result.path, result.name, folder)
    if before.sequences != after.sequences:
        problems.append("the compiled sequences differ in name, rate, frames or blends")
    if sum(len(model.triangles) for model in after.models) <= sum(len(model.triangles) for model in before.models):
        problems.append("the compiled model has no more triangles")
    if not len(before.models) == len(after.models) == len(script.references):
        raise Failure("the compiled sub-models differ in number")
    poses = before.poses()
    if list(before.bones["name"]) != list(after.bones["name"]):
        raise Failure("the compiled bones differ")
    if before.sequences == after.sequences and not np.allclose(poses, after.poses(), atol=0.05):
        problems.append("the compiled bones move differently")
    rests = (rest_pose(script, reference, before) for reference in script.references)
    far = np.array([furthest(old, new, rest, poses) for old, new, rest in zip(before.models, after.models, rests)])
    at_rest, posed = np.maximum(far, GRID).T
    ratio = posed.max() / at_rest.max()
    if ratio > MOST_MOTION:
        problems.append(f"it is up to {posed.max():.3f} from the posed input, and {at_rest.max():.3f} at rest")
    vertices, normals = max(len(model.bones) for model in after.models), max(model.normals for model in after.models)
    return (
        f"{vertices:,} vertices and {normals:,} normals of {MOST_VERTICES:,}; {len(after.sequences)} sequences, "
        f"{len(poses):,} frames; motion × {ratio:.2f}, worst sub-model × {(posed / at_rest).max():.2f}"
    )
