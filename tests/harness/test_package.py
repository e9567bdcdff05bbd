"""The Python package. It looks for child processes in /proc, so it needs Linux."""

import gc
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import BUILDING, FOLDER, SUITE, TASKS

import misshape

FIRST = TASKS[0]


def scorers():
    """The ids of this process's children that are misshape, zombies included."""
    children = [pid for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split()]
    return [int(pid) for pid in children if Path(f"/proc/{pid}/comm").read_text() == "misshape\n"]


def rewards(suite):
    return [suite.score(task["uid"], task["reply"])["reward"] for task in TASKS]


class Package(unittest.TestCase):
    def setUp(self):
        gc.collect()
        self.suite = misshape.Suite(SUITE)
        self.addCleanup(self.suite.close)

    def test_a_score_is_what_the_program_writes(self):
        answer = json.dumps({"id": FIRST["id"], "completion": FIRST["reply"], "model": "m"})
        written = subprocess.check_output(["misshape", "score", "--quiet", SUITE], input=answer, text=True)
        self.assertEqual(self.suite.score(FIRST["id"], FIRST["reply"], model="m"), json.loads(written.split("\n")[0]))
        self.assertFalse(self.suite.score(FIRST["id"], "half a pair: \ud83d\n\u2028")["parses"])

    def test_flags_go_by_their_names(self):
        misshape.generate(**BUILDING, out=FOLDER / "two/-a b", k=[1, 2], cases=2, force=True, fair=False, quiet=True)
        with misshape.Suite(FOLDER / "two", feedback=True) as suite:
            tasks = suite.tasks(blind=True, graph_context="none", quiet=True)
            self.assertEqual([len(tasks), tasks[3]["id"], tasks[3]["graph"]], [4, "-a b/k02/case-001", ""])
            self.assertIn("feedback", suite.score(tasks[3]["id"], ""))

    def test_an_episode_goes_on_after_mistakes(self):
        episode, ask = self.suite.episode(FIRST["id"]), "ASK { <urn:a> <urn:b> 1 }"
        self.assertEqual(episode.finish()["reward"], 0)
        self.assertIn("not a SPARQL query", episode.query("SELECT"))
        self.assertIn("could not be applied", episode.update("INSERT DATA {"))
        self.assertIn("Remaining", episode.update("INSERT DATA { <urn:a> <urn:b> 1 }"))
        self.assertEqual([episode.query(ask), self.suite.episode(FIRST["id"]).query(ask)], ["true\n", "false\n"])
        self.assertEqual(episode.update(FIRST["target"]), "No failure is left.\n")
        self.assertAlmostEqual(episode.finish()["reward"], 0.9 * 0.8)
        episode.update("DELETE DATA { <urn:a> <urn:b> 1 }")
        self.assertEqual(episode.finish()["reward"], 1)

    def test_reward_is_called_as_trl_calls_it(self):
        chat = [{"role": "assistant", "content": FIRST["reply"]}, {"role": "tool", "content": "CLEAR ALL"}]
        extras = {"prompts": ["?"] * 3, "completion_ids": [[0]] * 3, "trainer_state": None, "id": [FIRST["id"]] * 3}
        self.assertEqual(self.suite.reward(completions=[FIRST["reply"], "No idea.", chat], **extras), [1, 0, 1])
        self.assertEqual(self.suite.reward.__name__, "reward")
        self.assertRaises(ValueError, self.suite.reward, completions=["No idea."], prompts=["?"])

    def test_a_missing_completion_earns_nothing(self):
        self.assertEqual(self.suite.reward([None], id=[FIRST["id"]]), [0])

    def test_a_carried_field_cannot_change_what_is_scored(self):
        for name in ["case", "sparql", "patch", "query"]:
            with self.assertRaisesRegex(ValueError, f"`{name}`"):
                self.suite.score(FIRST["id"], FIRST["reply"], **{name: TASKS[1]["id"]})

    def test_an_episode_drops_no_code_block_in_silence(self):
        episode, block = self.suite.episode(FIRST["id"]), f"```sparql\n{FIRST['target']}\n```\n"
        self.assertIn("several code blocks", episode.update("```\nCLEAR ALL\n```\n" + block))
        self.assertEqual(episode.finish()["reward"], 0)
        self.assertEqual(episode.update(block), "No failure is left.\n")

    def test_threads_share_one_process(self):
        with ThreadPoolExecutor(8) as pool:
            ids = [task["id"] for task in TASKS] * 20
            self.assertEqual([score["case"] for score in pool.map(self.suite.score, ids, ids)], ids)
            self.assertEqual(len(scorers()), 1)

    def test_workers_start_their_own(self):
        self.assertEqual(rewards(self.suite), [1] * 10)
        with pickle.loads(pickle.dumps(self.suite)) as copy:
            self.assertEqual([rewards(copy), len(scorers())], [[1] * 10, 2])
        forked = multiprocessing.get_context("fork").Process(target=lambda: os._exit(int(sum(rewards(self.suite)))))
        forked.start()
        forked.join()
        self.assertEqual([forked.exitcode, rewards(self.suite)], [10, [1] * 10])

    def test_an_error_of_the_program_is_raised_with_its_message(self):
        self.assertRaisesRegex(misshape.Error, "absent.ttl", misshape.generate, data="absent.ttl", out=FOLDER / "no")
        self.assertRaisesRegex(misshape.Error, "--colour", self.suite.tasks, colour="red")
        self.assertRaisesRegex(misshape.Error, "not a suite", misshape.Suite(SUITE / "k01").score, "a", "")
        self.assertRaisesRegex(misshape.Error, 'no case "k09"', self.suite.score, "k09", "")
        self.assertEqual(rewards(self.suite), [1] * 10)

    def test_a_dead_process_raises(self):
        rewards(self.suite)
        [own] = scorers()
        os.kill(own, signal.SIGKILL)
        self.assertRaisesRegex(misshape.Error, "status -9", self.suite.score, FIRST["id"], "x" * 1_000_000)

    def test_no_process_outlives_its_suite(self):
        rewards(self.suite)
        self.suite.close()
        rewards(misshape.Suite(SUITE))
        self.assertEqual(scorers(), [])
        self.assertRaisesRegex(misshape.Error, "closed", rewards, self.suite)
