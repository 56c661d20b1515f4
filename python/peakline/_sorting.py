"""Sorting and top-k. A NaN counts as larger than every number."""

import math
import operator
from typing import Any, NamedTuple, TypeVar, cast

from peakline import _native
from peakline._arguments import WIDE_NUMBERS, Array, require_shape, take_rows, take_vector
from peakline._places import Place, place_of

Values = TypeVar("Values")

# From this length a row fills the device well enough to be sorted by a call of its own.
_LONG_ROW = {"cpu": 1 << 10, "cuda": 1 << 20}


class TopK(NamedTuple):
    values: Any
    indices: Any
    """Places along the last axis, as int64."""


def sort(x: Array, *, descending: bool = False) -> Array:
    """The values in order along the last axis."""
    with place_of(x) as place:
        keys = take_rows(place, x, "x", WIDE_NUMBERS)
        rows, length = math.prod(keys.shape[:-1]), keys.shape[-1]
        if rows > 1 and length < _LONG_ROW[place.device.partition(":")[0]]:
            return cast(Array, _sort_short_rows(place, keys, bool(descending)))
        keys = place.dense(keys)
        ordered = place.empty(keys.shape, place.dtype(keys))
        sources, targets = keys.reshape(rows, length), ordered.reshape(rows, length)
        for row in range(rows):
            place.call(_native.sort, sources[row], targets[row], bool(descending))
        return cast(Array, ordered)


def _sort_short_rows(place: Place, keys: Any, descending: bool) -> Any:
    """Sorts all the rows as one, and then gathers each row's keys by a stable sort."""
    ordered = place.copy(keys)
    count = math.prod(keys.shape)
    if count > 0:
        row_of_key = place.arange(count, "int32" if count < 1 << 31 else "int64")
        row_of_key //= keys.shape[-1]
        place.call(_native.sort_pairs, ordered, row_of_key, descending)
        place.call(_native.sort_pairs, row_of_key, ordered, False)
    return ordered


def sort_pairs(keys: Array, values: Values, *, descending: bool = False) -> tuple[Array, Values]:
    """A vector of keys in order, and the values in the same order. Equal keys keep theirs."""
    with place_of(keys, values) as place:
        new_keys = place.copy(take_vector(place, keys, "keys", WIDE_NUMBERS))
        new_values = place.copy(take_vector(place, values, "values", WIDE_NUMBERS))
        count = len(new_keys)
        require_shape(len(new_values) == count, new_values, "values", f"be as keys, ({count},)")
        place.call(_native.sort_pairs, new_keys, new_values, bool(descending))
        return new_keys, new_values


def top_k(x: Any, k: int, *, largest: bool = True, sorted: bool = True) -> TopK:
    """The `k` largest values along the last axis and their indices, the largest first.

    A tie goes to the lowest index. Without `sorted` the order is not promised.
    """
    k = operator.index(k)
    with place_of(x) as place:
        scores = place.dense(take_rows(place, x, "x", WIDE_NUMBERS))
        *batch, length = scores.shape
        if not 0 <= k <= length:
            raise ValueError(f"k is {k}; it must be from 0 to the last axis's length, {length}")
        values = place.empty((*batch, k), place.dtype(scores))
        indices = place.empty((*batch, k), "int64")
        rows = math.prod(batch)
        place.call(_native.top_k, scores, rows, k, values, indices, bool(largest), bool(sorted))
        return TopK(values, indices)
