"""The calculation of tokens, overlap, the content check, and lesson 1's scores."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import nlref
from nlref.counting import matches
from nlref.fiction import Fiction
from nlref.summaries import pointed_to
from nlref.text import ngrams
from nlref.values import Note
from nlspec.contract.json_values import JsonPath

from .steps import Row, Share, Step, is_wanted, listed, mean_of, number, quote, those_that_matter


def tokens_step(name: str, text: str) -> Step:
    """Show a text's tokens, under the rule that does the most to it."""
    tokens = nlref.tokenize(text)
    rule = "NL59.white-space"
    if tokens != text.split():
        rule = "NL59.lower-case" if tokens == text.lower().split() else "NL59.commas"
    return Step(rule, f"Tokens of {name} ({len(tokens)}): {quote(tokens)}")


def tokenize(focus: JsonPath, text: str) -> Iterator[Step]:
    pieces = text.split()
    each = [nlref.tokenize(piece) for piece in pieces]
    rows = [[quote(a), quote(b[0]) if b else "none"] for a, b in zip(pieces, each, strict=True)]
    tokens = [token for own in each for token in own]
    in_focus = tokens[focus[0] : focus[0] + 1] if focus and isinstance(focus[0], int) else None
    rows_shown = those_that_matter(
        rows, lambda n: each[n] == in_focus if focus else each[n] != [pieces[n]]
    )
    yield Step("NL59.white-space", f"Pieces between white space: {len(pieces)}.")
    rule = "NL59.commas" if "," in text else "NL59.lower-case"
    said = "Each is lower-cased, and loses the commas at its ends. All else stays."
    yield Step(rule, said, ["piece", "token"], rows_shown, gives=((), tokens))


def clipping_rows(found: Sequence[Hashable], wanted: Sequence[Hashable]) -> tuple[list[Row], int]:
    """Return a row for each item, with its two counts and the smaller, and the sum of those."""
    one, other = Counter(found), Counter(wanted)
    items = list(one | other)
    smaller = [matches([item] * one[item], [item] * other[item]) for item in items]
    rows = [
        [quote(" ".join(item) if isinstance(item, tuple) else item), one[item], other[item], count]
        for item, count in zip(items, smaller, strict=True)
    ]
    are_uneven = [count > 0 and one[x] != other[x] for x, count in zip(items, smaller, strict=True)]
    fewer = sum(map(bool, smaller)) <= len(items) / 2  # of the matched and the unmatched
    shown = those_that_matter(rows, lambda n: are_uneven[n] or bool(smaller[n]) == fewer)
    return shown, sum(smaller)


class Sides(NamedTuple):
    precision: Share
    recall: Share


def grams_of(text: str, n: int) -> Sequence[Hashable]:
    return ngrams(nlref.tokenize(text), n)


def sides_of(candidate: str, reference: str, n: int) -> Sides:
    found, wanted = grams_of(candidate, n), grams_of(reference, n)
    matched = matches(found, wanted)
    return Sides(Share(matched, len(found)), Share(matched, len(wanted)))


def overlap(focus: JsonPath, candidate: str, reference: str, n: int) -> Iterator[Step]:
    yield tokens_step("the candidate", candidate)
    yield tokens_step("the reference", reference)
    found, wanted = grams_of(candidate, n), grams_of(reference, n)
    if n > 1:
        yield Step("NL59.n-grams", f"{n}-grams: {len(found)} and {len(wanted)}.")
    rows, matched = clipping_rows(found, wanted)
    headers = [f"{n}-gram", "candidate", "reference", "smaller"]
    yield Step(
        "NL60.smaller-count", f"Matches: {matched}, the sum of the smaller counts.", headers, rows
    )
    rule = "NL59.two-sides" if found and wanted else "NL59.no-n-gram"
    for key, grams in (("precision", found), ("recall", wanted)):
        if is_wanted(focus, key):
            share = Share(matched, len(grams))
            yield Step(rule, f"{key} = {share.worked}", gives=((key,), share.value))


def balanced_step(name: str, precision: float, recall: float, path: JsonPath, rule: str) -> Step:
    """Work out a balanced form."""
    value, p, r = nlref.balanced(precision, recall), number(precision), number(recall)
    text = (
        f"2 x {p} x {r} / ({p} + {r}) = {number(value)}"
        if precision or recall
        else "0, as both sides are"
    )
    return Step(rule, f"{name} = {text}", gives=(path, value))


def balanced(focus: JsonPath, precision: float, recall: float) -> Iterator[Step]:
    yield balanced_step("balanced", precision, recall, (), "NL59.balanced")


def content_ok(focus: JsonPath, fiction: Fiction, candidate: str, kind: str) -> Iterator[Step]:
    kinds = pointed_to(fiction, candidate)
    rows: list[Row] = [
        [quote(text), "canonical" if text == each.canonical else "phrase", quote(each.name), at]
        for each in fiction.kinds
        if each.name in kinds
        for text in dict.fromkeys([*each.phrases, each.canonical])
        if (at := candidate.find(text)) >= 0
    ]
    said = (
        "These stand in the raw text:" if rows else "No phrase or canonical stands in the raw text."
    )
    headers = ["text", "is a", "of the kind", "from character"]
    yield Step("NL62.raw-substring", said, headers, those_that_matter(rows, lambda n: True))
    passes = nlref.content_ok(fiction, candidate, kind)
    names = listed(quote(each.name) for each in fiction.kinds if each.name in kinds)
    said = f"It points to {names}, which is {'' if passes else 'not '}{quote(kind)} alone."
    yield Step("NL62.that-kind-alone", said, gives=((), passes))


def score_summaries(
    focus: JsonPath, fiction: Fiction, candidates: list[str], notes: list[Note]
) -> Iterator[Step]:
    if is_wanted(focus, "length"):
        lengths = [len(nlref.tokenize(candidate)) for candidate in candidates]
        share = Share(sum(lengths), len(notes))
        said = f"The candidates' tokens: {listed(lengths, ' + ')}. length = {share.worked}"
        yield Step("NL59.means", said, gives=(("length",), share.value))
    if is_wanted(focus, "precision", "recall", "balanced"):
        yield from mean_overlap(focus, candidates, notes, 1)
    if is_wanted(focus, "bigram_balanced"):
        yield from mean_overlap(focus, candidates, notes, 2)
    if is_wanted(focus, "content"):
        yield from content(fiction, candidates, notes)


def mean_overlap(
    focus: JsonPath, candidates: list[str], notes: list[Note], n: int
) -> Iterator[Step]:
    """Work out each note's overlap, the two means, and their balanced form."""
    pairs = list(zip(candidates, (note["summary"] for note in notes), strict=True))
    sides = [sides_of(*pair, n) for pair in pairs]
    rows = [[i, *map(quote, pair), *sides[i]] for i, pair in enumerate(pairs)]
    headers = ["note", "candidate", "summary", "precision", "recall"]
    shown = those_that_matter(rows, lambda i: min(share.value for share in sides[i]) < 1)
    yield Step("NL59.scores-are-clipped", f"Each note's overlap on {n}-grams:", headers, shown)
    key, means = "balanced" if n == 1 else "bigram_balanced", []
    for side, shares in zip(Sides._fields, zip(*sides, strict=True), strict=True):
        text, value = mean_of(shares)
        means.append(value)
        if is_wanted(focus, side, key):
            gives = ((side,), value) if n == 1 else None
            yield Step("NL59.means", f"{'' if n == 1 else '2-gram '}{side} = {text}", gives=gives)
    if is_wanted(focus, key):
        yield balanced_step(key, means[0], means[1], (key,), "NL59.balanced-of-means")


def content(fiction: Fiction, candidates: list[str], notes: list[Note]) -> Iterator[Step]:
    """Work out each note's content check, and the share that pass."""
    rows, passes = [], []
    for index, (candidate, note) in enumerate(zip(candidates, notes, strict=True)):
        passes.append(nlref.content_ok(fiction, candidate, note["kind"]))
        kinds = listed(map(quote, sorted(pointed_to(fiction, candidate))))
        rows.append(
            [index, quote(candidate), kinds, quote(note["kind"]), "yes" if passes[-1] else "no"]
        )
    headers = ["note", "candidate", "points to", "kind", "passes"]
    yield Step(
        "NL62.that-kind-alone",
        "Each content check:",
        headers,
        those_that_matter(rows, lambda n: not passes[n]),
    )
    share = Share(sum(passes), len(notes))
    yield Step("NL62.content-score", f"content = {share.worked}", gives=(("content",), share.value))
