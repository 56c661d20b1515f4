import heapq

import numpy as np
import pytest

import peakline


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "uint64", "float32", "float64"])
def test_sums_keep_the_type(on, random, dtype):
    x = random.integers(0, 100, 50_001).astype(dtype)
    sums = np.cumsum(x, dtype=dtype)
    on.assert_equal(peakline.scan(on(x)), sums)
    on.assert_equal(peakline.scan(on(x), exclusive=True), sums - x)
    on.assert_equal(peakline.reduce(on(x)), sums[-1])


def test_reduce_takes_all_axes(on, random):
    x = random.normal(size=(7, 11, 13))
    on.assert_equal(peakline.reduce(on(x), "min"), x.min())
    on.assert_equal(peakline.reduce(on(x), "max"), x.max())
    on.assert_equal(peakline.reduce(on(np.float64(2.5))), np.float64(2.5))


@pytest.mark.parametrize("share", [0, 0.1, 0.9])
def test_compact_is_indexing_by_a_mask(on, random, share):
    x = random.normal(size=(100, 33)).astype("float32")
    mask = random.random(x.shape) < share
    on.assert_equal(peakline.compact(on(x), on(mask)), x[mask])
    on.assert_equal(peakline.compact(on(x), on(mask * 256)), x[mask])


def test_is_heap_in_both_orders(on, random):
    values = random.integers(0, 1000, 5000).tolist()
    heapq.heapify(values)
    x = np.array(values)
    on.assert_equal(peakline.is_heap(on(x), largest=False), True)
    on.assert_equal(peakline.is_heap(on(x)), False)
    on.assert_equal(peakline.is_heap(on(-x)), True)


@pytest.mark.parametrize("shape", [(30_000,), (3, 5, 70), (2, 3000)])
def test_sort_takes_the_last_axis(on, random, shape):
    x = random.normal(size=shape).astype("float32")
    x.flat[::17] = np.nan
    given = on(x)
    on.assert_equal(peakline.sort(given), np.sort(x))
    on.assert_equal(peakline.sort(given, descending=True), np.sort(x)[..., ::-1])
    on.assert_equal(given, x)


def test_sort_pairs_is_stable(on, random):
    keys = random.integers(0, 10, 20_000).astype("int32")
    given = on(keys)
    ordered, order = peakline.sort_pairs(given, on(np.arange(len(keys))))
    on.assert_equal(ordered, np.sort(keys))
    on.assert_equal(order, np.argsort(keys, kind="stable"))
    on.assert_equal(given, keys)


@pytest.mark.parametrize("shape", [(100_000,), (2, 3, 500)])
@pytest.mark.parametrize("largest", [True, False])
def test_top_k_is_best_first_and_ties_go_to_the_lowest_index(on, random, shape, largest):
    x = random.integers(0, 300, shape).astype("float32")
    order = np.argsort(-x if largest else x, kind="stable")[..., :40]
    values, indices = peakline.top_k(on(x), 40, largest=largest)
    on.assert_equal(indices, order)
    on.assert_equal(values, np.take_along_axis(x, order, -1))


def test_empty_arrays(on):
    x = np.zeros(0, "float32")
    on.assert_equal(peakline.scan(on(x)), x)
    on.assert_equal(peakline.sort(on(x)), x)
    on.assert_equal(peakline.compact(on(x), on(x > 0)), x)
    on.assert_equal(peakline.reduce(on(x)), np.float32(0))
    on.assert_equal(peakline.is_heap(on(x)), True)
    for shape, k in [((0,), 0), ((0, 5), 2), ((5, 0), 0), ((2, 5), 0)]:
        rows = np.zeros(shape, "float32")
        on.assert_equal(peakline.sort(on(rows)), rows)
        on.assert_equal(peakline.top_k(on(rows), k).values, rows[..., :k])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: peakline.scan(x.reshape(2, 3)), ValueError, r"shape \(2, 3\).*one axis"),
        (lambda x: peakline.scan(x[:1].reshape(())), ValueError, r"shape \(\)"),
        (lambda x: peakline.scan(x.astype("float16")), TypeError, "dtype float16.*or float64"),
        (lambda x: peakline.scan(x > 0), TypeError, "dtype bool"),
        (lambda x: peakline.reduce(x, "mean"), ValueError, "'sum', 'min' or 'max'"),
        (lambda x: peakline.reduce(x[:0], "max"), ValueError, "have an element"),
        (lambda x: peakline.compact(x, x[1:] > 0), ValueError, r"mask has shape \(5,\)"),
        (lambda x: peakline.compact(x, x), TypeError, "mask has dtype float64"),
        (lambda x: peakline.sort(x.astype("int8")), TypeError, "dtype int8"),
        (lambda x: peakline.sort(x[0]), ValueError, "at least one axis"),
        (lambda x: peakline.sort_pairs(x, x[1:]), ValueError, r"values has shape \(5,\)"),
        (lambda x: peakline.top_k(x, 7), ValueError, "k is 7"),
        (lambda x: peakline.top_k(x, -1), ValueError, "k is -1"),
        (lambda x: peakline.top_k(x, 2.0), TypeError, "integer"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call(np.arange(6.0))
