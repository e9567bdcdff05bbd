"""A repairer that reads no shapes: copier.py SUITE writes answers for `misshape score`.

For each failure it finds the sound node that is most like the focus, and gives the focus that node's values on the
failure's path. Where the two names differ in one place, it tries the same change on the values. A failure with a value
that has a description is also mended there, by the classes of that value's look-alike.
"""

import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"

Graph = dict[str, dict[str, set[str]]]


def read(file: Path) -> Graph:
    graph: Graph = defaultdict(lambda: defaultdict(set))
    for line in file.read_text().split("\n")[:-1]:
        subject, predicate, value = line.removesuffix(" .").split(" ", 2)
        graph[subject][predicate].add(value)
    return dict(graph)


def look_alike(graph: Graph, node: str, failing: set[str], path: str) -> str | None:
    own = graph.get(node, {})

    def likeness(other: str) -> tuple[int, int, int]:
        shared = sum(len(values & graph[other].get(name, set())) for name, values in own.items() if name != path)
        return shared, -len(own.keys() ^ graph[other].keys()), len(os.path.commonprefix([node, other]))

    return max((other for other in sorted(graph) if other not in failing), key=likeness, default=None)


def adapted(graph: Graph, value: str, model: str, node: str) -> str:
    changes = [pair for pair in zip(re.findall(r"\d+|\D+", model), re.findall(r"\d+|\D+", node)) if pair[0] != pair[1]]
    changed = value.replace(*changes[0]) if len(changes) == 1 else value
    return changed if changed in graph else value


def repair(graph: Graph, failures: list[dict[str, str]]) -> str:
    failing, rows = {failure["focus"] for failure in failures}, set()
    for failure in failures:
        node, path = failure["focus"], failure["path"]
        if failure["component"] == "Class" and failure["value"] in graph and TYPE not in graph[failure["value"]]:
            node, path = failure["value"], TYPE
        model = look_alike(graph, node, failing | {node}, path)
        if model is None or node.startswith('"'):
            continue
        own = graph.get(node, {})
        for name in [path] if path and re.fullmatch("<[^>]*>", path) else graph[model].keys() - own.keys():
            wanted = {adapted(graph, value, model, node) for value in graph[model].get(name, set())}
            rows |= {f"D {node} {name} {value} ." for value in own.get(name, set()) - wanted}
            rows |= {f"A {node} {name} {value} ." for value in wanted - own.get(name, set())}
    return "\n".join(sorted(rows))


def answer(suite: Path, repair: Callable[[Graph, list[dict[str, str]]], str]) -> None:
    for row in json.loads((suite / "suite.json").read_text())["cases"]:
        folder = suite / row["path"]
        failures = json.loads((folder / "case.json").read_text())["failures"]
        print(json.dumps({"case": row["path"], "patch": repair(read(folder / "graph.nt"), failures)}))


if __name__ == "__main__":
    answer(Path(sys.argv[1]), repair)
