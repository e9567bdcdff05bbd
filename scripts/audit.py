"""Checks a suite with software that shares no code with misshape.

For each case: graph.nt is the reference with the delta applied, the repair is its inverse, repair.ru run by rdflib
(by Oxigraph, for named graphs) gives the reference back, every injection has a failure, and an outside validator finds
the same foci and components beyond the baseline. Both validators have known faults, so it is enough that one agrees.
Where neither does, the W3C text decides who is wrong.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox
import rdflib
from validators import BLANK, Failure, PyShacl, Settings, Shifty, isomorphic, ntriples, quads, unlabelled

# pySHACL takes minutes on larger shapes.
PYSHACL_SHAPES_BYTES = 1_000_000

Graph = set[ox.Quad]
Validator = Shifty | PyShacl


class Claim(NamedTuple):
    focus: str
    component: str


class Delta(NamedTuple):
    deleted: Graph
    added: Graph


def delta(*records: dict[str, Any]) -> Delta:
    """The union of the records' edits."""
    return Delta(*(quads("\n".join(line for own in records for line in own[side])) for side in ("delete", "add")))


class Suite:
    def __init__(self, folder: Path) -> None:
        self.summary = json.loads((folder / "suite.json").read_text())
        self.suffix = ".nq" if (folder / "reference.nq").exists() else ".nt"
        self.reference = quads((folder / f"reference{self.suffix}").read_bytes())
        options = self.summary["options"]
        shapes, ontology = (folder / "shapes.ttl").read_text(), folder / "ontology.ttl"
        self.background = ""
        if ontology.exists() and options["graph_mode"] == "union":
            shapes += "\n" + ontology.read_text()
        elif ontology.exists():
            self.background = ntriples(ox.parse(path=ontology, rename_blank_nodes=True))
        self.settings = Settings(shapes, options["graph_mode"], options["infer"])
        self.kinds: list[type[Validator]] = [Shifty, PyShacl] if len(shapes) < PYSHACL_SHAPES_BYTES else [Shifty]
        self.validators: dict[type[Validator], Validator] = {}
        self.baselines: dict[type[Validator], Counter[Failure]] = {}

    def validate(self, kind: type[Validator], graph: Graph) -> Counter[Failure]:
        if kind not in self.validators:
            self.validators[kind] = kind(self.settings)
        return self.validators[kind].validate(ntriples(graph) + self.background)

    def disagreements(self, graph: Graph, claimed: set[Claim]) -> list[str]:
        """Empty as soon as one validator agrees."""
        notes = []
        for kind in self.kinds:
            try:
                if kind not in self.baselines:
                    self.baselines[kind] = self.validate(kind, self.reference)
                baseline, found = self.baselines[kind], self.validate(kind, graph)
            except Exception as error:  # noqa: BLE001 - The next validator may do better.
                notes.append(f"{kind.__name__} could not run: {str(error)[:120]}")
                continue
            new = {Claim(own.focus, own.component) for own in found if own not in baseline}
            # With blank nodes unnamed, a failure that looks like one of the baseline may yet be new.
            doubtful = (own for own in found if found[own] > baseline[own] or BLANK in (own.focus, own.value))
            possible = {Claim(own.focus, own.component) for own in doubtful}
            if new <= claimed <= possible:
                return []
            more, fewer = sorted(new - claimed)[:3], sorted(claimed - possible)[:3]
            notes.append(f"{kind.__name__} also finds {more}, and does not find {fewer}")
        return notes

    def restores(self, graph: Graph, update: str) -> bool:
        if self.suffix == ".nt":
            triples = rdflib.Graph().parse(data=ntriples(graph), format="nt")
            triples.update(update)
            return isomorphic(quads(triples.serialize(format="nt")), self.reference)
        # rdflib cannot insert into a dataset's default graph. Oxigraph respells literals, so both sides go through it.
        repaired, reference = ox.Store(), ox.Store()
        repaired.extend(graph)
        repaired.update(update)
        reference.extend(self.reference)
        return isomorphic(set(repaired), set(reference))

    def faults(self, folder: Path) -> Iterator[str]:
        case = json.loads((folder / "case.json").read_text())
        graph, edits = quads((folder / f"graph{self.suffix}").read_bytes()), delta(case["delta"])
        if not 0 < len(case["injections"]) <= case["k"]:
            yield f"{len(case['injections'])} injections for k={case['k']}"
        if edits != Delta(self.reference - graph, graph - self.reference):
            yield "the delta is not the difference between the reference and the graph"
        if delta(*case["injections"]) != edits:
            yield "the delta is not the union of the injections' edits"
        if delta(case["repair"]) != Delta(edits.added, edits.deleted):
            yield "the repair is not the inverse of the delta"
        if case.get("sparql_repair", True) and not self.restores(graph, (folder / "repair.ru").read_text()):
            yield "repair.ru does not give the reference back"
        for position, injection in enumerate(case["injections"]):
            own = [failure for failure in case["failures"] if position in failure["injections"]]
            if not any(all(it[key] == injection[key] for key in ("focus", "source", "component")) for it in own):
                yield f"injection {position} has no failure of its target"
        claimed = {Claim(unlabelled(failure["focus"]), failure["component"]) for failure in case["failures"]}
        yield from self.disagreements(graph, claimed)


def main() -> int:
    parser = argparse.ArgumentParser(prog="audit", description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--most", type=int, help="check this many cases, evenly spread")
    arguments = parser.parse_args()
    suite = Suite(arguments.suite)
    paths = [row["path"] for row in suite.summary["cases"]]
    if arguments.most and arguments.most < len(paths):
        paths = [paths[(number + 1) * len(paths) // arguments.most - 1] for number in range(arguments.most)]
    failed = 0
    for path in paths:
        try:
            faults = list(suite.faults(arguments.suite / path))
        except Exception as error:  # noqa: BLE001 - The other cases are still checked.
            faults = [f"could not be checked: {error!r:.200}"]
        failed += bool(faults)
        for fault in faults:
            print(f"{path}: {fault}")
    print(f"audit: {len(paths) - failed} passed, {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
