"""The generated blocks of the notes' pages."""

import re

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.tool.author.page_blocks import contents
from nlspec.tool.check.laws import all_laws
from nlspec.tool.core.pages import note_of, pages
from tests.helpers import edit, run_pytest

PAGE_TESTS = "spec/nlspec/proof/test_pages.py"


def text_of(note):
    return " ".join(pages()[note].path.read_text("utf-8").split())


def test_each_claim_erratum_and_law_is_on_its_page():
    """If this fails, a page needs a block `generated: claims` or `generated: errata`."""
    for claim in CLAIMS.values():
        assert claim.sentence in text_of(note_of(claim.rule))
    for erratum in ERRATA.values():
        assert all(erratum.says in text_of(note) for note in erratum.notes)
    for law in all_laws():
        rule = text_of(note_of(law.rule)).partition(f" ## {law.rule} ")[2].partition(" ## ")[0]
        assert law.statement in rule
    assert sum(text_of(note).count("**This depends on the seed:**") for note in pages()) == 6


@pytest.mark.slow
def test_a_page_that_drifts_fails_the_proof_and_can_be_written_again(clone):
    notes = clone / "spec/nlspec/notes"
    before = {note: (notes / f"{note}.md").read_text("utf-8") for note in ("NL60", "NL70")}
    edit(notes / "NL70.md", ("0.3970", "0.3971"))
    edit(notes / "NL60.md", (contents(before["NL60"])["laws"], "There is no law."))
    done = run_pytest(PAGE_TESTS, cwd=clone)
    assert re.findall(r"^FAILED .*test_page\[(\w+)", done.stdout, re.MULTILINE) == [*before]
    assert re.search(r"FILES DIFFER.*^-.*0\.3971.*^\+.*0\.3970", done.stdout, re.S | re.M)
    assert run_pytest(PAGE_TESTS, "--force-regen", cwd=clone).returncode == 0
    assert {note: (notes / f"{note}.md").read_text("utf-8") for note in before} == before
