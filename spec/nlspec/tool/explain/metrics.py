"""The calculation of spans, of lesson 2's four metrics, and of their baselines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import nlref
from nlref.counting import matches, mean
from nlref.fiction import Fiction
from nlref.learning import majority_kind
from nlref.metrics import commonest_label, entities, marked
from nlref.values import NONE, Note, Row
from nlspec.contract.json_values import JsonPath

from .learning import Learned, counts_text, winner_steps
from .steps import (
    MOST_NOTES,
    Share,
    Step,
    is_wanted,
    listed,
    listening_to,
    mean_of,
    quote,
    those_that_matter,
)
from .texts import balanced_step, clipping_rows


def spans(focus: JsonPath, labels: Row) -> Iterator[Step]:
    found = nlref.spans(labels)
    rows = [[quote(label), start, end, int(end) - int(start) + 1] for start, end, label in found]
    shown = those_that_matter(rows, lambda n: not focus or n == focus[0])
    said = (
        f"Tokens: {len(labels)}, counted from 0. Runs of one label other than none: {len(found)}."
    )
    yield Step(
        "NL67.maximal-run", said, ["label", "first", "last", "tokens"], shown, gives=((), found)
    )


def token_accuracy(focus: JsonPath, gold: list[Row], predicted: list[Row]) -> Iterator[Step]:
    with listening_to(mean) as calls:
        nlref.token_accuracy(gold, predicted)
    are_right, shares, rows = iter(calls[0]), [], []
    for index, (wanted, found) in enumerate(zip(gold, predicted, strict=True)):
        wrong = [n for n in range(len(wanted)) if not next(are_right)]
        shares.append(Share(len(wanted) - len(wrong), len(wanted)))
        rows.append(
            [
                index,
                shares[-1],
                listed(f"{n}: {quote(found[n])} for {quote(wanted[n])}" for n in wrong),
            ]
        )
    shown = those_that_matter(rows, lambda n: shares[n].part < shares[n].whole)
    yield Step(
        "NL66.token-accuracy",
        "Tokens with equal labels, none included:",
        ["note", "right", "wrong"],
        shown,
    )
    pooled = Share(sum(share.part for share in shares), sum(share.whole for share in shares))
    yield Step("NL66.pooled", f"Over all tokens: {pooled.worked}", gives=((), pooled.value))


def entity_scores(focus: JsonPath, gold: list[Row], predicted: list[Row]) -> Iterator[Step]:
    wanted, found = entities(gold), entities(predicted)
    every = sorted(wanted | found)
    outcomes = [
        "hit" if x in wanted and x in found else "missed" if x in wanted else "false alarm"
        for x in every
    ]
    rows = [[x[0], quote(list(x[1:])), outcome] for x, outcome in zip(every, outcomes, strict=True)]
    hits = outcomes.count("hit")
    said = f"Gold spans: {len(wanted)}. Predicted: {len(found)}. Hits: {hits}."
    are_few = 2 * hits < len(every)
    yield Step(
        "NL67.hit",
        said,
        ["note", "span", "outcome"],
        those_that_matter(rows, lambda n: (outcomes[n] == "hit") == are_few),
    )
    sides = {"precision": Share(hits, len(found)), "recall": Share(hits, len(wanted))}
    for key, share in sides.items():
        if is_wanted(focus, key, "balanced"):
            rule = "NL67.pooled" if share.whole else "NL67.no-spans"
            yield Step(rule, f"{key} = {share.worked}", gives=((key,), share.value))
    if is_wanted(focus, "balanced"):
        precision, recall = (share.value for share in sides.values())
        yield balanced_step("balanced", precision, recall, ("balanced",), "NL59.balanced")


def marks_in(labels: Row) -> Counter[str]:
    return Counter(marked(labels, labels))


def document_kind(focus: JsonPath, labels: Row, fallback: str) -> Iterator[Step]:
    kind = nlref.document_kind(labels, fallback)
    if marks := marks_in(labels):
        tie = "NL68.tie", "occurs first in the row"
        *steps, last = winner_steps("Marked tokens", marks, kind, "NL68.most-tokens", tie)
        yield from [*steps, replace(last, gives=((), kind))]
    else:
        yield Step(
            "NL68.fallback",
            f"Nothing is marked, so it is the fallback, {quote(kind)}.",
            gives=((), kind),
        )


def document_accuracy(
    focus: JsonPath, kinds: list[str], predicted: list[Row], fallback: str
) -> Iterator[Step]:
    rows, are_right = [], []
    for index, (wanted, row) in enumerate(zip(kinds, predicted, strict=True)):
        kind, marks = nlref.document_kind(row, fallback), marks_in(row)
        is_a_tie = list(marks.values()).count(marks[kind]) > 1
        how = ", the first of a tie" if is_a_tie else "" if marks else ", the fallback"
        are_right.append(kind == wanted)
        rows.append(
            [
                index,
                counts_text(marks),
                quote(kind) + how,
                quote(wanted),
                "yes" if kind == wanted else "no",
            ]
        )
    headers = ["note", "marked tokens", "so its kind is", "wanted", "right"]
    are_few = 2 * sum(are_right) < len(rows)
    yield Step(
        "NL68.most-tokens",
        "Each row's kind:",
        headers,
        those_that_matter(rows, lambda n: are_right[n] == are_few),
    )
    share = Share(sum(are_right), len(kinds))
    yield Step("NL68.accuracy", f"Right notes: {share.worked}", gives=((), share.value))


def marked_recall(
    focus: JsonPath, tokens: list[list[str]], gold: list[Row], predicted: list[Row]
) -> Iterator[Step]:
    bags = [
        (marked(words, found), marked(words, wanted))
        for words, wanted, found in zip(tokens, gold, predicted, strict=True)
    ]
    shares = [Share(matches(found, wanted), len(wanted)) for found, wanted in bags]
    if len(bags) <= MOST_NOTES:
        for index, (found, wanted) in enumerate(bags):
            said = f"Note {index} matches {shares[index]} of the words that gold marks."
            yield Step(
                "NL69.clipped",
                said,
                ["word", "predicted", "gold", "smaller"],
                clipping_rows(found, wanted)[0],
            )
    else:
        rows = [
            [n, quote(found), quote(wanted), shares[n]] for n, (found, wanted) in enumerate(bags)
        ]
        shown = those_that_matter(rows, lambda n: shares[n].value < 1)
        yield Step(
            "NL69.clipped", "The marked words:", ["note", "predicted", "gold", "matched"], shown
        )
    text, value = mean_of(shares)
    zero = " A note with no gold mark scores 0." if not all(share.whole for share in shares) else ""
    yield Step("NL69.mean-of-notes", f"The mean is {text}.{zero}", gives=((), value))


def baselines(
    focus: JsonPath, fiction: Fiction, train: list[Note], held_out: list[Note]
) -> Iterator[Step]:
    if is_wanted(focus, "token"):
        rows = [nlref.gold_labels(fiction, note) for note in train]
        label, counts = commonest_label(rows), Counter(label for row in rows for label in row)
        tie = "NL70.token-tie", "occurs first in train"
        yield from winner_steps("Gold labels in train", counts, label, "NL70.token", tie)
        labels = [label for note in held_out for label in nlref.gold_labels(fiction, note)]
        share = Share(labels.count(label), len(labels))
        said = f"Held-out tokens: {counts_text(Counter(labels))}. token = {share.worked}"
        yield Step("NL70.token", said, gives=(("token",), share.value))
    if is_wanted(focus, "document"):
        yield from Learned(fiction, train).majority_steps()
        kinds = Counter(note["kind"] for note in held_out)
        share = Share(kinds[majority_kind(fiction, train)], len(held_out))
        said = f"Held-out notes: {counts_text(kinds)}. document = {share.worked}"
        yield Step("NL70.document", said, gives=(("document",), share.value))
    answer = dict(nlref.baselines(fiction, train, held_out))
    for key, procedure in (
        ("entity", f"{NONE} on every token makes no span"),
        ("overlap", "marking every token matches all"),
    ):
        if is_wanted(focus, key):
            yield Step(
                f"NL70.{key}",
                f"{key} = {answer[key]:g}, since {procedure}.",
                gives=((key,), answer[key]),
            )
