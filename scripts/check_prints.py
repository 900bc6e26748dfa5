"""Run by scripts/check-prints, with the program and a folder to work in. Exits with 1 if a print fails."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIDE = 513
HEIGHT = 0.1
SHARE = 0.02
ROUNDS = 7

# The quickest of three, so that Delatin is timed once it is compiled.
DELATIN = """
import Delatin from 'delatin';
import {readFileSync} from 'fs';
const heights = new Float32Array(new Uint8Array(readFileSync('heights.f32')).buffer);
let ms = Infinity, mesh;
for (let round = 0; round < 3; ++round) {
    const start = performance.now();
    (mesh = new Delatin(heights, %d, %d)).run(%g);
    ms = Math.min(ms, performance.now() - start);
}
console.log(JSON.stringify({ms, triangles: mesh.triangles.length / 3}));
""" % (SIDE, SIDE, SHARE)


def run(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace").stdout


def tessera(arguments: str) -> dict:
    return json.loads(run(sys.argv[1], *arguments.split(), "--json"))


def make_maps() -> dict[str, np.ndarray]:
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(SIDE), np.fft.fftfreq(SIDE)))
    frequency[0, 0] = 1
    phases = np.exp(2j * np.pi * np.random.default_rng(1).random((SIDE, SIDE)))
    terrain = np.fft.ifft2(phases / frequency**1.75).real
    y, x = np.mgrid[0:SIDE, 0:SIDE]
    studs = np.sqrt(np.clip(1 - (np.hypot(x % 32 - 16, y % 32 - 16) / 11) ** 2, 0, 1))
    logo = Image.new("L", (SIDE, SIDE))
    pen = ImageDraw.Draw(logo)
    pen.ellipse((40, 40, 473, 473), outline=255, width=18)
    pen.text((256, 256), "T3s", fill=255, anchor="mm", font=ImageFont.truetype("DejaVuSans-Bold.ttf", 170))
    return {"terrain": (terrain - terrain.min()) / np.ptp(terrain), "studs": studs, "logo": np.asarray(logo) / 255}


def worst_error(stl: str, heights: np.ndarray) -> float:
    """At every texel's centre, as a share of the height. It is infinite if one is not covered."""
    facet = np.dtype([("normal", "3f4"), ("corners", "(3,3)f4"), ("spare", "u2")])
    errors = np.full(heights.shape, np.inf)
    for corners in np.fromfile(stl, facet, offset=84)["corners"].astype(float):
        at = np.stack([corners[:, 0], 1 - corners[:, 1]]) * SIDE - 0.5
        low = np.maximum(at.min(axis=1), 0).astype(int)
        high = np.minimum(at.max(axis=1) + 2, SIDE).astype(int)
        y, x = (axis.ravel() for axis in np.mgrid[low[1] : high[1], low[0] : high[0]])
        weights = np.linalg.solve(np.vstack([at, np.ones(3)]), np.stack([x, y, np.ones(x.size)]))
        inside = (weights > -1e-4).all(axis=0)
        off = np.abs(corners[:, 2] @ weights / HEIGHT - heights[y, x])
        np.minimum.at(errors, (y[inside], x[inside]), off[inside])
    return float(errors.max())


def compare_with_delatin() -> None:
    corners = ["0 0", "1 0", "1 1", "0 1"]
    Path("square.obj").write_text("".join(f"v {at} 0\nvt {at}\n" for at in corners) + "f 1/1 2/2 3/3 4/4\n")
    print("| Map | Triangles | Over Delatin's | Time, ms | Over Delatin's | Error, over that asked for |")
    print("|---|---|---|---|---|---|")
    for name, exact in make_maps().items():
        levels = np.round(exact * 65535).astype(np.uint16)
        Image.fromarray(levels).save(f"{name}.png")
        (levels / 65535).astype("f4").tofile("heights.f32")
        options = f"--displace {name}.png --displace-height {HEIGHT} --max-error {HEIGHT * SHARE}"
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(tessera(f"subdivide square.obj {options} -o square.stl"))
            theirs.append(json.loads(run("node", "--input-type=module", "-e", DELATIN)))
        triangles, ms = ours[0]["triangles"], min(report["ms"]["compute"] for report in ours)
        print(
            f"| {name} | {triangles:,} | {triangles / theirs[0]['triangles']:.2f} | {ms:.0f} "
            f"| {ms / min(report['ms'] for report in theirs):.2f} "
            f"| {worst_error('square.stl', levels / 65535) / SHARE:.2f} |"
        )


def write_prism(name: str, sides: int, radius: float, height: float) -> None:
    """Standing on Z = 0, as an STL."""
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    lines = [f"v {radius * np.cos(a)} {radius * np.sin(a)} {z}" for z in (0, height) for a in angles]
    lines += [f"f {k + 1} {(k + 1) % sides + 1} {sides + (k + 1) % sides + 1} {sides + k + 1}" for k in range(sides)]
    lines += ["f " + " ".join(map(str, cap)) for cap in (range(sides, 0, -1), range(sides + 1, 2 * sides + 1))]
    Path("prism.obj").write_text("\n".join(lines) + "\n")
    tessera(f"subdivide prism.obj --level 0 -o {name}.stl")


def numbers_after(pattern: str, text: str) -> list[float]:
    return [float(number) for number in re.findall(pattern + r"\s*(-?[\d.]+)", text)]


def check_print(name: str, options: str, size: tuple[float, float, float]) -> bool:
    passes = True
    for extension in ("stl", "3mf"):
        result = f"{name}_relief.{extension}"
        triangles = tessera(f"subdivide {name}.stl {options} -o {result}")["triangles"]
        info = run("prusa-slicer", "--info", result)
        measured = numbers_after("size_[xyz] =", info)
        run("prusa-slicer", "--export-gcode", "--layer-height", "0.3", "-o", "print.gcode", result)
        top = max(numbers_after(";Z:", Path("print.gcode").read_text()))
        repairs = 0 if "manifold = yes" in info else 1
        if extension == "stl":
            kinds = "disconnected facets|Degenerate facets|fixed|removed|added|reversed|Backwards edges"
            repairs += int(sum(numbers_after(f"(?:{kinds})\\s*:", run("admesh", result))))
        print(f"| {result} | {triangles:,} | {' × '.join(f'{side:.2f}' for side in measured)} | {top} | {repairs} |")
        passes &= repairs == 0 and np.allclose(measured, size, atol=0.05) and abs(top - size[2]) < 0.35
    return passes


def check_prints() -> bool:
    write_prism("cylinder", 64, 10, 40)
    write_prism("cube", 4, 10 * np.sqrt(2), 20)
    tessera("sphere --base icosahedron --level 4 --scale 20 -o ball.stl")
    world = Image.new("L", (2048, 1024))
    world.paste(Image.fromarray(np.uint8(make_maps()["logo"] * 255)), (768, 256))
    world.save("world.png")
    print("\n| Print | Triangles | Size, mm | Top layer, mm | Repairs |\n|---|---|---|---|---|")
    knurl = "--displace-pattern knurl --displace-mapping cylindrical --displace-height 0.6 --keep-base"
    return all(
        [
            check_print("cylinder", knurl, (21.2, 21.2, 40.6)),
            check_print("cube", "--displace-pattern studs --displace-height 0.8 --keep-base", (21.6, 21.6, 20.8)),
            check_print("ball", "--displace world.png --displace-mapping spherical --displace-height 1", (40, 41, 40)),
        ]
    )


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    compare_with_delatin()
    sys.exit(0 if check_prints() else 1)
