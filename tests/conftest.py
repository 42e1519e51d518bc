import os

import pytest
from hypothesis import settings

# pytester would forget these after each run, and import them again for the next.
import nlspec.testing
import nlspec.tool.author.templates.proofreading
import nlspec.tool.plugin.summary  # noqa: F401
from nlspec.tool.check.laws import LAW_SETTINGS

pytest.register_assert_rewrite("tests.helpers", "tests.blind_bugs.checking", "scripts.manual")
from tests import helpers  # noqa: E402

# Node.js reads these certificates at every start, which trebles its time. Only npm needs them.
os.environ["NPM_CERTIFICATES"] = os.environ.pop(
    "NODE_EXTRA_CA_CERTS", os.environ.get("NPM_CERTIFICATES", "")
)

# The property tests of the machinery are quick and seeded, unless the user chose a profile.
settings.register_profile("tests", LAW_SETTINGS, derandomize=True)
if settings.get_current_profile_name() in ("default", "ci"):
    settings.load_profile("tests")


# Each of xdist's workers keeps to one core with its targets, whose replies then wake it sooner.
if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[int(worker.removeprefix("gw")) % len(cores)]])


@pytest.fixture(autouse=True)
def few_starts(request, monkeypatch):
    """Starting processes takes much of a test's time, and only a fault of chance needs many."""
    if not request.node.get_closest_marker("many_starts"):
        monkeypatch.setattr("nlspec.tool.check.restarts.REPEATS", 3)


@pytest.fixture
def repo(pytester):
    """An empty repository of a user's, in which pytest runs inside this process."""
    return helpers.Repository(pytester)


@pytest.fixture
def clone(tmp_path):
    return helpers.copy_of_project(tmp_path)
