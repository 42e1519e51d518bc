import csv
import io
import json

import pytest
from hypothesis import HealthCheck, settings

from nlspec.scoring import score_labels
from tests.helpers import nlspec

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=12,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
# Random data is often suspect, so its tests allow a mismatch, and would get many warnings.
ignores_mismatches = pytest.mark.filterwarnings("ignore::nlspec.scoring.DataWarning")


def score(folder, *arguments):
    """`nlspec score` in a folder, with its JSON as `.result`."""
    done = nlspec("score", *arguments, "--format=json", cwd=folder)
    done.result = json.loads(done.stdout) if done.returncode == 0 else None
    return done


def mine(gold, system, **options):
    """One system's scores from `score_labels`."""
    return score_labels(gold, {"mine": system}, **options)["systems"]["mine"]


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()
