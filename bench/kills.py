"""What kills at random moments lose, while another program keeps a query open on the run file."""

import csv
import os
import random
import sqlite3
import statistics
import subprocess
import time
from pathlib import Path

from harness import Json, duration, heading, row, scenario_file, timed

KILLS = 200

# Notes when each reply was sent. It sleeps only while there is a file `slow`.
SERVER = """
import json, os, random, sys, time
for line in sys.stdin:
    pulls = json.loads(line)
    if os.path.exists("slow"):
        time.sleep(0.005 * len(pulls))
    values = [random.Random(pull["seed"]).gauss(float(pull["arm"]) / 100, 1) for pull in pulls]
    print(json.dumps(values), flush=True)
    with open("replies", "a") as log:
        log.write("".join(f"{pull['arm']},{pull['seed']},{time.monotonic()}\\n" for pull in pulls))
"""

Pull = tuple[str, str]


def stored_pulls() -> set[Pull]:
    table = csv.DictReader(timed(["topcut", "show", "killed.db", "--pulls"]).output.splitlines())
    return {(line["arm"], line["seed"]) for line in table}


def replies() -> dict[Pull, float]:
    lines = (line.split(",") for line in Path("replies").read_text().splitlines())
    return {(arm, seed): float(moment) for arm, seed, moment in lines}


def open_reader() -> sqlite3.Connection:
    reader = sqlite3.connect("killed.db", isolation_level=None)
    reader.executescript("BEGIN; SELECT count(*) FROM pulls;")
    return reader


def without_timings(result: Json) -> Json:
    return {key: value for key, value in result.items() if key not in ("seconds", "utilization")}


def beside_a_reader() -> None:
    Path("server.py").write_text(SERVER)
    arms = [str(arm) for arm in range(10)]
    scenario = {"top": 2, "goal": "maximize", "seed": 1, "budget": 60_000, "arms": arms}
    start = ["topcut", "run", scenario_file(scenario), "--server", "python3 server.py", "--jobs", "2"]
    unbroken = timed([*start, "--no-store", "--json"]).result
    resume = ["topcut", "resume", "killed.db", "--jobs", "2"]
    moments = random.Random(1)
    Path("slow").touch()
    reader = None
    stored: set[Pull] = set()
    ages = []
    repeated = 0
    for kill in range(KILLS):
        Path("replies").write_text("")
        command = resume if kill > 0 else [*start, "--store", "killed.db"]
        run = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        # One kill in ten may strike while the file is being opened.
        while kill % 10 != 9 and os.path.getsize("replies") == 0 and run.poll() is None:
            time.sleep(0.005)
        reader = reader or open_reader()
        time.sleep(moments.uniform(0, 0.3))
        killed_at = time.monotonic()
        run.kill()
        if run.wait() >= 0:
            raise RuntimeError(f"The run ended with {run.returncode} before kill {kill}.")
        before, stored, sent = stored, stored_pulls(), replies()
        if not stored >= before:
            raise RuntimeError(f"Kill {kill} lost pulls that had been stored.")
        repeated += len(before & sent.keys())
        ages.append(max([0, *(killed_at - moment for pull, moment in sent.items() if pull not in stored)]))
        if kill % 25 == 24:
            reader.close()
            reader = None
    Path("slow").unlink()
    same = without_timings(timed([*resume, "--json"]).result) == without_timings(unbroken)
    heading("kills", "oldest lost pull: median", "95%", "worst", "stored pulls made again", "same result")
    spread = statistics.median(ages), statistics.quantiles(ages, n=20)[-1], max(ages)
    row(KILLS, *map(duration, spread), repeated, "yes" if same else "NO")
