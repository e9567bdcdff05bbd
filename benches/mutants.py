"""Edits shapes one statement at a time, and prints the share of edits that `misshape test` notices.

An edit that goes unnoticed is set aside only if `misshape diff` proves that it changes nothing. It reads the shapes
with rapper, and knows nothing of misshape but its commands. Exits 1 if the target is missed.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path

from measure import command_line

Triple = tuple[str, str, str]

SH = "<http://www.w3.org/ns/shacl#"
REST = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#rest>"
INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"
PROFILES = {
    "dcat": "dcat-ap/shapes/shapes.ttl",
    "spdx": "spdx3/shapes/spdx-model.ttl",
    "health-ri": "profiles/health-ri/shapes/HRI-Datamodel-shapes.ttl",
    "rml-core": "profiles/rml-core/shapes/core.ttl",
}
LOWER = ["minCount", "qualifiedMinCount", "minLength", "minInclusive", "minExclusive"]
UPPER = ["maxCount", "qualifiedMaxCount", "maxLength", "maxInclusive", "maxExclusive"]
ON_VALUES = ["class", "datatype", "nodeKind", "pattern", "languageIn", "uniqueLang", "hasValue", "in", "closed"]
ON_PAIRS = ["equals", "disjoint", "lessThan", "lessThanOrEquals"]
HOLDERS = ["not", "and", "or", "xone", "node", "property", "sparql"]
TARGETS = ["targetClass", "targetNode", "targetSubjectsOf", "targetObjectsOf"]
KINDS = {
    "BlankNodeOrIRI": ["BlankNode", "IRI"],
    "BlankNodeOrLiteral": ["BlankNode", "Literal"],
    "IRIOrLiteral": ["IRI", "Literal"],
}
SORTS = ["loosening", "tightening", "pattern", "target"]
# The least share to be noticed, of the edits that are not proved to change nothing.
LEAST = 0.98
# The sort of edit that it is to drop a member from each kind of list.
LISTS = dict.fromkeys(["in", "languageIn", "or", "xone", "class", "datatype", "ignoredProperties"], "tightening")
LISTS["and"] = "loosening"
PIECE = re.compile(r"\\[pP]\{.*?\}|\\.|\[(?:\\.|[^\]])*\]|\(\?[:=!]|\{\d+,?\d*\}|.", re.DOTALL)
REPEATS = {"*": ["+"], "+": ["*", ""], "?": [""]}


def sh(name: str) -> str:
    return f"{SH}{name}>"


def integer(number: int) -> str:
    return f'"{number}"^^{INTEGER}'


def moved(literal: str, step: int) -> str | None:
    """A number plus a step, or a date plus that many years."""
    _, text, ending = literal.split('"', 2)
    if date := re.fullmatch(r"(\d{4})(-.*)", text):
        return f'"{int(date[1]) + step:04}{date[2]}"{ending}'
    try:
        return f'"{Decimal(text) + step}"{ending}'
    except InvalidOperation:
        return None


def replacements(piece: str) -> list[str]:
    """What may stand for one piece of a pattern after a small edit."""
    if repeat := re.fullmatch(r"\{(\d+)(,?)(\d*)\}", piece):
        least = int(repeat[1])
        if not repeat[2]:
            return [f"{{{count}}}" for count in (least - 1, least + 1) if count >= 0]
        if not repeat[3]:
            return [f"{{{count},}}" for count in (least - 1, least + 1) if count >= 0]
        most = int(repeat[3])
        pairs = [(least - 1, most), (least + 1, most), (least, most - 1), (least, most + 1)]
        return [f"{{{low},{high}}}" for low, high in pairs if 0 <= low <= high]
    if piece.startswith("["):
        start, ranges = 2 if piece.startswith("[^") else 1, ["a-z", "A-Z", "0-9"]
        inside = piece[start:]
        inside = f"\\{inside}" if inside.startswith("-") else inside
        edited = (inside.replace(own, "") if own in inside else own + inside for own in ranges)
        return [piece[:start] + new for new in edited if new != "]"]
    return {"^": [""], "$": [""], r"\.": ["."], r"\d": [r"\w"], r"\w": [r"\d"], **REPEATS}.get(piece, [])


def edited_patterns(pattern: str) -> Iterator[str]:
    """A pattern with one repeat, class or anchor changed, or with one alternative dropped."""
    pieces: list[str] = PIECE.findall(pattern)
    # For each open group, the positions of its bracket and its bars.
    groups = [[-1]]
    for at, piece in enumerate([*pieces, ")"]):
        for new in replacements(piece):
            yield "".join([*pieces[:at], new, *pieces[at + 1 :]])
        if piece.startswith("("):
            groups.append([at])
        elif piece == "|":
            groups[-1].append(at)
        elif piece == ")" and groups:
            start, *bars = groups.pop()
            if bars:
                yield "".join(pieces[: start + 1] + pieces[bars[0] + 1 :])
            for bar, end in zip(bars, [*bars[1:], at], strict=False):
                yield "".join(pieces[:bar] + pieces[end:])


@dataclass(frozen=True)
class Mutant:
    sort: str
    edit: str
    shape: str
    delete: tuple[Triple, ...] = ()
    add: tuple[Triple, ...] = ()


class Shapes:
    def __init__(self, path: Path) -> None:
        command = ["rapper", "-q", "-i", "turtle", "-o", "ntriples", str(path), f"file:///{path.name}"]
        lines = subprocess.check_output(command, text=True).splitlines()
        words = (line.removesuffix(" .").split(" ", 2) for line in lines)
        self.triples: list[Triple] = list(dict.fromkeys((s, p, o) for s, p, o in words))
        # Queries may rely on these.
        self.prefixes = re.findall(r"(?im)^\s*(?:@prefix\s.*?>\s*\.|prefix\s.*?>)", path.read_text(encoding="utf-8"))
        self.values: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.holders: dict[str, str] = {}
        for s, p, o in self.triples:
            self.values[s, p].append(o)
            self.holders.setdefault(o, s)

    def write(self, path: Path, triples: list[Triple]) -> None:
        lines = self.prefixes + [f"{s} {p} {o} ." for s, p, o in triples]
        path.write_text("\n".join(lines), encoding="utf-8")

    def mutated(self, mutant: Mutant) -> list[Triple]:
        return [triple for triple in self.triples if triple not in mutant.delete] + list(mutant.add)

    def name(self, node: str) -> str:
        """A shape by the nearest IRI above it, and by its path."""
        paths = self.values[node, sh("path")]
        for _ in range(100):
            node = self.holders.get(node, node) if node.startswith("_:") else node
        return " ".join(term.strip("<>").rsplit("/", 1)[-1] for term in [node, *paths])

    def count(self, shape: str, parameter: str) -> int | None:
        return next((int(value.split('"')[1]) for value in self.values[shape, sh(parameter)]), None)

    def mutants(self) -> Iterator[Mutant]:
        for triple in self.triples:
            if triple[1].startswith(SH):
                yield from self.of_statement(triple, triple[1][len(SH) : -1])

    def of_statement(self, triple: Triple, name: str) -> Iterator[Mutant]:
        shape, predicate, value = triple

        def changed(sort: str, edit: str, new: str) -> Mutant:
            return Mutant(sort, f"{name} {edit}", shape, (triple,), ((shape, predicate, new),))

        # A minimum of 0 and a switch that is off say nothing, so taking them away loosens nothing.
        is_idle = (
            name in LOWER[:3] and value.startswith('"0"') or name in ("closed", "uniqueLang") and "true" not in value
        )
        if name in LOWER + UPPER + ON_VALUES + ON_PAIRS + HOLDERS and not is_idle:
            yield Mutant("loosening", f"{name} deleted", shape, (triple,))
        if name in TARGETS:
            yield Mutant("target", f"{name} deleted", shape, (triple,))
        if name in LOWER + UPPER:
            outwards = -1 if name in LOWER else 1
            for sort, edit, step in [("loosening", "widened", outwards), ("tightening", "narrowed", -outwards)]:
                new = moved(value, step)
                if new and not (new.startswith('"-') and not name.endswith("clusive")):
                    yield changed(sort, edit, new)
        if name == "nodeKind":
            for kind in KINDS.get(value[len(SH) : -1], []):
                yield changed("tightening", f"narrowed to {kind}", sh(kind))
        if name == "pattern":
            # Python reads the escapes of N-Triples, in which rapper writes only ASCII.
            pattern = value[1 : value.rindex('"')].encode().decode("unicode_escape")
            for new in edited_patterns(pattern):
                yield changed("pattern", f"changed to {new}", json.dumps(new, ensure_ascii=False))
        if name in LISTS:
            yield from self.of_list(triple, name)
        if name == "path" and shape not in self.parameters():
            least, most = self.count(shape, "minCount"), self.count(shape, "maxCount")
            if least is None:
                yield Mutant("tightening", "minCount added", shape, add=((shape, sh("minCount"), integer(1)),))
            if most is None:
                count = integer(max(least or 0, 1))
                yield Mutant("tightening", "maxCount added", shape, add=((shape, sh("maxCount"), count),))

    def parameters(self) -> set[str]:
        """The declarations of parameters have a path, and are no shapes."""
        return {o for (_, p), objects in self.values.items() if p == sh("parameter") for o in objects}

    def of_list(self, link: Triple, name: str) -> Iterator[Mutant]:
        """Leaves out each member in turn."""
        shape = link[0]
        while self.values[cell := link[2], REST]:
            rest = self.values[cell, REST][0]
            yield Mutant(LISTS[name], f"{name} member dropped", shape, (link,), ((link[0], link[1], rest),))
            link = (cell, REST, rest)


def scrambled(triples: list[Triple]) -> list[Triple]:
    """The same shapes in another order, with other labels and an unrelated shape."""
    renamed = [(re.sub("^_:", "_:x", s), p, re.sub("^_:", "_:x", o)) for s, p, o in reversed(triples)]
    unrelated = [("<urn:a>", sh("targetClass"), "<urn:b>"), ("<urn:a>", sh("nodeKind"), sh("IRI"))]
    return renamed + unrelated


def measure(arguments: argparse.Namespace, name: str, folder: Path) -> bool:
    path = arguments.corpus / PROFILES[name] if name in PROFILES else Path(name)
    shapes, edited, original = Shapes(path), folder / path.name, folder / "original.ttl"
    examples = arguments.examples or folder / "examples"
    if not arguments.examples:
        subprocess.run([arguments.binary, "examples", "-q", "-s", path, "--out", examples], check=True)

    def status(triples: list[Triple]) -> int:
        shapes.write(edited, triples)
        command = [arguments.binary, "test", "-q", "-j", "1", "--allow", "all", "-s", edited, examples]
        return subprocess.run(command, capture_output=True, check=False).returncode

    def outcome(mutant: Mutant) -> str:
        code = status(shapes.mutated(mutant))
        if code != 0:
            # An edit that makes the shapes ill-formed is refused, and that is no credit to the examples.
            return "noticed" if code == 1 else "refused"
        command = [arguments.binary, "diff", "-q", "--fail-on", "any", original, edited]
        return "idle" if subprocess.run(command, capture_output=True, check=False).returncode == 0 else "unnoticed"

    if status(scrambled(shapes.triples)) != 0:
        sys.exit(f"{name}: the examples fail under shapes that mean the same")
    shapes.write(original, shapes.triples)
    mutants, all_counts = list(shapes.mutants()), Counter[str]()
    for sort in SORTS:
        own = [mutant for mutant in mutants if mutant.sort == sort]
        tried = random.Random(0).sample(own, min(len(own), arguments.sample or len(own)))
        outcomes = [(mutant, outcome(mutant)) for mutant in tried]
        counts = Counter(word for _, word in outcomes)
        all_counts += counts
        if tried:
            print(f"{name:<10} {sort + 's':<12} {share(counts)}", flush=True)
        survivors = [f"    {one.edit}: {shapes.name(one.shape)}" for one, word in outcomes if word == "unnoticed"]
        if arguments.survivors and survivors:
            print(*sorted(survivors), sep="\n")
    holds = all_counts["noticed"] >= LEAST * (all_counts["noticed"] + all_counts["unnoticed"])
    print(f"{name:<10} {'all':<12} {share(all_counts)}; at least {LEAST:.0%} {'ok' if holds else 'MISSED'}")
    return holds


def share(counts: Counter[str]) -> str:
    noticed, total = counts["noticed"], counts["noticed"] + counts["unnoticed"]
    figure = f"{noticed / total:6.1%}" if total else " " * 6
    return f"{noticed:4} of {total:<4} {figure}; {counts['idle']} change nothing, {counts['refused']} refused"


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("names", nargs="*", metavar="SHAPES", help=f"Turtle files, or of {', '.join(PROFILES)}")
    parser.add_argument("--examples", type=Path, metavar="DIR", help="test this folder, and make none")
    parser.add_argument("--sample", type=int, metavar="N", help="try at most N edits of each sort")
    parser.add_argument("--survivors", action="store_true", help="list the edits that went unnoticed")
    arguments = parser.parse_args()
    holds = True
    for name in arguments.names or PROFILES:
        with tempfile.TemporaryDirectory(prefix="misshape-mutants-") as folder:
            holds &= measure(arguments, name, Path(folder))
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
