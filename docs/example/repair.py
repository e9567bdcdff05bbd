"""A small repair tool: delete each bad value, and fill each gap as similar nodes do.

Usage: repair.py SUITE > answers.jsonl

Of each case it reads only what a repair tool is given: graph.nt and report.ttl.
"""

import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

SH = "http://www.w3.org/ns/shacl#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"

# The objects of each subject and predicate, as N-Triples terms.
Graph = defaultdict[tuple[str, str], set[str]]


def read(path: Path) -> Graph:
    """Parse RDF with misshape, keeping the labels that a patch must name."""
    misshape = os.environ.get("MISSHAPE", "misshape")
    lines = subprocess.check_output([misshape, "canon", "--keep-labels", "-d", path])
    graph: Graph = defaultdict(set)
    for line in lines.splitlines():
        subject, predicate, value = line.decode().removesuffix(" .").split(" ", 2)
        graph[subject, predicate].add(value)
    return graph


def usual_value(graph: Graph, node: str, path: str, bad: set[str]) -> str | None:
    """Find the commonest value, of those not reported, among nodes of the same type."""
    types = graph.get((node, TYPE), set())
    values = Counter(
        value
        for (other, predicate), values in graph.items()
        if predicate == path and graph.get((other, TYPE), set()) == types
        for value in values - bad
    )
    return max(sorted(values), key=values.__getitem__, default=None)


def repair(graph: Graph, report: Graph) -> str:
    """Write an RDF Patch for the results whose path is one predicate."""
    bad: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for result in {subject for subject, _ in report}:
        for focus in report[result, f"<{SH}focusNode>"]:
            for path in report[result, f"<{SH}resultPath>"]:
                if path.startswith("<"):
                    bad[focus, path] |= report[result, f"<{SH}value>"]
    rows = []
    for (focus, path), values in sorted(bad.items()):
        rows += [f"D {focus} {path} {value} .\n" for value in sorted(values)]
        is_gap = graph[focus, path] <= values
        if is_gap and (value := usual_value(graph, focus, path, values)):
            rows.append(f"A {focus} {path} {value} .\n")
    return "".join(rows)


def main(suite: Path) -> None:
    """Write an answer to each case."""
    for case in json.loads((suite / "suite.json").read_bytes())["cases"]:
        folder = suite / case["path"]
        patch = repair(read(folder / "graph.nt"), read(folder / "report.ttl"))
        print(json.dumps({"case": case["path"], "tool": "repair.py", "patch": patch}))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
