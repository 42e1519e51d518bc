"""The lessons' printed figures, claims and errata. No flag makes these pass."""

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.tables import PRINTED, PRINTED_WHOLE, Data
from nlspec.tool.basics.folders import FIGURES, PUBLISHED
from nlspec.tool.model.cells import Move, cells
from nlspec.tool.readers.figures import figures, side_by_side, stale

from .studies import moves_text, param_for_rule, study_of

NEW_EDITION = f"For a new edition of the lessons, edit lessons/{FIGURES.name}. No flag rewrites it."
HEADERS = ("cell", "printed", "now", "difference")
PRINTED_TABLES = dict.fromkeys([*figures()["tables"], *PRINTED_WHOLE])


def require_current(printed: Data, computed: Data) -> None:
    if moved := stale(printed, computed):
        table = moves_text(moved, HEADERS)
        pytest.fail(f"These printed figures are stale:\n\n{table}\n\n{NEW_EDITION}", pytrace=False)


def require_whole(heading: str, printed: Data, computed: Data) -> None:
    listed = dict(cells(printed))
    lacking = [Move(place, None, value) for place, value in cells(computed) if place not in listed]
    if lacking:
        table = moves_text(lacking, HEADERS)
        pytest.fail(
            f"lessons/{FIGURES.name} lacks these figures. Add them under [{heading}]:\n\n{table}",
            pytrace=False,
        )


@pytest.mark.parametrize(
    "name", [param_for_rule(PRINTED[name].rule, name, name=name) for name in PRINTED_TABLES]
)
def test_figures(name: str, request: pytest.FixtureRequest) -> None:
    printed = figures()["tables"].get(name, {})
    computed = PRINTED[name].build(study_of(PUBLISHED))
    for figure in side_by_side(printed, computed):
        shown = {
            "table": name,
            "cell": " / ".join(figure.place),
            "printed": str(figure.printed),
            "computed": figure.in_full,
            "agrees": figure.agrees,
        }
        request.node.user_properties.append(("figure", shown))
    if name in PRINTED_WHOLE:
        require_whole(f"tables.{name}", printed, computed)
    require_current(printed, computed)


@pytest.mark.parametrize(
    "name", [param_for_rule(ERRATA[name].rule, name, name=name) for name in ERRATA]
)
def test_erratum(name: str) -> None:
    pinned = figures()["errata"].get(name, {})
    computed = ERRATA[name].measure(study_of(PUBLISHED))
    require_whole(f"errata.{name}", pinned, computed)
    require_current(pinned, computed)


@pytest.mark.parametrize(
    "name", [param_for_rule(CLAIMS[name].rule, name, name=name) for name in CLAIMS]
)
def test_claim(name: str, request: pytest.FixtureRequest) -> None:
    claim = CLAIMS[name]
    holds, evidence = claim.judge(study_of(PUBLISHED))
    retracted = name in figures()["retracted_claims"] and not claim.law
    outcome = "holds" if holds else "broken"
    shown = {
        "number": list(CLAIMS).index(name),
        "outcome": "retracted" if retracted else outcome,
        "sentence": claim.sentence,
        "evidence": evidence,
    }
    request.node.user_properties.append(("claim", shown))
    if holds == retracted:
        change = "is listed in retracted_claims, but holds" if holds else "no longer holds"
        cure = "It is a law, so the reference is wrong." if claim.law else NEW_EDITION
        pytest.fail(f"{claim.sentence}\nThis {change}. {evidence}\n{cure}", pytrace=False)
