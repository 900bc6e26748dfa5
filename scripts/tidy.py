"""Runs clang-tidy on the .cpp files named.

Nearly all of its time goes on Qt's and the standard library's headers, so the files of one folder are checked
together, as one unit that includes them all. Names that are private to a file must therefore differ within a folder.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_flags import flags_by_file, flags_for

UNITS = Path("build/lint")
WHOLE = ("ui/document", "ui/render", "ui/widgets")


def inclusion(index: int, file: Path) -> str:
    line = f'#include "{file}" // NOLINT(bugprone-suspicious-include)\n'
    is_program = re.search(r"^int main\(|_MAIN\(", file.read_text(), re.MULTILINE)
    return f"#define main main{index}\n{line}#undef main\n" if is_program else line


def check(name: str, files: list[Path], flags: list[str]) -> bool:
    unit = UNITS / f"{name}.cpp"
    unit.write_text("".join(inclusion(index, file) for index, file in enumerate(files)))
    command = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", str(unit), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    root = Path.cwd().resolve()
    flags = flags_by_file()
    folders: dict[str, list[Path]] = {}
    for file in (Path(name).resolve() for name in sys.argv[1:] if name.endswith(".cpp")):
        # Highway's kernels include themselves, so they stand alone.
        group = file.with_suffix("") if "foreach_target.h" in file.read_text() else file.parent
        # Each of these is compiled in batches across its subfolders, and Qt's headers are slow to check again.
        group = next((root / whole for whole in WHOLE if file.is_relative_to(root / whole)), group)
        folders.setdefault("_".join(group.relative_to(root).parts), []).append(file)

    def check_folder(name: str) -> bool:
        merged = [flag for file in folders[name] for flag in flags_for(file, flags)]
        return check(name, folders[name], list(dict.fromkeys(merged)))

    UNITS.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(check_folder, sorted(folders, reverse=True)))) else 1


if __name__ == "__main__":
    sys.exit(main())
