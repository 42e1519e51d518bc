import pytest

pytest.register_assert_rewrite("tests.helpers", "tests.generated")


@pytest.fixture
def clone(tmp_path):
    from tests.helpers import copy_of_project

    return copy_of_project(tmp_path)
