"""What is valid in a fiction but probably not meant."""

from collections.abc import Iterator

from nlref import tokenize
from nlref.fiction import Fiction, Settings
from nlref.summaries import pointed_to

FILLER_COUNTS = (0, 2, 4, 8)  # the rows of the filler table
MOST_COMPARED = 2000  # each text is searched for every phrase, which is quadratic


def doubts(fiction: Fiction) -> Iterator[str]:
    if len(fiction["filler"]) < max(FILLER_COUNTS):
        yield (
            f"filler: the filler table uses {max(FILLER_COUNTS)} words and stops short with "
            f"{len(fiction['filler'])}; add more"
        )
    for i, kind in enumerate(fiction["kinds"]):
        if kind["share"] == 0:
            yield f"kinds[{i}].share: is 0, so no note is of kind {kind['name']!r}"
    spelt: dict[tuple[str, ...], str] = {}
    for number, (key, text, own_kind) in enumerate(texts(fiction)):
        if number == MOST_COMPARED:
            yield f"{key}: from here on, texts are not searched for other kinds' phrases"
        found = pointed_to(fiction, text) if number < MOST_COMPARED else set()
        for other in sorted(found - {own_kind}):
            yield (
                f"{key}: {text!r} contains a phrase or the canonical of {other!r}, so the "
                "content check sees that kind in it; reword one of the two"
            )
        if text != text.strip() or not text.isprintable():
            yield f"{key}: {text!r} has a stray space or an invisible character; retype it"
        if (twin := spelt.setdefault(tuple(tokenize(text)), text)) != text:
            yield f"{key}: {text!r} is {twin!r} but for case or spacing; keep one"


def texts(fiction: Settings) -> Iterator[tuple[str, str, str | None]]:
    """Each text of the fiction, with its key and the kind that it should point to."""
    for i, kind in enumerate(fiction["kinds"]):
        yield f"kinds[{i}].canonical", kind["canonical"], kind["name"]
        for j, phrase in enumerate(kind["phrases"]):
            yield f"kinds[{i}].phrases[{j}]", phrase, kind["name"]
    for key in ("noise", "line_markers", "filler"):
        for j, text in enumerate(fiction[key]):
            yield f"{key}[{j}]", text, None
    yield "report_word", fiction["report_word"], None
