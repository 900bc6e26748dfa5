import copy
import pickle
import struct

import numpy as np
import pytest
import tessera

CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 2) for z in (0, 3)], float)
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def volume(model):
    return np.linalg.det(model.vertices[model.faces].astype(float)).sum() / 6


def test_arrays_come_back_as_they_went_in():
    random = np.random.default_rng(1)
    uv, colors = random.integers(0, 256, (8, 2)) / 256, random.random((8, 4), np.float32)
    faces = np.asfortranarray(QUADS[:, :3].astype(np.int16))
    mesh = tessera.Model(CORNERS[::-1][::-1], faces, uv=uv, colors=colors).meshes[0]
    for ours, given in [(mesh.vertices, CORNERS), (mesh.faces, faces), (mesh.uv, uv), (mesh.colors, colors)]:
        assert np.array_equal(ours, given)
        assert not ours.flags.writeable


def test_polygons_and_attributes_are_refined():
    box = tessera.Mesh(CORNERS, QUADS, attributes={"_HEAT": CORNERS[:, 2]}, name="böx")
    fine = tessera.subdivide(tessera.Model.from_meshes([box, tessera.Mesh(CORNERS + 5, QUADS)]), level=2).model
    assert volume(fine) == pytest.approx(12)
    assert len(fine.faces) == 2 * 12 * 16
    assert fine.meshes[0].name == "böx"
    assert fine.meshes[0].attributes["_HEAT"][:, 0] == pytest.approx(fine.meshes[0].vertices[:, 2])


def test_the_numbers_of_an_stl_stay_as_they_are(tmp_path):
    tessera.write(tessera.subdivide(tessera.Model(CORNERS, QUADS), level=1).model, tmp_path / "a.stl")
    rows = np.array(list(struct.iter_unpack("<12fH", (tmp_path / "a.stl").read_bytes()[84:])))
    assert rows[:, 3:12].reshape(-1, 3).max(axis=0).tolist() == [1, 2, 3]
    read = tessera.simplify(tessera.read(tmp_path / "a.stl"), max_error=1e-4).model
    assert read.vertices.min(axis=0) == pytest.approx([0, 0, 0], abs=1e-6)
    assert read.vertices.max(axis=0) == pytest.approx([1, 2, 3])
    assert volume(read) == pytest.approx(6)


@pytest.fixture
def part(tmp_path):
    tessera.write(tessera.Model(CORNERS, QUADS), tmp_path / "part.stl")
    return tessera.read(tmp_path / "part.stl")


def test_an_stl_lies_where_its_arrays_do(part):
    arrays = tessera.Model(part.vertices, part.faces)
    for first, second in [(part, arrays), (arrays, part)]:
        assert tessera.compare(first, second)["rest"]["max"] < 1e-6
        baked = tessera.bake(first, second, bake=32)
        assert not baked.report["diagnostics"]
        assert baked.model.vertices.max(axis=0) == pytest.approx([1, 2, 3])


def test_arrays_are_turned_only_on_request_or_with_a_warning(tmp_path):
    box = tessera.Model(CORNERS, QUADS)
    tessera.write(box, tmp_path / "a.stl", up="z")
    with pytest.warns(tessera.TesseraWarning, match="Y up"):
        tessera.write(box, tmp_path / "a.3mf")
    for name in ("a.stl", "a.3mf"):
        assert np.ptp(tessera.read(tmp_path / name).vertices, axis=0).tolist() == [1, 3, 2]
    with pytest.warns(tessera.TesseraWarning, match="Y up"):
        tessera.compare(box, tessera.read(tmp_path / "a.3mf"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("extension", [".3mf", ".stl", ".obj", ".glb"])
def test_arrays_with_z_up_stay_upright(tmp_path, extension):
    box = tessera.subdivide(tessera.Model(CORNERS, QUADS, up="z"), level=1).model
    assert np.ptp(box.vertices, axis=0).tolist() == [1, 2, 3]
    tessera.write(box, tmp_path / f"a{extension}")
    back = tessera.read(tmp_path / f"a{extension}")
    assert np.ptp(back.vertices, axis=0).tolist() == ([1, 3, 2] if extension == ".glb" else [1, 2, 3])
    assert tessera.compare(box, back)["rest"]["max"] < 1e-6


def test_normals_are_written_with_unit_length(tmp_path):
    tessera.write(tessera.Model(CORNERS[:3], [[0, 1, 2]], normals=[[5, 0, 0]] * 3), tmp_path / "a.obj")
    assert "vn 1 0 0\n" in (tmp_path / "a.obj").read_text()


def test_bad_meshes_are_refused():
    with pytest.raises(tessera.OptionError, match="up must be"):
        tessera.Model(CORNERS, QUADS, up="x")
    with pytest.raises(tessera.OptionError, match="cannot hold"):
        tessera.Model.from_meshes([tessera.Mesh(CORNERS, QUADS, attributes={"_ID": np.arange(8) + 2**24})])
    with pytest.raises(tessera.OptionError, match="needs a tessera.Mesh"):
        tessera.Model.from_meshes([(CORNERS, QUADS)])


def test_models_are_copied_and_meshes_are_pickled(part):
    assert copy.copy(part) is copy.deepcopy(part) is part
    with pytest.raises(TypeError, match="send its .meshes"):
        pickle.dumps(part)
    assert volume(tessera.Model.from_meshes(pickle.loads(pickle.dumps(part.meshes)))) == pytest.approx(6)


def test_v_runs_up_as_in_an_obj(tmp_path):
    tessera.write(tessera.Model(CORNERS[:3], [[0, 1, 2]], uv=[[0, 0.25], [1, 0.25], [0, 1]]), tmp_path / "a.obj")
    assert "vt 1 0.25\n" in (tmp_path / "a.obj").read_text()


@pytest.mark.parametrize(
    ("vertices", "faces", "more", "text"),
    [
        (CORNERS[:, :2], QUADS, {}, "3 columns"),
        (CORNERS * np.nan, QUADS, {}, "finite"),
        (CORNERS / 7 + 5e6, QUADS, {}, "Subtract their centre"),
        (CORNERS, QUADS - 1, {}, "from 0 to 7"),
        (CORNERS, QUADS + 2**32, {}, "from 0 to 7"),
        (CORNERS, QUADS * 1.0, {}, "integers"),
        (CORNERS, [[0, 1, 2], [0, 1, 2, 3]], {}, "corners|integers"),
        (CORNERS, QUADS, {"normals": CORNERS[1:]}, "each of the 8 vertices"),
        (CORNERS, QUADS, {"normals": CORNERS}, "not be zero"),
        (CORNERS, QUADS, {"colors": np.full((8, 3), 200.0)}, "not bytes"),
        (CORNERS, QUADS, {"colors": np.full((8, 4), 200, np.uint8)}, "not bytes"),
    ],
)
def test_bad_arrays_are_refused(vertices, faces, more, text):
    with pytest.raises(tessera.OptionError, match=text):
        tessera.Model(vertices, faces, **more)
