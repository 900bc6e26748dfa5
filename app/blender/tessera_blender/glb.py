"""As much of the GLB container as Tessera and this add-on need between them."""

import json
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
TYPES = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Writer:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self._bytes = bytearray()

    def add(self, kind: str, item: Json) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes) -> int:
        start = len(self._bytes)
        self._bytes += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data)})

    def accessor(self, values: Array) -> int:
        rows = values.reshape(len(values), -1)
        accessor = {
            "bufferView": self.view(rows.tobytes()),
            "componentType": next(number for number, kind in COMPONENT_TYPES.items() if rows.dtype == kind),
            "type": next(name for name, width in TYPES.items() if width == rows.shape[1]),
            "count": len(rows),
        }
        return self.add("accessors", accessor)

    def save(self, path: Path) -> None:
        children = {child for node in self.lists["nodes"] for child in node.get("children", [])}
        scene = {"nodes": [node for node in range(len(self.lists["nodes"])) if node not in children]}
        document = {"asset": {"version": "2.0"}, "scenes": [scene], "buffers": [{"byteLength": len(self._bytes)}]}
        text = json.dumps({**document, **self.lists}).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(
                struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self._bytes), len(text), b"JSON") + text
            )
            file.write(struct.pack("<I4s", len(self._bytes), b"BIN\0"))
            file.write(self._bytes)


class Reader:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: Json = json.loads(data[20 : 20 + length])
        self._bytes = memoryview(data)[28 + length :]

    def view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        return self._bytes[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _rows(self, place: Json, component_type: int, count: int, width: int) -> Array:
        kind = np.dtype(COMPONENT_TYPES[component_type])
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride", width * kind.itemsize)
        data = self.view(place["bufferView"])
        return np.ndarray((count, width), kind, data, place.get("byteOffset", 0), (stride, kind.itemsize))

    def accessor(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        kind, count, width = accessor["componentType"], accessor["count"], TYPES[accessor["type"]]
        values = np.zeros((count, width), COMPONENT_TYPES[kind])
        if "bufferView" in accessor:
            values[:] = self._rows(accessor, kind, count, width)
        if sparse := accessor.get("sparse"):
            rows = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)[:, 0]
            values[rows] = self._rows(sparse["values"], kind, sparse["count"], width)
        return values.astype(np.float32) / np.iinfo(values.dtype).max if accessor.get("normalized") else values


def distinct_rows(arrays: list[Array]) -> tuple[Array, Array]:
    """Takes the arrays' rows side by side. Returns the first of each different row, and for every row which it is."""
    labels = np.zeros(len(arrays[0]), np.int64)
    first = labels[:1]
    for array in arrays:
        # Adding 0 makes -0.0 the same bytes as 0.0.
        own = np.ascontiguousarray(array + 0).reshape(len(array), -1).view(np.uint8)
        if np.array_equal(own[first][labels], own):
            continue
        keys = np.hstack([labels.astype(">i8").reshape(-1, 1).view(np.uint8), own])
        _, first, labels = np.unique(keys.view(f"V{keys.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[labels]
