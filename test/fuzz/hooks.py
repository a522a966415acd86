"""Made-up names would end nearly every request at a 404, so these hooks steer most at things that exist."""

import random
import subprocess
from pathlib import Path

import schemathesis

SEED, HOME = Path("/run/seed"), "/run/fuzz"
ATTEMPTS = [(path.parent.name, path.stem) for path in SEED.glob(".lemming/*/attempts/*/*.json")]
RUNS = [path.parent.name for path in SEED.glob("**/runs/*/about.json")]
assert ATTEMPTS and RUNS, "The seeded project has no history"
chance = random.Random(1)


@schemathesis.hook
def before_call(context, case, kwargs):
    if chance.random() < 0.1:
        return
    task, attempt = chance.choice(ATTEMPTS)
    if "/attempts/" not in case.path and not case.path.endswith("/wait"):
        # The pending task has no attempt, and a wait for it would last minutes.
        task = chance.choice([task, task, "waits"])
    real = {
        "project": "shop",
        "id": chance.choice(RUNS) if "/runs/" in case.path else task,
        "attempt": attempt,
        "index": 0,
        "key": chance.choice(["retries", "runner", "protect", "time_limit"]),
    }
    for name in real.keys() & case.path_parameters.keys():
        case.path_parameters[name] = real[name]
    case.query.pop("run", None)
    if case.path.endswith("/content") and chance.random() < 0.5:
        case.query["path"] = "README.md"


@schemathesis.hook
def after_call(context, case, response):
    """Puts back what a write changed or deleted."""
    if case.method != "GET" and response.status_code < 300:
        subprocess.run(["cp", "-a", "--remove-destination", f"{SEED}/.", HOME], check=True)
