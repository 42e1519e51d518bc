import os
from pathlib import Path

import pytest

import nlspec.testing  # noqa: F401 (pytester would forget it after each run)

pytest.register_assert_rewrite("tests.helpers", "scripts.manual")

# Node.js reads these certificates at every start, which trebles its time. Only npm needs them.
os.environ["NPM_CERTIFICATES"] = os.environ.pop(
    "NODE_EXTRA_CA_CERTS", os.environ.get("NPM_CERTIFICATES", "")
)
# All tests share one cache of prepared calls, which is not the user's own.
os.environ["XDG_CACHE_HOME"] = str(Path(__file__).parents[1] / ".pytest_cache/user")


@pytest.fixture
def repo(pytester):
    """An empty repository of a user's, in which pytest runs inside this process."""
    from tests.helpers import Repository

    return Repository(pytester)


@pytest.fixture
def clone(tmp_path):
    from tests.helpers import copy_of_project

    return copy_of_project(tmp_path)
