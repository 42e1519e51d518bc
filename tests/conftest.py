import os

import pytest

pytest.register_assert_rewrite("tests.helpers", "tests.generated")

# Node.js reads these certificates at every start, which trebles its time. Only npm needs them.
os.environ["NPM_CERTIFICATES"] = os.environ.pop(
    "NODE_EXTRA_CA_CERTS", os.environ.get("NPM_CERTIFICATES", "")
)


@pytest.fixture
def clone(tmp_path):
    from tests.helpers import copy_of_project

    return copy_of_project(tmp_path)
