"""The outside validators pyshifty and pySHACL, behind one interface, and the RDF plumbing around them."""

import logging
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import pyoxigraph as ox
import rdflib
import shifty

rdflib.NORMALIZE_LITERALS = False
logging.getLogger("rdflib").setLevel(logging.CRITICAL)
warnings.simplefilter("ignore")

SH = "http://www.w3.org/ns/shacl#"
BLANK = "_:"


class Failure(NamedTuple):
    """A validation result. Any blank node is `BLANK`, since validators relabel them."""

    focus: str
    component: str
    severity: str
    source: str
    path: str
    value: str


def unlabelled(term: str) -> str:
    return BLANK if term.startswith(BLANK) else term


def quads(text: str | bytes) -> set[ox.Quad]:
    return set(ox.parse(text, ox.RdfFormat.N_QUADS, lenient=True))


def ntriples(graph: Iterable[ox.Quad]) -> str:
    return "".join(sorted({f"{quad.triple} .\n" for quad in graph}))


def isomorphic(left: set[ox.Quad], right: set[ox.Quad]) -> bool:
    if left == right:
        return True
    datasets = [ox.Dataset(left), ox.Dataset(right)]
    for dataset in datasets:
        dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(datasets[0]) == set(datasets[1])


def failures(report: rdflib.Graph) -> Counter[Failure]:
    """The top-level results of a W3C validation report."""
    triples = quads(report.serialize(format="nt"))
    objects: dict[tuple[object, str], object] = {
        (quad.subject, quad.predicate.value.removeprefix(SH)): quad.object for quad in triples
    }

    def failure(result: object) -> Failure:
        def term(name: str) -> str:
            return unlabelled(str(objects.get((result, name), "")))

        component = term("sourceConstraintComponent")
        if component.startswith(f"<{SH}"):
            component = component.removeprefix(f"<{SH}").removesuffix("ConstraintComponent>")
        severity = term("resultSeverity").strip("<>").removeprefix(SH)
        return Failure(term("focusNode"), component, severity, term("sourceShape"), term("resultPath"), term("value"))

    return Counter(failure(quad.object) for quad in triples if quad.predicate.value == SH + "result")


@dataclass(frozen=True)
class Settings:
    """The shapes as Turtle, and misshape's options of the same names."""

    shapes: str
    graph_mode: str = "union"
    infer: bool = True


class Shifty:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.prepared = shifty.PreparedValidator(settings.shapes.encode())

    def validate(self, data: str) -> Counter[Failure]:
        outcome = self.prepared.validate(data.encode(), graph_mode=self.settings.graph_mode, infer=self.settings.infer)
        return failures(outcome[1])


class PyShacl:
    """In union mode the shapes' own nodes become focus nodes too, so subtract a baseline."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def validate(self, data: str) -> Counter[Failure]:
        import pyshacl

        graph = rdflib.Graph().parse(data=data, format="turtle")
        if self.settings.graph_mode == "union":
            graph.parse(data=self.settings.shapes, format="turtle")
        shapes = rdflib.Graph().parse(data=self.settings.shapes, format="turtle")
        if not self.settings.infer:
            shapes.remove((None, rdflib.URIRef(SH + "rule"), None))
        try:
            report = pyshacl.validate(graph, shacl_graph=shapes, advanced=True, iterate_rules=True)[1]
        finally:
            # pySHACL turns it back on.
            rdflib.NORMALIZE_LITERALS = False
        return failures(report)
