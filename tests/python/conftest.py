import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def data():
    return Path(__file__).parents[1] / "data"


@pytest.fixture
def command():
    """Runs the real program, and returns its report."""

    def run(*words):
        program = os.environ["TESSERA_PROGRAM"]
        return json.loads(subprocess.run([program, *map(str, words), "--json"], check=True, capture_output=True).stdout)

    return run
