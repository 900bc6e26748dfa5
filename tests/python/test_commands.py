import ast
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import tessera

pytestmark = pytest.mark.filterwarnings("ignore::tessera.TesseraWarning")


@pytest.fixture
def folders(tmp_path):
    for name in ("ours", "theirs"):
        (tmp_path / name).mkdir()
    return tmp_path / "ours", tmp_path / "theirs"


def contents(folder):
    found = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert found
    return found


def figures(report):
    return {name: value for name, value in report.items() if name not in ("ms", "files", "lods")}


@pytest.mark.parametrize("extension", [".glb", ".obj", ".stl", ".smd", ".3mf"])
@pytest.mark.parametrize("name", ["two-sided-ball.obj", "six-links.smd", "mirrored-skin.gltf", "flag.fbx", "plate.3mf"])
@pytest.mark.parametrize(
    ("function", "options", "flags"),
    [
        ("subdivide", {"scheme": "curved", "level": 2}, "--scheme curved --level 2"),
        ("simplify", {"budget": "60%"}, "--budget 60%"),
        ("lod", {"budget": ["300%", "100%"]}, "--budget 300%,100%"),
    ],
)
def test_a_result_is_the_commands_in_any_format(command, data, folders, function, options, flags, name, extension):
    ours, theirs = folders
    tessera.write(getattr(tessera, function)(tessera.read(data / name), **options).model, ours / f"a{extension}")
    command(function, data / name, *flags.split(), "-o", theirs / f"a{extension}")
    assert contents(ours) == contents(theirs)


@pytest.mark.parametrize(
    ("function", "options", "flags", "file"),
    [
        ("sphere", {"base": "icosahedron", "level": 2, "dual": True}, "--base icosahedron --level 2 --dual", "a.obj"),
        ("sphere", {"mapping": "decal", "decal_at": (-30, 5)}, "--mapping decal --decal-at=-30,5", "a.glb"),
        ("planet", {"preset": "toy", "resolution": 16}, "--preset toy --resolution 16", "a.glb"),
        (
            "planet",
            {"preset": "toy", "budget": [900, 300], "bake": 64},
            "--preset toy --budget 900,300 --bake 64",
            "a.glb",
        ),
    ],
)
def test_spheres_and_planets_are_the_commands(command, folders, function, options, flags, file):
    ours, theirs = folders
    result = getattr(tessera, function)(**options)
    tessera.write(result.model, ours / file)
    report = command(function, *flags.split(), "-o", theirs / file)
    assert contents(ours) == contents(theirs)
    assert len(result.model.faces) == report["triangles"]


def test_output_writes_what_is_no_mesh(command, folders):
    ours, theirs = folders
    result = tessera.planet(preset="toy", region=(10, 20, 300), size=(33, 17.0), output=ours / "a.png")
    command("planet", "--preset=toy", "--region=10,20,300", "--size=33x17", "-o", theirs / "a.png")
    assert contents(ours) == contents(theirs)
    with pytest.raises(tessera.Error, match="only in files"):
        tessera.write(result.model, ours / "a.glb")


def test_bakes_and_comparisons_are_the_commands(command, tmp_path, folders):
    ours, theirs = folders
    low, high = tmp_path / "lów.obj", tmp_path / "-high.stl"
    command("sphere", "--level=2", "-o", low)
    command("sphere", "--level=4", "-o", high)
    result = tessera.bake(tessera.read(low), tessera.read(high), bake=64, ao=True, ao_rays=16)
    tessera.write(result.model, ours / "a.glb")
    report = command("bake", low, "--from", high, "--bake=64", "--ao", "--ao-rays=16", "-o", theirs / "a.glb")
    assert contents(ours) == contents(theirs)
    assert figures(result.report) == figures(report)
    assert figures(tessera.compare(tessera.read(low), tessera.read(high))) == figures(command("compare", low, high))
    with pytest.raises(tessera.Error) as raised:
        tessera.compare(tessera.read(low), tessera.read(high), fail_above="0.01%")
    assert raised.value.code == "error_not_reached"


def test_options_of_reading_and_writing(command, data, folders):
    ours, theirs = folders
    model = tessera.read(data / "awkward-names.smd", animation=[data / "awkward-names-wave.smd"], fps=12)
    tessera.write(model, ours / "a.glb", scale=0.5, flip_winding=True)
    flags = ["--animation", data / "awkward-names-wave.smd", "--fps=12", "--scale=0.5", "--flip-winding", "--level=0"]
    command("subdivide", data / "awkward-names.smd", *flags, "-o", theirs / "a.glb")
    assert contents(ours) == contents(theirs)


@pytest.mark.parametrize(
    ("function", "options", "flags"),
    [
        ("simplify", {"budget": np.array(100), "fast": np.True_, "except_": []}, "--budget=100 --fast"),
        ("subdivide", {"level": 1.0, "pick": np.array([0.0, 1, 0])}, "--level=1 --pick=0,1,0"),
        ("lod", {"budget": iter([200, np.int64(100)]), "lod_layout": "nodes"}, "--budget=200,100 --lod-layout=nodes"),
        (
            "subdivide",
            {"level": 1, "stamp": ["text:A", "text:B"], "stamp_at": np.eye(3)[:2], "stamp_size": (0.5, "30%")},
            "--level=1 --stamp=text:A --stamp=text:B --stamp-at=1,0,0 --stamp-at=0,1,0 "
            "--stamp-size=0.5 --stamp-size=30%",
        ),
    ],
)
def test_options_take_any_number_or_collection(command, folders, monkeypatch, function, options, flags):
    ours, theirs = folders
    monkeypatch.chdir(ours.parent)
    tessera.sphere(level=3, output="-báll.obj")
    tessera.write(getattr(tessera, function)(tessera.read("-báll.obj"), **options).model, ours / "a.glb")
    command(function, "./-báll.obj", *flags.split(), "-o", theirs / "a.glb")
    assert contents(ours) == contents(theirs)


def test_options_for_files_do_not_outlive_their_call(tmp_path):
    ball = tessera.sphere(parts=tmp_path / "a.csv", output=tmp_path / "a.obj", scale=5).model
    assert tessera.write(ball, tmp_path / "b.obj")["files"] == [str(tmp_path / "b.obj")]
    assert tessera.read(tmp_path / "a.obj").vertices.max() == 5
    assert tessera.read(tmp_path / "b.obj").vertices.max() == ball.vertices.max() == 1


def test_a_result_outlives_its_image(data, tmp_path):
    image = tmp_path / "image.png"
    shutil.copy(data / "page0.png", image)
    ball = tessera.sphere(level=1).model
    rough = tessera.subdivide(ball, displace=image, displace_height=1, level=1).model
    chain = tessera.lod(ball, displace=image, budget=[128, 64]).model
    for change in (lambda: shutil.copy(data / "leaf.png", image), image.unlink):
        change()
        tessera.write(rough, tmp_path / "a.gltf")
        assert np.array_equal(tessera.read(tmp_path / "a.gltf").vertices, rough.vertices)
        with pytest.raises(tessera.FileError, match="changed or gone"):
            tessera.write(chain, tmp_path / "b.glb")


def test_the_fine_model_is_safe_from_a_bake(tmp_path):
    tessera.sphere(level=3, output=tmp_path / "fine.glb")
    baked = tessera.bake(tessera.sphere(level=1).model, tessera.read(tmp_path / "fine.glb"), bake=16)
    with pytest.raises(tessera.FileError):
        tessera.write(baked.levels[0], tmp_path / "fine.glb")


def test_the_input_is_safe_from_another_folder(data, folders, monkeypatch):
    ours, theirs = folders
    shutil.copy(data / "six-links.smd", ours / "a.smd")
    monkeypatch.chdir(ours)
    model = tessera.read("a.smd")
    with pytest.raises(tessera.FileError):
        tessera.subdivide(model, max_influences=1, output="a.smd")
    monkeypatch.chdir(theirs)
    with pytest.raises(tessera.FileError):
        tessera.subdivide(model, max_influences=1, output=ours / "a.smd")


def test_the_input_is_safe_from_a_later_step(command, tmp_path):
    path = tmp_path / "ball.obj"
    command("sphere", "--level=3", "-o", path)
    before = path.read_bytes()
    light = tessera.simplify(tessera.read(path))
    for model in (light.model, light.levels[0], tessera.subdivide(light.model, level=0).model):
        with pytest.raises(tessera.FileError):
            tessera.write(model, path)
    assert path.read_bytes() == before


def test_failures_have_codes_and_speak_of_keywords(tmp_path):
    ball = tessera.sphere(level=2).model
    for kind, code, text, call in [
        (tessera.FileError, "file", "none.obj", lambda: tessera.read(tmp_path / "none.obj")),
        (tessera.OptionError, "invalid_option", "^max_error must", lambda: tessera.simplify(ball, max_error=-1)),
        (tessera.OptionError, "invalid_option", "mean budget", lambda: tessera.simplify(ball, buget=5)),
        (tessera.OptionError, "invalid_option", "True or False", lambda: tessera.simplify(ball, fast="no")),
        (tessera.OptionError, "invalid_option", r"tessera.read\(\)", lambda: tessera.lod(ball, input_up="z")),
        (tessera.OptionError, "invalid_option", "not Result", lambda: tessera.lod(tessera.sphere())),
        (tessera.OptionError, "invalid_option", "empty", lambda: tessera.simplify(ball, only="", fast=True)),
        (tessera.OptionError, "invalid_option", "empty", lambda: tessera.simplify(ball, only=[])),
        (tessera.OptionError, "invalid_option", "empty", lambda: tessera.write(ball, "")),
        (tessera.OptionError, "invalid_option", "null", lambda: tessera.write(ball, tmp_path / "a.obj\0.glb")),
        (tessera.OptionError, "invalid_option", "function", lambda: tessera.sphere(progress=True)),
        (tessera.OptionError, "invalid_option", r"write\(\)", lambda: tessera.subdivide(ball, scale=2)),
        (tessera.OptionError, "invalid_option", r"read\(\) or", lambda: tessera.lod(ball, vertex_colors="linear")),
        (tessera.LimitError, "limit", " max_triangles", lambda: tessera.subdivide(ball, level=3, max_triangles=999)),
    ]:
        with pytest.raises(kind, match=text) as raised:
            call()
        assert raised.value.code == code
        sent = pickle.loads(pickle.dumps(raised.value))
        assert (type(sent), str(sent), vars(sent)) == (kind, str(raised.value), vars(raised.value))


def test_a_loss_is_a_warning_at_the_callers_line(data, tmp_path):
    with pytest.warns(tessera.TesseraWarning) as caught:
        tessera.write(tessera.read(data / "mirrored-skin.gltf"), tmp_path / "a.stl")
    assert "output_loss" in {each.message.code for each in caught}
    assert {each.filename for each in caught} == {__file__}


def test_a_warning_is_given_once(data, tmp_path):
    with pytest.warns(tessera.TesseraWarning) as caught:
        tessera.write(tessera.subdivide(tessera.read(data / "hard-cube.obj"), budget=100).model, tmp_path / "a.glb")
    assert [each.message.code for each in caught] == ["shape_unchanged"]


def test_other_threads_run_and_progress_can_stop_the_work():
    ball = tessera.sphere(level=7, radius=2).model
    working, answered = threading.Event(), threading.Event()
    threading.Thread(target=lambda: working.wait() and answered.set(), daemon=True).start()

    def progress(phase, done):
        assert phase and 0 <= done <= 1
        if answered.is_set():
            raise InterruptedError
        working.set()

    # The interpreter then gives up its lock only where it is told to.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with pytest.raises(InterruptedError):
            tessera.simplify(ball, budget=5000, progress=progress)
    finally:
        sys.setswitchinterval(usual)


def test_ctrl_c_stops_the_work_and_leaves_no_file(tmp_path):
    script = (
        "import tessera\n"
        "try: tessera.planet(preset='toy', resolution=2048, output='a.glb', progress=lambda *_: print(flush=True))\n"
        "except KeyboardInterrupt: print('then', len(tessera.sphere(level=0).model.faces))"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().strip() == "then 8"
    assert not list(tmp_path.iterdir())


def test_python_can_end_while_a_daemon_thread_works(tmp_path):
    script = (
        "import sys, tessera, threading, time\n"
        "class SlowToGo:\n"
        "    def __del__(self, sleep=time.sleep): sleep(0.2)\n"
        "sys.kept, working = SlowToGo(), threading.Event()\n"
        "options = dict(preset='toy', resolution=2048, output='a.glb', progress=lambda *_: working.set())\n"
        "threading.Thread(target=tessera.planet, kwargs=options, daemon=True).start()\n"
        "working.wait(60)"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("function", ["subdivide", "simplify", "lod", "bake", "sphere", "planet", "compare"])
def test_every_flag_is_in_the_stub_and_the_docstring(function):
    help_text = subprocess.check_output([os.environ["TESSERA_PROGRAM"], function, "--help"], text=True)
    flags = set(re.findall(r"^  (?:-o, )?--(?:\[no-\])?([a-z-]+)", help_text, re.MULTILINE))
    stub = ast.parse(Path(tessera.__file__).with_name("commands.pyi").read_text())
    names = {
        node.name: node.args.args + node.args.kwonlyargs for node in stub.body if isinstance(node, ast.FunctionDef)
    }
    keywords = {each.arg.strip("_").replace("_", "-") for each in names[function] + names["read"]}
    assert flags - keywords <= {"json", "quiet", "format", "contact-sheet"}
    assert all(f"    {each.arg}: " in getattr(tessera, function).__doc__ for each in names[function][2:])


def test_it_loads_no_qt():
    assert "libQt" not in Path("/proc/self/maps").read_text()
