"""Threads, event loops, executors and batches, and what happens when a call fails."""

import asyncio
import contextvars
import functools
import sys
import threading
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
import topcut
from coins import HEADS, RACE, repeatable, toss


async def toss_later(pull):
    await asyncio.sleep(0)
    return toss(pull)


def toss_all(pulls):
    return pulls.seeds % 100 < np.array(list(HEADS.values()))[pulls.arm_indices]


async def toss_all_later(pulls):
    return toss_all(pulls)


class Broken(Exception):
    pass


def break_on_middle(pull):
    if pull.arm_name == "middle":
        raise Broken(pull.item_name, pull.seed)
    return toss(pull)


async def break_later(pull):
    return break_on_middle(pull)


def plain_result():
    return repeatable(topcut.run(toss, HEADS, **RACE).to_dict())


@pytest.mark.parametrize("jobs", [1, 4])
@pytest.mark.parametrize(
    ("function", "batched"),
    [
        (toss, False),
        (toss_later, False),
        (functools.partial(toss_later), False),
        (lambda pull: toss_later(pull), False),
        (lambda pull: np.float32(toss(pull)), False),
        (toss_all, True),
        (toss_all_later, True),
        (lambda pulls: pd.Series(toss_all(pulls)), True),
        (lambda pulls: [toss(pull) for pull in pulls], True),
        (lambda pulls: [{"value": toss(pull)} for pull in pulls], True),
    ],
)
def test_the_way_of_calling_does_not_change_the_result(function, batched, jobs):
    assert (
        repeatable(topcut.run(function, HEADS, batched=batched, jobs=jobs, **RACE).to_dict())
        == plain_result()
    )


@pytest.mark.parametrize(
    "make_pool", [ThreadPoolExecutor, functools.partial(ProcessPoolExecutor, mp_context=get_context("spawn"))]
)
def test_an_executor_makes_the_pulls(make_pool):
    with make_pool(2) as pool:
        for function in (toss, toss_later, toss_all):
            result = topcut.run(function, HEADS, executor=pool, batched=function is toss_all, **RACE)
            assert repeatable(result.to_dict()) == plain_result()


def test_one_job_runs_on_the_calling_thread():
    threads = set()
    topcut.run(lambda pull: threads.add(threading.current_thread()) or toss(pull), HEADS, **RACE)
    assert threads == {threading.current_thread()}


def test_jobs_are_threads_that_see_the_callers_context():
    together, variable, waited = threading.Barrier(8), contextvars.ContextVar("own"), set()
    variable.set(1)

    def score(pull):
        if threading.get_ident() not in waited:
            waited.add(threading.get_ident())
            together.wait(60)
        return variable.get()

    topcut.run(score, HEADS, top=1, budget=600, rounds=1, jobs=8)
    assert len(waited) == 8


def test_an_async_function_gets_as_many_calls_as_jobs_also_inside_a_running_loop():
    calls, loops, full = Counter(), set(), asyncio.Event()

    async def score(pull):
        loops.add(asyncio.get_running_loop())
        calls["now"] += 1
        calls["most"] = max(calls["most"], calls["now"])
        if calls["now"] == 256:
            full.set()
        await asyncio.wait_for(full.wait(), 60)
        calls["now"] -= 1
        return toss(pull)

    async def cell():
        return topcut.run(score, HEADS, top=1, budget=3000, rounds=1, jobs=256)

    assert asyncio.run(cell()).answer == asyncio.run(cell()).answer == ["high"]
    assert (calls["most"], len(loops)) == (256, 1)


def test_run_async_uses_the_callers_loop_and_can_be_cancelled():
    async def cell():
        loop, begun, cancelled = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()

        async def score(pull):
            assert asyncio.get_running_loop() is loop
            return toss(pull)

        async def hang(pull):
            begun.set()
            try:
                await asyncio.sleep(600)
            finally:
                cancelled.set()

        assert (await topcut.run_async(score, HEADS, jobs=4, **RACE)).answer == ["high"]
        hanging = asyncio.create_task(topcut.run_async(hang, HEADS, **RACE))
        await begun.wait()
        hanging.cancel()
        with pytest.raises(asyncio.CancelledError):
            await hanging
        await asyncio.wait_for(cancelled.wait(), 60)

    asyncio.run(cell())


@pytest.mark.parametrize("way", ["calling thread", "threads", "retries", "async", "processes"])
def test_an_exception_comes_out_as_itself(way):
    with ProcessPoolExecutor(1) as pool, pytest.raises(Broken) as raised:
        keys = {"threads": {"jobs": 4}, "retries": {"retries": 1}, "processes": {"executor": pool}}.get(
            way, {}
        )
        topcut.run(break_later if way == "async" else break_on_middle, HEADS, 50, **RACE, **keys)
    item, seed = raised.value.args
    assert raised.value.__notes__ == [f"topcut: in the pull of arm middle, item {item}, seed {seed}"]
    assert "raise Broken(" in "".join(traceback.format_exception(raised.value))
    assert raised.value.__context__ is None


def test_retries_make_a_failed_pull_again():
    failures = iter([Broken(), Broken()])

    def score(pull):
        if failure := next(failures, None):
            raise failure
        return toss(pull)

    assert repeatable(topcut.run(score, HEADS, retries=2, **RACE).to_dict()) == plain_result()


@pytest.mark.parametrize("function", [break_on_middle, lambda pull: None if pull.arm == 50 else toss(pull)])
def test_on_failure_stands_in_for_a_failed_pull(function):
    middle = topcut.run(function, HEADS, on_failure=0, **RACE).to_frame().set_index("arm").loc["middle"]
    assert middle["failures"] == middle["pulls"] > 0
    assert middle["mean"] == 0


def test_on_failure_does_not_hide_a_function_that_never_works():
    with pytest.raises(topcut.RunError, match="ZeroDivisionError") as raised:
        topcut.run(lambda pull: 1 / 0, HEADS, on_failure=0, **RACE)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize("jobs", [1, 4])
def test_an_exit_is_no_failed_pull(jobs):
    with pytest.raises(SystemExit):
        topcut.run(lambda pull: sys.exit(), HEADS, on_failure=0, retries=5, jobs=jobs, **RACE)


@pytest.mark.parametrize(
    ("function", "batched", "text"),
    [
        (lambda pull: None, False, "is None"),
        (lambda pull: "1", False, "is '1'"),
        (lambda pull: {"score": 1}, False, "without `value`"),
        (lambda pull: {"value": 1, "cost": -1}, False, "`cost`"),
        (lambda pull: 0.5, False, "`rewards` is binary"),
        (lambda pull: float("nan"), False, "no finite number"),
        (lambda pulls: 1, True, "one value for each pull"),
        (lambda pulls: [1] * (len(pulls) + 1), True, "one value for each pull"),
        (lambda pulls: np.ones((len(pulls), 2)), True, "one value for each pull"),
    ],
)
def test_a_bad_value_is_an_error(function, batched, text):
    with pytest.raises(topcut.Error, match=text):
        topcut.run(function, HEADS, batched=batched, **RACE)
