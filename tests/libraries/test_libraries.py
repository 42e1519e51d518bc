import pytest

from nlspec.lessons.study import Study
from nlspec.tool.check.inputs.axes import AXES
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.figures import figures, stale
from nlspec.tool.core.folders import PUBLISHED
from nlspec.tool.core.operations import Variant
from tests.generated import require_current
from tests.helpers import deep_only, needs_node

from . import LIBRARIES, checked
from .tables import differing_pairs

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("libraries")]  # they share `checked`
[SEQEVAL] = [library for library in LIBRARIES if library.name == "seqeval"]


@pytest.mark.parametrize(
    "library", [pytest.param(x, id=x.name, marks=[needs_node] * x.in_javascript) for x in LIBRARIES]
)
def test_a_library_fails_just_as_recorded_and_each_difference_is_explained(library):
    report = checked(library)
    assert report["known"] == {"departures": []}
    explained = {rule for difference in library.differences for rule in difference.rules}
    broken = {f["rule"] for f in report["findings"] if "/tables-" not in f["check"]}
    assert broken == explained


def test_seqeval_agrees_on_generated_entities():
    """Its known failure in `spans` excuses these checks in the test above."""
    axes = [axis.name for axis in AXES[1:] if axis.reaches(Variant("entity_scores"))]
    only = tuple(f"NL67.pooled/{name}" for name in axes)
    assert {result.status for result in SEQEVAL.runner(only=only).perform_all()} == {"pass"}


def test_rouge_score_reproduces_the_lessons_overlap():
    assert differing_pairs(LIBRARIES[0]) == 0


def test_seqeval_reproduces_the_entity_column():
    adapter = SEQEVAL.runner().options.target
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
