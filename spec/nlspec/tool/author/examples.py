"""The lessons' examples: what each was chosen to show, and whether it still does."""

from nlref import tokenize
from nlref.fiction import Fiction
from nlspec.lessons.study import FILLER_COUNTS, Study

COMMONEST = {"token": "label", "document": "kind"}  # what each baseline always answers


def dropped_from(text: str, fiction: Fiction) -> list[str]:
    """List the sorts of phrase that a note has and its summary drops, which is what it shows."""
    phrases = set(text.split(", "))
    kinds = {fiction.kind_of[phrase] for phrase in phrases if phrase in fiction.kind_of}
    sorts = {
        "a borrowed record": len(kinds) > 1,
        "a noise phrase": not phrases.isdisjoint(fiction.noise),
        "a line marker": not phrases.isdisjoint(fiction.line_markers),
    }
    return [sort for sort, is_there in sorts.items() if is_there]


def lost_by_sample(old_text: str, old: Study, number: int, new: Study) -> str:
    """Say what a sample note showed and its new text lacks, and which note would do, or ""."""
    wanted = dropped_from(old_text, old.fiction) or dropped_from(old_text, new.fiction)
    notes = new.train + new.held_out

    def lacking(text: str) -> list[str]:
        shown = dropped_from(text, new.fiction)
        return [sort for sort in wanted if sort not in shown]

    lost = lacking(notes[min(number, len(notes) - 1)]["text"])
    if not lost:
        return ""
    other = next((n for n in range(number, len(notes)) if not lacking(notes[n]["text"])), None)
    cure = "no later note shows all that it did" if other is None else f"note {other} would do"
    return f"sample note {number} no longer shows {' or '.join(lost)}; {cure}"


def related_filler(study: Study) -> dict[str, str]:
    """Map each filler word that summaries have to a remark. Filler is meant to be unrelated."""
    summaries = [set(tokenize(note["summary"])) for note in study.held_out]
    remarks = {}
    for word in study.fiction.filler[: max(FILLER_COUNTS)]:
        tokens = set(tokenize(word))
        if count := sum(not tokens.isdisjoint(summary) for summary in summaries):
            remarks[word] = f"the filler word {word!r} stands in {count} of the held-out summaries"
    return remarks
