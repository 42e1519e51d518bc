"""What the proof shows, and that the pages show the same."""

import re
from decimal import Decimal
from itertools import groupby

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.tool.author.figures import figures
from nlspec.tool.check.laws import all_laws
from nlspec.tool.core.cells import cells
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pages import note_of, pages
from tests.helpers import ROOT, edit, run_pytest, save

PROOF = "spec/nlspec/proof"
PUBLISHED = f"{PROOF}/test_published.py"
COUNT = len(list(cells(figures()["tables"])))


def require_shows_its_work(text):
    assert re.search(r"copy the input +6\.61 +1\.0000 +0\.6362 +0\.7777 +0\.7265 +0\.7440", text)
    assert re.search(r"on every token +0\.3970 +0\.8378 +\+0\.4408", text)
    assert re.search(r"ranked by entity: +A > B > C > D", text)
    assert f"{COUNT} printed figures were compared with the computed ones, and all agree." in text
    assert all(claim.sentence in " ".join(text.split()) for claim in CLAIMS.values())
    assert "has 100% of the words of 'var izi muhur', and 0% of its word pairs" in " ".join(
        text.split()
    )
    assert text.index("conclusions") < text.index("\nNL72  ") < text.index("nlspec trace")
    ending = " ".join(text.split()[-130:])
    assert "Of the lessons' 23 conclusions, 23 hold. Of those, 6 depend on the seed" in ending
    assert "The lessons have 15 errata" in ending and "docs/claims.md" in ending
    assert len(text.splitlines()) <= 125


@pytest.mark.slow
def test_the_work_is_shown_quietly_and_by_workers_too(repo):
    text = repo.pytest(ROOT / PUBLISHED, "-n1").text
    require_shows_its_work(text)
    assert "0.63619" not in text


def test_verbose_puts_each_printed_figure_beside_the_computed_one(repo):
    text = repo.pytest(ROOT / PUBLISHED, "-vv", "-k", "test_figures").text
    assert re.search(r"baselines / token / baseline +0\.3970 +0\.39697428 +agrees", text)
    assert len(re.findall(r"  agrees$", text, re.MULTILINE)) == COUNT


def test_a_figure_that_moves_under_the_same_fiction_is_not_offered_as_an_edition(repo, monkeypatch):
    monkeypatch.setitem(figures()["tables"]["systems"]["B"], "entity", Decimal("0.6037"))
    summary = repo.pytest(ROOT / PUBLISHED).text.partition("= nlspec =")[2]
    assert "and 1 of them differ" in summary and "Tests failed in NL66 (1)." in summary
    assert re.search(r"systems / B / entity +0.6037 +0.6036", summary)
    assert "The published fiction has not changed" in summary and "pytest --new" not in summary
    assert "Lesson 1" not in summary and len(summary.splitlines()) <= 22


def collected(repo, *flags):
    text = repo.pytest(ROOT / "spec", "--collect-only", *flags).text
    return re.findall(r"^\S+::.*", text, re.MULTILINE)


@pytest.mark.parametrize("note", ["NL56", "NL60", "NL72"])
def test_a_keyword_and_only_select_the_same_tests_of_a_note(repo, note):
    selected = collected(repo, "-k", note)
    assert selected == collected(repo, "--only", note)
    folders = [re.search(r"(notes|laws|proof)/", test)[1] for test in selected]
    assert [folder for folder, _ in groupby(folders)] == ["notes", "laws", "proof"]


@pytest.mark.slow
def test_the_proof_prints_a_line_of_dots_for_each_note_in_order():
    text = run_pytest("-v", "--quick").stdout  # which undoes the helper's -q
    progress = text.partition("= nlspec =")[0].partition("collected")[2]
    assert re.findall(r"^spec/nlspec/notes/(\w+)\.md \.", progress, re.MULTILINE) == [*pages()]
    dots = "".join(re.findall(r"(?:^|\.md )(\.+)", progress, re.MULTILINE))
    assert f" {len(dots)} passed" in text


@pytest.mark.slow
def test_the_first_failure_without_clipping_is_a_case_about_clipping(clone):
    edit(clone / "reference/nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    text = run_pytest("-x", cwd=clone).stdout
    assert re.search(r"^FAILED .*NL59.scores-are-clipped/", text, re.MULTILINE)
    assert "NL59.scores-are-clipped: score_summaries" in "".join(text.splitlines()[-24:])


@pytest.mark.parametrize("note", pages())
def test_a_page_opens_with_figures_and_lists_its_claims_errata_and_laws(note):
    text = " ".join(pages()[note].path.read_text("utf-8").split())
    opening = text.partition(" ## ")[0]
    if note <= "NL72":  # the lessons' own notes
        assert re.search(r"<!-- generated: [^>]+ --> \|", opening)
    for claim in CLAIMS.values():
        if note_of(claim.rule) == note and claim.id not in figures()["retracted_claims"]:
            assert claim.sentence in opening, "add a block `generated: claims` to the page"
            held = figures()["other_seeds"]["held"].get(claim.id, 300)
            mark = f"**This depends on the seed:** it holds on {held} of"
            bullet = opening.partition(claim.sentence)[2].partition(" - ")[0].partition("<!--")[0]
            assert (mark in bullet) == (held < 300)
    for erratum in ERRATA.values():
        if note in erratum.notes:
            assert erratum.says in opening, "add a block `generated: errata` to the page"
    for law in all_laws():
        if note_of(law.rule) == note:
            assert law.statement in text.partition(f" ## {law.rule} ")[2].partition(" ## ")[0]


@pytest.mark.slow
def test_a_page_that_drifts_fails_the_proof_and_can_be_written_again(clone):
    notes = clone / "spec/nlspec/notes"
    before = {note: (notes / f"{note}.md").read_text("utf-8") for note in ("NL60", "NL70")}
    edit(notes / "NL70.md", ("0.3970", "0.3971"))
    edit(notes / "NL60.md", ("Clipping never overcounts", "Clipping may overcount"))
    done = run_pytest(f"{PROOF}/test_pages.py", cwd=clone)
    assert re.findall(r"^FAILED .*test_page\[(\w+)", done.stdout, re.MULTILINE) == [*before]
    assert re.search(r"FILES DIFFER.*^-.*0\.3971.*^\+.*0\.3970", done.stdout, re.S | re.M)
    assert run_pytest(f"{PROOF}/test_pages.py", "--force-regen", cwd=clone).returncode == 0
    assert {note: (notes / f"{note}.md").read_text("utf-8") for note in before} == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("NL73.md", "Some words.", "a page opens with its title"),
        ("NL73.md", "# NL73: Empty", "has no rule"),
        ("nl73.md", "# NL73: Small letters", "is not named as a note's page is"),
    ],
)
def test_a_page_that_is_not_whole_is_never_passed_over(tmp_path, monkeypatch, name, text, message):
    monkeypatch.setattr("nlspec.tool.core.pages.NOTES", save(tmp_path / name, text).parent)
    with pytest.raises(UserError, match=message):
        pages.__wrapped__()


@pytest.mark.parametrize("edited", [{"held": {"four-winners": 300}}, {"of": 3000}, {"held": {}}])
def test_an_edited_count_over_other_seeds_fails(repo, monkeypatch, edited):
    monkeypatch.setitem(figures(), "other_seeds", figures()["other_seeds"] | edited)
    done = repo.pytest(ROOT / PUBLISHED, "-v", "-v", "-k", "test_the_edition")
    assert (done.returncode, "were edited" in done.text) == (1, True)


def test_only_a_claim_that_holds_by_luck_can_be_retracted_while_it_holds(repo, monkeypatch):
    monkeypatch.setitem(figures(), "retracted_claims", ["four-winners", "copy-third"])
    done = repo.pytest(ROOT / PUBLISHED, "-k", "four-winners or copy-third")
    assert done.outcomes == {"four-winners": "passed", "copy-third": "failed"}
    assert "not by luck" in done.text
    monkeypatch.setitem(figures(), "retracted_claims", ["copy-thrid"])
    assert "Did you mean copy-third?" in repo.pytest(ROOT / PUBLISHED).text
