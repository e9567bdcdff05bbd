"""Holds the tasks of a suite to its cases: evidence.py SUITE TASKS. It shares no code with misshape.

Each injection's evidence must be in its case's graph or the background, and in its task's Turtle. The task must also
show a node of each injection. Prints how many injections and lines it found.
"""

import json
import sys
from pathlib import Path

import pyoxigraph as ox


def triples(text: str, syntax: ox.RdfFormat) -> set[ox.Triple]:
    return {quad.triple for quad in ox.parse(text, syntax, lenient=True)}


def lines(rows: list[str]) -> set[ox.Triple]:
    return triples("\n".join(rows), ox.RdfFormat.N_QUADS)


def turtle_of(prompt: str) -> set[ox.Triple]:
    blocks = [block.split("\n```\n")[0] for block in prompt.split("```turtle\n")[1:]]
    return set().union(*(triples(block, ox.RdfFormat.TURTLE) for block in blocks))


def main(suite: Path, tasks: Path) -> int:
    background = set().union(*(triples(file.read_text(), ox.RdfFormat.TURTLE) for file in suite.glob("*.ttl")))
    faults, injections, found = [], 0, 0
    for task in map(json.loads, tasks.read_text().splitlines()):
        folder = suite / task["id"]
        broken = triples(next(folder.glob("graph.n?")).read_text(), ox.RdfFormat.N_QUADS)
        shown = turtle_of(task["input"])
        nodes = {node for triple in shown for node in (triple.subject, triple.object)}
        for injection in json.loads((folder / "case.json").read_text())["injections"]:
            evidence = lines(injection.get("evidence", []))
            edited = lines(injection["delete"] + injection["add"])
            injections, found = injections + 1, found + len(evidence)
            if injection["clue"] == "graph" and not evidence:
                faults.append(f"{task['id']}: injection {injection['id']} has no evidence")
            faults += [f"{task['id']}: the graph lacks {line}" for line in evidence - broken - background]
            faults += [f"{task['id']}: the task lacks {line}" for line in evidence - shown]
            if not any(triple.subject in nodes for triple in edited):
                faults.append(f"{task['id']}: the task shows no node of injection {injection['id']}")
    print(*faults, sep="\n", file=sys.stderr)
    print(injections, found)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
