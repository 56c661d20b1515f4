import numpy as np
import pytest

import peakline

X = np.arange(100.0)


def measure(call, job, **options):
    """The rows by implementation. The jobs state no bytes, so that no peak is measured."""
    rows = peakline.benchmark("sort", call, job, samples=2, quiet=True, **options)
    return {row["implementation"]: row for row in rows}


def test_only_a_right_answer_gets_a_figure(on):
    x = on(X)

    def broken(x):
        raise KeyError("oops")

    def absent(x):
        raise NotImplementedError("not here")

    calls = {"right": lambda x: x + x, "wrong": lambda x: x, "broken": broken, "absent": absent}
    calls["idle"] = on.framework.empty_like
    rows = measure(calls, peakline.Job(args=(x,), expected=2 * X, items=100))
    assert (rows["right"]["status"], rows["right"]["device"]) == ("ok", on.device)
    assert rows["right"]["value"] == pytest.approx(100 / rows["right"]["seconds"])
    assert rows["wrong"]["reason"] == "element 1 is 1.0, not 2.0"
    assert rows["broken"]["reason"] == "KeyError: 'oops'"
    statuses = {name: row["status"] for name, row in rows.items() if row["seconds"] is None}
    assert statuses == {"wrong": "wrong", "idle": "wrong", "broken": "failed", "absent": "skipped"}


def test_outputs_are_poisoned(on):
    x, out = on(np.arange(9)), on(np.arange(9))
    calls = {"copy": lambda: out.__setitem__(..., x), "idle": lambda: None}
    rows = measure(calls, peakline.Job(outputs=out, expected=np.arange(9)))
    assert (rows["copy"]["status"], rows["idle"]["status"]) == ("ok", "wrong")


@pytest.mark.parametrize("mode", ["cold", "warm"])
def test_an_overwritten_input_is_restored(mode):
    x = X.copy()
    job = peakline.Job(args=(x, 1), restore=lambda: np.copyto(x, X), outputs=x, expected=X + 1)
    (row,) = measure(lambda x, step: x.__iadd__(step), job, mode=mode).values()
    assert (row["status"], row["mode"], row["implementation"]) == ("ok", mode, "python")


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"expected": X * 1.001, "rtol": 0.01}, None),
        ({"expected": X * 1.1, "rtol": 0.01}, "element 1 is 1.0, not 1.1"),
        ({"expected": X[1:]}, "the shape is (100,), not (99,)"),
        ({"expected": (X, X)}, "the answer is not a tuple of 2 arrays"),
        ({"check": lambda x: np.testing.assert_array_equal(x, X)}, None),
        ({"check": lambda x: x[3] == 4}, "the check returned False"),
        ({"check": lambda x: np.testing.assert_equal(x[3], 4)}, "Items are not equal"),
    ],
)
def test_checks(terms, reason):
    row = measure(X.copy, peakline.Job(**terms), store=False)["copy"]
    assert row["status"] == ("wrong" if reason else "ok")
    assert (reason or "") in (row["reason"] or "")


def sums(elements, mode="plain"):
    return peakline.Job(args=(np.ones(elements),), expected=elements)


def test_a_sweep_is_one_stored_run(store, capsys):
    axes = {"elements": np.array([4, 8]), "mode": "odd"}
    options = {"peers": {"numpy": np.sum}, "axes": axes, "samples": 2, "label": "first"}
    rows = peakline.benchmark("a[*]", peakline.reduce, sums, **options)
    assert [(row["elements"], row["role"]) for row in rows] == [
        (4, "own"),
        (4, "peer"),
        (8, "own"),
        (8, "peer"),
    ]
    assert (rows[0]["mode"], rows[0]["axis.mode"], rows[0]["number"]) == ("cold", "odd", 1)
    assert rows[1]["implementation_version"] == np.__version__
    assert "× numpy" in capsys.readouterr().out
    measure(np.sum, sums(1))
    measure(np.sum, sums(1), store=False)
    assert peakline.results("first") == peakline.results(1, store=store) == rows
    assert [row["number"] for row in peakline.results()] == [1, 1, 1, 1, 2]

    frame = pytest.importorskip("pandas").DataFrame(peakline.results(1))
    assert frame.pivot(index="elements", columns="implementation", values="seconds").shape == (2, 2)
    assert frame["seconds"].dtype == float


def test_results_of_an_empty_store_and_of_a_file(tmp_path):
    assert peakline.results() == []
    with pytest.raises(ValueError, match="absent"):
        peakline.results("absent")
    with pytest.raises(ValueError, match="cannot start with '-'"):
        peakline.results(-1)
    file = tmp_path / "run.json"
    file.write_text(
        '{"format": "peakline", "runs": [{"annotations": {"price": 3},'
        ' "results": [{"benchmark": "b", "seconds": {"median": 2}}]}]}'
    )
    (row,) = peakline.results(file)
    assert (row["seconds"], row["annotation.price"], row["number"]) == (2, 3, None)


def test_an_interruption_keeps_the_finished_cases():
    def call(x):
        if len(x) == 2:
            raise KeyboardInterrupt
        return x.sum()

    with pytest.raises(KeyboardInterrupt):
        measure(call, sums, axes={"elements": [1, 2, 3]})
    assert [row["elements"] for row in peakline.results("last")] == [1]


def test_a_store_that_fails_loses_nothing(store, monkeypatch):
    store.write_text("no database")
    with pytest.raises((ValueError, RuntimeError), match=r"store\.db"):
        measure(pytest.fail, sums(1), store=store)
    monkeypatch.setattr("tempfile.tempdir", str(store.parent))
    with pytest.warns(UserWarning, match="peakline import"):
        rows = measure(np.sum, sums(1))
    (rescued,) = store.parent.glob("peakline-*.json")
    assert peakline.results(rescued) == list(rows.values())


def test_work_is_not_timed_by_another_devices_clock(on_gpu):
    x = on_gpu(X)

    def refusal(call, job, **options):
        return measure({"call": call}, job, **options)["call"]["reason"]

    assert "but the device is cpu" in refusal(lambda: x + x, peakline.Job(expected=2 * X))
    assert "device is cuda:0" in refusal(X.copy, peakline.Job(expected=X), device="cuda:0")
    assert "name the benchmark's device" in refusal(
        lambda: x.__iadd__(0).size, peakline.Job(check=bool)
    )


def test_the_current_stream_is_timed(torch):
    x = torch.ones(1, device="cuda")

    def sleep(x):
        torch.cuda._sleep(2_000_000)
        return x

    with torch.cuda.stream(torch.cuda.Stream()):
        row = measure(sleep, peakline.Job(args=(x,), expected=[1]))["sleep"]
    assert row["seconds"] > 2_000_000 / 4e9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"job": sums(1), "axes": {"elements": [1, 2]}}, "job must be a function"),
        ({"axes": {"elements": []}}, "one or more values"),
        ({"axes": {"elements": [1, "a"]}}, "one or more values"),
        ({"axes": {"elements": [float("nan")]}}, "finite"),
        ({"peers": {"sum": np.sum}}, "both named 'sum'"),
        ({"device": "opencl:0"}, "'cpu' or such as"),
        ({"device": "cuda:99"}, "cuda:99"),
        ({"mode": "hot"}, "'cold' or 'warm'"),
        ({"samples": 0}, "from 1 to"),
        ({"job": lambda: peakline.Job(expected=1, flop_type="half")}, "'f32' or 'f64'"),
        ({"job": lambda: peakline.Job()}, "no figure without a check"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        peakline.benchmark("b", np.sum, **{"job": sums(1), **options})
