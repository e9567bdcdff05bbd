"""A suite, and an agent's work on one of its cases."""

from __future__ import annotations

import json
import os
import re
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._program import Error, Pipe, command, run

if TYPE_CHECKING:
    from typing_extensions import Self

# The program would take these for the task, the answer or a question, and not carry them.
_RESERVED = ("case", "sparql", "patch", "query")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)


class Suite:
    """A suite, or a folder of suites. It takes the flags of `misshape score` by their names.

    One process, which starts at first use, does all the scoring. Threads may share it. A copy that is pickled or
    forked starts its own.
    """

    def __init__(self, folder: str | os.PathLike[str], **flags: object) -> None:
        self._folder = os.path.abspath(folder)
        self._flags = flags
        # By the id of the process that uses it.
        self._pipes: dict[int, Pipe] = {}
        self._is_closed = False

    def tasks(self, **flags: object) -> list[dict[str, Any]]:
        """What `misshape prompt` writes. It takes that command's flags by their names."""
        return [json.loads(line) for line in run([*command("prompt", flags), self._folder]).splitlines()]

    def score(self, id: str, completion: str | Sequence[str], **fields: object) -> dict[str, Any]:
        """The score of a model's whole reply to the task with this id or uid. It carries `fields`, such as `model`."""
        for name in _RESERVED:
            if fields.get(name) is not None:
                raise ValueError(f"a score cannot carry a field named `{name}`, so give it another name")
        score = self._ask({**fields, "id": id, "completion": completion})
        if not self._flags.get("feedback"):
            del score["feedback"]
        return score

    def reward(self, completions: Sequence[str | Sequence[Mapping[str, Any]] | None], **columns: Any) -> list[float]:
        """A reward function for TRL's `GRPOTrainer`. The data set needs the tasks' `id` or `uid` as a column."""
        ids = columns.get("uid", columns.get("id"))
        if ids is None or isinstance(ids, str) or len(ids) != len(completions):
            raise ValueError("reward needs the column `id` or `uid`, with a value for each completion")
        return [float(self.score(ids[at], _text(completion))["reward"]) for at, completion in enumerate(completions)]

    def episode(self, id: str) -> Episode:
        """Starts work on the broken graph of the task with this id or uid."""
        return Episode(self, id)

    def close(self) -> None:
        """Ends the process."""
        self._is_closed = True
        if (pipe := self._pipes.get(os.getpid())) is not None:
            pipe.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_pipes": {}, "_is_closed": False}

    def _ask(self, line: Mapping[str, object]) -> dict[str, Any]:
        if self._is_closed:
            raise Error("the suite is closed")
        if os.getpid() not in self._pipes:
            words = [*command("score", {**self._flags, "feedback": True}), self._folder]
            self._pipes.setdefault(os.getpid(), Pipe(words))
        return self._pipes[os.getpid()].ask(line)


class Episode:
    """The updates that an agent has made to one broken graph. It holds nothing else, so it needs no closing."""

    def __init__(self, suite: Suite, id: str) -> None:
        self._suite = suite
        self._id = id
        self._updates: list[str] = []
        self._lock = threading.Lock()

    def query(self, sparql: str) -> str:
        """Text for the model: the results on the graph as it now is, or what is wrong with the query."""
        return str(self._suite._ask({"id": self._id, "completion": self._updates, "query": sparql})["text"])

    def update(self, sparql: str) -> str:
        """Text for the model: what still fails. An update that cannot be applied is left out, and the text says why."""
        # The program reads only the last block of a reply, and the model would not learn that the others were lost.
        if len(_FENCE.findall(sparql)) > 2:
            return "The update could not be applied: it has several code blocks. Send one at a time.\n"
        with self._lock:
            score = self._suite._ask({"id": self._id, "completion": [*self._updates, sparql]})
            if score["parses"]:
                self._updates.append(sparql)
        return str(score["feedback"])

    def finish(self, **fields: object) -> dict[str, Any]:
        """The score of the updates so far. It carries `fields`, such as `model`."""
        return self._suite.score(self._id, self._updates, **fields)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())


def _text(completion: str | Sequence[Mapping[str, Any]] | None) -> str:
    """What the model said, in a completion that may be a chat."""
    if isinstance(completion, str):
        return completion
    texts: list[str] = []
    for message in completion or ():
        if message.get("role", "assistant") == "assistant":
            content = message.get("content") or ""
            texts += [content] if isinstance(content, str) else [part.get("text", "") for part in content]
    return "\n".join(texts)
