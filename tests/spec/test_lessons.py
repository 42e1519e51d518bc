"""The claims, their margins and their retraction, and the errata's conditions."""

import json
from functools import cache
from itertools import product

import pytest
from hypothesis import given, seed, settings

from nlref.validity import checked
from nlspec.laws.strategies import fictions
from nlspec.lessons import margins
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.ranking import order, place, ranks
from nlspec.lessons.study import Study
from nlspec.tool.author.page_blocks import correction, current_manual_page
from nlspec.tool.check.laws import LAW_SETTINGS
from nlspec.tool.core.fictions import published, read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import ROOT, nlspec


def study_with(*changes):
    return Study(read_fiction(PUBLISHED, changes=list(changes)))


def as_json(*arguments):
    return json.loads(nlspec(*arguments, "--format=json").stdout)


@cache
def generated_studies():
    studies = []

    @seed(0)
    @settings(LAW_SETTINGS, max_examples=300)
    @given(fictions())
    def keep(fiction):
        studies.append(Study(checked(fiction)))

    keep()
    return studies


@pytest.mark.xdist_group("generated studies")
def test_each_claim_that_is_no_law_can_break_and_no_margin_passes_its_limit():
    judged = [each for study in generated_studies() for each in judge_all(study).items()]
    never = {"c-misses-long-spans"}  # true of any corpus that the rules can draw
    breakable = {name for name, claim in CLAIMS.items() if not claim.law} - never
    assert {name for name, judgement in judged if not judgement.holds} == breakable
    limited = [(CLAIMS[name].at_most, each.margin) for name, each in judged]
    assert all(limit is None or margin <= limit for limit, margin in limited)


@pytest.mark.xdist_group("generated studies")
def test_each_erratum_holds_as_published_and_can_fail_unless_the_rules_make_it_so():
    study = Study(published())
    assert [name for name, each in ERRATA.items() if not each.measure(study).holds] == []
    always_true = {"smaller_count", "copy_covers", "mean_of_f", "labelled_overlap"}
    for name, erratum in ERRATA.items():
        never_fails = all(erratum.measure(study).holds for study in generated_studies())
        assert never_fails == (name in always_true), name


def test_a_lead_is_called_luck_only_if_the_threshold_decides_it():
    leads_anyway = study_with("thresholds.phrase=0.85")  # which is close to a kind's rate
    far_off = study_with("seed=4800", "train_size=20", "held_out_size=40", "thresholds.phrase=0.62")
    for study in leads_anyway, far_off:
        assert CLAIMS["b-leads-tokens"].judge(study).holds
        assert not ERRATA["toss_of_a_coin"].measure(study).holds


def test_an_erratum_quotes_a_threshold_as_it_is_set():
    study = study_with("thresholds.phrase=0.745", "thresholds.token=0.404")
    assert "more than 0.745 of the time" in correction("toss_of_a_coin", study)
    assert "B's threshold, 0.404," in correction("why_b_leads", study)


def test_the_manual_leaves_out_an_erratum_that_fails():
    page = ROOT / "docs/claims.md"
    assert "chance decides" in page.read_text("utf-8")
    sturdier = study_with("thresholds.phrase=0.79", "thresholds.token=0.55")
    assert "coin" not in current_manual_page(page, sturdier, {})


def test_the_published_margins_are_the_distances_between_the_printed_numbers():
    claims = as_json("claims")["claims"]
    by_hand = {
        "copy-third": 0.8167 - 0.7777,  # first phrase is next above it on the balanced form
        "generator-unseen": 1 - 0.9320,
        "bigrams-lower": 0.9445 - 0.9312,
        "one-in-four": 0.3 - 128 / 500,
        "three-fifths": 0.65 - 1993 / 3305,
        "b-leads-tokens": 0.8378 - 0.8136,
        "a-leads-entities": 0.6779 - 0.6036,
        "c-leads-documents": (1897 - 1206) / 3305,
        "d-leads-overlap": 1 - 0.9693,
        "d-below-baseline": 0.3970 - 0.2732,
        "four-rankings": 0.8378 - 0.8136,
        "four-winners": 0.8378 - 0.8136,
        "four-baselines": 0.4420 - 0.3970,
        "entity-baseline-is-free": 0.0920,
        "first-content-is-one": 0,
    }
    assert {name: claims[name]["margin"] for name in by_hand} == pytest.approx(by_hand, abs=1.1e-4)
    assert "misses 300 of the 500" in claims["c-misses-long-spans"]["evidence"]


def test_a_margin_has_the_sign_of_its_statement_in_every_small_table_with_ties():
    for values in product((0.1, 0.2, 0.3), repeat=6):
        scores = {name: {"x": values[i], "y": values[3 + i]} for i, name in enumerate("ABC")}
        best = [ranks(scores, metric)[0] for metric in "xy"]
        has_two_winners = len(best[0]) == len(best[1]) == 1 and best[0] != best[1]
        statements = [
            (margins.alone_first(scores, "x", "B"), best[0] == ["B"]),
            (margins.in_place(scores, "x", "B", 2), place(scores, "x", "B") == 2),
            (margins.orders_differ(scores, "x", "y"), order(scores, "x") != order(scores, "y")),
            (margins.winners_differ(scores, ("x", "y")), has_two_winners),
        ]
        assert all((margin >= 0) == is_true for margin, is_true in statements), scores


def test_a_retracted_claim_is_marked():
    flags = "--set=thresholds.phrase=0.4", "--retracted=b-leads-tokens", "--retracted=sixfold"
    claims = as_json("claims", *flags)["claims"]
    retracted = {name: each["holds"] for name, each in claims.items() if each["retracted"]}
    assert retracted == {"sixfold": True, "b-leads-tokens": False}
    assert "18 of the 21 claims hold, with 2 more retracted" in nlspec("claims", *flags).stdout


@pytest.mark.parametrize("command", [["claims"], ["sweep", "--seeds=1"]])
@pytest.mark.parametrize(
    ("name", "said"), [("sixfould", "Did you mean sixfold?"), ("no-headroom", "is a law")]
)
def test_an_unknown_name_or_a_law_cannot_be_retracted(command, name, said):
    done = nlspec(*command, "--retracted", name)
    assert (done.returncode, said in done.stderr, done.stdout) == (2, True, "")
