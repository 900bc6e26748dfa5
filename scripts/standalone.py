"""Checks that each of the library's files, among those named, compiles alone.

Other projects build the library file by file, where a missing include that the presets' batches hide is an error.
The application and the tests are only ever built with their precompiled headers.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_flags import flags_by_file, flags_for


def is_compiled_first_by_its_source(header: Path) -> bool:
    source = header.with_suffix(".cpp")
    lines = source.read_text().splitlines() if source.exists() else []
    first = next((line for line in lines if line.startswith("#include")), "")
    return first[:-1].endswith(header.name)


def main() -> int:
    flags = flags_by_file()

    def check(file: Path) -> bool:
        command = ["c++", "-fsyntax-only", "-w", *flags_for(file, flags), "-xc++", str(file)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            print(f"{file} does not compile alone:\n{result.stderr}", flush=True)
        return result.returncode == 0

    named = (Path(name).resolve() for name in sys.argv[1:])
    library = (file for file in named if file.is_relative_to(Path("core").resolve()))
    files = [file for file in library if file.suffix == ".cpp" or not is_compiled_first_by_its_source(file)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(check, files))) else 1


if __name__ == "__main__":
    sys.exit(main())
