import json

from hypothesis import HealthCheck, settings

from tests.helpers import nlspec

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=12,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def score(folder, *arguments):
    """`nlspec score` in a folder, with its JSON as `.result`."""
    done = nlspec("score", *arguments, "--format=json", cwd=folder)
    done.result = json.loads(done.stdout) if done.returncode == 0 else None
    return done


def refusal(folder, *arguments):
    done = nlspec("score", *arguments, cwd=folder)
    assert (done.returncode, done.stdout) == (2, ""), done.text
    return done.stderr
