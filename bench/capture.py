"""Suites for `mural capture`. They need an X server, and `scripts/setup bench programs`."""

import re
import statistics
from pathlib import Path

from harness import Bench
from measure import Command, run

SCENES = ["build", "texture", "ideas", "pulsar"]


def capturing(bench: Bench, *arguments: str | Path) -> Command:
    return [bench.programs / "mural", "capture", *arguments]


def frame_rate(command: Command) -> float:
    """The geometric mean over glmark2's scenes, from their frame times."""
    times = [float(time) for time in re.findall(r"FrameTime: ([\d.]+) ms", run(command).out)]
    return statistics.geometric_mean(1000 / time for time in times)


def capture_overhead(bench: Bench) -> None:
    """glmark2's frame rate with and without the capture library, before any trigger"""
    # A small window makes frames cheap, so that the hooks count for as much as they can.
    alone = ["glmark2", "--size", "200x150", *(f"--benchmark={scene}:duration=1" for scene in SCENES)]
    watched = capturing(bench, "-o", bench.scratch / "unused.png", "--", *alone)
    pairs = [(frame_rate(alone), frame_rate(watched)) for _ in range(3 * bench.rounds)]
    costs = [1 - under / without for without, under in pairs]
    low, middle, high = statistics.quantiles(costs)
    print(f"glmark2: {middle:.1%} of its frame rate is lost (bar: 3%); quartiles {low:.1%} and {high:.1%}")
    print(f"  {statistics.median(without for without, _ in pairs):.0f} frames a second alone")


def capture_gigapixel(bench: Bench) -> None:
    """glxgears at 42240 x 23760, against VTK at 32768 x 32768"""
    shot = bench.scratch / "gears.png"
    flags = ["--scale=33", "--frame=5", "--exit"]
    for model in bench.models:
        bench.camera(model)
        peer = run(bench.vtk(model, 32768))
        own = run(capturing(bench, *flags, "-o", shot, "--", "glxgears", "-geometry", "1280x720"))
        shot.unlink()
        bench.compare("a gigapixel of glxgears, against VTK", model, peer, own, "2, in 8000 MB")
