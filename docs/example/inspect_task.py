"""A suite as two Inspect tasks: inspect eval inspect_task.py@repair -T suite=suite --model MODEL"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver, system_message
from inspect_ai.tool import Tool, tool

import misshape

MARKS = ["reward", "isomorphic", "conforms"]
TOOLS = (
    "Explore the graph with `query`, and make your edits with `update`. Only those count, so end with no code block."
)


def samples(suite: misshape.Suite, **flags: object) -> list[Sample]:
    return [Sample(own["input"], id=own["id"], metadata=own["metadata"]) for own in suite.tasks(**flags)]


@scorer(metrics={mark: [mean(), stderr()] for mark in MARKS})
def marks(suite: misshape.Suite) -> Scorer:
    """Scores an agent's episode, or else the model's reply."""

    async def score(state: TaskState, target: Target) -> Score:
        reply = state.output.completion
        own = state.store.get("score") or suite.score(str(state.sample_id), reply, metadata=state.metadata)
        return Score(value={mark: float(own[mark]) for mark in MARKS}, explanation=own.get("error"), metadata=own)

    return score


@task
def repair(suite: str = "suite") -> Task:
    """The model sees a part of the graph, and replies once."""
    cases = misshape.Suite(suite)
    return Task(dataset=samples(cases), solver=generate(), scorer=marks(cases))


@tool
def query(episode: misshape.Episode) -> Tool:
    async def execute(sparql: str) -> str:
        """Reads the graph, with your updates so far.

        Args:
            sparql: A SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE.
        """
        return episode.query(sparql)

    return execute


@tool
def update(episode: misshape.Episode) -> Tool:
    async def execute(sparql: str) -> str:
        """Edits the graph, and says what still fails.

        Args:
            sparql: A SPARQL Update.
        """
        return episode.update(sparql)

    return execute


@solver
def explore(suite: misshape.Suite) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = suite.episode(str(state.sample_id))
        state.tools = [query(episode), update(episode)]
        try:
            return await generate(state)
        finally:
            # An agent that runs out of turns still earns what it has done.
            state.store.set("score", episode.finish())

    return solve


@task
def repair_with_tools(suite: str = "suite") -> Task:
    """The model sees no graph, and works through `query` and `update`."""
    cases = misshape.Suite(suite)
    steps = [system_message(TOOLS), explore(cases)]
    return Task(dataset=samples(cases, graph_context="none"), solver=steps, scorer=marks(cases), message_limit=60)
