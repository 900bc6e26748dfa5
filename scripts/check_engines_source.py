"""For check_engines.py: the rules of the compiler in the Source SDK of 2006, and a comparison of flexes."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from check_engines_files import Failure, Reference, Script, Smd, nearest, read_smd, read_text

MOST_VERTICES = 65535
# Within one material, vertices are numbered in a signed 16-bit field.
MOST_MESH_VERTICES = 32768
MOST_TRIANGLES = 65536
MOST_FLEXED = 10000
MOST_MATERIALS = 32
MOST_BONES = 127
MOST_NODES = 512
MOST_LINKS = 3
LEAST_WEIGHT = 0.05
# With its newline, the line must be under 64 bytes.
LONGEST_MATERIAL = 62
LONGEST_BONE = 127
SAME_NORMAL = np.cos(np.radians(2))
FLEX_REACH = np.sqrt(0.15)

FLEXES_COMPARED = 4
# A flex may be off by this share of its largest offset, and by what the compiler takes for no movement.
FLEX_SHARE = 0.05
STILL = 0.001

# Takes a file and a name for the result, refines it by one level and returns the result's path.
Refine = Callable[[Path, str], Path]


def merged(material: str) -> str:
    return re.sub(r"\.[^./\\]*$", "", material).lower()


def compiler_vertices(smd: Smd) -> tuple[np.ndarray, list[str], int]:
    """The rows and materials of the vertices, and how many corners lose their weights to another.

    A corner joins the first vertex with its material, position and UV whose normal is within 2°. Bones play no part.
    """
    corners = smd.corners.astype("f4").tolist()
    materials = [merged(name) for name in smd.materials]
    places: dict[tuple, list[int]] = {}
    firsts, clashes = [], 0
    for number, (x, y, z, nx, ny, nz, u, v) in enumerate(corners):
        others = places.setdefault((materials[number // 3], x, y, z, u, v), [])
        for other in others:
            if nx * corners[other][3] + ny * corners[other][4] + nz * corners[other][5] > SAME_NORMAL:
                ours, theirs = dict(smd.links[number]), dict(smd.links[other])
                clashes += any(abs(ours.get(bone, 0) - theirs.get(bone, 0)) > 0.1 for bone in ours | theirs)
                break
        else:
            others.append(number)
            firsts.append(number)
    return smd.corners[firsts], [materials[number // 3] for number in firsts], clashes


def add_lod(vertices: np.ndarray, materials: list[str], lod: Smd) -> tuple[np.ndarray, list[str]]:
    """All LODs share one list. A vertex is added unless one is there within 0.05, 0.1 in UV and 60°.

    The compiler also tells some apart by tangent and weights, so its count may be a little higher.
    """
    meshes = {name: vertices[np.array(materials) == name] for name in set(materials)}
    added, names = [], []
    for row, name in zip(*compiler_vertices(lod)[:2]):
        mesh = meshes.get(name, vertices[:0])
        near = mesh[np.abs(mesh[:, 2] - row[2]) <= 0.05]
        is_near = np.linalg.norm(near[:, :3] - row[:3], axis=1) <= 0.05
        is_alike = (np.linalg.norm(near[:, 6:] - row[6:], axis=1) <= 0.1) & (near[:, 3:6] @ row[3:6] >= 0.5)
        if not (is_near & is_alike).any():
            added.append(row)
            names.append(name)
    return np.vstack([vertices, *added]), materials + names


def bone_names(smd: Smd) -> set[str]:
    return {name for name, _ in smd.nodes.values()}


def used_bones(smd: Smd) -> set[str]:
    used: set[int] = set()
    for bone in {bone for links in smd.links for bone, _ in links}:
        while bone in smd.nodes and bone not in used:
            used.add(bone)
            bone = smd.nodes[bone][1]
    return {smd.nodes[bone][0] for bone in used}


def check_skeleton(smd: Smd, problems: list[str]) -> None:
    times = sorted(smd.skeleton)
    if times != list(range(times[0], times[-1] + 1)) or times[0] < 0:
        problems.append(f"{smd.path.name}: the skeleton lacks a frame")
    if any(not times[0] <= time <= times[-1] for time in smd.frames):
        problems.append(f"{smd.path.name}: a flex's frame is outside the skeleton's")
    if max(smd.nodes) >= MOST_NODES or max(map(len, bone_names(smd))) > LONGEST_BONE:
        problems.append(f"{smd.path.name}: too many nodes, or too long a name for one")


def check_mesh(before: Smd, after: Smd, lods: list[Path], problems: list[str]) -> np.ndarray:
    """Returns the sub-model's vertices."""
    check_skeleton(after, problems)
    vertices, materials, clashes = compiler_vertices(after)
    for lod in lods:
        vertices, materials = add_lod(vertices, materials, read_smd(lod))
    most_in_mesh = max(Counter(materials).values())
    weights = [[weight for _, weight in links] for links in after.links]
    broken = {
        f"{len(vertices):,} vertices": len(vertices) > MOST_VERTICES,
        f"{most_in_mesh:,} vertices in one material": most_in_mesh > MOST_MESH_VERTICES,
        f"{len(after.materials):,} triangles": len(after.materials) > MOST_TRIANGLES,
        f"more than {MOST_LINKS} links": max(map(len, weights)) > MOST_LINKS,
        f"a weight under {LEAST_WEIGHT}": min(map(min, weights)) < LEAST_WEIGHT,
        "weights that do not sum to 1": any(abs(sum(row) - 1) > 0.001 for row in weights),
        "a material's name that is too long": max(map(len, after.materials)) > LONGEST_MATERIAL,
        "other materials than before": set(map(merged, after.materials)) != set(map(merged, before.materials)),
        "other bones than before": bone_names(after) != bone_names(before),
        "corners that merge though their weights differ": clashes > 0 and compiler_vertices(before)[2] == 0,
        "a last 'end' that is not alone on its line": not re.search(r"\nend(\n\s*)?$", read_text(after.path)),
    }
    problems += [f"{after.path.name}: {rule}" for rule, is_broken in broken.items() if is_broken]
    return vertices


class Flexes:
    """A VTA, matched to rows of position and normal. Frames count from the skeleton's first."""

    def __init__(self, vta: Smd, vertices: np.ndarray) -> None:
        self.frames = {time - min(vta.skeleton): rows for time, rows in vta.frames.items()}
        base = self.frames.get(0, np.empty((0, 7)))
        if not len(base) or (base[:, 0] != np.arange(len(base))).any():
            raise Failure(f"{vta.path}: the first frame does not list every vertex in order")
        if any(((rows[:, 0] < 0) | (rows[:, 0] >= len(base))).any() for rows in self.frames.values()):
            raise Failure(f"{vta.path}: a frame moves a vertex that the first does not list")
        self.base = base[:, 1:]
        self.match = nearest(vertices, self.base, FLEX_REACH)
        gaps = np.linalg.norm(vertices[:, :3] - self.base[self.match, :3], axis=1)
        self.gaps = np.where(self.match < 0, np.inf, gaps)

    def offsets(self, frame: int) -> np.ndarray:
        """Of each vertex's position and normal, less the changes that the compiler drops as too small."""
        rows = self.frames.get(frame, np.empty((0, 7)))
        listed = rows[:, 0].astype(int)
        # The spare last row is for the vertices that match nothing.
        offsets = np.zeros((len(self.base) + 1, 6))
        offsets[listed] = rows[:, 1:] - self.base[listed]
        moves = ((offsets[:, :3] ** 2).sum(axis=1) > STILL**2) | ((offsets[:, 3:] ** 2).sum(axis=1) > 0.001)
        return (offsets * moves[:, None])[self.match]


def longest(rows: np.ndarray) -> float:
    return float(np.linalg.norm(rows[:, :3], axis=1).max(initial=0))


def check_vta(before: Smd, after: Smd, old: Smd, new: Smd, frames: set[int], problems: list[str]) -> None:
    """The vertices of the input, which the curved scheme keeps, must move as they did."""
    check_skeleton(new, problems)
    was, now = Flexes(old, before.corners), Flexes(new, after.corners)
    if was.frames.keys() != now.frames.keys():
        problems.append(f"{new.path.name}: other frames than before")
    if now.gaps.max() > was.gaps.max() + STILL:
        problems.append(f"{new.path.name}: {(now.gaps > was.gaps.max() + STILL).sum():,} corners have no vertex in it")
    kept = nearest(after.corners, before.corners, 1e-4)
    for frame in sorted(frames):
        offsets = was.offsets(frame)
        moved, allowed = now.offsets(frame), FLEX_SHARE * longest(offsets) + STILL
        suspects = np.flatnonzero((kept >= 0) & (np.linalg.norm((moved - offsets[kept])[:, :3], axis=1) > allowed))
        error = 0.0
        for corner in suspects:
            # Vertices that were a rounding apart are welded, and each keeps its own motion.
            welded = np.linalg.norm(before.corners[:, :3] - after.corners[corner, :3], axis=1) <= 1e-4
            error = max(error, np.linalg.norm(offsets[welded, :3] - moved[corner, :3], axis=1).min())
        if error > allowed:
            problems.append(f"{new.path.name}: in frame {frame}, a vertex of the input is off by {error:.4f}")
            break


def write_flexed(smd: Smd, offsets: np.ndarray, path: Path) -> None:
    corners = smd.corners.copy()
    corners[:, :6] += offsets
    lines = [re.split(r"(?m)^\s*triangles\s*$", read_text(smd.path))[0].rstrip(), "triangles"]
    for number, (row, links) in enumerate(zip(corners.tolist(), smd.links)):
        if number % 3 == 0:
            lines.append(smd.materials[number // 3])
        fields = [links[0][0], *(f"{value:.6f}" for value in row), len(links), *(f"{b} {w}" for b, w in links)]
        lines.append(" ".join(map(str, fields)))
    path.write_text("\n".join([*lines, "end\n"]), encoding="latin-1")


def compare_flexes(reference: Reference, refined: Reference, refine: Refine, folder: Path) -> list[tuple[float, float]]:
    """Flexes and then refines, against refining and then flexing: each flex's largest difference and offset."""
    before, after = read_smd(reference.path), read_smd(refined.path)
    results = []
    for (old, frames), new in zip(reference.flexes.items(), refined.flexes):
        was, now = Flexes(read_smd(old), before.corners), Flexes(read_smd(new), after.corners)
        by_size = sorted((-longest(was.offsets(frame)), frame) for frame in frames)
        moving = [frame for size, frame in by_size if size < 0]
        for frame in moving[:: max(len(moving) // FLEXES_COMPARED, 1)][:FLEXES_COMPARED]:
            write_flexed(before, was.offsets(frame), folder / "flexed.smd")
            expected = read_smd(refine(folder / "flexed.smd", f"{old.stem}_{frame}.smd")).corners
            if expected.shape != after.corners.shape:
                raise Failure(f"{before.path.name} has other triangles when refined alone with flex {frame}")
            difference = after.corners[:, :6] + now.offsets(frame) - expected[:, :6]
            results.append((longest(difference), longest(was.offsets(frame))))
    return results


def check_source(script: Script, result: Script, refine: Refine, folder: Path, problems: list[str]) -> str:
    materials: set[str] = set()
    bones: set[str] = set()
    most_vertices = most_triangles = flexed = 0
    for reference, refined in zip(script.references, result.references):
        before, after = read_smd(reference.path), read_smd(refined.path)
        vertices = check_mesh(before, after, refined.lods, problems)
        most_vertices, most_triangles = max(most_vertices, len(vertices)), max(most_triangles, len(after.materials))
        materials |= set(map(merged, after.materials))
        bones |= used_bones(after)
        moves = np.zeros(len(vertices), bool)
        for old, (new, frames) in zip(reference.flexes, refined.flexes.items()):
            vta = read_smd(new)
            check_vta(before, after, read_smd(old), vta, frames, problems)
            flexes = Flexes(vta, vertices)
            for frame in frames:
                moves |= flexes.offsets(frame).any(axis=1)
        flexed += int(moves.sum())
    for count, most, what in [
        (len(materials), MOST_MATERIALS, "materials"),
        (len(bones), MOST_BONES, "bones"),
        (flexed, MOST_FLEXED, "flexed vertices"),
    ]:
        if count > most:
            problems.append(f"{count:,} {what}, of at most {most:,}")
    summary = f"{most_vertices:,} vertices of {MOST_VERTICES:,}; {most_triangles:,} triangles of {MOST_TRIANGLES:,}"
    if not any(reference.flexes for reference in script.references):
        return summary
    pairs = zip(script.references, Script(refine(script.path, "level1/")).references)
    compared = [row for pair in pairs if pair[0].flexes for row in compare_flexes(*pair, refine, folder)]
    error, offset = max(compared, key=lambda row: row[0] - FLEX_SHARE * row[1], default=(0.0, 0.0))
    if error > FLEX_SHARE * offset + STILL:
        problems.append(f"a flex is {error:.4f} from the refined flexed input")
    return f"{summary}; {flexed:,} flexed of {MOST_FLEXED:,}; worst flex off by {error:.4f} in {offset:.3f}"
