"""docs/figures.md."""

import statistics
from fnmatch import fnmatch

from runs import Case, Json, Run
from words import against, axes_text, rate_of, ratio, share_of_limit, table, time_of

INTRODUCTION = """\
<!-- `./dev figures` writes this page from results/*.json. Change tools/figures/, not the page. -->

# Figures

Every case of the [published runs](references.md). A time is a median with half of its 95% interval,
and its output was checked; [the method](method.md) says how. A speed-up is the peer's time over
ours in the same run, so under 1× we lose. Launch shapes are the built-in ones."""

# A heading, its benchmarks, and what a reader needs first. The last takes any that are left.
TOPICS = [
    ("Peaks", "peak.*", "[The peaks](peaks.md) says what each measures."),
    (
        "Primitives",
        "reduce scan transform_reduce arg_reduce compact is_heap",
        "See [the primitives](primitives.md).",
    ),
    (
        "Sorting and top-k",
        "sort sort_pairs top_k",
        "CUB before 3.2 has no top-k, so there that peer sorts. See [sorting](sorting.md).",
    ),
    ("FFT", "fft", "The error is relative, in the 2-norm. See [FFT](fft.md)."),
    ("LU", "lu", "See [LU](lu.md)."),
    ("MD5", "md5 md5.search", "`hash=partial` takes [shortcuts](md5.md#shortcuts)."),
    ("Julia", "julia", "See [the Julia set](julia.md)."),
    (
        "Rays",
        "ray.*",
        "The model `tokamak` is [generated](benchmarks.md#rays). `tokamak.h5m` is a CAD model with "
        "284,098\ntriangles in its chamber, and is not in the repository. Embree works in f32.",
    ),
    ("Allocators", "alloc", "A time is that of a whole [trace](allocators.md#the-benchmark)."),
    ("The ladder", "ladder.*", "[The ladder](ladder.md) explains the steps."),
    ("CUDA pieces", "pieces pieces.*", "See [the CUDA templates](cuda-templates.md)."),
    ("Others", "*", ""),
]

NOTED_COUNTERS = {
    "relative_error": "error",
    "utilisation": "utilisation",
    "misses": "lost",
    "lost": "lost",
    "worst_size_error": "worst error in a volume",
    "bytes_per_triangle": "bytes a triangle",
    "other_triangle": "other triangle",
    "worst_distance_error": "worst distance error",
}


class Labels:
    """Names a case by the axes in which its benchmark's cases differ."""

    def __init__(self, runs: list[Run]) -> None:
        self.common: dict[str, Json] = {}
        for case in (case for run in runs for case in run.cases):
            common = self.common.setdefault(case.benchmark, case.axes)
            for name in [name for name in common if case.axes.get(name) != common[name]]:
                del common[name]

    def of(self, case: Case) -> str:
        common = self.common[case.benchmark]
        axes = axes_text({name: value for name, value in case.axes.items() if name not in common})
        by = case.result["implementation"]
        return f"`{case.benchmark}` {axes}".strip() + ("" if by == "peakline" else f", by `{by}`")


def notes_on(case: Case) -> str:
    def value(result: Json, counter: str) -> str:
        number = result["counters"][counter]
        return f"{number:.3g}" if isinstance(number, float) else str(number)

    notes = []
    for counter, name in NOTED_COUNTERS.items():
        if counter in case.result["counters"]:
            peers = [peer for peer in case.peers if counter in peer["counters"]]
            theirs = ", ".join(f"{peer['implementation']} {value(peer, counter)}" for peer in peers)
            notes.append(f"{name} {value(case.result, counter)}" + (theirs and f" ({theirs})"))
    notes += [f"{peer['implementation']} {peer['status']}" for peer in case.faulty_peers]
    return "; ".join(notes + [flag.replace("_", " ") for flag in case.result.get("flags", [])])


def case_row(case: Case, labels: Labels) -> list[str]:
    speed_ups = [against(case, peer) for peer in case.peers] if case.is_compared else []
    if speed_ups and case.speed_up < 1:
        speed_ups[0] = f"**{speed_ups[0]}**"
    watts = case.result["counters"].get("power_watts")
    figures = [time_of(case), rate_of(case), share_of_limit(case), ", ".join(speed_ups)]
    return [labels.of(case), *figures, f"{watts:.0f} W" if watts else "", notes_on(case)]


def in_order(cases: list[Case]) -> list[Case]:
    """Benchmarks stay as they ran. Within one, sizes rise for each choice of the other axes."""
    benchmarks = list(dict.fromkeys(case.benchmark for case in cases))

    def place(case: Case) -> tuple[int, list[str], float, list[float]]:
        choices = [value for value in case.axes.values() if isinstance(value, str)]
        sizes = [value for value in case.axes.values() if not isinstance(value, str)]
        return benchmarks.index(case.benchmark), choices, case.axes.get("batch", 1), sizes

    return sorted(cases, key=place)


def topic_section(heading: str, note: str, benchmarks: list[str], runs: list[Run]) -> list[str]:
    labels = Labels(runs)
    common = [
        f"`{one}` {axes_text(labels.common[one])}" for one in benchmarks if labels.common[one]
    ]
    parts = [f"## {heading}", note] + ([f"In every case: {'; '.join(common)}."] if common else [])
    headings = ["Case", "Time:", "Rate:", "Of limit:", "Speed-up", "Power:", "Notes"]
    for run in runs:
        if cases := in_order([case for case in run.cases if case.benchmark in benchmarks]):
            opening = "<details open>" if run is runs[0] else "<details>"
            rows = table(headings, (case_row(case, labels) for case in cases))
            parts.append(f"{opening}<summary>{run.title}</summary>\n\n{rows}\n\n</details>")
    return parts


def summary_table(runs: list[Run]) -> str:
    def row(run: Run) -> list[str]:
        ratios = [case.speed_up for case in run.compared]
        spread = [ratio(pick(ratios)) if ratios else "" for pick in (min, statistics.median, max)]
        losses = str(len(run.losses)) if ratios else ""
        return [run.title, str(len(run.cases)), str(len(ratios)), losses, *spread]

    headings = ["Device", "Cases:", "With a peer:", "Under 1×:", "Worst:", "Median:", "Best:"]
    return table(headings, map(row, runs))


def losses_section(runs: list[Run]) -> list[str]:
    def row(case: Case) -> list[str]:
        overlap = case.result["seconds"]["ci_low"] <= case.peers[0]["seconds"]["ci_high"]
        verdict = "the intervals overlap" if overlap else ""
        return [labels.of(case), time_of(case), against(case, case.peers[0]), verdict]

    labels = Labels(runs)
    parts = ["## Losses", "Every case in which a peer was faster, the worst first."]
    for run in runs:
        if run.losses:
            rows = table(["Case", "Time:", "Speed-up", "Notes"], map(row, run.losses))
            parts += [f"**{run.title}**", rows]
    return parts


def run_section(run: Run) -> list[str]:
    record, device, system = run.record, run.device, run.record["system"]

    def joined(source: Json, *names: str) -> str:
        return "; ".join(str(source[name]) for name in names if source.get(name))

    commit = f", commit {record['commit'][:8]}" if record["commit"] else ""
    facts = {
        "File": f"[`results/{run.name}.json`](../results/{run.name}.json)",
        "Measured": f"{record['started'][:10]}, with Peakline {record['peakline']}{commit}",
        "Device": joined(device, "name", "architecture", "driver"),
        "Host": joined(system, "cpu", "cpu_layout", "memory", "os"),
        "Compilers": joined(system, "compiler", "cuda_compiler"),
        "Peers": "; ".join(f"{name} ({one})" for name, one in run.peer_versions.items()),
        "Findings": "; ".join(finding["text"] for finding in record.get("findings", [])),
    }
    return [
        f"### {run.title}",
        "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text),
        "\n".join(["```sh", *record["commands"], "```"]),
    ]


def figures_page(runs: list[Run]) -> str:
    left = list(dict.fromkeys(case.benchmark for run in runs for case in run.cases))
    headings, topics = ["Losses"], []
    for heading, patterns, note in TOPICS:
        chosen = [one for one in left if any(fnmatch(one, glob) for glob in patterns.split())]
        left = [one for one in left if one not in chosen]
        if chosen or note:  # other pages link to these headings
            headings.append(heading)
            topics += topic_section(heading, note, chosen, runs)
    headings.append("Hardware and commands")
    contents = " · ".join(f"[{one}](#{one.lower().replace(' ', '-')})" for one in headings)
    parts = [INTRODUCTION, contents, summary_table(runs), *losses_section(runs), *topics]
    parts += [f"## {headings[-1]}", "A case that two commands measure has the first one's figure."]
    parts += [part for run in runs for part in run_section(run)]
    return "\n\n".join(part for part in parts if part) + "\n"
