"""Inputs that grow along one dimension each, and the commands whose cost must grow no faster.

docs/performance.md lists the commands that grow faster along one of these, and that are left out there.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

PREFIXES = """@prefix : <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
GRAPHS = "-d data.ttl -s shapes.ttl"
SUITE = f"misshape generate {GRAPHS} --force --out suite"
DIFF = "misshape diff shapes.ttl new.ttl -d data.ttl --fail-on never"

# Each is a line that prepares, and the line that is measured.
COMMANDS = {
    "validate": (":", f"misshape validate {GRAPHS}"),
    "expand": (":", f"misshape expand {GRAPHS}"),
    "probe": (f"misshape expand {GRAPHS} > universe", "misshape probe universe"),
    "probe --max-side-effects": (
        f"misshape expand {GRAPHS} > universe",
        "misshape probe --max-side-effects 9 universe",
    ),
    "draw": (f"misshape expand {GRAPHS} > universe", "misshape draw -k {k} universe"),
    "verify": (f"misshape expand {GRAPHS} | misshape draw -k {{k}} > cases", "misshape verify cases"),
    "populate": (":", f"misshape populate {GRAPHS}"),
    "examples": (":", "rm -rf tests; misshape examples -s shapes.ttl --out tests"),
    "test": ("rm -rf tests; misshape examples -s shapes.ttl --out tests", "misshape test -s shapes.ttl tests"),
    "lint": (":", "misshape lint -s shapes.ttl || [ $? = 1 ]"),
    "diff": ("sed '0,/minCount 1/s//minCount 2/; /^:c0$/d' shapes.ttl > new.ttl", DIFF),
    "diff of every shape": ("sed 's/minCount 1/minCount 2/' shapes.ttl > new.ttl", DIFF),
    "cover": (":", f"{SUITE} --cover --no-graphs"),
    "fair": (":", f"{SUITE} --fair -k 1 -n 5"),
    # Graphs so plain may hold no hard case, and then the whole search is measured.
    "hard": (":", f"{SUITE} --hard -k 1 -n 5 || [ $? = 1 ]"),
    "prompt": (f"{SUITE} -k {{k}} -n 2", "misshape prompt suite"),
    "mend": (f"{SUITE} -k {{k}} -n 2", "misshape score suite --builtin mend"),
}
STAGES = ("validate", "expand", "probe", "draw", "verify")
USUAL = (*STAGES, "populate", "diff", "prompt")
# An edit of a hub is an injection at each node around it, and plain `probe` lists all its failures in each.
AT_A_HUB = tuple("probe --max-side-effects" if name == "probe" else name for name in (*USUAL, "cover"))
ON_DATA = (*USUAL, "cover", "fair", "hard", "mend")
ON_SHAPES = (*USUAL, "lint", "diff of every shape", "examples", "test")


@dataclass(frozen=True)
class Dimension:
    """`size` is that of the smaller input. `k` gives the injections of a case for a size."""

    size: int
    data: Callable[[int], Iterable[str]]
    shapes: Callable[[int], Iterable[str]]
    commands: tuple[str, ...] = USUAL
    k: Callable[[int], int] = lambda _: 10


def fixed(text: str) -> Callable[[int], Iterable[str]]:
    return lambda _: [text]


def each(line: str, first: str = "") -> Callable[[int], Iterable[str]]:
    """`first`, and then `line` for each number {i} below the size {n}. {j} is the next number, and {m} is n + i."""
    return lambda n: [first.format(n=n), *(line.format(i=i, j=i + 1, n=n, m=n + i) for i in range(n))]


def listed(before: str, member: str, after: str) -> Callable[[int], Iterable[str]]:
    return lambda n: [before, *(member.format(i=i) for i in range(n)), after]


def on_a(*properties: str) -> Callable[[int], Iterable[str]]:
    return fixed(":S sh:targetClass :A ; sh:property " + ", ".join(f"[ sh:path {one} ]" for one in properties) + " .")


NAMED = each(':a{i} a :A ; :name "x{i}" .')
NAME = ":name ; sh:minCount 1 ; sh:datatype xsd:string"
SPOKES = each(":v{i} a :A ; :in :hub . :hub :has :v{i} .", ":hub a :Hub .")

DIMENSIONS = {
    "focus nodes": Dimension(2000, NAMED, on_a(NAME), ON_DATA),
    "injections of a case": Dimension(
        20, lambda _: NAMED(2000), on_a(NAME), ("draw", "verify", "prompt", "mend"), k=lambda size: size
    ),
    "focus nodes and injections": Dimension(1600, NAMED, on_a(NAME), ("draw", "verify"), k=lambda size: size // 4),
    "focus nodes of a SPARQL target": Dimension(
        1000,
        NAMED,
        fixed(
            ':S sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this { ?this a <http://example.org/A> }" ] ;'
            f" sh:property [ sh:path {NAME} ] ."
        ),
    ),
    "nodes that a shape names": Dimension(
        1000,
        each(':a{i} :name "x{i}" .'),
        each(":S sh:targetNode :a{i} .", f":S sh:property [ sh:path {NAME} ] ."),
        (*USUAL, "lint"),
    ),
    "values in order": Dimension(
        2000, each(":a :x {i} ; :y {m} .", ":a a :A ."), on_a(":x ; sh:lessThan :y"), (*STAGES, "populate", "diff")
    ),
    "values that are equal": Dimension(2000, each(":a :x {i} ; :y {i} .", ":a a :A ."), on_a(":x ; sh:equals :y")),
    "values that a hub counts": Dimension(
        1000,
        SPOKES,
        fixed(
            ":S sh:targetClass :A ; sh:property [ sh:path :in ; sh:minCount 1 ; sh:class :Hub ] ,"
            " [ sh:path [ sh:inversePath :has ] ; sh:minCount 1 ] ."
            " :H sh:targetClass :Hub ; sh:property [ sh:path :has ; sh:minCount 1 ; sh:class :A ;"
            " sh:qualifiedValueShape [ sh:class :A ] ; sh:qualifiedMinCount 1 ] ."
        ),
        AT_A_HUB,
    ),
    "nodes that share a nested hub": Dimension(
        1000,
        SPOKES,
        fixed(
            ":S sh:targetClass :A ; sh:property [ sh:path :in ; sh:minCount 1 ; sh:node :H ] ."
            " :H sh:property [ sh:path :has ; sh:nodeKind sh:IRI ] ."
        ),
        AT_A_HUB,
    ),
    "values that a rule infers from a hub": Dimension(
        1000,
        each(":v{i} a :A . :hub :has :v{i} .", ":hub a :Hub ."),
        fixed(
            ":R sh:targetClass :Hub ; sh:rule [ a sh:TripleRule ; sh:subject [ sh:path :has ] ; sh:predicate :in ;"
            " sh:object sh:this ] . :S sh:targetClass :A ; sh:property [ sh:path :in ; sh:minCount 1 ] ."
        ),
        AT_A_HUB,
    ),
    "values that a query infers from a hub": Dimension(
        1000,
        each(":v{i} a :A . :hub :has :v{i} .", ":hub a :Hub ."),
        fixed(
            ':R sh:targetClass :Hub ; sh:rule [ a sh:SPARQLRule ; sh:construct """PREFIX : <http://example.org/>'
            ' CONSTRUCT { ?v :in $this } WHERE { $this :has ?v }""" ] .'
            " :S sh:targetClass :A ; sh:property [ sh:path :in ; sh:minCount 1 ] ."
        ),
        AT_A_HUB,
    ),
    "depth of a class hierarchy": Dimension(
        500,
        each(':C{j} rdfs:subClassOf :C{i} . :a{i} a :C{j} ; :name "x{i}" ; :next :a0 .', ":C0 rdfs:subClassOf :A ."),
        on_a(NAME, ":next ; sh:class :A"),
        AT_A_HUB,
    ),
    "members of a list in the data": Dimension(
        2000,
        listed(":a a :A ; :items (", "{i}", ") ."),
        on_a("( :items [ sh:zeroOrMorePath rdf:rest ] rdf:first ) ; sh:datatype xsd:integer ; sh:minCount 1"),
    ),
    "members of sh:in": Dimension(
        1000,
        each(":a{i} a :A ; :code :c{i} ."),
        listed(":S sh:targetClass :A ; sh:property [ sh:path :code ; sh:in (", ":c{i}", ") ] ."),
        (*USUAL, "lint", "test"),
    ),
    "length of a path": Dimension(
        2000,
        each(":n{i} :next :n{j} . :n{j} a :B .", ":n0 a :A ."),
        on_a("[ sh:oneOrMorePath :next ] ; sh:class :B ; sh:minCount 1"),
    ),
    "shapes": Dimension(
        300,
        each(':a{i} a :C{i} ; :p{i} "x{i}" .'),
        each(":S{i} sh:targetClass :C{i} ; sh:property [ sh:path :p{i} ; sh:minCount 1 ; sh:datatype xsd:string ] ."),
        (*ON_SHAPES, "hard"),
    ),
    "shapes with one path": Dimension(
        300,
        each(':a{i} a :C{i} ; :name "x{i}" .'),
        each(f":S{{i}} sh:targetClass :C{{i}} ; sh:property [ sh:path {NAME} ] ."),
        ON_SHAPES,
    ),
    "properties of a shape": Dimension(
        300,
        each(':a :p{i} "x{i}" .', ":a a :A ."),
        each(":S sh:property [ sh:path :p{i} ; sh:minCount 1 ; sh:datatype xsd:string ] .", ":S sh:targetClass :A ."),
        (*STAGES, "diff", "prompt", "lint"),
    ),
}
