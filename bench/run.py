"""Times mural beside its peers, and prints each figure with the bar that it must meet."""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from batches import frames, thumbnails
from capture import capture_gigapixel, capture_overhead
from chart import draw_chart
from harness import Bench
from measure import run
from posters import formats, gigapixel, large_models, poster, sizes, zoomable


def library(bench: Bench) -> None:
    """render_image against hand-written loops, passes, readback, and making and destroying objects"""
    bench.tool("bench_export", "loops", bench.scratch)
    bench.tool("bench_offscreen")


def view(bench: Bench) -> None:
    """A view's frame rate, and what an idle one costs"""
    bench.tool("bench_view")


def big_tiff(bench: Bench) -> None:
    """A TIFF above 4 GB, whose last rows are checked"""
    bench.tool("bench_export", "big-tiff", bench.scratch)


SUITES: dict[str, Callable[[Bench], None]] = {
    suite.__name__.replace("_", "-"): suite
    for suite in [
        *[poster, formats, zoomable, gigapixel, sizes, large_models],
        *[thumbnails, frames, library, view, big_tiff, capture_overhead, capture_gigapixel],
    ]
}


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:19}{suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog=f"suites:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "models", nargs="*", type=Path, metavar="MODEL", help="OBJ, STL, PLY or glTF; a knot unless told"
    )
    parser.add_argument(
        "--only", action="append", choices=SUITES, metavar="SUITE", help="may be repeated; all unless told"
    )
    parser.add_argument("--rounds", type=int, default=5, help="for the median")
    parser.add_argument(
        "--chart",
        type=Path,
        metavar="FILE.svg",
        help="draw the ratios; FILE.json keeps them, so that suites can be run apart",
    )
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    return parser.parse_args()


def update_chart(chart: Path, ratios: dict[str, list[float]], machine: str) -> None:
    record = chart.with_suffix(".json")
    if record.exists():
        ratios = json.loads(record.read_text()) | ratios
    record.write_text(json.dumps(ratios))
    chart.write_text(draw_chart(ratios, machine))


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="mural-bench-") as scratch:
        bench = Bench(arguments.bin, Path(scratch), arguments.models, arguments.rounds)
        bench.models = bench.models or [bench.generate("mesh", 100_000)]
        renderer = json.loads(run([bench.programs / "mural", "info", "--json"]).out)["context"]["renderer"]
        machine = f"{renderer}, {len(os.sched_getaffinity(0))} cores"
        print(machine)
        for name in arguments.only or SUITES:
            print(f"\n== {name}", flush=True)
            SUITES[name](bench)
    if arguments.chart and bench.ratios:
        update_chart(arguments.chart, bench.ratios, machine)


if __name__ == "__main__":
    main()
