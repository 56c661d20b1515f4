"""The README's figures."""

from page import summary_table
from runs import Case, Json, Run
from words import against, rate_of, share_of_limit, table

RUN = "h100-cuda"
CHART = "docs/images/speed-ups.svg"
START = "<!-- `./dev figures` writes from here to the next comment. -->"
END = "<!-- End of the figures. -->"

LARGE = {"elements": 2**28}
CHAMBER = {"model": "tokamak.h5m", "rays": 80_000_000, "precision": "f64"}
ROWS: list[tuple[str, str, Json]] = [
    ("Copy 1 GiB", "peak.copy", {"bytes": 2**30}),
    ("Sum 2^28 i32", "reduce", LARGE | {"type": "i32"}),
    ("Scan 2^28 i32", "scan", LARGE | {"type": "i32"}),
    ("Compact 2^28 i32", "compact", LARGE | {"type": "i32"}),
    ("Sort 2^16 u32", "sort", {"type": "u32", "elements": 2**16, "input": "uniform"}),
    ("Sort 2^28 u32", "sort", LARGE | {"type": "u32", "input": "uniform"}),
    ("Sort 2^28 u64", "sort", LARGE | {"type": "u64", "input": "uniform"}),
    ("FFTs of length 512, f32", "fft", {"type": "f32", "length": 512}),
    ("FFTs of length 65536, f32", "fft", {"type": "f32", "length": 65536}),
    ("LU of order 8192, f64", "lu", {"type": "f64", "n": 8192, "batch": 1}),
    ("LU of 4096 matrices of order 128, f64", "lu", {"type": "f64", "n": 128, "batch": 4096}),
    ("Rays from a point in a CAD tokamak, f64", "ray.fire", CHAMBER | {"source": "point"}),
    ("The same from spread origins", "ray.fire", CHAMBER | {"source": "volume"}),
]


def headline_run(runs: list[Run]) -> Run:
    for run in runs:
        if run.name == RUN:
            return run
    raise ValueError(f"the README's figures come from results/{RUN}.json, which is missing")


def headline_row(job: str, case: Case) -> list[str]:
    speed_up = ""
    if case.is_compared:
        version = case.peers[0]["implementation_version"]
        speed_up = against(case, case.peers[0]) + (f" {version}" if version[:1].isdigit() else "")
    return [job, rate_of(case), share_of_limit(case), speed_up]


def with_figures(readme: str, runs: list[Run]) -> str:
    before, _, rest = readme.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"the README lacks the line {START} or, after it, {END}")
    run = headline_run(runs)
    rows = [
        headline_row(job, case)
        for job, benchmark, axes in ROWS
        for case in run.cases
        if case.benchmark == benchmark and axes.items() <= case.axes.items()
    ]
    parts = [
        table([run.title, "Rate:", "Of limit:", "Speed-up over the fastest peer"], rows),
        f"![The speed-up over the fastest peer in every case on that GPU]({CHART})",
        summary_table(runs),
    ]
    return "\n\n".join([before + START, *parts, END + after])
