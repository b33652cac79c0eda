"""Writes the meshes that the benchmark uses when it is given none."""

import math
from pathlib import Path


def write_knot(path: Path, rings: int, sides: int, twists: int = 3) -> None:
    """An OBJ file of a ribbed tube around a torus knot, with `2 * rings * sides` triangles and no normals."""
    lines = []
    for ring in range(rings):
        along = math.tau * ring / rings
        for side in range(sides):
            around = math.tau * side / sides
            thickness = 0.42 + 0.03 * math.sin(60 * along) * math.sin(6 * around)
            reach = 2 + math.cos(twists * along) + thickness * math.cos(around)
            depth = math.sin(twists * along) + thickness * math.sin(around)
            lines.append(f"v {reach * math.cos(2 * along):.6f} {reach * math.sin(2 * along):.6f} {depth:.6f}")
    for ring in range(rings):
        for side in range(sides):
            a, b, c, d = (
                1 + (ring + i) % rings * sides + (side + j) % sides
                for i, j in [(0, 0), (1, 0), (1, 1), (0, 1)]
            )
            lines += [f"f {a} {b} {c}", f"f {a} {c} {d}"]
    path.write_text("\n".join(lines) + "\n")
