"""Draws a model with VTK at a size beyond its window, and prints its camera as flags for `mural render`.

Usage: vtk_peer.py MODEL OUTPUT SIDE [SAMPLES]
"""

import importlib
import sys
from pathlib import Path
from typing import Any

WINDOW_SIDE = 2048
MESH_READERS = {".obj": "IOGeometry.OBJReader", ".stl": "IOGeometry.STLReader", ".ply": "IOPLY.PLYReader"}
WRITERS = {".png": "PNGWriter", ".tif": "TIFFWriter", ".jpg": "JPEGWriter", ".bmp": "BMPWriter"}


def new(name: str) -> Any:
    """Makes a VTK object. Importing only the modules in use spares the peer half a second."""
    module, kind = name.split(".")
    return getattr(importlib.import_module(f"vtkmodules.vtk{module}"), f"vtk{kind}")()


def chain(*stages: Any) -> Any:
    for source, sink in zip(stages, stages[1:], strict=False):
        sink.SetInputConnection(source.GetOutputPort())
    return stages[-1]


def surface_of(reader: Any) -> Any:
    """The reader's mesh with normals, or its points if it has no faces."""
    reader.Update()
    data = reader.GetOutput()
    if data.GetNumberOfCells() > 0:
        return chain(reader, new("FiltersCore.PolyDataNormals"))
    return chain(reader, new("FiltersGeneral.VertexGlyphFilter"))


def new_writer(output: Path) -> Any:
    """Set up as mural's are by default: a deflated TIFF, and a JPEG of quality 90."""
    writer = new(f"IOImage.{WRITERS[output.suffix]}")
    writer.SetFileName(str(output))
    if output.suffix == ".tif":
        writer.SetCompressionToDeflate()
    if output.suffix == ".jpg":
        writer.SetQuality(90)
        writer.ProgressiveOff()
    return writer


def main(model: Path, output: Path, side: int, samples: int = 0) -> None:
    importlib.import_module("vtkmodules.vtkRenderingOpenGL2")
    renderer = new("RenderingCore.Renderer")
    renderer.SetBackground(0.2, 0.2, 0.2)
    window = new("RenderingCore.RenderWindow")
    window.OffScreenRenderingOn()
    window.SetMultiSamples(samples)
    window.SetSize(WINDOW_SIDE, WINDOW_SIDE)
    window.AddRenderer(renderer)

    reader = new(MESH_READERS.get(model.suffix.lower(), "IOImport.GLTFImporter"))
    reader.SetFileName(str(model))
    if reader.IsA("vtkImporter"):
        reader.SetRenderWindow(window)
        reader.Update()
    else:
        actor = new("RenderingCore.Actor")
        actor.SetMapper(chain(surface_of(reader), new("RenderingCore.PolyDataMapper")))
        actor.GetProperty().SetColor(0.86, 0.8, 0.71)
        renderer.AddActor(actor)
    renderer.ResetCamera()

    tiles = new("RenderingCore.WindowToImageFilter")
    tiles.SetInput(window)
    tiles.SetScale(side // WINDOW_SIDE)
    tiles.SetReadFrontBuffer(False)
    chain(tiles, new_writer(output)).Write()

    camera = renderer.GetActiveCamera()
    for flag, vector in [
        ("position", camera.GetPosition()),
        ("focal-point", camera.GetFocalPoint()),
        ("view-up", camera.GetViewUp()),
    ]:
        print(f"--camera-{flag}={','.join(map(str, vector))}")
    print(f"--camera-view-angle={camera.GetViewAngle()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
