"""Writes commands.pyi into a built package, with a typed keyword for each option of each command.

Usage: write_stub.py PACKAGE_FOLDER
"""

import ast
import importlib
import sys
import textwrap
import types
from pathlib import Path
from typing import Any

HEADER = """import os
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .model import Model, Result

Path = str | os.PathLike[str]
Progress = Callable[[str, float], object]
Integer = int | np.integer[Any]
Number = float | np.floating[Any] | np.integer[Any]
Numbers = Sequence[Number] | NDArray[Any]
"""

TYPES_BY_KIND = {
    "toggle": "bool | np.bool_",
    "integer": "Integer",
    "number": "Number",
    "color": "str",
    "pair": "Numbers | str",
    "triple": "Numbers | str",
    "text": "Path",
    "image": "Path",
    "images": "Path",
    "model": "Path",
    "counts": "Integer | Sequence[Integer | str] | NDArray[Any] | str",
    "patterns": "str | Number",
}


def type_of(option: Any, options: Any) -> str:
    one = f"Literal{option.choices}" if option.kind == "choice" else TYPES_BY_KIND[option.kind]
    if option.name in options.POINTS | options.SIZES:
        one = TYPES_BY_KIND["pair"]
    if option.takes_percentage and "str" not in one:
        one += " | str"
    return f"{one} | Sequence[{one}]" if option.repeats else one


def stub_of(function: ast.FunctionDef, options: Any) -> str:
    parameters = [ast.unparse(parameter) for parameter in function.args.args]
    parameters += ["*", "progress: Progress | None = None"]
    parameters += [
        f"{name}: {type_of(option, options)} | None = None"
        for name, option in options.options_of(function.name).items()
    ]
    documentation = f"{ast.get_docstring(function)}\n\n{options.documentation_of(function.name)}\n"
    lines = "".join(f"    {parameter},\n" for parameter in parameters)
    returned = ast.unparse(function.returns or ast.Constant(None))
    body = textwrap.indent(f'r"""{documentation}"""', "    ")
    return f"\ndef {function.name}(\n{lines}) -> {returned}:\n{body}\n"


def main(folder: Path) -> None:
    # The package's own __init__ imports NumPy, which a build need not have.
    package = sys.modules["tessera"] = types.ModuleType("tessera")
    package.__path__ = [str(folder)]
    options = importlib.import_module("tessera._options")
    source = ast.parse((folder / "commands.py").read_text("utf-8"))
    functions = [node for node in source.body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]
    (folder / "commands.pyi").write_text(HEADER + "".join(stub_of(each, options) for each in functions), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
