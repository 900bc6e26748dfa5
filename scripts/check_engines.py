"""Refines whole GoldSrc and Source models with --fit-limits, and checks each result. Exits with 1 if one fails.

Needs numpy. GoldSrc models are compiled and checked in motion only if --studiomdl names Valve's compiler.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True

from check_engines_files import Failure, Script, Smd, nearest, read_smd
from check_engines_goldsrc import check_goldsrc
from check_engines_source import check_source

WELD = 1e-4


def subdivide(tessera: Path, source: Path, options: str, output: str) -> Path:
    """Returns the first file written."""
    command = [str(tessera), "subdivide", str(source), "--scheme", "curved", *options.split(), "-o", output, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Failure(f"tessera ends with {done.returncode}: {done.stderr.strip()}")
    report = json.loads(done.stdout)
    return Path(report.get("results", [report])[0]["files"][0]).resolve()


def snapshot(script: Script) -> tuple[dict[Path, bytes], dict[Path, set[str]]]:
    """The script's files, and the names of what lies beside them."""
    folders = {path.parent for path in script.files}
    return {path: path.read_bytes() for path in script.files}, {folder: set(os.listdir(folder)) for folder in folders}


def check_copies(script: Script, result: Script, tree: Path, problems: list[str]) -> None:
    def origin(path: Path) -> Path:
        return Path(os.path.normpath(script.path.parent / os.path.relpath(path, result.path.parent)))

    written = {origin(path): path for path in tree.rglob("*") if path.is_file()}
    rewritten = {path for reference in script.references for path in (reference.path, *reference.flexes)}
    problems += [f"{path} is not in the output" for path in sorted(script.files - written.keys())]
    for path, copy in written.items():
        if path not in rewritten and not (path.is_file() and path.read_bytes() == copy.read_bytes()):
            problems.append(f"{copy} is not a copy of a file of the input")


def open_edges(vertices: np.ndarray) -> set[tuple[int, int]]:
    """The edges with one triangle, given each corner's vertex."""
    triangles = [row for row in vertices.reshape(-1, 3).tolist() if len(set(row)) == 3]
    uses = Counter((min(edge), max(edge)) for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))
    return {edge for edge, count in uses.items() if count == 1}


def weld(positions: np.ndarray) -> np.ndarray:
    """Numbers the positions, alike where they are joined by steps of under WELD along each axis."""
    numbers = np.zeros(len(positions), int)
    for values in positions.T:
        order = np.lexsort((values, numbers))
        is_new = (np.diff(numbers[order]) != 0) | (np.diff(values[order]) > WELD)
        numbers[order] = np.concatenate([[0], np.cumsum(is_new)])
    return numbers


def count_new_open_edges(before: Smd, after: Smd) -> int:
    """An open edge is old if it is in a chain that leads through new vertices along an open edge of the input."""
    old = weld(before.corners[:, :3])
    kept = nearest(after.corners[:, :3], before.corners[:, :3], WELD)
    new = np.where(kept >= 0, old[kept], len(old) + weld(after.corners[:, :3]))
    edges = open_edges(new)
    joined: dict[int, list[int]] = {}
    for a, b in edges:
        joined.setdefault(a, []).append(b)
        joined.setdefault(b, []).append(a)
    for start, end in open_edges(old):
        for step in joined.get(start, []):
            chain = [start, step]
            while chain[-1] >= len(old) and len(joined[chain[-1]]) == 2:
                chain.append(sum(joined[chain[-1]]) - chain[-2])
            if chain[-1] == end:
                edges -= {(min(edge), max(edge)) for edge in zip(chain, chain[1:])}
                break
    return len(edges)


def check_meshes(script: Script, result: Script, problems: list[str]) -> str:
    if [reference.path.name for reference in script.references] != [other.path.name for other in result.references]:
        raise Failure("the output has other reference meshes")
    triangles = np.zeros(2, int)
    for old, new in {a.path: b.path for a, b in zip(script.references, result.references)}.items():
        before, after = read_smd(old), read_smd(new)
        if not before.materials or not after.materials:
            raise Failure(f"{new.name} has no triangles")
        triangles += len(before.materials), len(after.materials)
        if count := count_new_open_edges(before, after):
            problems.append(f"{new.name}: {count:,} new open edges")
    if triangles[1] <= triangles[0]:
        problems.append("no more triangles than before")
    return f"{triangles[0]:,} → {triangles[1]:,}"


def check(qc: Path, tessera: Path, studiomdl: Path | None, folder: Path) -> bool:
    """Prints the model's row, and its problems on standard error."""
    problems: list[str] = []
    engine = triangles = summary = ""
    try:
        script = Script(qc)
        engine = "Source" if script.is_source else "GoldSrc"
        untouched = snapshot(script)
        result = Script(subdivide(tessera, qc, "--fit-limits", f"{folder}/hd/"))
        if snapshot(script) != untouched:
            problems.append("the input has changed")
        check_copies(script, result, folder / "hd", problems)
        triangles = check_meshes(script, result, problems)
        if script.is_source:

            def refine(source: Path, name: str) -> Path:
                return subdivide(tessera, source, "--level 1", f"{folder}/{name}")

            summary = check_source(script, result, refine, folder, problems)
        else:
            summary = check_goldsrc(script, result, studiomdl, folder, problems) if studiomdl else "not compiled"
    except (Failure, OSError) as failure:
        problems.append(str(failure))
    name = f"{qc.parent.name}/{qc.name}"
    print(f"| {name} | {engine} | {triangles} | {summary} | {'fails' if problems else 'passes'} |", flush=True)
    for problem in problems:
        print(f"{name}: {problem}", file=sys.stderr)
    return not problems


def main() -> bool:
    def absolute(path: str) -> Path:
        return Path(path).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tessera", type=absolute, help="the program")
    parser.add_argument("workdir", type=absolute, help="gets a new folder for each model")
    parser.add_argument("--studiomdl", type=absolute, help="GoldSrc's compiler")
    parser.add_argument("qc", type=absolute, nargs="+", help="a model's script")
    arguments = parser.parse_intermixed_args()
    arguments.workdir.mkdir(parents=True, exist_ok=True)
    print("| Model | Engine | Triangles | Largest sub-model, motion and flexes | Result |\n|---|---|---|---|---|")
    passes = True
    for qc in arguments.qc:
        folder = Path(tempfile.mkdtemp(prefix=f"{qc.stem}-", dir=arguments.workdir))
        passes &= check(qc, arguments.tessera, arguments.studiomdl, folder)
    return passes


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
