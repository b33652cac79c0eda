"""Suites that make small pictures, one or many."""

import itertools
from dataclasses import replace
from pathlib import Path

from harness import Bench, describe
from measure import Run, race, run


def thumbnails(bench: Bench) -> None:
    """One 512 x 512 thumbnail against F3D, and 1,000 in one run against one F3D process for each"""
    f3d = ["f3d", "--dry-run", "--resolution=512,512", f"--output={bench.scratch / 'f3d.png'}"]
    flags = ["-o", str(bench.scratch / "thumbs" / "{model}.png"), "--size=512x512"]
    peers: dict[Path, Run] = {}
    for model in bench.models:
        try:
            run([*f3d, model])
        except SystemExit:
            print(f"F3D fails on {model.name}, so both sides leave it out")
            continue
        run(bench.mural(model, *flags))  # F3D has just had its turn to fill the shader cache.
        peers[model], own = race([[*f3d, model], bench.mural(model, *flags)], bench.rounds)
        bench.compare("one thumbnail, against F3D", model, peers[model], own, "2.5")

    models = list(itertools.islice(itertools.cycle(peers), 1000))
    links = [bench.scratch / f"{i}{model.suffix}" for i, model in enumerate(models)]
    for link, model in zip(links, models, strict=True):
        link.symlink_to(model.resolve())
    tenth, whole = race([bench.mural(*links[:100], *flags), bench.mural(*links, *flags)], 1)
    hungriest = max(peers.values(), key=lambda peer: peer.megabytes)
    peer = replace(hungriest, seconds=sum(peers[model].seconds for model in models))
    bench.compare("1,000 thumbnails, against F3D", Path("these in turn"), peer, whole, "10")
    print(f"  the first tenth alone: {describe(tenth)}")


def frames(bench: Bench) -> None:
    """300 frames of 1080p to PNG files, against glReadPixels and libpng's defaults"""
    (folder := bench.scratch / "frames").mkdir()
    for model in bench.models:
        peer, library = race(
            [
                [bench.programs / "bench_scene", way, model, folder, "300"]
                for way in ["frames-by-hand", "frames"]
            ],
            1,
        )
        turntable = [str(model), "-o", str(folder / "{frame}.png"), "--msaa=0", "--turntable"]
        tenth, command = race([bench.mural(*turntable, count) for count in ["30", "300"]], 1)
        bench.compare("300 frames by the library, against libpng", model, peer, library, "6")
        bench.compare("300 frames by the command, against libpng", model, peer, command, "6")
        print(f"  30 frames: {describe(tenth)}")
