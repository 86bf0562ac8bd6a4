"""Vectors of 64-bit words for the game loop. Nothing here checks bounds.

A vector takes `+ * & | ^ << >>` with another or with a number, all unsigned. It fills several
registers, so their long chains of multiplications overlap and share their constants, which in a
loop that LLVM vectorises by itself they do not. It compiles for any processor.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types

from baseout.model.compiling import intrinsic

Words = Any  # type checkers cannot follow numba's types

WIDTH = 16
GROUP = 4  # words, as many as a processor with AVX2 can reorder in one instruction

_WORD, _HALF = ir.IntType(64), ir.IntType(32)
_WORDS, _GROUP = ir.VectorType(_WORD, WIDTH), ir.VectorType(_WORD, GROUP)
_HALVES = ir.VectorType(_HALF, 2 * GROUP)
_PLACE_BITS = 4
_INSTRUCTIONS = {
    operator.add: "add",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}


class _Words(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Words")


@extending.register_model(_Words)
class _WordsModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _WORDS)  # type: ignore[no-untyped-call]


def _define(operation: Any, instruction: str) -> None:
    def result(left: Any, right: Any) -> Any:
        fits = isinstance(left, _Words) and isinstance(right, _Words | types.Integer)
        return left if fits else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_vectors(context, builder, signature, values))

    registry: Any = extending
    registry.type_callable(operation)(lambda _: result)
    for right in (_Words, types.Integer):
        registry.lower_builtin(operation, _Words, right)(emit)


for _operation, _instruction in _INSTRUCTIONS.items():
    _define(_operation, _instruction)


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """`array[at : at + WIDTH]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, _WORDS, *values), align=8)

    return _Words()(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, words: Any) -> Any:
    """`array[at : at + WIDTH] = words`, which may be one number."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector,) = _vectors(context, builder, signature, values, 2)
        builder.store(vector, _address(context, builder, array, _WORDS, *values[:2]), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, words), emit


@intrinsic
def where(_: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    """`np.where(flags, chosen, otherwise)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        test, *choices = _vectors(context, builder, signature, values)
        return builder.select(builder.icmp_unsigned("!=", test, _WORDS(None)), *choices)

    return _Words()(flags, chosen, otherwise), emit


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    """`np.minimum(left, right)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pair = _vectors(context, builder, signature, values)
        return builder.select(builder.icmp_signed("<", *pair), *pair)

    return _Words()(left, right), emit


@intrinsic
def small_product(_: Any, left: Any, right: Any) -> Any:
    """`left * right`, if that is under 2**32. AVX2 has no instruction for a larger product."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        halves, pair = (
            ir.VectorType(_HALF, 2 * WIDTH),
            _vectors(context, builder, signature, values),
        )
        return builder.bitcast(builder.mul(*(builder.bitcast(v, halves) for v in pair)), _WORDS)

    return _Words()(left, right), emit


@intrinsic
def split(_: Any, words: Any, at: Any, flags: Any, front: Any, flagged: Any, back: Any) -> Any:
    """Sort a `GROUP` of words from `words[at]` by whether they have any of the flags.

    Those without are written from `words[front]` on, and their number is returned. The others end
    just before `flagged[back]`. A whole group is overwritten at each place.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source, at, flags, front, others, back = values
        group = builder.load(_address(context, builder, words, _GROUP, source, at), align=8)
        marks = builder.and_(group, _repeated(builder, flags, _GROUP))
        clear = builder.icmp_unsigned("==", marks, _GROUP(None))
        mask = builder.zext(builder.bitcast(clear, ir.IntType(GROUP)), _WORD)
        moved = _reordered(context, builder, builder.bitcast(group, _HALVES), mask)
        end = builder.sub(back, _WORD(GROUP))
        builder.store(moved, _address(context, builder, words, _HALVES, source, front), align=8)
        builder.store(moved, _address(context, builder, flagged, _HALVES, others, end), align=8)
        return builder.ctpop(mask)

    index = types.int64
    return index(words, index, index, index, flagged, index), emit


def _reordered(context: Any, builder: Any, halves: Any, mask: Any) -> Any:
    """A group with the words of the mask first. LLVM knows this pattern as one permutation."""
    places = range(_HALVES.count)
    orders = (sorted(places, key=lambda half: ~bits >> half // 2 & 1) for bits in range(2**GROUP))
    packed = [sum(half << _PLACE_BITS * i for i, half in enumerate(order)) for order in orders]
    table = ir.Constant.literal_array(list(map(_HALF, packed)))
    table = context.insert_unique_const(builder.module, "orders", table)
    order = _repeated(builder, builder.load(builder.gep(table, [_HALF(0), mask])), _HALVES)
    order = builder.lshr(order, _HALVES([_PLACE_BITS * i for i in places]))
    order, moved = builder.and_(order, _HALVES(places[-1])), _HALVES(None)
    for place in map(_HALF, places):
        half = builder.extract_element(halves, builder.extract_element(order, place))
        moved = builder.insert_element(moved, half, place)
    return moved


def _vectors(context: Any, builder: Any, signature: Any, values: Any, first: int = 0) -> list[Any]:
    """The arguments from the `first` on, with each number repeated to fill a vector."""
    return [
        value
        if isinstance(kind, _Words)
        else _repeated(builder, context.cast(builder, value, kind, types.int64), _WORDS)
        for value, kind in zip(values[first:], signature.args[first:], strict=True)
    ]


def _repeated(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), number, _HALF(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_HALF, vector.count)(None))


def _address(context: Any, builder: Any, kind: Any, vector: Any, array: Any, at: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())
