"""Prints how much of each world misshape breaks, and how real its errors look. Exits 1 if a target is missed."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from measure import Bench

Record = dict[str, Any]
EXCUSED = {"no_focus", "baseline", "trivial"}
LEAST_CORE, LEAST_SURVIVAL, MOST_AUC = 0.95, 0.9, 0.65
LEAST_SPARQL = {"ibal": 57}


def records(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def is_core(component: str) -> bool:
    return component not in ("SPARQL", "Expression") and not component.startswith("<")


def cover(bench: Bench) -> tuple[Counter[bool], list[Record]]:
    """The constraints that have a case, by whether they are Core, and those that lack both a case and an excuse."""
    bench.run("misshape draw --cover universe.jsonl > cover.jsonl")
    *cases, end = list(records(bench.folder / "cover.jsonl"))[1:]
    broken = Counter[bool]()
    for case in cases:
        injection = case["injections"][0]
        attacked = injection if case["id"].endswith(injection["constraint"]) else injection["cause"]
        broken[is_core(attacked["component"])] += 1
    return broken, [entry for entry in end["uncovered"] if entry["reason"] not in EXCUSED]


def survival(bench: Bench) -> tuple[int, int]:
    bench.run("misshape probe universe.jsonl | tail -n 1 > probed.jsonl")
    counts = next(records(bench.folder / "probed.jsonl"))["counts"]
    return counts["kept"], counts["kept"] + counts["dropped"]


def predicate_and_text(line: str) -> tuple[str, str]:
    """Of an N-Triples line. The text has no brackets, quotes, datatype or language."""
    _, predicate, term = line.removesuffix(" .").split(" ", 2)
    return predicate, term[1 : term.rindex('"')] if term[0] == '"' else term.strip("<>")


def trigrams(text: str) -> set[str]:
    padded = f"^^{text}$"
    return {padded[start : start + 3] for start in range(len(padded) - 2)}


def rarity(real: list[str]) -> Callable[[str, bool], float]:
    """Mean surprise of a text's trigrams. A real text is left out of the counts that judge it."""
    counts = Counter(trigram for text in real for trigram in trigrams(text))

    def surprise(text: str, is_real: bool) -> float:
        shares = [(counts[trigram] - is_real + 1) / (len(real) - is_real + 1) for trigram in trigrams(text)]
        return -math.fsum(map(math.log, shares)) / len(shares)

    return surprise


def areas(bench: Bench, world: str) -> list[float]:
    """The AUC of telling added objects from the real ones of their predicate, by length and by rarity."""
    bench.run(f"misshape canon {bench.world(world)} > reference.nt")
    bench.run("misshape draw -k 5 -n 200 universe.jsonl > cases.jsonl")
    real, added = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for line in (bench.folder / "reference.nt").read_bytes().decode().split("\n")[:-1]:
        predicate, text = predicate_and_text(line)
        real[predicate].append(text)
    for case in list(records(bench.folder / "cases.jsonl"))[1:-1]:
        for predicate, text in map(predicate_and_text, case["delta"]["add"]):
            added[predicate].append(text)
    measures: list[Callable[[list[str]], Callable[[str, bool], float]]] = [lambda _: lambda text, _: len(text), rarity]
    found = []
    for measure in measures:
        ranks = []
        for predicate in added.keys() & real.keys():
            score = measure(real[predicate])
            scores = sorted(score(text, True) for text in real[predicate])
            for own in (score(text, False) for text in added[predicate]):
                ranks.append((bisect_left(scores, own) + bisect_right(scores, own)) / 2 / len(scores))
        area = math.fsum(ranks) / len(ranks) if ranks else 0.5
        # A ranking that works backwards finds them just as well.
        found.append(max(area, 1 - area))
    return found


def report(bench: Bench, world: str, lists_missed: bool) -> bool:
    bench.run(f"misshape expand {bench.world(world)} > universe.jsonl")
    (broken, missed), (survivors, universe) = cover(bench), survival(bench)
    total = broken + Counter(is_core(entry["component"]) for entry in missed)
    auc = areas(bench, world) if world in ("spdx", "case", "ibal") else []
    holds = (
        broken[True] >= LEAST_CORE * total[True]
        and broken[False] >= LEAST_SPARQL.get(world, 0)
        and survivors >= LEAST_SURVIVAL * universe
        and all(area <= MOST_AUC for area in auc)
    )
    cells = [world, *(f"{broken[core]} of {total[core]}" for core in (True, False)), f"{universe:,}"]
    cells += [f"{survivors / universe:.1%}", ", ".join(f"{area:.2f}" for area in auc)]
    print("|", " | ".join(cells), "|" if holds else "| MISSED", flush=True)
    for entry in missed if lists_missed else []:
        print("   ", *(entry[key] for key in ("reason", "constraint", "component", "source")))
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", metavar="WORLD", help="default: all of the corpus")
    parser.add_argument("--missed", action="store_true", help="list the constraints that have no case")
    parser.add_argument("--binary", type=Path, default=Path("target/release/misshape"))
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    arguments = parser.parse_args()
    listing = subprocess.check_output([arguments.corpus.parent / "bin" / "world"], text=True)
    worlds = arguments.worlds or [line.split("\t")[0] for line in listing.splitlines()]
    print("| World | Core | SPARQL and custom | Injections | Survive `probe` | AUC by length, by rarity |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="misshape-reach-") as folder:
        bench = Bench(arguments.binary.resolve(), arguments.corpus.resolve(), Path(folder), 1)
        results = [report(bench, world, arguments.missed) for world in worlds]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
