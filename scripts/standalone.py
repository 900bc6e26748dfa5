"""Checks that each of the library's files, among those named, compiles alone.

Other projects build the library file by file, where a missing include that the presets' batches hide is an error.
The application and the tests are only ever built with their precompiled headers.

Most of the time goes on the system's headers. A file is given a precompiled set of them only if it includes every one
of that set anyway, so no missing include is hidden.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from compile_flags import flags_by_file, flags_for

FOLDERS = [Path("core/include"), Path("core/internal"), Path("core/src")]
# The system headers of each of these make one set. A file takes the first that suits it.
COMMON = [
    "core/src/formats/gltf/draft.h",
    "core/src/formats/io/input.h",
    "core/include/tessera/formats.h",
    "core/include/tessera/model.h",
    "core/include/tessera/planet.h",
    "core/include/tessera/mesh.h",
]


@cache
def system_headers(file: Path) -> frozenset[str]:
    found: set[str] = set()
    unconditional = re.sub(r"^#if.*?^#endif", "", file.read_text(), flags=re.MULTILINE | re.DOTALL)
    for name in re.findall(r'^#include [<"](.+)[>"]', unconditional, re.MULTILINE):
        own = next((folder / name for folder in FOLDERS if (folder / name).exists()), None)
        found |= system_headers(own) if own else {name}
    return frozenset(found)


def is_compiled_first_by_its_source(header: Path) -> bool:
    source = header.with_suffix(".cpp")
    lines = source.read_text().splitlines() if source.exists() else []
    first = next((line for line in lines if line.startswith("#include")), "")
    return first[:-1].endswith(header.name)


def main() -> int:
    flags = flags_by_file()

    def precompile(header: Path) -> tuple[frozenset[str], Path]:
        names = system_headers(header)
        unit = Path("build/lint").resolve() / header.name
        unit.parent.mkdir(parents=True, exist_ok=True)
        unit.write_text("".join(f"#include <{name}>\n" for name in sorted(names)))
        # GCC refuses a precompiled header that was made with a macro which the file lacks.
        users = [flags_for(file, flags) for file in files if file in flags and names <= system_headers(file)]
        shared = [flag for flag in users[0] if all(flag in own for own in users)]
        subprocess.run(["c++", "-w", *shared, "-xc++-header", str(unit)], check=True)
        return names, unit

    def check(file: Path) -> bool:
        prefix = [f"-include{unit}" for names, unit in sets if names <= system_headers(file)][:1]
        command = ["c++", "-fsyntax-only", "-w", *flags_for(file, flags), *prefix, "-xc++", str(file)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            print(f"{file} does not compile alone:\n{result.stderr}", flush=True)
        return result.returncode == 0

    named = (Path(name).resolve() for name in sys.argv[1:])
    library = (file for file in named if file.is_relative_to(Path("core").resolve()))
    files = [file for file in library if file.suffix == ".cpp" or not is_compiled_first_by_its_source(file)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sets = list(pool.map(precompile, (Path(name).resolve() for name in COMMON))) if len(files) > 300 else []
        return 0 if all(list(pool.map(check, files))) else 1


if __name__ == "__main__":
    sys.exit(main())
