"""A dot for each case that has a peer, on a row for each benchmark."""

import math
from html import escape

from runs import Case, Run
from words import ratio

WIDTH, LEFT, RIGHT, TOP, ROW, BOTTOM = 800, 240, 668, 58, 24, 34

# It has its own paper, since a page's theme need not be the system's. The hues are Okabe and Ito's.
STYLE = """
svg { --paper: #fff; --ink: #17202b; --soft: #5a6675; --rule: #e1e5eb;
      --win: #0072b2; --loss: #d55e00; }
@media (prefers-color-scheme: dark) {
  svg { --paper: #171c24; --ink: #e7ebf0; --soft: #9ba7b6; --rule: #2c3541;
        --win: #56b4e9; --loss: #ff9466; }
}
text { font: 13px system-ui, "Segoe UI", Roboto, Arial, sans-serif; fill: var(--ink); }
rect { fill: var(--paper); }
line { stroke: var(--rule); }
circle { fill-opacity: .7; }
.title { font-size: 15px; font-weight: 600; }
.soft { font-size: 12px; fill: var(--soft); }
.even { stroke: var(--ink); }
.win { fill: var(--win); }
.loss { fill: var(--loss); }
"""


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    place = f'x="{x:.1f}" y="{y}" text-anchor="{anchor}"'
    return f'<text {place} class="{style}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str = "") -> str:
    return f'<line x1="{x1:.1f}" y1="{y1}" x2="{x2:.1f}" y2="{y2}" class="{style}"/>'


def speed_up_chart(run: Run) -> str:
    rows: dict[str, list[Case]] = {}
    for case in run.compared:
        rows.setdefault(case.benchmark, []).append(case)
    logs = [math.log2(case.speed_up) for case in run.compared]
    low, high = math.floor(min([-1, *logs])), math.ceil(max([1, *logs]))
    foot = TOP + ROW * len(rows)

    def x_of(speed_up: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(speed_up) - low) / (high - low)

    def tone(speed_up: float) -> str:
        return "loss" if speed_up < 1 else "win"

    marks = [
        f'<rect width="{WIDTH}" height="{foot + BOTTOM}" rx="6"/>',
        text(16, 26, f"Speed-up over the fastest peer: {run.title}", "title"),
        text(16, 44, "A dot for each published case. Left of 1×, the peer is faster.", "soft"),
        text(RIGHT + 60, TOP - 2, "worst", "soft", "end"),
        text(RIGHT + 116, TOP - 2, "best", "soft", "end"),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        marks.append(line(x_of(tick), TOP, x_of(tick), foot, "even" if tick == 1 else ""))
        marks.append(text(x_of(tick), foot + 18, f"{tick:g}×", "soft", "middle"))
    for index, (benchmark, cases) in enumerate(rows.items()):
        y = TOP + ROW * index + ROW // 2
        ratios = sorted(case.speed_up for case in cases)
        peers = sorted({case.peers[0]["implementation"] for case in cases})
        marks += [
            text(16, y + 4, benchmark),
            text(LEFT - 10, y + 4, ", ".join(peers[:2]) + ", …" * (len(peers) > 2), "soft", "end"),
            line(LEFT, y, RIGHT, y),
            text(RIGHT + 60, y + 4, ratio(ratios[0]), tone(ratios[0]), "end"),
            text(RIGHT + 116, y + 4, ratio(ratios[-1]), tone(ratios[-1]), "end"),
        ]
        marks += [f'<circle cx="{x_of(r):.1f}" cy="{y}" r="5" class="{tone(r)}"/>' for r in ratios]
    size = f'width="{WIDTH}" height="{foot + BOTTOM}" viewBox="0 0 {WIDTH} {foot + BOTTOM}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">'
    return "\n".join([opening, f"<style>{STYLE}</style>", *marks, "</svg>\n"])
