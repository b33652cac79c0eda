"""Draws the benchmark's ratios as an SVG bar chart."""

from html import escape
from statistics import median

LABEL_WIDTH = 400
PLOT_WIDTH = 380
ROW_HEIGHT = 24
TOP = 60
LONGEST_BAR = 15
"""A higher ratio is cut off here, so that the others stay readable."""


def length_of(ratio: float) -> float:
    return PLOT_WIDTH * min(ratio / LONGEST_BAR, 1)


def draw_chart(ratios: dict[str, list[float]], machine: str) -> str:
    """For each kind of work, a bar for its median ratio and a line from its lowest to its highest."""
    width, height = LABEL_WIDTH + PLOT_WIDTH + 70, TOP + ROW_HEIGHT * len(ratios) + 12
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="24" font-size="16" font-weight="bold">How many times as fast mural is</text>',
        f'<text x="12" y="43" fill="#666">{escape(machine)}. Bars are medians; lines span the models.</text>',
    ]
    for row, (work, each) in enumerate(ratios.items()):
        y = TOP + ROW_HEIGHT * row
        length = length_of(median(each))
        low, high = (LABEL_WIDTH + length_of(ratio) for ratio in [min(each), max(each)])
        parts += [
            f'<text x="{LABEL_WIDTH - 8}" y="{y + 14}" text-anchor="end">{escape(work)}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length:.1f}" height="18" fill="#7aaede"/>',
            f'<path d="M{low:.1f} {y + 9}H{high:.1f}" stroke="#222" stroke-width="1.5"/>',
            f'<text x="{high + 6:.1f}" y="{y + 14}">{median(each):.1f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
