"""Prints how much of each world misshape breaks, and how real its errors look. Exits 1 if a target is missed."""

import json
import math
import shlex
import subprocess
import sys
import tempfile
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from measure import SCRIPTS, Bench, command_line

Record = dict[str, Any]
LEAST_SURVIVAL, MOST_AUC = 0.9, 0.65
# The least share of the constraints that are not dead, with --populate: from the shapes alone, and with the data.
LEAST_ALONE = dict.fromkeys(["dcat", "spdx", "cube", "health-ri", "rml-core"], 0.95)
LEAST_WITH_DATA = dict.fromkeys(["nist-bdg1", "case", "brick-ahu"], 0.85)
PROFILES = ["health-ri", "rml-core", "cgmes-equipment"]


def records(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def flags(bench: Bench, world: str) -> tuple[str, str]:
    """Those that name the data, and the others."""
    if world not in PROFILES:
        lines = [line.split(" ", 1) for line in bench.script("world", world).splitlines()]
    else:
        folder = bench.corpus / "profiles" / world
        lines = [["--shapes", str(folder / "shapes")], ["--on-unsupported", "skip"]]
        lines += [["--data", str(path)] for path in sorted(folder.glob("data/*"))]
    data, rest = (
        [word for line in lines if (line[0] == "--data") == wanted for word in line] for wanted in (True, False)
    )
    return shlex.join(data), shlex.join(rest)


def cover(bench: Bench, inputs: str) -> tuple[list[Record], list[Record], float]:
    """The cases, the uncovered constraints, and the CPU seconds."""
    cost = bench.run(f"misshape generate {inputs} --cover --no-graphs --force --out cover")
    summary = json.loads((bench.folder / "cover/suite.json").read_text())
    cases = [json.loads((bench.folder / "cover" / row["path"] / "case.json").read_text()) for row in summary["cases"]]
    return cases, summary["uncovered"], cost.cpu


def survival(bench: Bench) -> float:
    bench.run("misshape probe universe.jsonl | tail -n 1 > probed.jsonl")
    counts = next(records(bench.folder / "probed.jsonl"))["counts"]
    return float(counts["kept"] / (counts["kept"] + counts["dropped"]))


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
    data, rest = flags(bench, world)
    cases, uncovered, seconds = cover(bench, f"{rest} --populate {'' if world in LEAST_ALONE else data}")
    total, dead = len(cases) + len(uncovered), sum(entry["dead"] for entry in uncovered)
    holds = len(cases) >= (LEAST_ALONE | LEAST_WITH_DATA).get(world, 0) * (total - dead)
    plain = len(cover(bench, f"{data} {rest}")[0]) if data else 0
    counts = [plain, len(cases), sum(case["isolated"] for case in cases)]
    cells = [f"`{world}`", f"{total:,}", f"{dead:,}", *(f"{count:,} ({count / total:.0%})" for count in counts)]
    print(
        "|",
        " | ".join([*cells, f"{len(cases) / (total - dead):.0%}", f"{seconds:.1f} s"]),
        "|" if holds else "| MISSED",
    )
    for entry in uncovered if lists_missed else []:
        if not entry["dead"]:
            print("   ", entry["reason"], entry["name"])
    sys.stdout.flush()
    return holds


def realism(bench: Bench, world: str) -> bool:
    bench.run(f"misshape expand {bench.world(world)} > universe.jsonl")
    share, auc = survival(bench), areas(bench, world)
    holds = share >= LEAST_SURVIVAL and max(auc) <= MOST_AUC
    print(f"| `{world}` | {share:.1%} | {auc[0]:.2f} | {auc[1]:.2f} |", *([] if holds else ["MISSED"]), flush=True)
    return holds


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("worlds", nargs="*", metavar="WORLD", help="default: all of the corpus")
    parser.add_argument("--missed", action="store_true", help="list the constraints that have no case")
    arguments = parser.parse_args()
    worlds = arguments.worlds or subprocess.check_output([SCRIPTS / "world"], text=True).split() + PROFILES
    with tempfile.TemporaryDirectory(prefix="misshape-reach-") as folder:
        bench = Bench(arguments.binary.resolve(), arguments.corpus.resolve(), Path(folder), 1)
        print("| World | Constraints | Dead | With the data | With `--populate` | Isolated | Of the living | CPU |")
        print("|---|---|---|---|---|---|---|---|")
        results = [report(bench, world, arguments.missed) for world in worlds]
        print("\n| World | Survive `probe` | AUC by length | AUC by rarity |\n|---|---|---|---|")
        results += [realism(bench, world) for world in ("spdx", "case", "ibal") if world in worlds]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
