"""Finds the values of a JSON array without parsing them, so that a bad one costs no other."""

import codecs
import re
from collections.abc import Iterator
from io import BufferedReader

from ..streams import BLOCK
from .format import LARGEST_RECORD

# A string, which the end of the block may cut short, or a bracket or comma.
_MARK = re.compile(rb'"(?:[^"\\]++|\\.)*+(?:"|(?P<cut>\\?)\Z)|[][{},]', re.DOTALL)
_OPENS, _CLOSES = b"[{", b"]}"


def split_values(stream: BufferedReader) -> Iterator[bytes]:
    """The members of each outermost array, and each value outside one."""
    value, carried = bytearray(), b""  # `carried` reopens a string in the next block
    in_array, depth = False, 0
    block = stream.read1(BLOCK).removeprefix(codecs.BOM_UTF8)
    while block:
        block, start, carried = carried + block, len(carried), b""
        for mark in _MARK.finditer(block):
            character = block[mark.start()]
            if character == ord('"'):
                carried = b"" if mark["cut"] is None else b'"' + mark["cut"]
            elif depth or character == ord("{") or (in_array and character == ord("[")):
                depth += (character in _OPENS) - (character in _CLOSES)
                if not depth:
                    yield (bytes(value) + block[start : mark.end()]).strip()
                    value, start = bytearray(), mark.end()
            else:
                if stray := (bytes(value) + block[start : mark.start()]).strip():
                    yield stray
                value, start = bytearray(), mark.end()
                in_array = character == ord("[") or (in_array and character == ord(","))
        if len(value) <= LARGEST_RECORD + BLOCK:
            value += block[start:] if value else block[start:].lstrip()
        block = stream.read1(BLOCK)
    if rest := bytes(value).strip():
        yield rest
    if in_array or depth or carried:
        raise EOFError("the file ends in the middle of a JSON value")
