import importlib.util
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import tessera

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore::tessera.TesseraWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert blocks or page == "README.md"
    monkeypatch.chdir(tmp_path)
    tessera.sphere(level=3, output="hero.glb")
    if not importlib.util.find_spec("trimesh"):
        creation = SimpleNamespace(box=lambda: tessera.sphere(base="cube", level=0).model)
        monkeypatch.setitem(sys.modules, "trimesh", SimpleNamespace(creation=creation, Trimesh=tessera.Model))
    # A block may use the names of those before it.
    names = {"tessera": tessera}
    for block in blocks:
        exec(compile(block, page, "exec"), names)
    if blocks:
        assert len(tessera.read("hero_far.glb").faces) < len(tessera.read("hero.glb").faces)
