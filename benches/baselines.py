"""Prints what the baselines score on default, fair and hard suites. Exits 1 if one is too easy, or costs too much."""

import json
import sys
import tempfile
from pathlib import Path

from measure import Bench, command_line

WORLDS = ["spdx", "case", "nist-bdg1", "brick-bldg11"]
TOOLS = ["noop", "drop", "delete", "copier", "matcher", "mend"]
SUITES = {"default": "", "`--mix fair`": "--mix fair", "`--fair`": "--fair", "`--hard`": "--hard"}
MOST_DROP, LEAST_MISSING, LEAST_CONFORMING, LEAST_RESTORED = 0.25, 0.15, 0.85, 0.5
MOST_COPIED, LEAST_FAMILIES, MOST_COST = 0.15, 3, 5
SCRIPTS = {name: Path(__file__).resolve().with_name(f"{name}.py") for name in ("copier", "matcher")}


def mean(marks: list[bool]) -> float:
    return sum(marks) / max(len(marks), 1)


def report(bench: Bench, world: str, suite: str, costs: dict[str, float]) -> bool:
    """`costs` has the CPU seconds of the world's earlier suites, and gets this one's."""
    flags = SUITES[suite]
    costs[flags] = bench.run(f"misshape generate {bench.world(world)} {flags} -k 1 -n 60 --force --out suite").cpu
    bench.run("misshape stats --json suite > stats.json")
    figures = json.loads((bench.folder / "stats.json").read_text())
    missing = figures["by_mix"].get("missing", 0) / 60
    cells, restored, conforming = [f"`{world}`", suite, f"{missing:.0%}"], {}, {}
    for tool in TOOLS:
        if tool in SCRIPTS:
            bench.run(f"'{sys.executable}' -B '{SCRIPTS[tool]}' suite | misshape score suite > scores.jsonl")
        else:
            bench.run(f"misshape score suite --builtin {tool} > scores.jsonl")
        scores = [json.loads(line) for line in (bench.folder / "scores.jsonl").read_text().splitlines()[:-1]]
        restored[tool], conforming[tool] = (mean([own[mark] for own in scores]) for mark in ("isomorphic", "conforms"))
        cells.append(f"{restored[tool]:.0%} ({conforming[tool]:.0%})")
    clued, unclued = (
        [own["isomorphic"] for own in scores if (own["clue"] == "none") == none] for none in (False, True)
    )
    cells += [f"{sum(marks)} of {len(marks)}" for marks in (clued, unclued)]
    cost = costs[flags] / costs.get("--fair", costs[flags])
    cells.append(f"{cost:.1f}" if flags == "--hard" else "")
    holds = {
        "": True,
        "--mix fair": conforming["mend"] >= LEAST_CONFORMING and mean(clued) >= max(LEAST_RESTORED, 2 * mean(unclued)),
        "--fair": restored["drop"] <= MOST_DROP and missing >= LEAST_MISSING,
        "--hard": restored["copier"] <= MOST_COPIED
        and restored["mend"] == 0
        and len(figures.get("by_family", {})) >= LEAST_FAMILIES
        and cost <= MOST_COST,
    }[flags]
    print("|", " | ".join(cells), "|" if holds else "| MISSED", flush=True)
    return holds


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("worlds", nargs="*", metavar="WORLD", help=f"default: {', '.join(WORLDS)}")
    arguments = parser.parse_args()
    headings = ["World", "Suite", "Only remove", *(f"`{tool}`" for tool in TOOLS), "`mend`, with a clue", "without"]
    headings.append("CPU against `--fair`")
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    with tempfile.TemporaryDirectory(prefix="misshape-baselines-") as folder:
        bench = Bench(arguments.binary.resolve(), arguments.corpus.resolve(), Path(folder), 1)
        results = []
        for world in arguments.worlds or WORLDS:
            costs: dict[str, float] = {}
            results += [report(bench, world, suite, costs) for suite in SUITES]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
