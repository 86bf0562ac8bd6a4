"""A tabulated game as one string, which `explorer_unpack.js` reads back.

The string is base64 of deflated bytes: the length of a JSON text, that text, and then the arrays.
In the JSON, an array is its shape, its step and where its bytes are. Each value is an integer
number of steps, with the sign as the lowest bit. The low bytes of all values come first, then each
higher byte in turn, because bytes of the same significance deflate far better together.
"""

import base64
import json

import numpy as np
from zlib_ng import zlib_ng

from baseout.model.arrays import Ints
from baseout.web.tabulation import Json
from baseout.web.tabulation.rounded import Factors, Rounded


def packed(game: Json, coarsening: float = 1.0) -> str:
    """`coarsening` multiplies the rounding step of factors and elastic arrays, to save space."""
    arrays = bytearray()
    layouts: dict[Rounded, Json] = {}

    def described(value: Rounded | Factors) -> Json:
        if isinstance(value, Factors):
            return vars(value.coarser(coarsening))
        if value not in layouts:
            step = value.step * coarsening if value.elastic else value.step
            planes = _byte_planes(Rounded(value.values, step))
            where = {"offset": len(arrays), "planes": len(planes)}
            layouts[value] = {"shape": value.values.shape, "step": step, **where}
            arrays.extend(planes.data)
        return layouts[value]

    text = json.dumps(game, default=described, separators=(",", ":"), allow_nan=False).encode()
    content = len(text).to_bytes(4, "little") + text + arrays
    return base64.b64encode(zlib_ng.compress(content)).decode()


def _byte_planes(array: Rounded) -> Ints:
    """[byte, number], without the high bytes that are all zero."""
    steps = array.steps.ravel()
    signed = np.asarray(2 * np.abs(steps) + (steps < 0), "<i8")
    used = (int(signed.max(initial=0)).bit_length() + 7) // 8
    return np.ascontiguousarray(signed.view(np.uint8).reshape(-1, 8).T[:used])
