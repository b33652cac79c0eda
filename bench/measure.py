"""Runs whole processes, and takes their time and peak memory."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Run:
    seconds: float
    megabytes: float
    out: str
    err: str


def run(command: Command) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        result = Run(seconds, usage.ru_maxrss * 1024 / 1e6, out.read(), err.read())
    if process.returncode != 0:
        raise SystemExit(f"{command[0]} ended with status {process.returncode}:\n{result.out}{result.err}")
    return result


def race(commands: Sequence[Command], rounds: int) -> list[Run]:
    """Runs the commands in turn, so that drift hits all alike, and gives the median run of each."""
    runs = zip(*([run(command) for command in commands] for _ in range(rounds)), strict=True)
    return [sorted(each, key=attrgetter("seconds"))[rounds // 2] for each in runs]
