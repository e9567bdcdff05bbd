"""What the fastest other validators make of a graph, and the CPU seconds that they need.

peer pyshifty WORLD       its cost on a world of the corpus, in its fastest mode, as one JSON line
peer shacl DATA SHAPES    the cost of `shacl` on two files, with the number of its results
peer failures WORLD       pyshifty's results on a world: focus, component and severity

`prepare` loads the shapes. `validate` is the median of several runs over the data, reading it included.
"""

import gzip
import json
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

RUNS = 5


class Texts(NamedTuple):
    """N-Triples and Turtle."""

    data: str
    shapes: str


def text(path: Path) -> str:
    raw = path.read_bytes()
    return (gzip.decompress(raw) if path.suffix == ".gz" else raw).decode()


def world(name: str) -> Texts:
    import pyoxigraph as ox
    from validators import ntriples

    flags = defaultdict(list)
    for line in subprocess.check_output([Path(__file__).with_name("world"), name], text=True).splitlines():
        flag, value = line.split(" ", 1)
        flags[flag].append(value)
    base = next(iter(flags["--base"]), None)
    contexts = dict(pair.split("=", 1) for pair in flags["--context"])

    def files(flag: str) -> list[Path]:
        paths = map(Path, flags[flag])
        return [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]

    def parse(path: Path) -> Iterable[ox.Quad]:
        if path.suffix != ".json":
            yield from ox.parse(text(path), ox.RdfFormat.TURTLE, base_iri=base, rename_blank_nodes=True)
            return
        document = json.loads(text(path))
        if isinstance(document["@context"], str):
            document["@context"] = json.loads(text(Path(contexts[document["@context"]])))["@context"]
        yield from ox.parse(json.dumps(document), ox.RdfFormat.JSON_LD)

    data = ntriples(quad for path in files("--data") for quad in parse(path))
    return Texts(data, (f"@base <{base}> .\n" if base else "") + "\n".join(map(text, files("--shapes"))))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    value = work()
    return time.process_time() - start, value


def print_cost(prepare: float, runs: list[float], **more: int) -> None:
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps({"prepare": prepare, "validate": statistics.median(runs), "peak_mb": peak_mb} | more))


# Each imports its own validator, so that its peak of memory holds no other.
def pyshifty(name: str) -> None:
    import shifty

    data, shapes = (own.encode() for own in world(name))
    prepare, validator = timed(lambda: shifty.PreparedValidator(shapes))
    print_cost(prepare, [timed(lambda: validator.validate_algebra(data))[0] for _ in range(RUNS)])


def shacl(data: str, shapes: str) -> None:
    from shacl import Shapes

    prepare, validator = timed(lambda: Shapes.from_file(shapes))
    runs = [timed(lambda: len(validator.validate_file(data).results)) for _ in range(RUNS)]
    print_cost(prepare, [seconds for seconds, _ in runs], results=runs[0][1])


def failures(name: str) -> None:
    from validators import Settings, Shifty

    data, shapes = world(name)
    for failure in sorted(Shifty(Settings(shapes)).validate(data).elements()):
        print(failure.focus, failure.component, failure.severity, sep="\t")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["pyshifty", name]:
            pyshifty(name)
        case ["shacl", data, shapes]:
            shacl(data, shapes)
        case ["failures", name]:
            failures(name)
        case _:
            sys.exit(__doc__)
