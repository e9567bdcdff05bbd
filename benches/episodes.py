"""Times an agent's steps from Python and on the bare pipe, in turns, and prints them with memory as JSON. Needs Linux."""

import json
import subprocess
import sys
import time
from pathlib import Path

import misshape

EPISODES = 10_000
# The bare pipe takes turns with this many of them.
TIMED = 1_000


def megabytes(process: str) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def main(folder: str) -> None:
    seconds, memory = {"python": 0.0, "pipe": 0.0}, []
    command = ["misshape", "score", "--quiet", "--feedback", folder]
    with (
        misshape.Suite(folder) as suite,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as pipe,
    ):
        assert pipe.stdin is not None and pipe.stdout is not None
        tasks = suite.tasks(quiet=True)
        for number in range(EPISODES + 1):
            task, query = tasks[number % len(tasks)], f"SELECT * {{ <urn:note:{number}> ?p ?o }}"
            update = f"{task['target']} ; INSERT DATA {{ <urn:note:{number}> <urn:number> {number} }}"
            start = time.perf_counter()
            episode = suite.episode(task["id"])
            _, found, score = episode.update(update), episode.query(query), episode.finish()
            own = time.perf_counter() - start
            assert score["conforms"] and "(1 row)" in found
            if number <= TIMED:
                step = {"id": task["id"], "completion": [update]}
                lines = [json.dumps(line).encode() + b"\n" for line in (step, step | {"query": query}, step)]
                start = time.perf_counter()
                for line in lines:
                    pipe.stdin.write(line)
                    pipe.stdin.flush()
                    pipe.stdout.readline()
                # The first turn loads the suite.
                if number > 0:
                    seconds["pipe"] += (time.perf_counter() - start) / TIMED / len(lines)
                    seconds["python"] += own / TIMED / len(lines)
            if number in (100, EPISODES):
                children = next(Path("/proc/self/task").glob("*/children")).read_text().split()
                memory.append(sum(megabytes(process) for process in ["self", *children] if process != str(pipe.pid)))
        pipe.communicate()
    print(json.dumps({**seconds, "memory": memory}))


if __name__ == "__main__":
    main(sys.argv[1])
