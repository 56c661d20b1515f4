"""Compares an answer with the expected one, on the host."""

from typing import Any

from peakline._places import NumPyPlace, place_if_array


def find_mismatch(found: Any, expected: Any, rtol: float, atol: float) -> str | None:
    """What is wrong, or None. A tuple holds several arrays. A NaN is never right."""
    if found is None:
        return "the call returned None; name the arrays that it writes in the Job's outputs"
    if not isinstance(expected, tuple):
        return _compare(_on_host(found), _on_host(expected), rtol, atol)
    if not isinstance(found, tuple | list) or len(found) != len(expected):
        return f"the answer is not a tuple of {len(expected)} arrays"
    for index, (part, expected_part) in enumerate(zip(found, expected, strict=True)):
        if mismatch := find_mismatch(part, expected_part, rtol, atol):
            return f"in array {index}, {mismatch}"
    return None


def _on_host(value: Any) -> Any:
    place = place_if_array(value)
    return place.to_numpy(value) if place else NumPyPlace().take(value, "the answer")


def _compare(found: Any, expected: Any, rtol: float, atol: float) -> str | None:
    numpy = NumPyPlace().framework
    if found.shape != expected.shape:
        return f"the shape is {found.shape}, not {expected.shape}"
    if rtol == 0 and atol == 0:
        is_right = found == expected
    else:
        is_right = numpy.isclose(found, expected, rtol=rtol, atol=atol)
    if is_right.all():
        return None
    first = int(numpy.argmin(is_right))
    return f"element {first} is {found.flat[first]}, not {expected.flat[first]}"
