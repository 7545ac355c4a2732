"""What the tests share."""

import json
import subprocess

HEADS = {"low": 20, "middle": 50, "high": 80}
RACE = {"top": 1, "confidence": 0.95, "rewards": "binary", "seed": 1}


def toss(pull):
    return pull.seed % 100 < pull.arm


def repeatable(fields):
    """The fields of a result that its seed fixes."""
    return {key: value for key, value in fields.items() if key not in ("seconds", "utilization")}


def command(*words):
    return subprocess.run(["topcut", *words], check=True, capture_output=True, text=True).stdout


def command_json(*words):
    return json.loads(command(*words, "--json"))
