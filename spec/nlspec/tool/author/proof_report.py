"""The summary at the end of the proof: the lessons' tables, their numbers, and their claims.

The tests may run in other processes, so they report what they found as pytest's user properties.
`reported` has a list of the values of each property.
"""

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.tables import Data
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import summary, verdict
from nlspec.tool.core.display import grid, plain, wrapped
from nlspec.tool.core.pages import pages

from .figures import figures, luck_of
from .review import has_changes, review

WHAT_NEXT = (
    "docs/claims.md lists the conclusions and the errata, and spec/README.md says what to read.\n"
    "`pytest -v` puts each printed number beside the computed one. `nlspec trace 0` follows one\n"
    "note from its random draws to its scores."
)


def proof_summary(
    statuses: dict[str, list[str]],
    reported: Data,
    options: Options,
    look_first: list[str],
    is_verbose: bool,
) -> str:
    """Write the summary, given each note's test statuses.

    After a failure or a change it is short, so that the failure stays on the screen.
    """
    every_status = [status for own in statuses.values() for status in own]
    outcome = verdict(every_status) or "none, since no test gave a result"
    tests = "worked cases and tables alone" if options.quick else "tests that ran"
    ending = f"Verdict on the {tests}: {outcome}. The laws' examples came from seed {options.seed}."
    numbers = numbers_text(reported["number"], is_verbose)
    if outcome == "fails" or has_changes(reported):
        blocks = [numbers, failures_text(statuses, look_first), ending]
    else:
        claims = dict(reported["claim"])
        blocks = [text for _, text in sorted(reported["table"])]
        blocks += [numbers, claims_text(claims), notes_table(statuses)]
        blocks += [lessons_text(claims, reported["erratum"]), ending, WHAT_NEXT]
    if has_changes(reported):
        blocks += review(reported, every_status.count("fail"), is_verbose)
    return "\n\n".join(filter(None, blocks))


def numbers_text(rows: list[list[str]], is_verbose: bool) -> str:
    """Count the printed numbers that agree. A verbose run lists them all first."""
    if not rows:
        return ""
    agreeing = sum(row[-1] == "agrees" for row in rows)
    text = f"Printed numbers that agree with the computed ones: {agreeing} of {len(rows)}."
    if is_verbose:
        table = grid(["cell", "printed", "computed", ""], rows, widths=[None, 26, 26, None])
        return f"{table}\n\n{text}"
    return text


def claims_text(claims: Data) -> str:
    """List the conclusions that were tested. `claims` has the outcome and evidence of each."""
    lines = []
    for name in sorted(claims, key=list(CLAIMS).index):
        outcome, evidence = claims[name]
        text = f"{CLAIMS[name].sentence} {evidence}"
        if outcome != "holds":
            text = f"{outcome.upper()}: {text}"
        elif luck := luck_of(name):
            text += f" This depends on the seed: {luck}."
        lines.append(wrapped(plain(text), "- ", "  "))
    return "\n".join(["The conclusions:", *lines]) if lines else ""


def lessons_text(claims: Data, errata: list[bool]) -> str:
    """Say how far the lessons can be trusted, if all of their claims and errata were tested."""
    if len(claims) < len(CLAIMS) or len(errata) < len(ERRATA):
        return ""
    counts = figures()["other_seeds"]
    held = [name for name, (outcome, _) in claims.items() if outcome == "holds"]
    text = (
        f"Of the lessons' {len(CLAIMS)} conclusions, {len(held)} hold. Of those, "
        f"{sum(bool(luck_of(name)) for name in held)} depend on the seed: they fail on some of "
        f"{counts['of']} other seeds. The lessons have {sum(errata)} errata, where their wording "
        "is wrong or leaves something out."
    )
    if uncounted := [name for name in held if name not in counts["held"]]:
        text += f" Other seeds have not been tried for {', '.join(uncounted)}."
    return wrapped(text)


def notes_table(statuses: dict[str, list[str]]) -> str:
    rows = [
        [note, page.title, summary(own), f"{own.count('pass')}/{len(own)}"]
        for note, page in pages().items()
        if (own := statuses.get(note))
    ]
    return grid(["note", "title", "status", "passed"], rows)


def failures_text(statuses: dict[str, list[str]], look_first: list[str]) -> str:
    failed = [note for note in pages() if "fail" in statuses.get(note, [])]
    text = f"Tests failed in {', '.join(failed)}." if failed else ""
    if look_first:
        text += f" Look first at {', '.join(look_first)}."
    return wrapped(text)
