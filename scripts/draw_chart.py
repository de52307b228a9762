#!/usr/bin/env python3
"""Draws the README's chart: draw_chart.py build/release/bench.json > docs/ratios.svg

There is a bar for every measurement of a target row that has an OpenCL peer, ahead or behind.
"""

import json
import math
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

OPENCL_PEERS = ("ViennaCL", "CLBlast", "VkFFT", "clFFT")
TITLE = f"claret's speed over the fastest of {', '.join(OPENCL_PEERS)} that ran"
TARGET_ROW = re.compile(r"[A-Z]\d")
WIDTH, LEFT, RIGHT, TOP, PITCH = 900, 380, 770, 64, 20
INK, GRID, AHEAD, BEHIND = "#24292f", "#d0d7de", "#8c1d40", "#8c959f"


@dataclass
class Bar:
    work: str
    peer: str
    ratio: float


def bars_of(rows: list[dict[str, Any]]) -> list[Bar]:
    bars = []
    for row in rows:
        peers = {name: time for name, time in row["peers"].items() if name.startswith(OPENCL_PEERS)}
        if peers and TARGET_ROW.fullmatch(row["row"]):
            best = min(peers, key=peers.__getitem__)
            work = f"{row['work']} ({row['row']})"
            bars.append(Bar(work, best.split(",")[0], peers[best] / row["seconds"]))
    return bars


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def chart(device: str, bars: list[Bar]) -> str:
    least = min(1, *(bar.ratio for bar in bars))
    most = max(2, *(bar.ratio for bar in bars))
    bottom = TOP + PITCH * len(bars)

    def x_of(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(ratio / least) / math.log(most / least)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 32}"',
        f' font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 26, TITLE, 'font-size="16"'),
        text(16, 46, f"{device}; logarithmic scale"),
    ]
    for tick in (digit * 10**power for power in range(-1, 4) for digit in (1, 2, 5)):
        if least <= tick <= most:
            parts.append(f'<path d="M{x_of(tick):.1f} {TOP}V{bottom}" stroke="{GRID}"/>')
            parts.append(text(x_of(tick), bottom + 16, f"{tick:g}x", 'text-anchor="middle"'))
    for index, bar in enumerate(bars):
        y = TOP + PITCH * (index + 0.5)
        colour = AHEAD if bar.ratio >= 1 else BEHIND
        line = f"M{x_of(1):.1f} {y:.0f}H{x_of(bar.ratio):.1f}"
        figure = f"{bar.ratio:.{2 if bar.ratio < 2 else 1 if bar.ratio < 10 else 0}f}x {bar.peer}"
        parts.append(f'<path d="{line}" stroke="{colour}" stroke-width="14"/>')
        parts.append(text(LEFT - 8, y + 4, bar.work, 'text-anchor="end"'))
        parts.append(text(x_of(max(bar.ratio, 1)) + 6, y + 4, figure))
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    results = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    found = bars_of(results["rows"])
    if not found:
        sys.exit(f"{sys.argv[1]} has no row with an OpenCL peer")
    print(chart(results["device"], found))
