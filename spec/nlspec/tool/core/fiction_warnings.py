"""What is valid in a fiction but probably not meant."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nlref import tokenize
from nlref.fiction import Fiction
from nlref.summaries import pointed_to
from nlref.values import NONE
from nlspec.lessons.study import FILLER_COUNTS

MOST_COMPARED = 2000  # each text is searched for every phrase, which is quadratic


class Wording(NamedTuple):
    """One text of a fiction."""

    key: str
    text: str
    kind: str | None  # the kind that it should point to


def wordings(fiction: Fiction) -> Iterator[Wording]:
    """Yield every text of a fiction, with its key."""
    for i, kind in enumerate(fiction.kinds):
        yield Wording(f"kinds[{i}].canonical", kind.canonical, kind.name)
        for j, phrase in enumerate(kind.phrases):
            yield Wording(f"kinds[{i}].phrases[{j}]", phrase, kind.name)
    for key in ("noise", "line_markers", "filler"):
        for j, text in enumerate(getattr(fiction, key)):
            yield Wording(f"{key}[{j}]", text, None)
    yield Wording("report_word", fiction.report_word, None)


def warnings_about(fiction: Fiction) -> Iterator[str]:
    """Yield a warning for each thing in a fiction that is probably not meant."""
    if len(fiction.filler) < max(FILLER_COUNTS):
        yield (
            f"filler: the filler table uses {max(FILLER_COUNTS)} words and stops short with "
            f"{len(fiction.filler)}; add more"
        )
    for i, kind in enumerate(fiction.kinds):
        if kind.share == 0:
            yield f"kinds[{i}].share: is 0, so no note is of kind {kind.name!r}"
    yield from contained_phrases(fiction)
    yield from untidy_spellings(wordings(fiction))
    names = [Wording(f"kinds[{i}].name", kind.name, None) for i, kind in enumerate(fiction.kinds)]
    yield from untidy_spellings([Wording("the label of unmarked tokens", NONE, None), *names])


def contained_phrases(fiction: Fiction) -> Iterator[str]:
    """Warn of each text that contains a phrase of another kind."""
    for number, (key, text, own_kind) in enumerate(wordings(fiction)):
        if number == MOST_COMPARED:
            yield f"{key}: from here on, texts are not searched for other kinds' phrases"
            return
        for other in sorted(pointed_to(fiction, text) - {own_kind}):
            yield (
                f"{key}: {text!r} contains a phrase or the canonical of {other!r}, so the "
                "content check sees that kind in it; reword one of the two"
            )


def untidy_spellings(texts: Iterable[Wording]) -> Iterator[str]:
    """Warn of stray spaces, invisible characters, and texts that differ only in case or spacing."""
    first_spelling: dict[tuple[str, ...], str] = {}
    for key, text, _ in texts:
        if text != text.strip() or not text.isprintable():
            yield f"{key}: {text!r} has a stray space or an invisible character; retype it"
        earlier = first_spelling.setdefault(tuple(tokenize(text)), text)
        if earlier != text:
            yield f"{key}: {text!r} is {earlier!r} but for case or spacing; keep one"
