"""Whole rows of a matrix as values in vector registers, for numba.

numba's own loops pay for alias checks and remainders on every row, which at 100 dimensions costs
more than the arithmetic. Here a row's width is part of its type, so each operation unrolls into
generic LLVM vector instructions that any processor can run, and sums keep one fixed order.

numba's cache does not notice a change to this file: after one, touch cbow.py.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

_LANES = 8
_CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.FloatType(), _LANES)
_INT = ir.IntType(32)


def zeros(rows: int, columns: int) -> tuple[NDArray[np.float32], NDArray[np.void]]:
    """A matrix, and the same memory as the padded, aligned rows that `load` and `store` take."""
    width = -(-columns // _LANES) * _LANES
    memory = np.zeros(rows * width + _CACHE_LINE, dtype=np.float32)
    flat = memory[-memory.ctypes.data % _CACHE_LINE // memory.itemsize :][: rows * width]
    return flat.reshape(rows, width)[:, :columns], flat.view([("row", np.float32, width)])


class _Row(types.Type):
    def __init__(self, size: int) -> None:
        self.vectors = size // (4 * _LANES)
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


def _addresses(builder: Any, data: Any, index: Any, rows: Any) -> list[Any]:
    first = builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())
    return [builder.gep(first, [_INT(i)]) for i in range(_Row(rows.dtype.size).vectors)]


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _spread(builder: Any, number: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_VECTOR(None), number, _INT(0)), [0] * _LANES)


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
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching array[index] into the cache."""
    size = array.dtype.size if isinstance(array.dtype, types.Record) else 1

    def emit(builder: Any, data: Any, i: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        first = builder.bitcast(builder.gep(data, [i]), cgutils.voidptr_t)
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
def add(_: Any, base: Any, factor: Any, row: Any) -> Any:
    """base + factor * row"""

    def emit(builder: Any, y: Any, a: Any, x: Any) -> Any:
        a = _spread(builder, a)
        pairs = zip(cgutils.unpack_tuple(builder, x), cgutils.unpack_tuple(builder, y), strict=True)
        return [_multiply_add(builder, a, *pair) for pair in pairs]

    return _operation(row(base, types.float32, row), emit)


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    """left @ right"""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        even = odd = _VECTOR(None)  # two sums, so that each waits on half as many products
        for n in range(left.vectors):
            a, b = builder.extract_value(x, n), builder.extract_value(y, n)
            even, odd = odd, _multiply_add(builder, a, b, even)
        total = builder.fadd(even, odd)
        while half := total.type.count // 2:
            lanes = list(range(2 * half))
            halves = _shuffle(builder, total, lanes[:half]), _shuffle(builder, total, lanes[half:])
            total = builder.fadd(*halves)
        return builder.extract_element(total, _INT(0))

    return _operation(types.float32(left, right), emit)
