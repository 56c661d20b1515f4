import hashlib
import itertools

import numpy as np
import pytest

import peakline


@pytest.mark.parametrize(
    ("dtype", "result", "error"),
    [
        ("complex64", "complex64", 1e-4),
        ("complex128", "complex128", 1e-12),
        ("float32", "complex64", 1e-4),
    ],
)
@pytest.mark.parametrize("shape", [(256,), (2, 3, 101), (0, 8)])
def test_fft_takes_the_last_axis_and_ifft_undoes_it(on, random, dtype, result, error, shape):
    x = random.normal(size=shape) + (1j * random.normal(size=shape) if "complex" in dtype else 0)
    x = x.astype(dtype)
    spectrum = peakline.fft(on(x))
    assert on.back(spectrum).dtype == result
    np.testing.assert_allclose(on.back(spectrum), np.fft.fft(x.astype(complex)), atol=error)
    np.testing.assert_allclose(on.back(peakline.ifft(spectrum)), x, atol=error)


def test_fft_of_a_transposed_conjugate(on, random):
    x = random.normal(size=(16, 4)) + 1j * random.normal(size=(16, 4))
    found = on.back(peakline.fft(on(x).conj().T))
    np.testing.assert_allclose(found, np.fft.fft(x.conj().T), atol=1e-12)


@pytest.mark.parametrize("shape", [(1, 1), (70, 70), (2, 3, 9, 9), (0, 4, 4), (0, 0)])
def test_lu_factors_row_major_matrices(on, random, shape):
    a = random.normal(size=shape)
    given = on(a)
    factors, pivots = map(on.back, peakline.lu(given))
    assert (factors.shape, pivots.shape, pivots.dtype) == (shape, shape[:-1], np.int32)
    on.assert_equal(given, a)
    for index in np.ndindex(shape[:-2]):
        swapped = a[index].copy()
        for row, other in enumerate(pivots[index] - on.is_torch):
            swapped[[row, other]] = swapped[[other, row]]
        lower = np.tril(factors[index], -1) + np.eye(shape[-1])
        np.testing.assert_allclose(lower @ np.triu(factors[index]), swapped, atol=1e-12)
        assert (abs(lower) <= 1).all()


def test_lu_is_what_the_framework_gives(on, random):
    if on.name == "cupy":
        pytest.skip("CuPy follows SciPy, and takes seconds to load its solver")
    linalg = on.framework.linalg if on.is_torch else pytest.importorskip("scipy.linalg")
    a = random.normal(size=(12, 12))
    theirs = linalg.lu_factor(on(a).cpu() if on.is_torch else a)
    factors, pivots = peakline.lu(on(a))
    np.testing.assert_allclose(on.back(factors), theirs[0], atol=1e-12)
    on.assert_equal(pivots, np.asarray(theirs[1]))


def digest(message):
    return np.frombuffer(hashlib.md5(bytes(message)).digest(), "uint8")


@pytest.mark.parametrize("length", [0, 55, 200])
def test_md5_of_rows(on, random, length):
    messages = random.integers(0, 256, (40, length), "uint8")
    on.assert_equal(peakline.md5(on(messages)), np.array([digest(row) for row in messages]))


def test_md5_of_ranges(on, random):
    data = random.integers(0, 256, 300, "uint8")
    offsets = [1, 1, 65, 130, 300]
    expected = np.array([digest(data[start:end]) for start, end in itertools.pairwise(offsets)])
    on.assert_equal(peakline.md5(on(data), offsets), expected)


def test_md5_of_bytes():
    assert peakline.md5(b"abc").tobytes().hex() == "900150983cd24fb0d6963f7d28e17f72"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: peakline.fft(np.zeros((3, 0))), ValueError, "length"),
        (lambda: peakline.fft(np.array(1.0)), ValueError, "at least one axis"),
        (lambda: peakline.lu(np.zeros((2, 3))), ValueError, "two axes of one length"),
        (lambda: peakline.lu(np.zeros(3)), ValueError, "two axes of one length"),
        (lambda: peakline.lu(np.eye(2, dtype=complex)), TypeError, "complex128"),
        (lambda: peakline.md5(np.arange(4)), TypeError, "must be uint8"),
        (lambda: peakline.md5(b"abc", [0, 4]), ValueError, "from 0 to 3"),
        (lambda: peakline.md5(b"abc", [2, 1]), ValueError, "must not fall"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
