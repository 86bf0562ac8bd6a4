"""Compiling and caching numba kernels. No other module uses numba's private interfaces.

Importing this imports numba, so it is imported only when a kernel is needed.

numba's own cache lies beside the source, misses a change to a function or a constant in another
file, and trusts whatever it reads. This one lies in the user's cache folder, is stamped with all
the source that a kernel can use, and is checksummed.

The gains stated below are median ratios of CPU time over 12 or more alternating runs of the jobs in
`benchmarks/`, with numba 0.68 on an AMD EPYC with AVX2.
"""

import hashlib
import os
import pickle
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import caching, cgutils, compiler, serialize
from numba.core.runtime import nrt

from baseout.model import LOADED_AT
from baseout.model.errors import logger
from baseout.model.folders import cache_folder

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_ROOT = Path(__file__).resolve().parents[1]
_KERNEL_FOLDERS = ("model", "exact", "sim")
_CACHE_LINE = 64  # bytes
_numba: Any = numba
_cgutils: Any = cgutils


def compiled(**options: Any) -> Callable[[Kernel], Kernel]:
    """`numba.njit`, free of the GIL and cached between runs."""

    def decorate(function: Kernel) -> Kernel:
        kernel = _numba.njit(nogil=True, error_model="numpy", **options)(function)
        kernel._cache = _KernelCache(f"{function.__module__}.{function.__name__}")
        return cast("Kernel", kernel)

    return decorate


def inlined(**options: Any) -> Callable[[Kernel], Kernel]:
    """For a helper of a kernel that allocates nothing and is not called from Python.

    With plain `njit` in its place, `optimal_play` takes 30% longer, all batting orders 6% (19%
    under a run cap), a game of real teams 7%, and the simulator 2% at most. Most of that is due to
    `forceinline`. Leaving out reference counts (`_nrt`) gives up to 6%. `no_cpython_wrapper` saves
    only compile time, about a fifth of it.
    """
    private = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True}
    return cast("Any", _numba.njit(nogil=True, error_model="numpy", **private, **options))  # type: ignore[no-any-return]


@_numba.extending.register_jitable  # type: ignore[untyped-decorator]
def aligned_empty(shape: tuple[int, ...], dtype: Any = np.float64) -> Any:
    """`np.empty` for 8-byte numbers, starting on a cache line so that no vector straddles two."""
    size = 1
    for length in shape:
        size *= length
    space = np.empty(size + _CACHE_LINE // 8, dtype)
    skipped = -np.intp(space.ctypes.data) % _CACHE_LINE // 8
    return space[skipped : skipped + size].reshape(shape)


class _KernelCache(caching.NullCache):
    """One file for each signature of a kernel, which a newer compilation overwrites."""

    def __init__(self, name: str) -> None:
        self.name, self.stamp = name, _source_stamp()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Running a kernel needs only numba's runtime. All that it can compile, which numba's own
        # cache loads at this point, takes as long to import as pandas.
        cast("Any", nrt.rtsys).initialize(target_context)
        with suppress(OSError, zlib.error):
            content = zlib.decompress(self._file(sig, target_context.codegen()).read_bytes())
            if content.startswith(self.stamp) and not _source_changed():
                parts = pickle.loads(content.removeprefix(self.stamp))
                return cast("Any", compiler.CompileResult)._rebuild(target_context, *parts)
        _announce()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if _source_changed():
            return
        content = self.stamp + cast("Any", serialize).dumps(cres._reduce())
        with suppress(OSError):  # without a cache, each run compiles afresh
            file = self._file(sig, cres.codegen)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(zlib.compress(content))

    def _file(self, signature: Any, codegen: Any) -> Path:
        settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
        key = repr((sys.prefix, signature, codegen.magic_tuple(), settings)).encode()
        return cache_folder() / "compiled" / f"{self.name}-{hashlib.sha256(key).hexdigest()[:16]}"


@cache
def _source_stamp() -> bytes:
    """A digest of the source and the libraries that kernels are compiled from."""
    versions = sys.version, _numba.__version__, llvmlite.__version__, np.__version__
    digest = hashlib.sha256(repr(versions).encode())
    for path in _source_files():
        digest.update(path.read_bytes())
    return digest.digest()


@cache
def _source_files() -> list[Path]:
    return [path for folder in _KERNEL_FOLDERS for path in sorted((_ROOT / folder).rglob("*.py"))]


def _source_changed() -> bool:
    """Whether this process may mix old and new code, which no stamp describes.

    It is asked each time, since kernels are imported late. A copy may keep a file's `st_mtime`.
    """
    try:
        found = [path.stat() for path in _source_files()]
    except OSError:
        return True
    now = time.time()
    return any(
        LOADED_AT < moment <= now for own in found for moment in (own.st_mtime, own.st_ctime)
    )


@cache
def _announce() -> None:
    logger.warning("Compiling for this machine; this happens once.")


# Vectors of eight floats, one for each set of occupied bases. Nothing here checks bounds.
#
# numba unrolls a loop of eight and leaves it scalar, but an LLVM vector takes one or two
# instructions on current processors and still compiles for any other. With the faster of tuples and
# plain loops in their place, all batting orders take 2.4 times as long (2.2 times under a run cap),
# and a game of real teams 6% longer.
WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)

# A kernel calls an intrinsic without its first parameter, which type checkers cannot follow.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


@extending.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`array[index]`, where the tuple `index` leaves only the last axis, of eight."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _Vector()(array, index), emit


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """`array[index] = vector`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=8)
        return context.get_dummy_value()

    return types.none(array, index, vector), emit


@intrinsic
def zeros(_: Any) -> Any:
    return _Vector()(), lambda *_: _VECTOR([0.0] * WIDTH)


@intrinsic
def add_times(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    """`total + factor * vector`, for one number `factor`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        factors = _VECTOR(None)
        for lane in range(WIDTH):
            factors = builder.insert_element(factors, values[1], ir.IntType(32)(lane))
        fused = ("contract",)
        return builder.fadd(values[0], builder.fmul(factors, values[2], flags=fused), flags=fused)

    return _Vector()(total, types.float64, vector), emit


@intrinsic
def add_products(_: Any, total: Any, left: Any, right: Any) -> Any:
    """`total + left * right`, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        fused = ("contract",)
        return builder.fadd(values[0], builder.fmul(*values[1:], flags=fused), flags=fused)

    return _Vector()(total, left, right), emit


@intrinsic
def lane_sum(_: Any, vector: Any) -> Any:
    """`vector.sum()`, by adding halves."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total, index = values[0], ir.IntType(32)
        for half in (4, 2, 1):
            lanes = (list(range(first, first + half)) for first in (0, half))
            masks = (ir.VectorType(index, half)(own) for own in lanes)
            total = builder.fadd(*(builder.shuffle_vector(total, total, mask) for mask in masks))
        return builder.extract_element(total, index(0))

    return types.float64(vector), emit


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, values[0])
    index = [
        context.cast(builder, value, value_type, types.intp)
        for value, value_type in zip(
            _cgutils.unpack_tuple(builder, values[1]), index_type, strict=True
        )
    ]
    first = [*index, context.get_constant(types.intp, 0)]
    pointer = _cgutils.get_item_pointer(context, builder, array_type, array, first)
    return builder.bitcast(pointer, _VECTOR.as_pointer())
