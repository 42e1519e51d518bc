import importlib.util

import pytest

from nlspec.lessons.study import Study
from nlspec.tool.basics.folders import PUBLISHED
from nlspec.tool.inputs.axes import AXES
from nlspec.tool.model.operations import Part
from nlspec.tool.readers.fictions import read_fiction
from nlspec.tool.readers.figures import figures, stale
from tests.generated import require_current
from tests.helpers import check, deep_only, needs_node

from . import ADAPTERS, LIBRARIES, checked
from .tables import differing_pairs

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("libraries")]  # they share `checked`


@pytest.mark.parametrize(
    "library", [pytest.param(x, id=x.name, marks=[needs_node] * x.in_javascript) for x in LIBRARIES]
)
def test_a_library_fails_just_as_recorded_and_each_difference_is_explained(library):
    done = checked(library)
    assert done.returncode == 0, done.text
    explained = {rule for difference in library.differences for rule in difference.rules}
    broken = {f["rule"] for f in done.report["findings"] if "/tables-" not in f["check"]}
    assert broken == explained


def test_seqeval_agrees_on_generated_entities(tmp_path):
    """Its known failure in `spans` excuses these checks in the test above."""
    axes = [axis.name for axis in AXES[1:] if axis.reaches(Part("entity_scores"))]
    only = ",".join(f"NL67.pooled/{name}" for name in axes)
    assert check(tmp_path, ADAPTERS / "with_seqeval.py", "--only", only).returncode == 0


def test_rouge_score_reproduces_the_lessons_overlap():
    assert differing_pairs(LIBRARIES[0]) == 0


def test_seqeval_reproduces_the_entity_column():
    spec = importlib.util.spec_from_file_location("adapter", ADAPTERS / "with_seqeval.py")
    adapter = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(adapter)
    study = Study(read_fiction(PUBLISHED))
    column = {
        s: adapter.entity_scores(study.gold, rows)["balanced"] for s, rows in study.rows.items()
    }
    assert (
        stale({s: row["entity"] for s, row in figures()["tables"]["systems"].items()}, column) == []
    )


@needs_node
@pytest.mark.parametrize(
    "block", [pytest.param("libraries", marks=deep_only), "differences", "confirmations"]
)
def test_the_docs_table_is_current(block):
    require_current(block)
