"""Layouts, streams and threads."""

import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import peakline


@pytest.mark.parametrize(
    "view", [lambda x: x[3, 1:], lambda x: x[:, 2], lambda x: x.T, lambda x: x[::2, ::3]]
)
def test_strided_arrays(on, random, view):
    x = random.integers(0, 1000, (40, 50)).astype("float32")
    on.assert_equal(peakline.sort(view(on(x))), np.sort(view(x)))
    on.assert_equal(peakline.top_k(view(on(x)), 1).values, view(x).max(-1, keepdims=True))
    on.assert_equal(peakline.reduce(view(on(x))), view(x).sum())


@pytest.mark.parametrize(
    "make",
    [
        lambda x: x[::-1],
        lambda x: np.broadcast_to(x[7], x.shape),
        lambda x: np.frombuffer(x.tobytes(), x.dtype),
        lambda x: np.frombuffer(b"0" + x.tobytes(), x.dtype, offset=1),
        lambda x: x.astype(">i8"),
        lambda x: x.tolist(),
    ],
    ids=["reversed", "broadcast", "read-only", "misaligned", "big-endian", "list"],
)
def test_numpy_layouts(random, make):
    x = make(random.integers(0, 1000, 5000))
    np.testing.assert_array_equal(peakline.scan(x), np.cumsum(x))
    np.testing.assert_array_equal(peakline.sort(x), np.sort(x))


def test_a_dense_array_is_not_copied():
    x = np.ones(1 << 20)
    x.flags.writeable = False
    tracemalloc.start()
    peakline.reduce(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 10


class OtherArray:
    def __dlpack__(self): ...


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.ma.array([1, 2], mask=[0, 1]), "masked array"),
        (None, "not None"),
        ("12", "not '12'"),
        (np.array(["a"]), "dtype str"),
        (OtherArray(), "from_dlpack"),
    ],
)
def test_what_is_no_array_is_refused(value, message):
    with pytest.raises(TypeError, match=message):
        peakline.scan(value)


def test_the_gil_is_released(random):
    x = random.random(1 << 22)
    span = []

    def work():
        start = time.perf_counter()
        peakline.sort(x)
        span.extend([start, time.perf_counter()])

    worker = threading.Thread(target=work)
    worker.start()
    ticks = []
    while worker.is_alive():
        ticks.append(time.perf_counter())
        time.sleep(0.0002)
    start, end = span
    margin = (end - start) / 4
    assert any(start + margin < tick < end - margin for tick in ticks)


def test_threads_may_call_at_once(on, random):
    inputs = [random.integers(0, 1000, 30_000 + i) for i in range(8)]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda x: peakline.sort(peakline.scan(on(x))), inputs)
    for x, answer in zip(inputs, answers, strict=True):
        on.assert_equal(answer, np.cumsum(x))


def test_arrays_of_two_places_are_refused(on_gpu):
    with pytest.raises(ValueError, match=r"mask is a NumPy array on cpu.*on cuda:0"):
        peakline.compact(on_gpu(np.arange(3)), np.ones(3, bool))


def test_calls_follow_the_current_stream_and_do_not_wait(on_gpu, torch):
    cuda = on_gpu.framework.cuda
    stream = cuda.Stream() if on_gpu.is_torch else cuda.Stream(non_blocking=True)
    in_torch = stream if on_gpu.is_torch else torch.cuda.ExternalStream(stream.ptr)
    x, late = on_gpu(np.zeros(100_000, "int64")), on_gpu(np.arange(100_000))
    with cuda.stream(stream) if on_gpu.is_torch else stream:
        for source, cycles in [(on_gpu(np.ones(100_000, "int64")), 1), (late, 400_000_000)]:
            answer = None  # The first round loads the kernels and fills the pool.
            with torch.cuda.stream(in_torch):
                torch.cuda._sleep(cycles)
            x[...] = source
            answer = peakline.sort(peakline.scan(x))
        assert not in_torch.query()
        on_gpu.assert_equal(answer, np.cumsum(np.arange(100_000)))


def test_a_graph_can_capture_calls(torch):
    x = torch.zeros(100_000, device="cuda")
    peakline.top_k(x, 5)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        best = peakline.top_k(x, 5)
    for _ in range(2):
        x.normal_()
        graph.replay()
        assert best.values.equal(x.topk(5).values)


def test_scratch_memory_comes_from_the_framework_and_goes_back(torch):
    x = torch.randn(1 << 22, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    peakline.sort(x)
    assert torch.cuda.max_memory_allocated() - before >= 2 * x.nbytes
    assert torch.cuda.memory_allocated() == before


def test_tensors_with_flags():
    torch = pytest.importorskip("torch")
    x = torch.arange(5.0, requires_grad=True)
    assert peakline.scan(x).tolist() == [0, 1, 3, 6, 10]
    assert peakline.reduce(torch.tensor([2j]).conj().imag).item() == -2
    with pytest.raises(TypeError, match="bfloat16"):
        peakline.sort(x.bfloat16())
    with pytest.raises(TypeError, match="to_dense"):
        peakline.sort(x.detach().to_sparse())
