"""The installed wheel, and the examples in its manual."""

import doctest
import json
import re
import subprocess
import sys
from importlib.metadata import files, requires, version
from pathlib import Path

import pytest
import topcut
from coins import command

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    pytest.param(code, id=f"{page}:{number}")
    for page in ("README.md", "docs/python.md")
    for number, code in enumerate(
        re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    )
]

CLIENT = """
from types import SimpleNamespace as Has

async def create(model, messages, seed):
    right = seed % 10 < (9 if "step" in messages[0]["content"] else 5)
    text = messages[1]["content"].upper() if right else "no idea"
    return Has(choices=[Has(message=Has(content=text))], usage=Has(total_tokens=100))

def AsyncOpenAI(timeout):
    return Has(chat=Has(completions=Has(create=create)))
"""


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_manuals_examples_run(code):
    Path("openai.py").write_text(CLIENT)
    questions = (json.dumps({"question": f"q{number}", "answer": f"Q{number}"}) for number in range(300))
    Path("questions.jsonl").write_text("\n".join(questions))
    Path("example.py").write_text(code)
    subprocess.run([sys.executable, "example.py"], check=True)


@pytest.mark.parametrize("name", topcut.__all__)
def test_docstrings_are_there_and_their_examples_hold(name):
    assert getattr(topcut, name).__doc__
    for test in doctest.DocTestFinder(recurse=False).find(getattr(topcut, name), globs=vars(topcut)):
        assert doctest.DocTestRunner().run(test).failed == 0


def test_the_wheel_holds_the_command_the_types_and_the_licences():
    assert topcut.__version__ == version("topcut")
    assert topcut.__version__ in command("--version")
    assert not requires("topcut")
    paths = [str(path) for path in files("topcut")]
    assert {"topcut/py.typed", "topcut/_native.pyi"} <= set(paths)
    for library in ("caf", "csv", "fmt", "icu", "sqlite", "ssl", "yaml"):
        assert any(path.startswith("topcut.libs/") and library in path for path in paths)
        assert any(".dist-info/licenses/" in path and library in path for path in paths)


def test_the_import_loads_nothing_heavy():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, topcut; print(*sys.modules)"], text=True
    )
    assert not {"numpy", "pandas", "asyncio", "inspect"} & set(loaded.split())
