"""The include paths and macros that the release build compiles each source file with."""

import json
import re
import shlex
from pathlib import Path


def flags_by_file() -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads(Path("build/release/compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        kept = [word for word in words if word.startswith(("-I", "-D", "-std=", "-fPIC"))]
        kept += [f"-isystem{path}" for word, path in zip(words, words[1:]) if word == "-isystem"]
        file = Path(entry["file"])
        batch = re.findall(r'#include "(.+)"', file.read_text()) if file.parent.name == "Unity" else []
        flags |= {Path(source).resolve(): kept for source in batch or [file]}
    return flags


def flags_for(file: Path, flags: dict[Path, list[str]]) -> list[str]:
    """A header has those of the sources nearest to it, and a file that this build leaves out those of a test."""
    if file in flags:
        return flags[file]
    beside = [flag for source in flags if source.parent == file.parent for flag in flags[source]]
    return list(dict.fromkeys(beside)) or flags[Path("tests/ui/docks_test.cpp").resolve()]
