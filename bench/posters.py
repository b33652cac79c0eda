"""Suites that make one large picture."""

import shutil
from dataclasses import replace

from harness import Bench, describe, stages
from measure import race, run


def poster(bench: Bench) -> None:
    """8192 x 8192 against VTK, the file's size, and tiles against one piece"""
    for model in bench.models:
        camera = bench.camera(model)
        peer, own = race([bench.vtk(model, 8192), bench.poster(model, "8192x8192", *camera)], bench.rounds)
        bar = "3" if model.suffix.lower().startswith(".gl") else "5"
        bench.compare("8192 x 8192 PNG, against VTK", model, peer, own, bar)
        print(f"  {stages(own)}")
        bench.tool("bench_scene", "overhead", model, bench.scratch)
        bench.tool("bench_pictures", "compress", bench.scratch / "mural.png", bench.scratch)
        for name, tile in [("whole.png", "4099x4093"), ("tiled.png", "509x311")]:
            run(bench.poster(model, "4099x4093", *camera, "--tile", tile, name=name))
        pair = [bench.scratch / "whole.png", bench.scratch / "tiled.png"]
        bench.tool("bench_pictures", "seams", *pair, "509", "311")


def formats(bench: Bench) -> None:
    """8192 x 8192 with multisampling, and as TIFF, JPEG and BMP, against VTK"""
    kinds = [("PNG with 4 samples", "png", 4, "4"), ("TIFF", "tif", 0, "3")]
    kinds += [("JPEG", "jpg", 0, "3"), ("BMP", "bmp", 0, "3")]
    for model in bench.models:
        camera = bench.camera(model)
        for kind, suffix, samples, bar in kinds:
            commands = [
                bench.vtk(model, 8192, f"vtk.{suffix}", samples),
                bench.poster(model, "8192x8192", *camera, f"--msaa={samples}", name=f"mural.{suffix}"),
            ]
            peer, own = race(commands, bench.rounds)
            bench.compare(f"8192 x 8192 {kind}, against VTK", model, peer, own, bar)
            print(f"  {stages(own)}")


def zoomable(bench: Bench) -> None:
    """Deep Zoom and pyramidal TIFF at 8192 x 8192, against VTK followed by libvips"""
    drawn = bench.scratch / "vtk.png"
    pyramid = ["--tile", "--tile-width=256", "--tile-height=256", "--pyramid", "--compression=deflate"]
    kinds: list[tuple[str, str, str, list[str], list[str]]] = [
        ("Deep Zoom", "zoom.dzi", "dzsave", ["--suffix=.png"], []),
        ("Deep Zoom of JPEGs", "zoom.dzi", "dzsave", ["--suffix=.jpg[Q=90]"], ["--quality=90"]),
        ("pyramidal TIFF", "zoom.tif", "tiffsave", pyramid, ["--pyramid"]),
    ]
    for model in bench.models:
        camera = bench.camera(model)
        drawing = race([bench.vtk(model, 8192)], bench.rounds)[0]
        for kind, name, saver, vips_flags, flags in kinds:
            (folder := bench.scratch / "zoomable").mkdir()
            saving = run(["vips", saver, drawn, folder / f"vips-{name}", *vips_flags])
            own = run(bench.poster(model, "8192x8192", *camera, *flags, name=f"zoomable/{name}"))
            shutil.rmtree(folder)
            peer = replace(drawing, seconds=drawing.seconds + saving.seconds)
            bench.compare(f"8192 x 8192 {kind}, against VTK and libvips", model, peer, own, "4")


def gigapixel(bench: Bench) -> None:
    """32768 x 32768 against VTK"""
    for model in bench.models:
        camera = bench.camera(model)
        peer = run(bench.vtk(model, 32768))  # It is long enough to even out by itself.
        own = race([bench.poster(model, "32768x32768", *camera)], bench.rounds)[0]
        bench.compare("32768 x 32768 PNG, against VTK", model, peer, own, "8, in 300 MB")
        print(f"  {stages(own)}")


def sizes(bench: Bench) -> None:
    """Time and memory for a gigapixel, at ten times the height, and for very wide and very tall pictures"""
    for model in bench.models:
        print(model.name)
        square = race([bench.poster(model, "32768x32768")], bench.rounds)[0]
        print(f"  32768 x 32768: {describe(square)} (bar on a GPU with 16 cores: 2 s)\n  {stages(square)}")
        low, high = race([bench.poster(model, f"32768x{height}") for height in [8192, 81920]], 1)
        growth = high.megabytes / low.megabytes - 1
        print(f"  32768 x 8192: {describe(low)}")
        print(f"  ten times as high: {describe(high)}, {growth:+.1%} (bar: 10%)")
        for size in ["500000x2000", "2000x500000"]:
            print(f"  {size.replace('x', ' x ')}: {describe(run(bench.poster(model, size)))}", flush=True)


def large_models(bench: Bench) -> None:
    """10 million triangles, 20 million points and 50,000 nodes against VTK, and a tenth of each alone"""
    for kind, count, work in [
        ("mesh", 10_000_000, "10 million triangles"),
        ("cloud", 20_000_000, "20 million points"),
        ("nodes", 50_000, "50,000 nodes"),
    ]:
        model = bench.generate(kind, count)
        peer = run(bench.vtk(model, 8192))
        flags = peer.out.split()
        tenth, own = race(
            [bench.poster(each, "8192x8192", *flags) for each in [bench.generate(kind, count // 10), model]],
            1,
        )
        bench.compare(f"{work}, against VTK", model, peer, own, "2, in less memory")
        print(f"  {stages(own)}\n  a tenth of it: {describe(tenth)}")
