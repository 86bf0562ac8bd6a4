"""Whole processes, with their peak memory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import DEVNULL

import yardsticks
from harness import Row

BASEOUT = shutil.which("baseout", path=Path(sys.executable).parent)
QUESTIONS = {
    "--help": 2,
    "wp --help": 2,
    "re": 1 / 1.5,
    "wp --inning 9 --half bottom --outs 1 --bases 2 --away-score 1": 1 / 1.5,
    "decide --inning 9 --half bottom --bases 1": 1 / 1.5,
    "wp --table --format csv": None,
    "wp --away ATL --home NYY": 1 / 1.4,
    "forecast --away ATL --home NYY": None,
    "lineup --team ATL": None,
    "simulate --games 10000000": None,
    "rate": None,
    "history": None,
}


def run(arguments):
    """The process's peak memory in megabytes (on Linux)."""
    process = subprocess.Popen([BASEOUT, *arguments.split()], stdout=DEVNULL, stderr=DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, arguments
    return usage.ru_maxrss / 1024


def measure():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installation has its bytecode
    imports = yardsticks.import_seconds()
    for arguments, target in QUESTIONS.items():
        seconds = yardsticks.best_time(lambda given=arguments: run(given), 5)
        job = f"`baseout {arguments.split(' --inning')[0]}`"
        if "--help" not in arguments:  # which needs less than the process that starts it
            job += f", in {run(arguments):.0f} MB"
        yield Row(job, seconds, "imports", imports, target)
