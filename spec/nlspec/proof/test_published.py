"""The lessons' printed numbers, claims and errata. Only a new edition changes what they expect."""

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.tables import PRINTED, PRINTED_WHOLE, Data
from nlspec.tool.author.claims import outcome
from nlspec.tool.author.edition import counts_fingerprint, fiction_has_changed
from nlspec.tool.author.figures import figures, made_claims, rounded_like, stale
from nlspec.tool.author.sections import records_section
from nlspec.tool.core.cells import Move, cells
from nlspec.tool.core.display import render
from nlspec.tool.core.folders import PUBLISHED

from .studies import changed_claim, fail_as_stale, param_for_rule, published_sections, study_of

PRINTED_TABLES = dict.fromkeys([*figures()["tables"], *PRINTED_WHOLE])
SHOWN = {  # the tables that the summary shows, once each of these has passed its test
    "procedures": ["procedures", "procedure_rankings"],
    "filler": ["filler"],
    "systems": ["systems", "system_rankings"],
    "baselines": ["baselines"],
}


def lacking(printed: Data, computed: Data) -> list[Move]:
    listed = dict(cells(printed))
    return [Move(path, None, value) for path, value in cells(computed) if path not in listed]


def require_current(name: str, moved: list[Move], request: pytest.FixtureRequest) -> None:
    """Fail if any number of a table or an erratum is out of date or missing."""
    records = [Move((name, *path), old, new).record() for path, old, new in moved]
    for record in records:
        request.node.user_properties.append(("printed cell", {"fiction": "published"} | record))
    if records:
        table = records_section("These numbers in figures.toml are out of date:", records)
        fail_as_stale("edition", render([table]), request)


@pytest.mark.parametrize(
    "name", [param_for_rule(PRINTED[name].rule, name, name=name) for name in PRINTED_TABLES]
)
def test_figures(name: str, request: pytest.FixtureRequest) -> None:
    printed = figures()["tables"].get(name, {})
    computed = PRINTED[name].build(study_of(PUBLISHED))
    values = dict(cells(computed))
    for path, number in cells(printed):
        value = values.get(path)
        result = "agrees" if number == rounded_like(number, value) else "DIFFERS"
        in_full = f"{value:.8f}" if isinstance(value, float) else str(value)
        row = [" / ".join([name, *path]), str(number), in_full, result]
        request.node.user_properties.append(("number", row))
    missing = lacking(printed, computed) if name in PRINTED_WHOLE else []
    require_current(name, stale(printed, computed) + missing, request)
    if name in SHOWN:
        text = render(published_sections()[table] for table in SHOWN[name])
        request.node.user_properties.append(("table", (list(SHOWN).index(name), text)))


@pytest.mark.parametrize(
    "name", [param_for_rule(ERRATA[name].rule, name, name=name) for name in ERRATA]
)
def test_erratum(name: str, request: pytest.FixtureRequest) -> None:
    pinned = figures()["errata"].get(name, {})
    holds, computed = ERRATA[name].measure(study_of(PUBLISHED))
    request.node.user_properties.append(("erratum", holds))
    require_current(name, stale(pinned, computed) + lacking(pinned, computed), request)


@pytest.mark.rule("NL72.a-marks-phrases")  # the counts rest on every note, so they come last
def test_the_edition_is_that_of_the_published_fiction(request: pytest.FixtureRequest) -> None:
    """Counting over other seeds takes a while, so this compares fingerprints."""
    if fiction_has_changed():
        fail_as_stale("edition", "figures.toml was written for another fiction.", request)
    counts = figures()["other_seeds"]
    if counts.get("counted_for") != counts_fingerprint(study_of(PUBLISHED), counts):
        message = "The counts over other seeds were edited, or were made for other tables."
        fail_as_stale("edition", message, request)


@pytest.mark.parametrize(
    "name", [param_for_rule(CLAIMS[name].rule, name, name=name) for name in CLAIMS]
)
def test_claim(name: str, request: pytest.FixtureRequest) -> None:
    claim, other_seeds = CLAIMS[name], figures()["other_seeds"]
    judged = claim.judge(study_of(PUBLISHED))
    holds, evidence = judged.holds, judged.evidence
    retracted = name not in made_claims()
    request.node.user_properties.append(("claim", (name, (outcome(holds, retracted), evidence))))
    if claim.law and not holds:
        message = f"{claim.sentence}\n{evidence}\nThis is a law, so the reference is wrong."
        pytest.fail(message, pytrace=False)
    broke = not holds and not retracted
    came_true = holds and retracted and fiction_has_changed()
    if broke or came_true:
        change = "broke" if broke else "came true"
        request.node.user_properties.append(changed_claim(PUBLISHED, name))
        fail_as_stale("edition", f"{claim.sentence}\nThis claim {change}. {evidence}", request)
    if holds and retracted and other_seeds["held"].get(name) == other_seeds["of"]:
        pytest.fail(
            f"{claim.sentence}\nThis is listed in retracted_claims, but holds, and not by luck: "
            f"it does on all {other_seeds['of']} other seeds too. Take it off the list.",
            pytrace=False,
        )
