import pandas as pd
import pytest
import topcut
from coins import command_json, repeatable

ROWS = [
    {"model": model, "task": f"q{task}", "passed": task % 10 < skill}
    for model, skill in {"small": 3, "medium": 7, "large": 8}.items()
    for task in range(40)
]
COLUMNS = {"arm": "model", "item": "task", "value": "passed"}


def test_every_form_of_a_table_gives_the_result_of_the_command_line():
    frame = pd.DataFrame(ROWS)
    frame.to_csv("scores.csv", index=False)
    flags = ["--top", "1", "--goal", "maximize", "--columns", str(COLUMNS), "--claim", "items"]
    expected = command_json("analyze", "scores.csv", *flags)
    assert repeatable(
        topcut.analyze("scores.csv", top=1, columns=COLUMNS, claim="items").to_dict()
    ) == repeatable(expected)
    for table in (frame, frame.set_index(["model", "task"]), ROWS):
        assert (
            topcut.analyze(table, top=1, columns=COLUMNS, claim="items").to_dict()["arms"] == expected["arms"]
        )
    wide = frame.pivot(index="task", columns="model", values="passed")
    assert topcut.analyze(wide, top=1, layout="wide").answer == ["large"]


def test_next_measurements_go_to_the_close_call():
    values = {"far": [0] * 50, "near": [0, 1] * 25, "best": [1, 0] * 24 + [1, 1]}
    wanted = topcut.analyze(values, top=1, rewards="binary").next_measurements(10)
    assert len(wanted) == 10
    assert set(wanted) == {("near", None), ("best", None)}


def test_an_error_names_the_line_and_no_temporary_folder():
    with pytest.raises(topcut.Error, match=r'^table\.csv:3: `value` is "many"'):
        topcut.analyze(pd.DataFrame({"arm": ["a", "b", "b"], "value": [1, "many", 2]}), top=1)
