"""The calculations of spans, of lesson 2's four metrics, and of their baselines."""

from collections import Counter
from collections.abc import Iterator

import nlref
from nlref.counting import commonest, matches
from nlref.fiction import Fiction
from nlref.learning import majority_kind
from nlref.metrics import entities, marked
from nlref.values import Note, Row

from .learning import majority_steps
from .steps import Step, fraction, quote, winner_steps
from .texts import balanced


def spans(labels: Row) -> Iterator[Step]:
    text = 'A span is a whole run of one label other than "none". Tokens are counted from 0.'
    yield Step("NL67.maximal-run", text, ["first", "last", "label"], nlref.spans(labels))


def token_accuracy(gold: list[Row], predicted: list[Row]) -> Iterator[Step]:
    rows, all_right = [], 0
    for index, (wanted, found) in enumerate(zip(gold, predicted, strict=True)):
        wrong = [position for position, label in enumerate(found) if label != wanted[position]]
        rows.append([index, len(wanted), len(wanted) - len(wrong), wrong])
        all_right += len(wanted) - len(wrong)
    text = 'A token is right if its two labels are equal, even if both are "none".'
    yield Step("NL66.token-accuracy", text, ["note", "tokens", "right", "wrong at"], rows)
    yield Step("NL66.pooled", f"right tokens / tokens = {fraction(all_right, sum(map(len, gold)))}")


def entity_scores(gold: list[Row], predicted: list[Row]) -> Iterator[Step]:
    wanted, found = entities(gold), entities(predicted)
    hits = len(wanted & found)
    rows = [[list(span), span in wanted, span in found] for span in sorted(wanted | found)]
    text = f"Gold spans: {len(wanted)}. Predicted spans: {len(found)}. Exact matches: {hits}."
    yield Step("NL67.hit", text, ["[note, first, last, label]", "in gold", "predicted"], rows)
    rule = "NL67.pooled" if wanted and found else "NL67.no-spans"
    yield Step(rule, f"precision = {fraction(hits, len(found))}")
    yield Step(rule, f"recall = {fraction(hits, len(wanted))}")
    scores = nlref.entity_scores(gold, predicted)
    yield from balanced(scores["precision"], scores["recall"])


def document_kind(labels: Row, fallback: str) -> Iterator[Step]:
    if marks := Counter(marked(labels, labels)):
        yield from winner_steps("marked tokens", marks, "NL68.most-tokens", "NL68.tie")
    else:
        yield Step("NL68.fallback", f"No token is marked, so the kind is {quote(fallback)}.")


def document_accuracy(kinds: list[str], predicted: list[Row], fallback: str) -> Iterator[Step]:
    rows, right = [], 0
    for index, (wanted, labels) in enumerate(zip(kinds, predicted, strict=True)):
        found = nlref.document_kind(labels, fallback)
        rows.append([index, Counter(marked(labels, labels)), found, wanted])
        right += found == wanted
    text = "A note gets its commonest mark, the first one in a tie, or the fallback if it has none."
    yield Step("NL68.most-tokens", text, ["note", "marked tokens", "gets", "right kind"], rows)
    yield Step("NL68.accuracy", f"right notes / notes = {fraction(right, len(kinds))}")


def marked_recall(tokens: list[list[str]], gold: list[Row], predicted: list[Row]) -> Iterator[Step]:
    rows = []
    for index, words in enumerate(tokens):
        wanted, found = marked(words, gold[index]), marked(words, predicted[index])
        rows.append([index, wanted, found, fraction(matches(found, wanted), len(wanted))])
    text = "In each note, a marked word matches as often as the side that has fewer of it."
    yield Step("NL69.clipped", text, ["note", "gold marks", "prediction marks", "recall"], rows)
    mean = nlref.marked_recall(tokens, gold, predicted)
    yield Step("NL69.mean-of-notes", f"mean recall = {mean:.10g}")


def baselines(fiction: Fiction, train: list[Note], held_out: list[Note]) -> Iterator[Step]:
    learned = Counter(label for note in train for label in nlref.gold_labels(fiction, note))
    yield from winner_steps("training tokens", learned, "NL70.token", "NL70.token-tie")
    labels = [label for note in held_out for label in nlref.gold_labels(fiction, note)]
    share = fraction(labels.count(commonest(learned)), len(labels))
    yield Step("NL70.token", f"token = that label's share of the held-out tokens = {share}")
    yield from majority_steps(fiction, train)
    kinds = [note["kind"] for note in held_out]
    share = fraction(kinds.count(majority_kind(fiction, train)), len(kinds))
    yield Step("NL70.document", f"document = that kind's share of the held-out notes = {share}")
    scores = nlref.baselines(fiction, train, held_out)
    yield Step("NL70.entity", f"entity = {scores['entity']:g}, from predicting no span.")
    yield Step("NL70.overlap", f"overlap = {scores['overlap']:g}, from marking every token.")
