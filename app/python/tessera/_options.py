"""Turns keywords into a command's flags, by the command's own table of options."""

import difflib
import functools
import json
import keyword
import os
import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from . import _core
from .errors import OptionError

# These belong to the terminal, to batches or to Qt.
_NOT_OFFERED = {"json", "quiet", "progress", "format", "contact-sheet"}
_FOR_READING = {"animation", "flex", "input-up", "vertex-colors", "texture-path", "confine"}
_FOR_WRITING = {"force", "flip-winding", "up", "scale", "vertex-colors", "threads", "max-triangles"}
# These concern the files of one call, and not the model that it returns.
FOR_OUTPUT = ("force", "flip_winding", "up", "scale")
# Without their flag the whole model is worked on, which is the opposite of what an empty list says.
_SELECTIONS = {"only", "pick", "facing", "brush"}
# Each of their values is several numbers.
POINTS = {"stamp-at", "pick", "skip", "facing", "brush", "region"}
SIZES = {"size", "tiles"}


@dataclass(frozen=True)
class Option:
    name: str
    kind: str
    help: str
    default: str
    choices: list[str]
    negatable: bool
    repeats: bool
    takes_percentage: bool

    def flags(self, value: object) -> list[str]:
        name = keyword_of(self.name)
        value = _plain(value)
        if self.kind == "toggle":
            if value not in (True, False):
                raise OptionError(f"{name} must be True or False, not {value!r}.", option=name)
            return [f"--{self.name}"] if value else [f"--no-{self.name}"] if self.negatable else []
        values = value if self.repeats and isinstance(value, list) else [value]
        if self.name in POINTS and any(isinstance(item, (int, float)) for item in values):
            values = [value]
        texts = [_text(item, "x" if self.name in SIZES else ",") for item in values]
        # A flag with no value would take the next word as one.
        if not all(texts) or (not texts and self.name in _SELECTIONS):
            raise OptionError(f"{name} cannot be empty.", option=name)
        return [f"--{self.name}={text}" for text in texts]


def _plain(value: object) -> object:
    """Returns a list for any collection, and a number of Python's own for one of NumPy's."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    return [_plain(item) for item in value] if isinstance(value, Iterable) and not isinstance(value, str) else value


def _text(value: object, separator: str) -> str:
    if isinstance(value, list):
        return separator.join(_text(item, separator) for item in value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def keyword_of(name: str) -> str:
    """Returns "max_error" for "max-error", and "except_" for "except", which Python keeps for itself."""
    return name.replace("-", "_") + ("_" if keyword.iskeyword(name) else "")


@functools.cache
def _table(command: str) -> list[Option]:
    return [Option(**row) for row in json.loads(_core.describe(command))["options"]]


@functools.cache
def options_of(function: str) -> dict[str, Option]:
    """Returns the options of one of the module's functions, by keyword."""
    if function == "write":
        options = [option for option in _table("subdivide") if option.name in _FOR_WRITING]
    else:
        takes_model = function not in ("read", "sphere", "planet")
        left_out = _NOT_OFFERED | _FOR_READING | {"from"} if takes_model else _NOT_OFFERED
        options = [option for option in _table(function) if option.name not in left_out]
    return {keyword_of(option.name): option for option in options}


def flags_for(function: str, keywords: Mapping[str, object]) -> list[str]:
    """A keyword that is None keeps its default."""
    options = options_of(function)
    flags: list[str] = []
    for name, value in keywords.items():
        if name not in options:
            guesses = difflib.get_close_matches(name, options, 1)
            advice = f" Did you mean {guesses[0]}?" if guesses else ""
            if owners := [f"tessera.{other}()" for other in ("read", "write") if name in options_of(other)]:
                advice = f" Give it to {' or '.join(owners)}."
            raise OptionError(f"tessera.{function}() has no option {name}.{advice}")
        if value is not None:
            flags += options[name].flags(value)
    return flags


def with_keywords(text: str) -> str:
    """Returns a command's message with keywords in place of its flags."""
    commands = ("subdivide", "simplify", "lod", "bake", "sphere", "planet", "compare")
    known = {option.name for command in commands for option in _table(command)}
    text = re.sub(r"(?<![^ (])-o(?= )", "output", text)
    return re.sub(r"(?<![^ (])--([a-z-]+)", lambda flag: keyword_of(flag[1]) if flag[1] in known else flag[0], text)


def documentation_of(function: str) -> str:
    """Returns the part of a docstring that lists the options."""
    lines = [
        "Options:",
        "    progress: Is called now and then with the name of a phase and the share of it that is done.",
    ]
    for name, option in options_of(function).items():
        text = f"{name}: {with_keywords(option.help)}."
        if option.kind == "choice":
            text += f" One of {', '.join(option.choices)}."
        if option.default:
            text += f" Default: {with_keywords(option.default)}."
        if name in FOR_OUTPUT and function != "write":
            text += " It applies only to output."
        if option.repeats:
            text += " A list gives several."
        lines += textwrap.wrap(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return "\n".join(lines)
