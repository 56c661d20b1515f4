"""Scans, reductions, compaction and the heap check."""

import math
from typing import Any, Literal, cast

from peakline import _native
from peakline._arguments import INTEGERS, NUMBERS, Array, choose, require_shape, take, take_vector
from peakline._places import place_of


def scan(x: Array, *, exclusive: bool = False) -> Array:
    """The running sums of a vector, in its own type. Integer sums wrap.

    [3, 1, 4] gives [3, 4, 8], or [0, 3, 4] if `exclusive`.
    """
    with place_of(x) as place:
        values = place.dense(take_vector(place, x, "x", NUMBERS))
        sums = place.empty(values.shape, place.dtype(values))
        place.call(_native.scan, values, sums, bool(exclusive))
        return cast(Array, sums)


def reduce(x: Array, op: Literal["sum", "min", "max"] = "sum") -> Array:
    """The sum, minimum or maximum of all elements, as an array with no axes and the type of `x`.

    Integer sums wrap, and a NaN anywhere gives NaN.
    """
    operation = choose(_native.ReduceOp, op, "op")
    with place_of(x) as place:
        values = place.dense(take(place, x, "x", NUMBERS))
        if op != "sum":
            require_shape(0 not in values.shape, values, "x", f"have an element to have a {op}")
        result = place.empty((), place.dtype(values))
        place.call(_native.reduce, values, result, operation)
        return cast(Array, result)


def compact(x: Array, mask: Any) -> Array:
    """The elements whose place in `mask` is not zero, in order: `x[mask]`.

    It waits for the device, since the result's length depends on the data.
    """
    with place_of(x, mask) as place:
        values = place.dense(take(place, x, "x", NUMBERS))
        flags = take(place, mask, "mask", ("bool", *INTEGERS))
        shape = tuple(values.shape)
        require_shape(tuple(flags.shape) == shape, flags, "mask", f"have that of x, {shape}")
        is_bytes = place.dtype(flags) in ("int8", "uint8")
        flags = place.dense(flags, None if is_bytes else "bool")
        kept = place.empty((math.prod(shape),), place.dtype(values))
        count = place.empty((), "int64")
        place.call(_native.compact, values, flags, kept, count)
        kept = kept[: int(count)]
        # A short view would keep all of the room alive.
        return cast(Array, kept if 4 * len(kept) >= math.prod(shape) else place.copy(kept))


def is_heap(x: Array, *, largest: bool = True) -> Array:
    """Whether a vector is a binary heap, as a Boolean array with no axes.

    The root is the largest element, or without `largest` the smallest, as in `heapq`.
    """
    with place_of(x) as place:
        values = place.dense(take_vector(place, x, "x", NUMBERS))
        answer = place.empty((), "bool")
        place.call(_native.is_heap, values, answer, bool(largest))
        return cast(Array, answer)
