"""FFT, LU and MD5."""

import functools
from typing import Any, cast

from peakline import _native
from peakline._arguments import INTEGERS, NUMBERS, Array, require_shape, take_rows, take_vector
from peakline._places import TorchPlace, place_of

_fft_plan = functools.lru_cache(maxsize=32)(_native.FftPlan)


def fft(x: Array) -> Array:
    """The discrete Fourier transform along the last axis, as `numpy.fft.fft` gives it.

    complex64 and float32 give complex64, and other types complex128.
    """
    return cast(Array, _transform(x, inverse=False))


def ifft(x: Array) -> Array:
    """The inverse of `fft`, so divided by the length."""
    return cast(Array, _transform(x, inverse=True))


def _transform(x: Any, *, inverse: bool) -> Any:
    with place_of(x) as place:
        signal = take_rows(place, x, "x", ("complex64", "complex128", *NUMBERS))
        is_double = place.dtype(signal) not in ("complex64", "float32")
        dtype = "complex128" if is_double else "complex64"
        length = signal.shape[-1]
        plan = _fft_plan(place.device, is_double, length)
        spectrum = place.empty(signal.shape, dtype)
        place.call(_native.fft, plan, place.dense(signal, dtype), spectrum, inverse)
        if inverse:
            spectrum *= 1 / length
        return spectrum


def lu(a: Array) -> tuple[Array, Array]:
    """The LU factors and the pivots of each square matrix in the last two axes.

    They are what the framework's own `lu_factor` gives and its `lu_solve` takes: step i swapped
    row i with row `pivots[i]`, which counts from 0 as in SciPy and CuPy, but from 1 for PyTorch.
    A singular matrix has a zero on the factors' diagonal. Integers are taken as float64.
    """
    with place_of(a) as place:
        matrices = take_rows(place, a, "a", NUMBERS)
        *batch, n = matrices.shape
        require_shape(batch[-1:] == [n], matrices, "a", "end in two axes of one length")
        dtype = "float32" if place.dtype(matrices) == "float32" else "float64"
        columns = place.copy(matrices.swapaxes(-1, -2), dtype)
        pivots = place.empty(tuple(batch), "int32")
        if 0 not in batch:
            place.call(_native.lu, columns, n, pivots, place.empty(tuple(batch[:-1]), "int32"))
        if not isinstance(place, TorchPlace):
            pivots -= 1
        return columns.swapaxes(-1, -2), pivots


def md5(data: Any, offsets: Any = None) -> Any:
    """The MD5 digest of each message, as 16 uint8 along the last axis.

    `data` is uint8 or `bytes`, and its last axis is a message. With `offsets` it is a vector, and
    message i is `data[offsets[i]:offsets[i + 1]]`.
    """
    with place_of(data, offsets) as place:
        if offsets is None:
            messages = place.dense(take_rows(place, data, "data", ("uint8",)))
            *batch, length = messages.shape
            digests = place.empty((*batch, 16), "uint8")
            place.call(_native.md5_of_rows, messages, length, digests)
            return digests
        messages = place.dense(take_vector(place, data, "data", ("uint8",)))
        bounds = place.dense(take_vector(place, offsets, "offsets", INTEGERS), "int64")
        require_shape(len(bounds) > 0, bounds, "offsets", "have one more entry than messages")
        # On a GPU, looking would mean waiting. The kernel keeps within the data there.
        if place.device == "cpu" and (
            bounds[0] < 0 or bounds[-1] > len(messages) or (bounds[1:] < bounds[:-1]).any()
        ):
            raise ValueError(f"offsets must not fall, and must be from 0 to {len(messages)}")
        digests = place.empty((len(bounds) - 1, 16), "uint8")
        place.call(_native.md5_of_ranges, messages, bounds, digests)
        return digests
