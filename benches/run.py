"""Prints each speed and memory target as a ratio taken in this run. Exits 1 if one is missed."""

import json
import shlex
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import graph
import growth
from measure import SCRIPTS, Bench, Cost, command_line

LARGE_WORLDS = ["ibal", "brick-bldg11", "lbnl-bdg3", "qudt"]
SHAPES = shlex.quote(str(Path(__file__).resolve().with_name("shapes")))
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
PLANT = "https://example.org/plant/"
TENFOLD = 15
GENERATE = "misshape generate --force --out suite"
THIRTY_CASES = f"{GENERATE} -k 2 -k 5 -k 10 -n 10 --exact"


def synthetic(bench: Bench, triples: int, hub_values: int = 0) -> str:
    """The input flags of a generated graph."""
    path = bench.folder / f"plant-{triples}-{hub_values}.nt"
    if not path.exists():
        with path.open("w") as file:
            file.writelines(graph.lines(triples, hub_values=hub_values))
    return f"--strict -d {path.name} -s {SHAPES}"


def universe(bench: Bench) -> str:
    if not (bench.folder / "ibal.jsonl").exists():
        bench.run(f"misshape expand {bench.world('ibal')} > ibal.jsonl")
    return "ibal.jsonl"


def validate(bench: Bench) -> None:
    """validate, loading included, against the peer's prepare + validate"""
    for world in LARGE_WORLDS:
        ours, peer = bench.beside_peer(partial(bench.peer, world), f"misshape validate {bench.world(world)}", 1, (0, 1))
        bench.report(f"validate {world}", ours.cpu, peer.cpu(1), "s CPU", 1 / 5, ours.peak_mb)
        if world == "qudt":
            bench.report(f"validate {world}, memory", ours.peak_mb, peer.peak_mb, "MB", 1 / 3)


def generate(bench: Bench) -> None:
    """30 verified cases against the peer's prepare + 30 validations"""
    for world in LARGE_WORLDS:
        ours, peer = bench.beside_peer(partial(bench.peer, world), f"{THIRTY_CASES} {bench.world(world)}", 30)
        share, memory = (1 / 20, 150.0) if world == "ibal" else (1 / 10, peer.peak_mb)
        bench.report(f"generate {world}", ours.cpu, peer.cpu(30), "s CPU", share, ours.peak_mb)
        bench.report(f"generate {world}, memory", ours.peak_mb, memory, "MB", 1)


def beside_core_peer(bench: Bench, what: str, most: float) -> None:
    """Both read data.nt and shapes.nt, in the W3C's way. Their counts of results show that they did the same work."""
    line = "misshape validate -d data.nt -s shapes.nt --graph-mode data > report.nq"
    ours, peer = bench.beside_peer(partial(bench.core_peer, "data.nt", "shapes.nt"), line, 1, (0, 1))
    results = (bench.folder / "report.nq").read_text().count("#focusNode> ")
    bench.report(f"validate {what} against shacl", ours.cpu, peer.cpu(1), "s CPU", most, ours.peak_mb)
    print(f"  with {results} results; shacl has {peer.results}, in {peer.peak_mb} MB", flush=True)


def core(bench: Bench) -> None:
    """validate and 30 verified cases on qudt against shacl, the fastest peer on SHACL Core"""
    flags = [line.split(" ", 1) for line in bench.script("world", "qudt").splitlines()]
    for role in ("data", "shapes"):
        bench.run(f"misshape canon {shlex.join(path for flag, path in flags if flag == f'--{role}')} > {role}.nt")
    beside_core_peer(bench, "qudt", 1 / 3)
    line = f"{THIRTY_CASES} -d data.nt -s shapes.nt"
    ours, peer = bench.beside_peer(partial(bench.core_peer, "data.nt", "shapes.nt"), line, 30)
    bench.report("generate qudt against shacl", ours.cpu, peer.cpu(30), "s CPU", 1 / 4, ours.peak_mb)


def core_scale(bench: Bench) -> None:
    """validate on a million triples against shacl"""
    bench.run(f"misshape canon {SHAPES}/core.ttl > shapes.nt")
    with (bench.folder / "data.nt").open("w") as data:
        data.writelines(graph.lines(10**6))
        # shacl looks for the class hierarchy in the data alone.
        data.writelines(line for line in (bench.folder / "shapes.nt").open() if "#subClassOf> " in line)
        # Each of these lacks a name, so that there are results to count.
        data.writelines(f"<urn:site:{number}> <{RDF_TYPE}> <{PLANT}Site> .\n" for number in range(100))
    beside_core_peer(bench, "1,000,000 triples", 1 / 4)


def probe(bench: Bench) -> None:
    """each injection of ibal against one validation by the peer"""
    ours, count = bench.cost(f"misshape probe {universe(bench)}"), bench.count(universe(bench), "injection")
    what = f"probe ibal, each of {count:,} injections"
    bench.report(what, ours.cpu / count, bench.peer("ibal").validate, "s CPU", 1 / 1000, ours.peak_mb)


def score(bench: Bench) -> None:
    """1,000 patch answers on ibal against ten validations by the peer"""
    bench.run(f"{GENERATE} {bench.world('ibal')} -k 2 -k 5 -n 25")
    with (bench.folder / "answers.jsonl").open("w") as answers:
        for repair in sorted(bench.folder.glob("suite/*/*/repair.rdfp")):
            case = str(repair.parent.relative_to(bench.folder / "suite"))
            rows = [row for row in repair.read_text().split("\n") if row.startswith(("A ", "D "))]
            # The repair, then parts of it with a stray triple, so that no two answers are equal.
            for number in range(20):
                part = [*rows[number % len(rows) :], f'A <urn:note> <urn:number> "{number}" .']
                print(json.dumps({"case": case, "patch": "\n".join(part if number else rows)}), file=answers)
    ours = bench.cost("misshape score suite answers.jsonl > scores.jsonl")
    bench.run("""jq -se 'map(select(.type == "score" and .parses)) | length == 1000' scores.jsonl""")
    bench.report("score 1,000 patches on ibal", ours.cpu, 10 * bench.peer("ibal").validate, "s CPU", 1, ours.peak_mb)


def step(bench: Bench) -> None:
    """one step of an agent's loop on ibal, and the memory of 10,000"""
    bench.run(f"{GENERATE} {bench.world('ibal')} -k 1 -n 10")
    bench.run("misshape prompt suite > tasks.jsonl")
    tasks = [json.loads(line) for line in (bench.folder / "tasks.jsonl").read_text().splitlines()]
    costs = {}
    for count in (100, 10_000):
        with (bench.folder / "steps.jsonl").open("w") as answers:
            for number in range(count):
                task, stray = tasks[number % len(tasks)], f'INSERT DATA {{ <urn:note> <urn:number> "{number}" }}'
                update = f"{task['target']} ; {stray}" if number % 3 else stray
                print(json.dumps({"id": task["id"], "completion": f"So:\n```sparql\n{update}\n```"}), file=answers)
        costs[count] = bench.run("cat steps.jsonl | misshape score --feedback suite > scores.jsonl")
        bench.run(f"""[ $(grep -c '"parses":true' scores.jsonl) = {count} ]""")
    bench.report("score --feedback, one step on ibal", (costs[10_000].cpu - costs[100].cpu) / 9_900, 0.02, "s CPU", 1)
    bench.report("score, memory for 10,000 answers against 100", costs[10_000].peak_mb, costs[100].peak_mb, "MB", 1.25)


def episodes(bench: Bench) -> None:
    """an agent's steps on ibal from Python against the bare pipe, and the memory of 10,000 episodes"""
    bench.run(f"{GENERATE} {bench.world('ibal')} -k 1 -n 10")
    root = shlex.quote(str(Path(__file__).resolve().parents[1]))
    bench.run(f"PYTHONPATH={root}/python python3 -B {root}/benches/episodes.py suite > episodes.json")
    costs = json.loads((bench.folder / "episodes.json").read_text())
    bench.report("one step on ibal, from Python", costs["python"], costs["pipe"], "s", 2)
    bench.report("memory after 10,000 episodes against 100", costs["memory"][1], costs["memory"][0], "MB", 1.25)


def examples(bench: Bench) -> None:
    """test on all of Health-RI's examples against pySHACL on one, by the clock"""
    shapes = shlex.quote(str(bench.corpus / "profiles/health-ri/shapes/HRI-Datamodel-shapes.ttl"))
    python = shlex.quote(str(SCRIPTS / "python"))
    bench.run(f"misshape examples -s {shapes} --out examples; {python} -c ''")
    ours = bench.cost(f"misshape test -s {shapes} examples")
    theirs = bench.cost(f"{python} -m pyshacl -s {shapes} examples/Dataset/minimal.valid.ttl")
    bench.report("test Health-RI against pySHACL on one example", ours.wall, theirs.wall, "s", 1, ours.peak_mb)


def lint(bench: Bench) -> None:
    """lint against loading the same shapes, and on ten times the shapes"""
    for name, paths in [("linkml", ["profiles/linkml/shapes"]), ("223P", ["s223/shapes/223p.ttl", "s223/imports"])]:
        flags = shlex.join(f"--shapes={bench.corpus / path}" for path in paths)
        ours, load = bench.cost(f"misshape lint {flags}", (0, 1)), bench.cost(f"misshape validate {flags} -d /dev/null")
        bench.report(f"lint {name} against loading it", ours.cpu, load.cpu, "s CPU", 5, ours.peak_mb)
    # Each copy has a namespace of its own, and so its own shapes, classes and properties.
    text = (bench.corpus / "profiles/linkml/shapes/meta.shacl.ttl").read_text()
    for copy in range(10):
        (bench.folder / f"copy-{copy}.ttl").write_text(text.replace("w3id.org/linkml/", f"w3id.org/linkml/{copy}/"))
    one = bench.cost("misshape lint -s copy-0.ttl", (0, 1))
    ten = bench.cost("misshape lint " + " ".join(f"-s copy-{copy}.ttl" for copy in range(10)), (0, 1))
    bench.report("lint ten times the shapes", ten.cpu, one.cpu, "s CPU", TENFOLD, ten.peak_mb)


def diff(bench: Bench) -> None:
    """diff after one edit to large shapes, against loading both versions"""
    for name, path in {"linkml": "profiles/linkml/shapes/meta.shacl.ttl", "223P": "s223/shapes/223p.ttl"}.items():
        old = shlex.quote(str(bench.corpus / path))
        bench.run(f"sed '0,/sh:maxCount 1/s//sh:maxCount 2/' {old} > new.ttl")
        ours = bench.cost(f"misshape diff {old} new.ttl --fail-on any", (1,))
        load = bench.cost(f"misshape validate -s {old} /dev/null; misshape validate -s new.ttl /dev/null", (0, 1))
        bench.report(f"diff {name} with one edit against loading both", ours.cpu, load.cpu, "s CPU", 5, ours.peak_mb)


def populate(bench: Bench) -> None:
    """a million made-up triples against one validate of them"""
    ours = bench.run(f"misshape populate -s {SHAPES} --nodes 67000 > made.nq")
    triples, check = bench.count("made.nq", None), bench.cost(f"misshape validate made.nq -s {SHAPES}")
    bench.report(f"populate {triples:,} triples against validate", ours.cpu, check.cpu, "s CPU", 20, ours.peak_mb)


def stream(bench: Bench) -> None:
    """filter and weight on 1 GB against jq"""
    lines = (bench.folder / universe(bench)).read_bytes().splitlines(keepends=True)
    with (bench.folder / "large.jsonl").open("wb") as large:
        large.write(lines[0])
        while large.tell() < 10**9:
            large.writelines(lines[1:-1])
        large.write(lines[-1])
    pairs = {
        "filter --kind remove": 'select(.type != "injection" or .kinds == ["remove"])',
        "weight --component MinCount=2": 'if .component == "MinCount" then .weight *= 2 else . end',
    }
    for stage, program in pairs.items():
        ours, jq = bench.cost(f"misshape {stage} large.jsonl"), bench.run(f"jq -c '{program}' large.jsonl")
        bench.report(f"{stage.split()[0]} 1 GB against jq", ours.cpu, jq.cpu, "s CPU", 1 / 5, ours.peak_mb)
        bench.report(f"{stage.split()[0]} 1 GB, memory", ours.peak_mb, 20, "MB", 1)
    (bench.folder / "large.jsonl").unlink()


def threads(bench: Bench) -> None:
    """-j 2 against -j 1 on ibal, by the clock, with the same bytes"""
    bench.run(f"misshape draw -k 5 -n 60 {universe(bench)} > cases.jsonl")
    for stage, flags in [("expand", bench.world("ibal")), ("probe", universe(bench)), ("verify", "cases.jsonl")]:
        one, two = bench.pair(*(f"misshape {stage} -j {jobs} {flags} > j{jobs}.out" for jobs in (1, 2)))
        bench.run("cmp j1.out j2.out >&2")
        bench.report(f"{stage} -j 2 against -j 1", two.wall, one.wall, "s", 1 / 1.6, two.peak_mb)


def sampled(bench: Bench, triples: int, measure: Callable[[str], Cost], most_mb: float | None = None) -> None:
    flags = synthetic(bench, triples)
    ours, check = measure(f"{GENERATE} {flags} --sample-foci 100 --no-graphs"), measure(f"misshape validate {flags}")
    bench.report(f"ten cases from {triples:,} against validate", ours.cpu, check.cpu, "s CPU", 5, ours.peak_mb)
    if most_mb:
        bench.report(f"ten cases from {triples:,}, memory", ours.peak_mb, most_mb, "MB", 1)


def scale(bench: Bench) -> None:
    """generate on a million triples against 100,000, and with --sample-foci against validate"""
    small, large = (bench.cost(f"{GENERATE} {synthetic(bench, size)} --no-graphs") for size in (10**5, 10**6))
    bench.report("generate 1,000,000 triples against a tenth", large.cpu, small.cpu, "s CPU", TENFOLD, large.peak_mb)
    sampled(bench, 10**6, bench.cost)


def hard(bench: Bench) -> None:
    """generate --hard on 100,000 triples against 10,000"""
    lines = (f"{GENERATE} {synthetic(bench, size)} --hard -k 1 -n 5 --no-graphs" for size in (10**4, 10**5))
    small, large = map(bench.cost, lines)
    bench.report("--hard on 100,000 triples against a tenth", large.cpu, small.cpu, "s CPU", TENFOLD, large.peak_mb)


def scale_10m(bench: Bench) -> None:
    """--sample-foci on ten million triples; runs only when named"""
    sampled(bench, 10**7, bench.run, 1500)


def scale_100m(bench: Bench) -> None:
    """--sample-foci on a hundred million triples, which take 13 GB of disk; runs only when named"""
    sampled(bench, 10**8, bench.run, 16_000)


def dimensions(bench: Bench) -> None:
    """each command on ten times one dimension of its input"""
    for name, dimension in growth.DIMENSIONS.items():
        costs: dict[str, list[Cost]] = {command: [] for command in dimension.commands}
        for size in (dimension.size, 10 * dimension.size):
            for file, lines in [("data.ttl", dimension.data), ("shapes.ttl", dimension.shapes)]:
                (bench.folder / file).write_text(growth.PREFIXES + "\n".join(lines(size)) + "\n")
            for command, found in costs.items():
                prepare, line = (text.format(k=dimension.k(size)) for text in growth.COMMANDS[command])
                bench.run(prepare)
                found.append(bench.cost(line))
        for command, (small, large) in costs.items():
            bench.report(f"{command}, ten times the {name}", large.cpu, small.cpu, "s CPU", TENFOLD, large.peak_mb)


def draws(bench: Bench) -> None:
    """ten times the cases, ten times k, and ten times the values of one node"""
    plain = synthetic(bench, 20_000)
    pairs = {
        "100 cases against 10": (f"{plain} -k 5 -n 10", f"{plain} -k 5 -n 100"),
        "k = 100 against 10": (f"{plain} -k 10", f"{plain} -k 100"),
        "100,000 values against 10,000": (synthetic(bench, 2_000, 10_000), synthetic(bench, 2_000, 100_000)),
    }
    for what, pair in pairs.items():
        small, large = (bench.cost(f"{GENERATE} --no-graphs {flags}") for flags in pair)
        bench.report(f"generate, {what}", large.cpu, small.cpu, "s CPU", TENFOLD, large.peak_mb)
    for cases in (10, 100):
        bench.run(f"misshape expand {plain} | misshape draw -n {cases} > {cases}.jsonl")
    bench.run(f"misshape expand {plain} > plain.jsonl")
    for what, pair in {"cases": ("-k 20 -n 100", "-k 20 -n 1000"), "k": ("-k 50 -n 20", "-k 500 -n 20")}.items():
        small, large = (bench.cost(f"misshape draw {flags} plain.jsonl") for flags in pair)
        bench.report(f"draw, ten times the {what}", large.cpu, small.cpu, "s CPU", TENFOLD, large.peak_mb)
        bench.report(f"draw, memory for ten times the {what}", large.peak_mb, small.peak_mb, "MB", TENFOLD)
    few, many = (bench.cost(f"misshape apply {cases}.jsonl | misshape verify") for cases in (10, 100))
    bench.report("apply | verify, memory for 100 cases against 10", many.peak_mb, few.peak_mb, "MB", 1.5)


def main() -> int:
    usual = [
        validate,
        generate,
        core,
        core_scale,
        probe,
        score,
        step,
        episodes,
        examples,
        lint,
        diff,
        populate,
        stream,
        threads,
        scale,
        hard,
        dimensions,
        draws,
    ]
    known = {benchmark.__name__.replace("_", "-"): benchmark for benchmark in [*usual, scale_10m, scale_100m]}
    parser = command_line(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="benchmarks to run (default: all but the largest)")
    parser.add_argument("--list", action="store_true", help="name the benchmarks")
    parser.add_argument("--repeats", type=int, default=3, help="runs of misshape to take the median of (default: 3)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no benchmark {unknown[0]}; there are: {', '.join(known)}")
    if arguments.list:
        print(*(f"{name:<10} {benchmark.__doc__}" for name, benchmark in known.items()), sep="\n")
        return 0
    with tempfile.TemporaryDirectory(prefix="misshape-bench-") as folder:
        bench = Bench(arguments.binary.resolve(), arguments.corpus.resolve(), Path(folder), arguments.repeats)
        for benchmark in [known[name] for name in arguments.names] or usual:
            benchmark(bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
