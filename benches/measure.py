"""Runs shell lines, and prints what they cost beside a target. Needs GNU time."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    peak_mb: float


@dataclass(frozen=True)
class Peer:
    """CPU seconds of another validator to load the shapes, and to run the rules and validate once."""

    prepare: float
    validate: float
    peak_mb: float
    results: int | None = None

    def cpu(self, graphs: int) -> float:
        return self.prepare + graphs * self.validate


@dataclass
class Bench:
    binary: Path
    corpus: Path
    folder: Path
    repeats: int
    missed: list[str] = field(default_factory=list)

    def script(self, name: str, *arguments: str) -> str:
        environment = os.environ | {"CORPUS": str(self.corpus)}
        done = subprocess.run(
            [SCRIPTS / name, *arguments], cwd=self.folder, env=environment, stdout=subprocess.PIPE, check=False
        )
        if done.returncode:
            sys.exit(done.returncode)
        return done.stdout.decode()

    def world(self, name: str) -> str:
        return shlex.join(word for line in self.script("world", name).splitlines() for word in line.split(" ", 1))

    def peer(self, world: str) -> Peer:
        """pyshifty, on a world of the corpus."""
        return Peer(**json.loads(self.script("peer", "pyshifty", world)))

    def core_peer(self, data: str, shapes: str) -> Peer:
        """`shacl`, on two files."""
        return Peer(**json.loads(self.script("peer", "shacl", data, shapes)))

    def beside_peer(
        self, peer: Callable[[], Peer], line: str, graphs: int, statuses: tuple[int, ...] = (0,)
    ) -> tuple[Cost, Peer]:
        """Of runs that take turns with the peer's, the pair with the median ratio of CPU."""
        pairs = [(self.run(line, statuses), peer()) for _ in range(self.repeats)]
        return sorted(pairs, key=lambda pair: pair[0].cpu / pair[1].cpu(graphs))[self.repeats // 2]

    def run(self, line: str, statuses: tuple[int, ...] = (0,)) -> Cost:
        """CPU is summed over the line's processes, and the peak is that of the largest.

        GNU time takes the peak, since a child of this process would start with ours.
        """
        environment = os.environ | {"PATH": f"{self.binary.parent}{os.pathsep}{os.environ['PATH']}"}
        peak, log = self.folder / "peak", self.folder / "stderr"
        command = ["time", "-q", "-f", "%M", "-o", str(peak), "bash", "-o", "pipefail", "-c", line]
        with log.open("w") as stderr:
            start = time.perf_counter()
            child = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL, stderr=stderr
            )
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            sys.exit(f"status {child.returncode} from: {line}\n{log.read_text()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, int(peak.read_text()) / 1024)

    def cost(self, line: str, statuses: tuple[int, ...] = (0,)) -> Cost:
        """The run with the median CPU."""
        return sorted((self.run(line, statuses) for _ in range(self.repeats)), key=lambda c: c.cpu)[self.repeats // 2]

    def pair(self, first: str, second: str) -> tuple[Cost, Cost]:
        """The pair of runs with the median ratio of clock times. Taking turns evens out a machine's changing speed."""
        pairs = [(self.run(first), self.run(second)) for _ in range(2 * self.repeats + 1)]
        return sorted(pairs, key=lambda pair: pair[1].wall / pair[0].wall)[self.repeats]

    def count(self, file: str, kind: str | None) -> int:
        """The records of one type, or else the lines."""
        with (self.folder / file).open("rb") as records:
            return sum(kind is None or line.startswith(f'{{"type":"{kind}"'.encode()) for line in records)

    def report(self, what: str, ours: float, base: float, unit: str, most: float, peak_mb: float | None = None) -> None:
        """`ours / base` should be at most `most`."""
        holds = ours / base <= most
        if not holds:
            self.missed.append(what)
        peak = "" if peak_mb is None else f"{peak_mb:.0f} MB"
        figures = f"{ours:9.4g} / {base:<7.4g} {unit:<5} = {ours / base:<8.3g} at most {most:<5.3g}"
        print(f"{what:<48} {figures} {'ok' if holds else 'MISSED':<6} {peak}".rstrip(), flush=True)


def command_line(description: str | None) -> argparse.ArgumentParser:
    """With the flags that the Makefile passes to every script."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--binary", type=Path, default=Path("target/release/misshape"))
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    return parser
