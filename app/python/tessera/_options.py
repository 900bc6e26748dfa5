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
from typing import Any

from . import _core
from .errors import OptionError

# These belong to the terminal, to batches or to Qt.
_NOT_OFFERED = {"json", "quiet", "progress", "format", "contact-sheet"}
_FOR_READING = {"animation", "flex", "input-up", "texture-path", "confine"}
_FOR_WRITING = {"force", "flip-winding", "up", "scale", "vertex-colors", "threads"}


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
        if self.kind == "toggle":
            if value not in (True, False):
                raise OptionError(f"{keyword_of(self.name)} must be True or False, not {value!r}.")
            return [f"--{self.name}"] if value else [f"--no-{self.name}"] if self.negatable else []
        values = _items(value)
        # Several numbers are one value, such as a point.
        if not self.repeats or not all(isinstance(item, (str, os.PathLike, Iterable)) for item in values):
            values = [value]
        separator = "x" if self.name in ("size", "tiles") else ","
        return [f"--{self.name}={separator.join(map(_text, _items(item)))}" for item in values]


def _items(value: object) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]


def _text(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, (os.PathLike, bytes)) else str(value)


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
        # A model in memory has been read already.
        left_out = _NOT_OFFERED if function in ("read", "planet") else _NOT_OFFERED | _FOR_READING | {"from"}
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
            if name in options_of("read"):
                advice = " Give it to tessera.read()."
            raise OptionError(f"tessera.{function}() has no option {name}.{advice}")
        if value is not None:
            flags += options[name].flags(value)
    return flags


def with_keywords(text: str) -> str:
    """Returns a command's message with keywords in place of its flags."""
    known = {option.name for function in ("subdivide", "simplify", "lod", "sphere", "planet") for option in _table(function)}
    text = re.sub(r"(?<![^ (])-o(?= )", "output", text)
    return re.sub(r"(?<![^ (])--([a-z-]+)", lambda flag: keyword_of(flag[1]) if flag[1] in known else flag[0], text)


def documentation_of(function: str) -> str:
    """Returns the part of a docstring that lists the options."""
    lines = ["Options:", "    progress: Is called now and then with the name of a phase and the share of it that is done."]
    for name, option in options_of(function).items():
        text = f"{name}: {with_keywords(option.help)}."
        if option.kind == "choice":
            text += f" One of {', '.join(option.choices)}."
        if option.default:
            text += f" Default: {with_keywords(option.default)}."
        lines += textwrap.wrap(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return "\n".join(lines)
