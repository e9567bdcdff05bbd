"""A repairer that reads no shapes, and knows the common forms of hard errors: matcher.py SUITE writes answers.

It takes the first of five rules that applies. It was written with hard cases in view, so it shows what a script can do
once its author has seen a few.
"""

import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from copier import TYPE, Graph, answer

Triple = tuple[str, str, str]


def words(term: str) -> set[str]:
    return set(re.findall(r"[a-z]+|\d+", re.sub(r"([a-z])([A-Z])", r"\1 \2", term).lower()))


def likeness(term: str, other: str) -> float:
    return len(words(term) & words(other)) / max(len(words(term) | words(other)), 1)


def replaced(old: Triple, new: Triple) -> list[str]:
    return [f"D {' '.join(old)} .", f"A {' '.join(new)} ."]


@dataclass
class Matcher:
    graph: Graph
    failures: list[dict[str, str]]

    def values(self, node: str, predicate: str) -> list[str]:
        return sorted(self.graph.get(node, {}).get(predicate, ()))

    def on_predicates(self, *components: str) -> list[dict[str, str]]:
        """The failures whose path is one predicate: all of them, or those of some components."""
        plain = [failure for failure in self.failures if re.fullmatch("<[^>]*>", failure["path"] or "")]
        return [failure for failure in plain if not components or failure["component"] in components]

    def lacking(self) -> dict[str, set[str]]:
        """For each predicate, the nodes that have too few values."""
        nodes = defaultdict(set)
        for failure in self.on_predicates("MinCount"):
            nodes[failure["path"]].add(failure["focus"])
        return dict(nodes)

    def reformat(self) -> list[str]:
        """Undoes an American date, a stray language tag and an IRI written as a string."""
        rows = []
        for failure in self.on_predicates():
            node, path, wrong = failure["focus"], failure["path"], failure["value"] or ""
            right = re.sub(r'^"(\d\d)/(\d\d)/(\d{4}) ', r'"\3-\1-\2T', wrong).removesuffix("@en")
            right = re.sub(r'^"(https?://[^"]*)"$', r"<\1>", right)
            if right != wrong and wrong in self.values(node, path):
                rows += replaced((node, path, wrong), (node, path, right))
        return rows

    def rename(self) -> list[str]:
        """Where many nodes lack one predicate, takes for it one that they all have, and some other nodes too."""
        if len(self.lacking()) != 1:
            return []
        ((right, nodes),) = self.lacking().items()
        uses = Counter(predicate for own in self.graph.values() for predicate in own if predicate != TYPE)
        shared = [predicate for predicate in uses if all(self.values(node, predicate) for node in nodes)]
        if len(nodes) < 3 or not shared:
            return []
        wrong = min(shared, key=lambda predicate: (uses[predicate] == len(nodes), uses[predicate], predicate))
        links = [(node, value) for node in nodes for value in self.values(node, wrong)]
        return [row for node, value in links for row in replaced((node, wrong, value), (node, right, value))]

    def swap(self) -> list[str]:
        """Where just two nodes fail, exchanges their classes."""
        classes = {failure["focus"]: self.values(failure["focus"], TYPE) for failure in self.failures}
        if [len(own) for own in classes.values()] != [1, 1]:
            return []
        (one, [its]), (other, [theirs]) = classes.items()
        rows = replaced((one, TYPE, its), (one, TYPE, theirs)) + replaced((other, TYPE, theirs), (other, TYPE, its))
        return rows if its != theirs else []

    def move(self) -> list[str]:
        """Where one node has too many values and one too few, moves the value that is named most like the second."""
        for failure in self.on_predicates("MaxCount"):
            giver, path = failure["focus"], failure["path"]
            takers, values = list(self.lacking().get(path, ())), self.values(giver, path)
            if len(takers) == 1 and values:
                gains = {value: likeness(value, takers[0]) - likeness(value, giver) for value in values}
                value = max(values, key=gains.__getitem__)
                return replaced((giver, path, value), (takers[0], path, value))
        return []

    def relink(self) -> list[str]:
        """Gives each failing node the value of its path, from anywhere in the graph, that is named most like it."""
        rows = []
        for failure in self.on_predicates("MinCount", "Class"):
            node, path = failure["focus"], failure["path"]
            known = {value for own in self.graph.values() for value in own.get(path, ()) if value.startswith("<")}
            fits = {value: likeness(value, node) for value in sorted(known - set(self.values(node, path)))}
            if fits:
                rows.append(f"A {node} {path} {max(fits, key=fits.__getitem__)} .")
                rows += [f"D {node} {path} {failure['value']} ."] if failure["value"] else []
        return rows


def repair(graph: Graph, failures: list[dict[str, str]]) -> str:
    matcher = Matcher(graph, failures)
    rows = matcher.reformat() or matcher.rename() or matcher.swap() or matcher.move() or matcher.relink()
    return "\n".join(sorted(set(rows), reverse=True))


if __name__ == "__main__":
    answer(Path(sys.argv[1]), repair)
