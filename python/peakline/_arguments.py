"""Checks of arguments, whose messages name the cause."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, TypeVar

from peakline._places import Place

Array = TypeVar("Array")
"""A NumPy, PyTorch or CuPy array."""

Choice = TypeVar("Choice", bound=Enum)

INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
FLOATS = ("float32", "float64")
NUMBERS = INTEGERS + FLOATS
WIDE_NUMBERS = ("int32", "int64", "uint32", "uint64", *FLOATS)


def take(place: Place, value: Any, name: str, dtypes: Sequence[str]) -> Any:
    """An argument as an array of the place, with one of these types."""
    array = place.take(value, name)
    if place.dtype(array) not in dtypes:
        raise TypeError(f"{name} has dtype {place.dtype(array)}; it must be {_either(dtypes)}")
    return array


def take_vector(place: Place, value: Any, name: str, dtypes: Sequence[str]) -> Any:
    array = take(place, value, name, dtypes)
    require_shape(array.ndim == 1, array, name, "have one axis; reshape(-1) flattens it")
    return array


def take_rows(place: Place, value: Any, name: str, dtypes: Sequence[str]) -> Any:
    array = take(place, value, name, dtypes)
    require_shape(array.ndim >= 1, array, name, "have at least one axis")
    return array


def require_shape(is_right: bool, array: Any, name: str, demand: str) -> None:
    if not is_right:
        raise ValueError(f"{name} has shape {tuple(array.shape)}; it must {demand}")


def require_one_of(value: str, name: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; it must be {_either(list(map(repr, choices)))}")


def choose(choices: type[Choice], value: str, name: str) -> Choice:
    require_one_of(value, name, list(choices.__members__))
    return choices[value]


def _either(words: Sequence[str]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} or {words[-1]}"
