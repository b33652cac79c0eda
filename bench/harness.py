"""What every suite works with: the programs, a scratch folder, the models, and a record of results."""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from measure import Command, Run, run


def describe(result: Run) -> str:
    return f"{result.seconds:.2f} s, {result.megabytes:.0f} MB"


def stages(result: Run) -> str:
    """The shares of a run of `mural render --stats`."""
    stats = json.loads(result.err.splitlines()[-1])
    parts = {"start and load": result.seconds - stats["seconds"]}
    parts |= {stage: stats[f"{stage}_seconds"] for stage in ["draw", "read", "wait"]}
    shares = ", ".join(f"{stage} {seconds / result.seconds:.0%}" for stage, seconds in parts.items())
    return f"{shares}; compressing beside them {stats['write_seconds'] / result.seconds:.0%}"


@dataclass
class Bench:
    programs: Path
    scratch: Path
    models: list[Path]
    rounds: int
    ratios: dict[str, list[float]] = field(default_factory=dict)
    """For each kind of work, how many times as fast as its peer mural was on each model."""

    def mural(self, *arguments: str | Path) -> Command:
        return [self.programs / "mural", "render", *arguments]

    def vtk(self, model: Path, side: int, name: str = "vtk.png", samples: int = 0) -> Command:
        peer = Path(__file__).with_name("vtk_peer.py")
        return [sys.executable, peer, model, self.scratch / name, str(side), str(samples)]

    def poster(self, model: Path, size: str, *flags: str, name: str = "mural.png") -> Command:
        return self.mural(model, "-o", self.scratch / name, "--size", size, "--msaa=0", "--stats", *flags)

    def camera(self, model: Path) -> list[str]:
        """VTK's own camera. Finding it also fills the caches of files and shaders for both sides."""
        flags = run(self.vtk(model, 2048)).out.split()
        run(self.poster(model, "2048x2048", *flags))
        return flags

    def tool(self, name: str, *arguments: str | Path) -> None:
        print(run([self.programs / name, *arguments]).out, end="")

    def generate(self, kind: str, count: int) -> Path:
        """A mesh, a cloud or nodes: see models.cpp."""
        path = self.scratch / f"{kind}-{count}.{'gltf' if kind == 'nodes' else 'ply'}"
        self.tool("bench_models", kind, str(count), path)
        return path

    def compare(self, work: str, model: Path, peer: Run, own: Run, bar: str) -> None:
        ratio = peer.seconds / own.seconds
        self.ratios.setdefault(work, []).append(ratio)
        print(f"{model.name}, {work}: {ratio:.1f} times as fast (bar: {bar})")
        print(f"  peer {describe(peer)}; mural {describe(own)}", flush=True)
