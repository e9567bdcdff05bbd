"""Tasks and scores under the real `datasets`, Inspect and SciPy."""

import json
import random
import subprocess
import sys
import unittest

import datasets
from common import FOLDER, ROOT, SUITE, TASKS
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from scipy.stats import ttest_rel

sys.path.append(str(ROOT / "docs/example"))
from inspect_task import repair, repair_with_tools

MOCK = "mockllm/model"


class Peers(unittest.TestCase):
    def test_datasets_loads_tasks_and_messages(self):
        for number, flags in enumerate([[], ["--messages"]]):
            path = FOLDER / f"tasks-{number}.jsonl"
            path.write_bytes(subprocess.check_output(["misshape", "prompt", "--quiet", SUITE, *flags]))
            table = datasets.Dataset.from_json(str(path), cache_dir=str(FOLDER / "cache"))
            self.assertEqual(table.to_list(), [json.loads(line) for line in path.read_bytes().splitlines()])
            self.assertEqual(len(table), 10)

    def gets_every_other_one_right(self, task, play):
        def reply(messages, *_):
            prompt = next(message.text for message in messages if message.role == "user")
            position = [sample.input for sample in task.dataset].index(prompt)
            output = ModelOutput.from_content(MOCK, "No idea.") if position % 2 else play(TASKS[position], messages)
            # Without this the mock would fetch a tokeniser to count with.
            output.usage = ModelUsage()
            return output

        model = get_model(MOCK, custom_outputs=reply, memoize=False)
        [log] = eval(task, model=model, log_dir=str(FOLDER / "logs"), display="none")
        self.assertEqual(log.status, "success", log.error)
        means = {score.name: score.metrics["mean"].value for score in log.results.scores}
        self.assertEqual(means, {"reward": 0.5, "isomorphic": 0.5, "conforms": 0.5})

    def test_inspect_scores_a_reply(self):
        self.gets_every_other_one_right(repair(SUITE), lambda own, _: ModelOutput.from_content(MOCK, own["reply"]))

    def test_inspect_runs_an_agent(self):
        def play(own, messages):
            told = [message.text for message in messages if message.role == "tool"]
            if told == []:
                return ModelOutput.for_tool_call(MOCK, "query", {"sparql": "ASK { ?s ?p ?o }"})
            if told == ["true\n"]:
                return ModelOutput.for_tool_call(MOCK, "update", {"sparql": own["target"]})
            return ModelOutput.from_content(MOCK, "Done.")

        self.gets_every_other_one_right(repair_with_tools(SUITE), play)

    def test_the_paired_interval_is_scipys(self):
        dice = random.Random(1)
        for cases in (2, 3, 4, 7, 30, 1001):
            rewards = {model: [dice.random() for _ in range(cases)] for model in "ab"}
            marks = {"type": "score", "parses": True, "conforms": False, "relaxed": False, "isomorphic": False}
            scores = [
                json.dumps(marks | {"model": model, "case": str(case), "reward": reward})
                for model, own in rewards.items()
                for case, reward in enumerate(own)
            ]
            command = ["misshape", "stats", "--by", "model", "--against", "a", "--json"]
            row = json.loads(subprocess.check_output(command, input="\n".join(scores), text=True))["groups"][1]
            low, high = ttest_rel(rewards["b"], rewards["a"]).confidence_interval()
            self.assertAlmostEqual(row["reward_diff_low"], low, places=5)
            self.assertAlmostEqual(row["reward_diff_high"], high, places=5)
