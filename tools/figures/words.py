"""Figures and tables as Markdown."""

import math
from collections.abc import Iterable, Sequence

from runs import Case, Json


def three_digits(value: float) -> str:
    value = float(f"{value:.3g}")
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def scaled(value: float, units: Sequence[str], least: float) -> str:
    """`units` go up by thousands from the one that is worth `least`."""
    step = math.floor(math.log10(float(f"{value:.3g}") / least) / 3 + 1e-9) if value > 0 else 0
    step = min(max(step, 0), len(units) - 1)
    return f"{three_digits(value / least / 1000**step)} {units[step]}"


def time_of(case: Case) -> str:
    seconds = case.result.get("seconds")
    if not seconds:
        return f"**{case.result['status']}**"
    spread = (seconds["ci_high"] - seconds["ci_low"]) / 2 / seconds["median"]
    return f"{scaled(seconds['median'], ['ns', 'µs', 'ms', 's'], 1e-9)} ±{spread:.1%}"


def rate_of(case: Case) -> str:
    rate = case.result.get("rate")
    if not rate:
        return ""
    return scaled(rate["value"], [prefix + rate["unit"] for prefix in ["", *"kMGTP"]], 1)


def share_of_limit(case: Case) -> str:
    limit = case.result.get("limit")
    if not limit:
        return ""
    decimals = 1 if limit["fraction"] < 0.1 else 0
    return f"{limit['fraction']:.{decimals}%} {limit['of'].removeprefix('peak.')}"


def ratio(value: float) -> str:
    """A loss never rounds to 1."""
    return three_digits(min(value, 0.999) if value < 1 else value) + "×"


def against(case: Case, peer: Json) -> str:
    return f"{ratio(case.speed_up_over(peer))} {peer['implementation']}"


def axis_value(name: str, value: object) -> str:
    """As it can be typed."""
    if not isinstance(value, int):
        return f"{value:g}" if isinstance(value, float) else str(value)
    if name == "bytes":
        for shift, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
            if value % (1 << shift) == 0:
                return f"{value >> shift}{unit}"
    if value >= 1 << 16 and value.bit_count() == 1:
        return f"2^{value.bit_length() - 1}"
    return f"{value // 10**6}M" if value and value % 10**6 == 0 else str(value)


def axes_text(axes: Json) -> str:
    return " ".join(f"{name}={axis_value(name, value)}" for name, value in axes.items())


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A heading that ends in a colon is of figures. Columns with nothing in them are left out."""
    body = list(rows)
    used = [i for i in range(len(headings)) if any(row[i] for row in body)]

    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cells[i].replace("|", r"\|") for i in used) + " |"

    rule = ["--:" if heading.endswith(":") else "---" for heading in headings]
    return "\n".join(map(line, [[heading.rstrip(":") for heading in headings], rule, *body]))
