from collections.abc import Callable, Mapping, Sequence
from typing import Any

version: str

class InvalidMesh(Exception): ...

class Handle:
    def __init__(self, meshes: Sequence[tuple[str, Any, Any, Mapping[str, Any]]], has_z_up: bool) -> None: ...
    def arrays(self) -> list[tuple[bytes, Any, Any, dict[str, Any]]]: ...
    def triangles(self) -> int: ...
    def has_z_up(self) -> bool: ...

class Run:
    report: str
    levels: list[Handle]

def run(
    words: Sequence[bytes],
    models: Mapping[str, Handle],
    destination: str,
    earlier: Run | None,
    progress: Callable[[str, float], object] | None,
) -> Run: ...
def describe(command: str) -> str: ...
