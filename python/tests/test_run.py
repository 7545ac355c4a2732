"""Arguments, arms, items and results."""

import pickle
from datetime import timedelta
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import topcut
from coins import HEADS, RACE, command_json, repeatable, toss


@pytest.mark.parametrize(
    ("arms", "heads", "answer", "name"),
    [
        (HEADS, lambda arm: arm, "high", "high"),
        ({(1, 2): 20, (3, 4): 80}, lambda arm: arm, (3, 4), "(3, 4)"),
        ({1: 20, "1": 80}, lambda arm: arm, "1", "1"),
        ([20, 80], lambda arm: arm, 80, "80"),
        ([20, 20, 80], lambda arm: arm, 80, "2"),
        (["", "x" * 80], len, "x" * 80, "1"),
        (["\udcff", "007\n" * 20], len, "007\n" * 20, "1"),
        ({20, 80}, lambda arm: arm, 80, "80"),
        ([min, max], lambda arm: arm(20, 80), max, "max"),
        ([{"arm": "a", "p": 20}, {"arm": "b", "p": 80}], lambda arm: arm["p"], {"arm": "b", "p": 80}, "b"),
        ([{"p": 20}, {"p": 80, "q": float("inf")}], lambda arm: arm["p"], {"p": 80, "q": float("inf")}, "1"),
        (2, lambda arm: 80 * arm, 1, "1"),
        (np.array([20, 80]), lambda arm: arm, 80, "80"),
        (pd.Series(HEADS), lambda arm: arm, "high", "high"),
        (pd.DataFrame({"p": [20, 80]}, index=[7, 9]), lambda arm: arm["p"], 9, "9"),
        (pd.DataFrame({"arm": ["a", "b"], "p": [20, 80]}), lambda arm: arm["p"], "b", "b"),
    ],
)
def test_arms_are_the_users_own_objects(arms, heads, answer, name):
    result = topcut.run(lambda pull: pull.seed % 100 < heads(pull.arm), arms, **RACE)
    assert (result.answer, result.to_dict()["answer"], result.status) == ([answer], [name], "certified")


def test_a_pull_says_what_to_measure():
    arms, items, seen = {"a": object(), "b": object()}, [object() for _ in range(5)], []
    topcut.run(lambda pull: seen.append(pull) or 1, arms, iter(items), top=1, budget=10, claim="items")
    assert len({(pull.arm_index, pull.item_index) for pull in seen}) == 10
    for pull in seen:
        assert pull.arm is arms[pull.arm_name] is list(arms.values())[pull.arm_index]
        assert pull.item is items[pull.item_index] is items[int(pull.item_name)]
        assert 0 <= pull.seed < 2**31


def test_files_of_arms_and_items_keep_their_types():
    Path("arms.csv").write_text("arm,heads\nlow,20\nhigh,80\n")
    Path("items.jsonl").write_text("".join(f'{{"roll": [{roll}], "text": "7"}}\n' for roll in range(100)))

    def score(pull):
        assert pull.item["text"] == "7"
        return pull.item["roll"][0] < pull.arm["heads"]

    assert topcut.run(score, "arms.csv", Path("items.jsonl"), **RACE).answer == ["high"]


def test_keys_take_python_values_and_the_spellings_of_flags():
    keys = {
        "top": np.int64(1),
        "confidence": "90%",
        "rewards": (-1, 1),
        "goal": "minimize",
        "tolerance": 1e-5,
    }
    result = topcut.run(
        toss, HEADS, **keys, deadline=timedelta(hours=1), protocol={"name": "race"}, rounds=None
    )
    assert result.answer == ["low"]
    assert (result.guarantee["confidence"], result.guarantee["tolerance"]) == (0.9, pytest.approx(1e-5))


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"top": 12}, "^top: `top` is 12"),
        ({"confidense": 0.9}, "confidense.*confidence"),
        ({"max_cost": "much"}, "^max_cost: "),
        ({"retries": -1}, "retries"),
        ({"on_failure": "skip"}, "on_failure"),
        ({"timeout": 3}, "Set one within it"),
        ({"jobs": -1}, "`jobs` is -1"),
        ({"jobs": 5000}, "`jobs` is 5000"),
        ({"arms": []}, "arms"),
        ({"arms": None}, "arms"),
        ({"arms": 0.5}, "`arms` is 0.5"),
        ({"items": []}, "items"),
        ({"function": "toss"}, "Give a function"),
        ({"command": "true"}, "."),
    ],
)
def test_bad_input_is_refused_before_any_pull(change, text):
    with pytest.raises(topcut.Error, match=text) as raised:
        topcut.run(**{"function": lambda pull: pytest.fail("pulled"), "arms": HEADS} | RACE | change)
    assert isinstance(raised.value, ValueError)


def test_records_give_costs_and_extras():
    record = {}

    def score(pull):  # It fills one dict again and again.
        record.update(
            value=np.bool_(toss(pull)), cost=2, tokens=np.int32(pull.arm), said="\udcff", odd=np.nan
        )
        return record

    result = topcut.run(score, HEADS, top=1, max_cost=600, seed=1)
    frame = result.to_frame().set_index("arm")
    assert 0 < result.cost == 2 * result.pulls <= 600
    assert frame["tokens"].to_dict() == HEADS
    assert list(frame.index[frame["answer"]]) == ["high"]


def test_a_result_prints_and_pickles():
    arms = {"<b>low</b>": {"heads": 20, "mean": "x"}, "high": {"heads": 80, "mean": "y"}}
    result = topcut.run(lambda pull: pull.seed % 100 < pull.arm["heads"], arms, **RACE)
    assert "Certified" in str(result)
    assert result.to_html() in unescape(result._repr_html_())
    assert "<b>" not in result._repr_html_()
    assert list(result.to_frame()["mean_field"]) == ["y", "x"]
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.answer, copy.to_dict(), repr(copy)) == (["high"], result.to_dict(), repr(result))


def test_a_long_run_reports_its_progress(capsys):
    reports = []

    def score(pull):
        if len(reports) > 1 and reports[-1].pulls > 0:
            raise SystemExit
        return pull.seed % 2

    with pytest.raises(SystemExit):
        topcut.run(score, HEADS, top=1, budget=10**8, progress=reports.append)
    assert "arms open" in str(reports[-1])
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("extra", ["", "items: 200\n"])
def test_a_scenario_gives_the_result_of_the_command_line(extra):
    Path("coins.yaml").write_text(
        "arms: [{arm: a, heads: 10}, {arm: b, heads: 50}, {arm: c, heads: 90}]\n"
        "top: 1\ngoal: maximize\nconfidence: 95%\nrewards: binary\nseed: 5\n" + extra
    )
    program = "sh -c 'echo $(($1 % 100 < $2))' _ {seed} {heads}" + (" {item}" if extra else "")
    expected = repeatable(command_json("run", "coins.yaml", "--command", program))
    assert repeatable(topcut.run_scenario("coins.yaml", command=program).to_dict()) == expected

    def score(pull):
        return pull.seed % 100 < pull.arm["heads"]

    arms = {"a": {"heads": 10}, "b": {"heads": 50}, "c": {"heads": 90}}
    for result in (
        topcut.run_scenario("coins.yaml", score),
        topcut.run(score, arms, 200 if extra else None, **RACE | {"seed": 5}),
    ):
        for field in ("answer", "arms", "pulls", "rounds", "guarantee", "chance", "protocol"):
            assert result.to_dict()[field] == expected[field]


def test_a_scenario_needs_one_source():
    Path("bare.yaml").write_text("arms: [{mean: 0.2}, {mean: 0.8}]\ntop: 1\nbudget: 100\n")
    with pytest.raises(topcut.Error, match="Give a function"):
        topcut.run_scenario("bare.yaml")
    with pytest.raises(topcut.Error, match="of its own"):
        topcut.run_scenario("bare.yaml", toss, pull="bernoulli")
