"""Run files, Ctrl-C, and ask and tell."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import topcut
from coins import HEADS, RACE, command, command_json, repeatable, toss

HANGING = """
import asyncio, itertools, time, topcut
from coins import HEADS, toss

calls = itertools.count()

def must_hang():
    number = next(calls)
    if number == 40 + {jobs} - 1:
        print("all slots hang", flush=True)
    return number >= 40

def blocking(pull):
    if must_hang():
        time.sleep(600)
    return toss(pull)

async def awaiting(pull):
    if must_hang():
        await asyncio.sleep(600)
    return toss(pull)

topcut.run({function}, HEADS, top=1, budget=900, rounds=1, seed=1, jobs={jobs}, on_failure=0, store="run.db")
"""


@pytest.mark.parametrize(("function", "jobs"), [("blocking", 1), ("blocking", 4), ("awaiting", 4)])
def test_ctrl_c_does_not_wait_for_calls_and_keeps_the_finished_pulls(function, jobs, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    with subprocess.Popen(
        [sys.executable, "-c", HANGING.format(function=function, jobs=jobs)],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout.readline()
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == -signal.SIGINT
    assert "topcut.resume('run.db'" in errors
    made = []
    result = topcut.resume("run.db", lambda pull: made.append(pull) or toss(pull))
    assert len(made) == result.pulls - 40
    assert (
        result.to_dict()["arms"]
        == topcut.run(toss, HEADS, top=1, budget=900, rounds=1, seed=1).to_dict()["arms"]
    )


def interrupted_after(count, function):
    calls = iter(range(count))

    def limited(pull):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return function(pull)

    return limited


@pytest.mark.parametrize(
    "arms",
    [
        HEADS,
        [20, 80],
        ["20", "80"],
        ["true", "", "null"],
        {"a": {"p": 1, "q": [None, "é"]}, "b": {"q": "2", "p": 2.5}},
        [{"given": 1}, {"given": True}],
        ["3.10", "3.11"],
        {"a": None, "b": {"x": {}}},
    ],
)
def test_resume_makes_plain_arms_and_items_again(arms):
    items = [{"text": str(number), "tags": [number]} for number in range(30)]
    given = list(arms.values()) if isinstance(arms, dict) else arms

    def score(pull):
        assert (pull.arm, type(pull.arm)) == (given[pull.arm_index], type(given[pull.arm_index]))
        assert pull.item == items[pull.item_index]
        return pull.seed % 4 < pull.arm_index

    with pytest.raises(KeyboardInterrupt):
        topcut.run(interrupted_after(7, score), arms, items, store="run.db", **RACE)
    assert topcut.show("run.db").status == "interrupted"
    resumed, whole = topcut.resume("run.db", score), topcut.run(score, arms, items, **RACE)
    assert (resumed.answer, resumed.to_dict()["arms"]) == (whole.answer, whole.to_dict()["arms"])


def test_resume_needs_other_objects_again():
    arms = [(20,), (80,)]

    def score(pull):
        return pull.seed % 100 < pull.arm[0]

    assert topcut.run(score, arms, budget=6, store="run.db", **RACE).fell_short
    with pytest.raises(topcut.Error, match="`arms=`"):
        topcut.resume("run.db", score, budget=1000)
    with pytest.raises(topcut.Error, match="not those that the run began with"):
        topcut.resume("run.db", score, arms[::-1], budget=1000)
    assert topcut.resume("run.db", score, arms, budget=1000).answer == [(80,)]


def test_a_process_pool_does_not_hold_the_run_file():
    with ProcessPoolExecutor(2) as pool:
        topcut.run(toss, HEADS, budget=9, store="run.db", executor=pool, **RACE)
        assert topcut.resume("run.db", toss, budget=5000, executor=pool).status == "certified"


def test_the_command_line_shows_a_file_of_pythons():
    result = topcut.run(
        lambda pull: {"value": toss(pull), "said": "hello"}, HEADS, store=Path("run.db"), **RACE
    )
    assert repeatable(command_json("show", "run.db")) == repeatable(result.to_dict())
    assert command("show", "run.db", "--pulls").count("hello") == result.pulls
    assert topcut.resume("run.db").answer == topcut.show("run.db").answer == ["high"]


def test_reuse_takes_only_the_pulls_of_unchanged_arms():
    def score(pull):
        made.add(pull.arm_name)
        return pull.seed % 100 < pull.arm[1000]

    # The reprs of these arrays leave out the middle.
    arms, made = {"same": np.zeros(2000), "changed": np.zeros(2000)}, set()
    keys = {"top": 1, "budget": 100, "rounds": 1, "seed": 1}
    topcut.run(score, arms, store="old.db", **keys)
    arms["changed"][1000], made = 90, set()
    result = topcut.run(score, arms, reuse=Path("old.db"), **keys)
    assert (result.answer, result.reused, made) == (["changed"], 50, {"changed"})
    with pytest.raises(topcut.Error, match="force_reuse"):
        topcut.run(toss, arms, reuse=["old.db"], **keys)


def test_ask_and_tell_go_on_in_a_file():
    with topcut.ManualRun(HEADS, top=1, budget=300, rounds=3, seed=1, store="lab.db") as lab:
        first, second, *rest = lab.ask()
        assert lab.tell(first, {"value": toss(first), "cost": 3}) == 1
        with pytest.raises(topcut.Error):
            lab.tell([(second.id, 1), (10**9, 1)])
        assert lab.result().status == "waiting"
    assert len(command("ask", "lab.db").splitlines()) == 1 + len([second, *rest])
    lab = topcut.ManualRun.open("lab.db")
    assert lab.ask() == [second, *rest]
    while requests := lab.ask():
        lab.tell(requests, map(toss, requests))
    assert (lab.result().answer, lab.result().cost) == (["high"], 3)


def test_totals_are_told_as_sums():
    lab = topcut.ManualRun(HEADS, top=1, budget=300, rounds=2, rewards="binary", totals=True)
    while requests := lab.ask():
        lab.tell({request: request.pulls * request.arm // 100 for request in requests})
    assert lab.result().answer == ["high"]
