"""The calculations of tokens, overlap, the content check and lesson 1's scores."""

from collections import Counter
from collections.abc import Iterator

import nlref
from nlref.counting import matches
from nlref.fiction import Fiction
from nlref.summaries import mean_overlap, pointed_to
from nlref.values import Note
from nlspec.tool.core.display import counted

from .steps import Step, fraction, quote


def tokenize(text: str) -> Iterator[Step]:
    rows = [[piece, nlref.tokenize(piece)] for piece in text.split()]
    yield Step("NL59.white-space", f"Splitting at white space gives {counted(len(rows), 'piece')}.")
    yield Step("NL59.lower-case", "Each piece is lower-cased.")
    yield Step("NL59.commas", "It loses only the commas at its ends.", ["piece", "tokens"], rows)


def ngrams_of(text: str, n: int) -> list[str]:
    tokens = nlref.tokenize(text)
    return [" ".join(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]


def overlap(candidate: str, reference: str, n: int) -> Iterator[Step]:
    for name, text in (("candidate", candidate), ("reference", reference)):
        tokens = nlref.tokenize(text)
        yield Step("NL59.white-space", f"Tokens of the {name} ({len(tokens)}): {quote(tokens)}")
    found, wanted = ngrams_of(candidate, n), ngrams_of(reference, n)
    one, other, matched = Counter(found), Counter(wanted), matches(found, wanted)
    rows = [[gram, one[gram], other[gram], min(one[gram], other[gram])] for gram in one | other]
    text = f"Matches: {matched}, the sum of the smaller counts."
    yield Step("NL60.smaller-count", text, [f"{n}-gram", "candidate", "reference", "smaller"], rows)
    rule = "NL59.two-sides" if found and wanted else "NL59.no-n-gram"
    yield Step(rule, f"precision = {fraction(matched, len(found))}")
    yield Step(rule, f"recall = {fraction(matched, len(wanted))}")


def balanced(precision: float, recall: float) -> Iterator[Step]:
    formula = f"2 x {precision:.10g} x {recall:.10g} / ({precision:.10g} + {recall:.10g})"
    if precision or recall:
        text = f"balanced = {formula} = {nlref.balanced(precision, recall):.10g}"
    else:
        text = "balanced = 0, because precision and recall are both 0."
    yield Step("NL59.balanced", text)


def content_ok(fiction: Fiction, candidate: str, kind: str) -> Iterator[Step]:
    rows = [
        [phrase, each.name, candidate.find(phrase)]
        for each in fiction.kinds
        for phrase in dict.fromkeys([*each.phrases, each.canonical])
        if phrase in candidate
    ]
    text = f"The raw text contains {len(rows)} of the fiction's event phrases and canonicals."
    yield Step("NL62.raw-substring", text, ["substring", "kind", "position"], rows)
    kinds = quote(sorted(pointed_to(fiction, candidate)))
    text = f"So it points to the kinds {kinds}. To pass, it must point to {quote(kind)} alone."
    yield Step("NL62.that-kind-alone", text)


def score_summaries(fiction: Fiction, candidates: list[str], notes: list[Note]) -> Iterator[Step]:
    tokens = sum(len(nlref.tokenize(candidate)) for candidate in candidates)
    yield Step("NL59.means", f"length = tokens / candidates = {fraction(tokens, len(notes))}")
    yield from mean_overlap_steps(candidates, notes, 1)
    yield from mean_overlap_steps(candidates, notes, 2)
    rows, passes = [], 0
    for candidate, note in zip(candidates, notes, strict=True):
        rows.append([candidate, sorted(pointed_to(fiction, candidate)), note["kind"]])
        passes += nlref.content_ok(fiction, candidate, note["kind"])
    text = "A candidate passes the content check if it points to its note's kind alone."
    yield Step("NL62.that-kind-alone", text, ["candidate", "points to", "note's kind"], rows)
    yield Step("NL62.content-score", f"content = {fraction(passes, len(notes))}")


def mean_overlap_steps(candidates: list[str], notes: list[Note], n: int) -> Iterator[Step]:
    """Show each note's overlap, the means over the notes, and the balanced form of the means."""
    rows = []
    for candidate, note in zip(candidates, notes, strict=True):
        found, wanted = ngrams_of(candidate, n), ngrams_of(note["summary"], n)
        sides = [fraction(matches(found, wanted), len(side)) for side in (found, wanted)]
        rows.append([candidate, note["summary"], *sides])
    headers = ["candidate", "summary", "precision", "recall"]
    yield Step("NL59.scores-are-clipped", f"Each note is scored on {n}-grams.", headers, rows)
    means = mean_overlap(candidates, notes, n)
    for side, value in means.items():
        yield Step("NL59.balanced-of-means", f"mean {side} = {value:.10g}")
    yield from balanced(**means)
