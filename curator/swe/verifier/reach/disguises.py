"""What a string or a list of numbers may stand for, once it is decoded."""

import base64
import codecs
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

LONGEST = 1 << 16
SHORTEST = 4

_NUMBER = r"(?:0x[0-9a-fA-F]{2}|\d{2,3})"
_NUMBERS = re.compile(rf"\b{_NUMBER}(?:(?:, ?|\) ?\+ ?chr\(){_NUMBER}\b){{3,}}")
_PARTS = re.compile(r'"[\w.:/-]{1,12}"(?:, ?"[\w.:/-]{1,12}"){1,40}')
_CODINGS: tuple[Callable[[str], bytes], ...] = (
    bytes.fromhex,
    lambda text: base64.b64decode(text + "=" * (-len(text) % 4), validate=True),
    base64.b32decode,
    base64.b85decode,
)


def spelt_in_pieces(code: str) -> Iterator[str]:
    """The words that plain code holds as character codes, or as a list of their parts."""
    for run in _NUMBERS.findall(code):
        codes = re.findall(_NUMBER, run)
        yield "".join(chr(int(each, 16 if "x" in each else 10)) for each in codes)
    for run in _PARTS.findall(code):
        yield "".join(run.split('"')[1::2])


def decodings(value: str) -> Iterator[str]:
    if not SHORTEST <= len(value) <= LONGEST or " " in value:
        return
    yield value[::-1]
    yield codecs.decode(value, "rot13")
    for decode in _CODINGS:
        with suppress(ValueError):
            content = decode(value)
            with suppress(zlib.error):
                content = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(content, LONGEST)
            yield content.decode("ascii")
