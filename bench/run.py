"""Times mural beside its peers, and prints each figure with the bar that it must meet."""

import argparse
import itertools
import json
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Run, race, run
from models import write_knot


@dataclass
class Bench:
    programs: Path
    scratch: Path
    models: list[Path]
    rounds: int

    def mural(self, *arguments: str | Path) -> Command:
        return [self.programs / "mural", "render", *arguments]

    def vtk(self, model: Path, side: int) -> Command:
        return [
            sys.executable,
            Path(__file__).with_name("vtk_peer.py"),
            model,
            self.scratch / "vtk.png",
            str(side),
        ]

    def poster(
        self, model: Path, camera: list[str], size: str, *more: str, name: str = "mural.png"
    ) -> Command:
        return self.mural(
            model, "-o", self.scratch / name, "--size", size, "--msaa", "0", "--stats", *camera, *more
        )

    def camera(self, model: Path) -> list[str]:
        """VTK's own camera. Finding it also fills the caches of files and shaders for both sides."""
        flags = run(self.vtk(model, 2048)).out.split()
        run(self.poster(model, flags, "2048x2048"))
        return flags

    def tool(self, name: str, *arguments: str | Path) -> None:
        print(run([self.programs / name, *arguments]).out, end="")


def describe(result: Run) -> str:
    return f"{result.seconds:.2f} s, {result.megabytes:.0f} MB"


def stages(result: Run) -> str:
    stats = json.loads(result.err.splitlines()[-1])
    parts = {"start and load": result.seconds - stats["seconds"]}
    parts |= {stage: stats[f"{stage}_seconds"] for stage in ["draw", "read", "wait"]}
    shares = ", ".join(f"{stage} {seconds / result.seconds:.0%}" for stage, seconds in parts.items())
    return f"{shares}; compressing beside them {stats['write_seconds'] / result.seconds:.0%}"


def against_vtk(bench: Bench, model: Path, camera: list[str], side: int, rounds: int, bar: str) -> None:
    peer, own = race([bench.vtk(model, side), bench.poster(model, camera, f"{side}x{side}")], rounds)
    print(
        f"{model.name}, {side} x {side}: {peer.seconds / own.seconds:.1f} times as fast as VTK (bar: {bar})"
    )
    print(f"  VTK {describe(peer)}; mural {describe(own)}\n  {stages(own)}")


def poster(bench: Bench) -> None:
    """8192 x 8192 against VTK, the file's size, and tiles against one piece"""
    for model in bench.models:
        camera = bench.camera(model)
        against_vtk(
            bench, model, camera, 8192, bench.rounds, "3" if model.suffix.lower().startswith(".gl") else "5"
        )
        bench.tool("bench_pictures", "compress", bench.scratch / "mural.png", bench.scratch)
        for name, tile in [("whole.png", "4099x4093"), ("tiled.png", "509x311")]:
            run(bench.poster(model, camera, "4099x4093", "--tile", tile, name=name))
        bench.tool(
            "bench_pictures", "seams", bench.scratch / "whole.png", bench.scratch / "tiled.png", "509", "311"
        )


def gigapixel(bench: Bench) -> None:
    """32768 x 32768 against VTK, and memory at ten times the height"""
    for model in bench.models:
        camera = bench.camera(model)
        against_vtk(bench, model, camera, 32768, 1, "8, in 300 MB")
        for width, height in [(8192, 8192), (32768, 8192)]:
            low, high = race(
                [bench.poster(model, camera, f"{width}x{height * factor}") for factor in [1, 10]], 1
            )
            growth = high.megabytes / low.megabytes - 1
            print(f"  {width} x {height}: {describe(low)}")
            print(f"  ten times as high: {describe(high)}, {growth:+.1%} (bar: 10%)")


def thumbnails(bench: Bench) -> None:
    """1,000 thumbnails in one run, against one F3D process for each"""
    count = 1000
    f3d = ["f3d", "--dry-run", "--resolution=512,512", f"--output={bench.scratch / 'f3d.png'}"]
    peer_seconds = {}
    for model in bench.models:
        try:
            peer_seconds[model] = race([[*f3d, model]], 3)[0].seconds
        except SystemExit:
            print(f"F3D fails on {model.name}, so both sides leave it out")

    models = list(itertools.islice(itertools.cycle(peer_seconds), count))
    links = [bench.scratch / f"{i}{model.suffix}" for i, model in enumerate(models)]
    for link, model in zip(links, models, strict=True):
        link.symlink_to(model.resolve())
    output = ["-o", str(bench.scratch / "thumbs" / "{model}.png"), "--size", "512x512"]
    tenth, whole = race([bench.mural(*links[: count // 10], *output), bench.mural(*links, *output)], 1)

    peer = sum(peer_seconds[model] for model in models)
    print(f"{count} thumbnails: {peer / whole.seconds:.1f} times as fast as F3D (bar: 10)")
    print(f"  F3D {peer:.0f} s, from each model's median; mural {describe(whole)}")
    print(f"  the first tenth alone: {describe(tenth)}")


def view(bench: Bench) -> None:
    """A view's frame rate, and what an idle one costs"""
    bench.tool("bench_view")


def library(bench: Bench) -> None:
    """render_image against hand-written loops, passes, readback, and making and destroying objects"""
    bench.tool("bench_export", "loops", bench.scratch)
    bench.tool("bench_offscreen")


def big_tiff(bench: Bench) -> None:
    """A TIFF above 4 GB, whose last rows are checked"""
    bench.tool("bench_export", "big-tiff", bench.scratch)


SUITES: dict[str, Callable[[Bench], None]] = {
    suite.__name__.replace("_", "-"): suite for suite in [poster, gigapixel, thumbnails, library, view, big_tiff]
}


def main() -> None:
    listing = "\n".join(f"  {name:12}{suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog=f"suites:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "models",
        nargs="*",
        type=Path,
        metavar="MODEL",
        help="OBJ, STL, PLY or glTF; a generated knot unless told",
    )
    parser.add_argument(
        "--only", action="append", choices=SUITES, metavar="SUITE", help="may be repeated; all unless told"
    )
    parser.add_argument("--rounds", type=int, default=5, help="for the median")
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="mural-bench-") as scratch:
        bench = Bench(arguments.bin, Path(scratch), arguments.models, arguments.rounds)
        if not bench.models:
            bench.models = [bench.scratch / "knot.obj"]
            write_knot(bench.models[0], 720, 72)
        renderer = json.loads(run([bench.programs / "mural", "info", "--json"]).out)["context"]["renderer"]
        print(f"{renderer}, {len(os.sched_getaffinity(0))} cores")
        for name in arguments.only or SUITES:
            print(f"\n== {name}", flush=True)
            SUITES[name](bench)


if __name__ == "__main__":
    main()
