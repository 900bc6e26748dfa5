"""The images that feed a shader, packed into the channels of glTF's textures."""

import struct
import zlib
from dataclasses import dataclass

import bpy
import numpy as np

from .glb import Array
from .shader_nodes import link_into

# By which Blender takes a colour as one number.
LUMINANCE = np.array([[0.2126], [0.7152], [0.0722]], np.float32)


@dataclass(frozen=True)
class Channels:
    """Some channels of an image that is laid on by a UV map alone."""

    image: bpy.types.Image
    uv_set: int
    first: int
    count: int


def channels_of(socket: bpy.types.NodeSocket, sets: dict[str, int]) -> Channels | None:
    if not (link := link_into(socket)):
        return None
    node, output = link.from_node, link.from_node.outputs[:].index(link.from_socket)
    if node.type == "SEPRGB" or (node.type == "SEPARATE_COLOR" and node.mode == "RGB"):
        whole = channels_of(node.inputs[0], sets)
        return Channels(whole.image, whole.uv_set, output, 1) if whole and whole.count == 3 else whole
    if not (node.type == "TEX_IMAGE" and node.image and node.image.source != "TILED"):
        return None
    mapping = link_into(node.inputs["Vector"])
    is_default = not mapping or (mapping.from_node.type, mapping.from_socket.name) == ("TEX_COORD", "UV")
    uv_name = getattr(mapping.from_node, "uv_map", None) if mapping and not is_default else ""
    if uv_name not in sets or not all(node.image.size) or node.image.channels != 4:
        return None
    return Channels(node.image, sets[uv_name], *((3, 1) if output == 1 else (0, 3)))


def _pixels(image: bpy.types.Image, as_srgb: bool, as_linear: bool) -> Array:
    """As Blender has them now, which may not be saved, or not in a format that Tessera reads."""
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    pixels = np.clip(values, 0, 1, out=values).reshape(image.size[1], image.size[0], 4)[::-1]
    color, is_srgb = pixels[..., :3], not image.is_float and image.colorspace_settings.name == "sRGB"
    if as_srgb and not is_srgb:
        color[:] = np.where(color > 0.0031308, 1.055 * color ** (1 / 2.4) - 0.055, 12.92 * color)
    elif as_linear and is_srgb:
        color[:] = np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)
    return pixels


def packed(parts: dict[int, Channels], is_color: bool) -> Array:
    """Puts each at its place among the four channels. A colour fills the first three."""
    width, height = np.max([part.image.size[:] for part in parts.values()] or [(1, 1)], axis=0)
    whole = np.ones((height, width, 4), np.float32)
    for place, part in parts.items():
        pixels = _pixels(part.image, is_color and place == 0, place > 0)[..., part.first : part.first + part.count]
        if place > 0 and part.count == 3:
            pixels = pixels @ LUMINANCE
        rows, columns = (np.arange(new) * old // new for new, old in zip((height, width), pixels.shape, strict=False))
        whole[..., place : place + 1 if place else 3] = pixels[np.ix_(rows, columns)]
    return np.asarray(np.rint(255 * whole), np.uint8)


def as_png(pixels: Array) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with its filter, which is none
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows.tobytes(), 1)) + chunk(b"IEND", b"")
