import json

from tests.helpers import nlspec


def score(folder, *arguments):
    """`nlspec score` in a folder, with its JSON as `.result`."""
    done = nlspec("score", *arguments, "--format=json", cwd=folder)
    done.result = json.loads(done.stdout) if done.returncode == 0 else None
    return done


def refusal(folder, *arguments):
    done = nlspec("score", *arguments, cwd=folder)
    assert (done.returncode, done.stdout) == (2, ""), done.text
    return done.stderr
