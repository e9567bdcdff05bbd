"""A suite for all the tests. `make test-harness` puts the package and the program on their paths."""

import tempfile
from pathlib import Path

import misshape

ROOT = Path(__file__).parents[2]
_scratch = tempfile.TemporaryDirectory()
FOLDER = Path(_scratch.name)
SUITE = FOLDER / "suite"
BUILDING = {"data": [ROOT / "fixtures/building/model.ttl"], "shapes": [ROOT / "fixtures/building/shapes.ttl"]}

misshape.generate(**BUILDING, out=SUITE, fair=True, k=[1], cases=10, quiet=True)
with misshape.Suite(SUITE) as _suite:
    TASKS = _suite.tasks(quiet=True)
