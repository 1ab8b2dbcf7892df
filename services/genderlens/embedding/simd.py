"""Whole rows of a matrix as values in vector registers, for numba.

numba's own loops pay for alias checks and remainders on every row, which at 100 dimensions costs
more than the arithmetic. Here a row's width is part of its type, so each operation unrolls into
generic LLVM vector instructions that any processor can run, and sums keep one fixed order.

numba's cache does not notice a change to this file: after one, touch cbow.py.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

intrinsic: Any = extending.intrinsic  # its type keeps the first parameter, which callers omit

_LANES = 8
_CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.FloatType(), _LANES)
_INT = ir.IntType(32)
_LIMIT = 6  # as in gensim, nothing is learnt from a score beyond this


def zeros(rows: int, columns: int) -> tuple[NDArray[np.float32], NDArray[np.void]]:
    """A matrix, and the same memory as the padded, aligned rows that `load` and `store` take."""
    width = -(-columns // _LANES) * _LANES
    memory = np.zeros(rows * width + _CACHE_LINE, dtype=np.float32)
    flat = memory[-memory.ctypes.data % _CACHE_LINE // memory.itemsize :][: rows * width]
    return flat.reshape(rows, width)[:, :columns], flat.view([("row", np.float32, width)])


class _Row(types.Type):
    def __init__(self, size: int) -> None:
        self.vectors = -(-size // (4 * _LANES))
        super().__init__(f"Row({self.vectors})")


@register_model(_Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: _Row) -> None:
        super().__init__(manager, row, ir.ArrayType(_VECTOR, row.vectors))


def _operation(signature: Any, emit: Callable[..., Any]) -> Any:
    """What `intrinsic` wants, from a function of the builder and the arguments (arrays' data)."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        result = emit(builder, *arguments)
        return cgutils.pack_array(builder, result) if isinstance(result, list) else result

    return signature, generate


def _start(builder: Any, data: Any, index: Any, kind: Any = _VECTOR) -> Any:
    return builder.bitcast(builder.gep(data, [index]), kind.as_pointer())


def _addresses(builder: Any, data: Any, index: Any, rows: Any) -> list[Any]:
    first = _start(builder, data, index)
    return [builder.gep(first, [_INT(i)]) for i in range(_Row(rows.dtype.size).vectors)]


def _shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, _LANES)(lanes))


def _spread(builder: Any, number: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(number.type, _LANES)(None), number, _INT(0))
    return _shuffle(builder, vector, vector, [0] * _LANES)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{_LANES}f32")
    return builder.call(function, [a, b, c])


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    """rows[index]"""

    def emit(builder: Any, data: Any, i: Any) -> Any:
        return [builder.load(address) for address in _addresses(builder, data, i, rows)]

    return _operation(_Row(rows.dtype.size)(rows, types.intp), emit)


@intrinsic
def store(_: Any, rows: Any, index: Any, row: Any) -> Any:
    """rows[index] = row"""

    def emit(builder: Any, data: Any, i: Any, value: Any) -> None:
        for n, address in enumerate(_addresses(builder, data, i, rows)):
            builder.store(builder.extract_value(value, n), address)

    return _operation(types.none(rows, types.intp, row), emit)


@intrinsic
def increase(_: Any, rows: Any, index: Any, row: Any) -> Any:
    """rows[index] += row, a vector at a time: the registers do not hold two rows."""

    def emit(builder: Any, data: Any, i: Any, x: Any) -> None:
        for n, address in enumerate(_addresses(builder, data, i, rows)):
            builder.store(builder.fadd(builder.extract_value(x, n), builder.load(address)), address)

    return _operation(types.none(rows, types.intp, row), emit)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching array[index] into the cache."""
    size = array.dtype.size if isinstance(array.dtype, types.Record) else 1

    def emit(builder: Any, data: Any, i: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        first = _start(builder, data, i, ir.IntType(8))
        for offset in range(0, size, _CACHE_LINE):  # to read; keep it close; data
            builder.call(function, [builder.gep(first, [_INT(offset)]), *map(_INT, (0, 3, 1))])

    return _operation(types.none(array, types.intp), emit)


@intrinsic
def scale(_: Any, factor: Any, row: Any) -> Any:
    """factor * row"""

    def emit(builder: Any, a: Any, x: Any) -> Any:
        a = _spread(builder, a)
        return [builder.fmul(a, vector) for vector in cgutils.unpack_tuple(builder, x)]

    return _operation(row(types.float32, row), emit)


@intrinsic
def add(_: Any, left: Any, right: Any) -> Any:
    """left + right"""

    def emit(builder: Any, *rows: Any) -> Any:
        return list(map(builder.fadd, *(cgutils.unpack_tuple(builder, row) for row in rows)))

    return _operation(left(left, right), emit)


def _words(builder: Any, data: Any, index: Any, targets: Any) -> list[Any]:
    first = _start(builder, data, index, _INT)
    return [builder.load(builder.gep(first, [_INT(k)])) for k in range(targets.dtype.size // 4)]


def _sums(builder: Any, vectors: list[Any]) -> Any:
    """Up to eight vectors' sums, as the lanes of one."""
    vectors = vectors + [_VECTOR(None)] * (_LANES - len(vectors))
    neighbours, halves = ([0, 2, 8, 10, 4, 6, 12, 14], 1), ([0, 1, 2, 3, 8, 9, 10, 11], 4)
    for lanes, gap in (neighbours, neighbours, halves):
        partners = [lane + gap for lane in lanes]
        vectors = [
            builder.fadd(_shuffle(builder, a, b, lanes), _shuffle(builder, a, b, partners))
            for a, b in zip(vectors[::2], vectors[1::2], strict=True)
        ]
    return vectors[0]


def _residuals(builder: Any, truth: list[float], x: Any) -> Any:
    """truth - logistic(x), by a Padé approximant: within 0.0002 up to _LIMIT, and 0 from there."""

    def polynomial(*coefficients: float) -> Any:
        terms = (_VECTOR(float(coefficient)) for coefficient in coefficients)
        return functools.reduce(lambda a, b: _multiply_add(builder, a, square, b), terms)

    square = builder.fmul(x, x)
    odd = builder.fdiv(builder.fmul(x, polynomial(1, 420, 15120)), polynomial(60, 6720, 60480))
    residuals = builder.fsub(_VECTOR([value - 0.5 for value in truth]), odd)
    within = builder.fcmp_ordered("<", square, _VECTOR(float(_LIMIT**2)))
    return builder.select(within, residuals, _VECTOR(None))


@intrinsic
def gradients(_: Any, rows: Any, targets: Any, index: Any, hidden: Any) -> Any:
    """[1, 0, 0, ...] - logistic(rows[targets[index]] @ hidden[0]); 0 where the first recurs."""

    def emit(builder: Any, data: Any, numbers: Any, i: Any, x: Any) -> Any:
        words = _words(builder, numbers, i, targets)
        starts = [_start(builder, data, word) for word in words]
        sums = [cgutils.alloca_once_value(builder, _VECTOR(None)) for _ in words]
        with cgutils.for_range(builder, _INT(_Row(rows.dtype.size).vectors)) as loop:
            vector = builder.load(builder.gep(_start(builder, x, _INT(0)), [loop.index]))
            for start, total in zip(starts, sums, strict=True):
                part = builder.load(builder.gep(start, [loop.index]))
                builder.store(_multiply_add(builder, vector, part, builder.load(total)), total)
        results = []
        for first in range(0, len(words), _LANES):
            scores = _sums(builder, [builder.load(total) for total in sums[first : first + _LANES]])
            truth = [float(first + lane == 0) for lane in range(_LANES)]
            negatives = ir.VectorType(_INT, _LANES)(-1)
            for k in range(max(first, 1), min(first + _LANES, len(words))):
                negatives = builder.insert_element(negatives, words[k], _INT(k - first))
            differs = builder.icmp_unsigned("!=", negatives, _spread(builder, words[0]))
            results.append(
                builder.select(differs, _residuals(builder, truth, scores), _VECTOR(None))
            )
        return results

    return _operation(_Row(targets.dtype.size)(rows, targets, types.intp, hidden), emit)


@intrinsic
def exchange(_: Any, rows: Any, targets: Any, index: Any, steps: Any, hidden: Any) -> Any:
    """Add step * hidden[0] to each target's row, and leave the sum of step * row in hidden[0]."""

    def emit(builder: Any, data: Any, numbers: Any, i: Any, lanes: Any, x: Any) -> None:
        starts = [_start(builder, data, word) for word in _words(builder, numbers, i, targets)]
        factors = [
            _shuffle(builder, vector, vector, [lane] * _LANES)
            for vector in cgutils.unpack_tuple(builder, lanes)
            for lane in range(_LANES)
        ]
        with cgutils.for_range(builder, _INT(_Row(rows.dtype.size).vectors)) as loop:
            place = builder.gep(_start(builder, x, _INT(0)), [loop.index])
            vector, total = builder.load(place), _VECTOR(None)
            for start, factor in zip(starts, factors, strict=False):
                address = builder.gep(start, [loop.index])
                part = builder.load(address)
                total = _multiply_add(builder, factor, part, total)
                builder.store(_multiply_add(builder, factor, vector, part), address)
            builder.store(total, place)

    return _operation(types.none(rows, targets, types.intp, steps, hidden), emit)
