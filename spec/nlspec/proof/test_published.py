"""The lessons' printed figures, claims and errata. No flag makes these pass."""

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.tables import Data
from nlspec.tool.basics.folders import PUBLISHED
from nlspec.tool.readers.figures import FIGURES, PRINTED, figures, stale

from .studies import moves_text, study_of, under

NEW_EDITION = f"For a new edition of the lessons, edit lessons/{FIGURES.name}. No flag rewrites it."


def require_current(printed: Data, computed: Data) -> None:
    if moved := stale(printed, computed):
        table = moves_text(moved, ("cell", "printed", "now", "difference"))
        pytest.fail(f"These printed figures are stale:\n\n{table}\n\n{NEW_EDITION}", pytrace=False)


@pytest.mark.parametrize("name", [under(PRINTED[n].rule, n, name=n) for n in figures()["tables"]])
def test_figures(name: str) -> None:
    require_current(figures()["tables"][name], PRINTED[name].build(study_of(PUBLISHED)))


@pytest.mark.parametrize("name", [under(e.rule, n, name=n) for n, e in ERRATA.items()])
def test_erratum(name: str) -> None:
    require_current(figures()["errata"][name], ERRATA[name].measure(study_of(PUBLISHED)))


@pytest.mark.parametrize("name", [under(c.rule, n, name=n) for n, c in CLAIMS.items()])
def test_claim(name: str, request: pytest.FixtureRequest) -> None:
    claim = CLAIMS[name]
    holds, evidence = claim.judge(study_of(PUBLISHED))
    request.node.user_properties.append(("claim", (name, "holds" if holds else "broken", evidence)))
    made = claim.law or name not in figures()["retracted_claims"]
    if holds != made:
        change = "no longer holds" if made else "is listed in retracted_claims, but holds"
        cure = "It is a law, so the reference is wrong." if claim.law else NEW_EDITION
        pytest.fail(f"{claim.sentence}\nThis {change}: {evidence}.\n{cure}", pytrace=False)
