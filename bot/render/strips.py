"""A palette PNG from strips that were compressed beforehand.

Pillow can only encode a whole picture, which was the largest cost of a move. Deflate blocks that end on a
full flush can be laid end to end, so a board is put together from rows that are each compressed once.
"""

import struct
import zlib
from collections.abc import Sequence
from typing import Final, NamedTuple

from PIL import Image

_ADLER_BASE: Final = 65521


class Strip(NamedTuple):
    height: int
    deflated: bytes
    #: The Adler-32 checksum of the bytes that were compressed.
    checksum: int


def encode_strip(picture: Image.Image) -> Strip:
    # Each line of a PNG begins with a filter byte. Cropping from -1 puts a 0, for none, there.
    lines = picture.crop((-1, 0, picture.width, picture.height)).tobytes()
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return Strip(picture.height, packer.compress(lines) + packer.flush(zlib.Z_FULL_FLUSH), zlib.adler32(lines))


def stacked_png(model: Image.Image, strips: Sequence[Strip]) -> bytes:
    """The strips from top to bottom, with the width and palette of `model`."""
    low, high = 1, 0
    for strip in strips:  # joins the checksums as zlib's adler32_combine does
        high = (high + (strip.checksum >> 16) + (low - 1) * strip.height * (model.width + 1)) % _ADLER_BASE
        low = (low + (strip.checksum & 0xFFFF) - 1) % _ADLER_BASE
    zlib_header, last_block = b"\x78\x9c", b"\x03\x00"
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", model.width, sum(strip.height for strip in strips), 8, 3, 0, 0, 0),
        b"PLTE": model.palette.tobytes() if model.palette else b"",
        b"IDAT": b"".join((zlib_header, *(s.deflated for s in strips), last_block, struct.pack(">HH", high, low))),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )
