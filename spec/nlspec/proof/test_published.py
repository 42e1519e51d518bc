"""The lessons' printed figures, claims and errata. No flag makes these pass."""

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.tables import PRINTED, PRINTED_WHOLE, Data
from nlspec.tool.author.edition import as_toml, counts_over_other_seeds, fingerprint
from nlspec.tool.author.proof_report import SHOWN, table_text
from nlspec.tool.core.cells import Move, cells
from nlspec.tool.core.figures import figures, luck_of, made_claims, side_by_side, stale
from nlspec.tool.core.folders import FIGURES, PUBLISHED

from .studies import moves_text, param_for_rule, published_sections, study_of

NEW_EDITION = f"For a new edition, apply the patch to {FIGURES.name} that ends this run."
HEADERS = ("cell", "printed", "now", "difference")
PRINTED_TABLES = dict.fromkeys([*figures()["tables"], *PRINTED_WHOLE])


def lacking(printed: Data, computed: Data) -> list[Move]:
    listed = dict(cells(printed))
    return [Move(path, None, value) for path, value in cells(computed) if path not in listed]


def offer_corrections(
    heading: tuple[str, ...], moved: list[Move], request: pytest.FixtureRequest
) -> None:
    """Put each figure that is stale or missing into the patch that ends the run."""
    for move in moved:
        correction = [[*heading, *move.path], as_toml(move.new)]
        request.node.user_properties.append(("correction", correction))


def require_current(
    heading: tuple[str, ...], moved: list[Move], request: pytest.FixtureRequest
) -> None:
    """Fail if any figure is stale or missing, and offer its correction."""
    offer_corrections(heading, moved, request)
    if any(move.old is None for move in moved):
        opening = (
            f"lessons/{FIGURES.name} lacks these figures. Add them under [{'.'.join(heading)}]"
        )
    else:
        opening = "These printed figures are stale"
    if moved:
        pytest.fail(f"{opening}:\n\n{moves_text(moved, HEADERS)}\n\n{NEW_EDITION}", pytrace=False)


@pytest.mark.parametrize(
    "name", [param_for_rule(PRINTED[name].rule, name, name=name) for name in PRINTED_TABLES]
)
def test_figures(name: str, request: pytest.FixtureRequest) -> None:
    printed = figures()["tables"].get(name, {})
    computed = PRINTED[name].build(study_of(PUBLISHED))
    for figure in side_by_side(printed, computed):
        shown = {
            "table": name,
            "cell": " / ".join(figure.path),
            "printed": str(figure.printed),
            "computed": figure.in_full,
            "agrees": figure.agrees,
        }
        request.node.user_properties.append(("figure", shown))
    moved = stale(printed, computed)
    if name in PRINTED_WHOLE or any(move.new is None for move in moved):
        moved += lacking(printed, computed)
    require_current(("tables", name), moved, request)
    if name in SHOWN:
        request.node.user_properties.append(
            ("table", (name, table_text(name, published_sections())))
        )


@pytest.mark.parametrize(
    "name", [param_for_rule(ERRATA[name].rule, name, name=name) for name in ERRATA]
)
def test_erratum(name: str, request: pytest.FixtureRequest) -> None:
    pinned = figures()["errata"].get(name, {})
    holds, computed = ERRATA[name].measure(study_of(PUBLISHED))
    request.node.user_properties.append(("erratum", holds))
    require_current(("errata", name), stale(pinned, computed) + lacking(pinned, computed), request)


@pytest.mark.rule("NL72.a-marks-phrases")  # the counts rest on every note, so they come last
def test_counts_over_other_seeds(request: pytest.FixtureRequest) -> None:
    """Counting takes a while, so it is done only if the counts or their fiction have changed."""
    pinned, study = figures()["other_seeds"], study_of(PUBLISHED)
    if pinned.get("counted_for") == fingerprint(study, pinned):
        return
    counted = counts_over_other_seeds(study.fiction, pinned["of"])
    moved = stale(pinned, counted) + lacking(pinned, counted)
    if any(move.old is not None and move.path != ("counted_for",) for move in moved):
        require_current(("other_seeds",), moved, request)
    offer_corrections(("other_seeds",), moved, request)  # they are right: this saves a recount


@pytest.mark.parametrize(
    "name", [param_for_rule(CLAIMS[name].rule, name, name=name) for name in CLAIMS]
)
def test_claim(name: str, request: pytest.FixtureRequest) -> None:
    claim = CLAIMS[name]
    judged = claim.judge(study_of(PUBLISHED))
    holds, evidence = judged.holds, judged.evidence
    retracted = name not in made_claims()
    outcome = "holds" if holds else "broken"
    shown = {
        "number": list(CLAIMS).index(name),
        "outcome": "retracted" if retracted else outcome,
        "sentence": claim.sentence,
        "evidence": evidence,
        "luck": luck_of(name),
        "is_counted": name in figures()["other_seeds"]["held"],
    }
    request.node.user_properties.append(("claim", shown))
    if not holds and not retracted:
        cure = "It is a law, so the reference is wrong." if claim.law else NEW_EDITION
        if not claim.law:
            request.node.user_properties.append(("retraction", name))
        pytest.fail(f"{claim.sentence}\nThis no longer holds. {evidence}\n{cure}", pytrace=False)
    other_seeds = figures()["other_seeds"]
    if holds and retracted and other_seeds["held"].get(name) == other_seeds["of"]:
        pytest.fail(
            f"{claim.sentence}\nThis is listed in retracted_claims, but holds, and not by luck: "
            f"it does on all {other_seeds['of']} other seeds too. Take it off the list.",
            pytrace=False,
        )
