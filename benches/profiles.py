"""Prints how much of each published profile its examples guard, and what they cost. Exits 1 if a target is missed."""

import json
import shlex
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, command_line


@dataclass(frozen=True)
class Profile:
    shapes: tuple[str, ...]
    # The least share of all its constraints that is guarded, redundant or dead.
    least: float
    flags: tuple[str, ...] = ()


PROFILES = {
    "dcat": Profile(("dcat-ap/shapes/shapes.ttl",), 0.98),
    "spdx": Profile(("spdx3/shapes/spdx-model.ttl",), 0.98),
    "health-ri": Profile(("profiles/health-ri/shapes",), 0.98),
    "rml-core": Profile(("profiles/rml-core/shapes",), 0.98),
    "linkml": Profile(("profiles/linkml/shapes",), 0.98),
    "case": Profile(("case-uco/shapes/case-1.3.0.ttl",), 0.98),
    "brick": Profile(("brick/shapes", "brick/imports"), 0.95),
    "cgmes-equipment": Profile(("profiles/cgmes-equipment/shapes",), 0.95, ("--on-unsupported", "skip")),
    "223p": Profile(("s223/shapes/223p.ttl", "s223/imports"), 0.95),
}
BESIDE_EARLIER = ["linkml", "brick", "cgmes-equipment"]
STATES = ["guarded", "redundant", "dead", "unguarded"]


def measure(bench: Bench, name: str, earlier: Path | None) -> None:
    profile = PROFILES[name]
    flags = shlex.join(
        [*(word for path in profile.shapes for word in ("-s", str(bench.corpus / path))), *profile.flags]
    )
    cost = bench.run(f"misshape examples {flags} --out tests")
    # A fault in the shapes fails the run, but not an example.
    bench.run(f"misshape test {flags} tests --json > tested.json", (0, 1))
    shutil.rmtree(bench.folder / "tests")
    tested = json.loads((bench.folder / "tested.json").read_text())
    coverage = tested["coverage"]
    share = 1 - coverage["unguarded"] / len(coverage["constraints"])
    queries = [own["state"] for own in coverage["constraints"] if own["parameter"] == "sh:sparql"]
    if share < profile.least or tested["failed"] or tested["errors"]:
        bench.missed.append(name)
    counts = ", ".join(f"{coverage[state]} {state}" for state in STATES)
    print(f"{name}: {tested['passed']} examples in {cost.cpu:.1f} s CPU; {counts}; ", end="")
    print(f"{share:.1%} settled, of {profile.least:.0%} wanted; {queries.count('guarded')} of {len(queries)} queries")
    if earlier and name in BESIDE_EARLIER:
        before = bench.run(f"{shlex.quote(str(earlier))} examples {flags} --out tests")
        shutil.rmtree(bench.folder / "tests")
        bench.report(f"examples {name}, against the earlier build", cost.cpu, before.cpu, "s CPU", 1 / 3)
    if name == "223p":
        bench.report("examples 223p, against the peer on ibal", cost.cpu, bench.peer("ibal").cpu(1), "s CPU", 40)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--earlier", type=Path, help="another build of misshape to compare the CPU time with")
    parser.add_argument("names", nargs="*", metavar="PROFILE", help=f"of {', '.join(PROFILES)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(PROFILES):
        parser.error(f"no such profile: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.binary.resolve(), arguments.corpus.resolve(), Path(folder), 1)
        for name in arguments.names or PROFILES:
            measure(bench, name, arguments.earlier and arguments.earlier.resolve())
    sys.exit(f"missed: {', '.join(bench.missed)}" if bench.missed else 0)


if __name__ == "__main__":
    main()
