"""Run the tests of a suite's manifest.ttl with pySHACL, as a W3C test runner would."""

import sys
from collections import Counter
from pathlib import Path

import rdflib
from pyshacl.entrypoints import validate
from rdflib import RDF, SH, BNode, Graph, Namespace
from rdflib.term import Node

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
SHT = Namespace("http://www.w3.org/ns/shacl-test#")
FIELDS = (SH.focusNode, SH.resultPath, SH.value, SH.sourceShape, SH.sourceConstraintComponent, SH.resultSeverity)

Results = Counter[tuple[str, ...]]


def results(graph: Graph, report: Node | None) -> Results:
    """A report's results, with all blank nodes alike."""

    def name(term: Node | None) -> str:
        return "" if term is None else "[]" if isinstance(term, BNode) else term.n3()

    found = graph.objects(report, SH.result)
    return Counter(tuple(name(graph.value(result, field)) for field in FIELDS) for result in found)


def faults(manifest: Graph, test: Node) -> str:
    """Empty if pySHACL gives the results that the test expects."""
    action = manifest.value(test, MF.action)
    data, shapes = (Graph().parse(str(manifest.value(action, role))) for role in (SHT.dataGraph, SHT.shapesGraph))
    report = validate(data, shacl_graph=shapes)[1]
    found = results(report, report.value(None, RDF.type, SH.ValidationReport))
    expected = results(manifest, manifest.value(test, MF.result))
    return "" if found == expected else f"also finds {found - expected}, does not find {expected - found}"


def main() -> int:
    rdflib.NORMALIZE_LITERALS = False
    manifest = Graph().parse(Path(sys.argv[1]).resolve())
    tests = [test for entries in manifest.objects(None, MF.entries) for test in manifest.items(entries)]
    failed = [f"{test}: {fault}" for test in tests if (fault := faults(manifest, test))]
    print(*failed, f"{len(tests) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return int(bool(failed) or not tests)


if __name__ == "__main__":
    sys.exit(main())
