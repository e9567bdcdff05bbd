"""history.py FOLDER: `misshape diff` on each pair of revisions in history.tsv, with outside validators on its witnesses.

A `yes` in that table means that a graph is known on which pyshifty 0.5.1 tells the two apart in that direction.
Each known change must be found, nine of ten answers must be decided, and pyshifty or pySHACL must confirm each witness.
"""

import csv
import json
import logging
import subprocess
import sys
from functools import cache
from pathlib import Path

import pyshacl
import rdflib
import shifty

rdflib.NORMALIZE_LITERALS = False
logging.getLogger("rdflib").setLevel(logging.CRITICAL)


@cache
def graph(path):
    return rdflib.Graph().parse(path, format="turtle", publicID=f"file:///{path.name}")


@cache
def prepared(path):
    return shifty.PreparedValidator(graph(path).serialize(format="turtle").encode())


def by_shifty(shapes, data):
    return prepared(shapes).validate(data.serialize(format="turtle").encode())[0]


def by_pyshacl(shapes, data):
    return pyshacl.validate(data, shacl_graph=graph(shapes), advanced=True)[0]


def is_confirmed(change, old, new):
    accepting, rejecting = (old, new) if change["kind"] == "stricter" else (new, old)
    data = rdflib.Graph().parse(data=change["witness"], format="turtle")
    for conforms in (by_shifty, by_pyshacl):
        try:
            if conforms(accepting, data) and not conforms(rejecting, data):
                return True
        except Exception as error:  # noqa: BLE001 - a validator that refuses the shapes confirms nothing
            print(f"{conforms.__name__}: {error}"[:200])
    return False


def main(folder):
    faults, answers, witnesses = [], [], 0
    for pair in csv.DictReader(Path(__file__).with_suffix(".tsv").read_text().splitlines(), delimiter="\t"):
        old, new = folder / pair["old"], folder / pair["new"]
        command = ["misshape", "diff", "-q", "--json", "--fail-on", "never", old, new]
        diff = json.loads(subprocess.check_output(command))
        for question in ("stricter", "looser"):
            answers.append(diff[question])
            if pair[question] == "yes" and diff[question] != "yes":
                faults.append(f"{pair['new']}: {question} is {diff[question]}")
        for change in (change for change in diff["changes"] if change["witness"]):
            witnesses += 1
            if not is_confirmed(change, old, new):
                faults.append(f"{pair['new']}: not confirmed: {change['summary']}\n{change['witness']}")
    counts = ", ".join(f"{answers.count(answer)} {answer}" for answer in ("yes", "no", "unknown"))
    print(f"{len(answers)} answers: {counts}; {witnesses} witnesses", *faults, sep="\n")
    return not faults and answers.count("unknown") <= len(answers) / 10


sys.exit(0 if main(Path(sys.argv[1])) else 1)
