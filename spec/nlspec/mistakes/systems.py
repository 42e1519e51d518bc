"""Mistakes in gold labels and in the four systems."""

from typing import Any

from nlref import gold_labels, label_tokens, tokenize
from nlref.fiction import NONE, Fiction, checked
from nlref.learning import Row, majority_kind, phrase_rates, spread, trusted
from nlref.notes import Blind, Note
from nlref.systems import by_phrase, by_word, narrow, predicted_kinds

from .mistake import Mistake, Piece, Stateful


def gold_by(label: Piece) -> Piece:
    """A `gold_labels` from `label(kind of the phrase, phrase, position, note)`."""

    def piece(fiction: dict[str, Any], note: Note) -> Row:
        kind_of, phrases = checked(fiction).kind_of, note["phrases"]
        return spread(
            phrases, [label(kind_of.get(p), p, i, note) or NONE for i, p in enumerate(phrases)]
        )

    return piece


def each_note(labels: Piece) -> Piece:
    """A system from `labels(fiction, phrases)`, which gives a label or None to each phrase."""
    return lambda fiction, train, notes: [
        spread(phrases, [label or NONE for label in labels(fiction, phrases)]) for phrases in notes
    ]


def with_threshold(system: Piece, own: str, value: Piece) -> Piece:
    def piece(fiction: Fiction, train: list[Note], notes: list[Blind]) -> Any:
        thresholds = fiction["thresholds"] | {own: value(fiction["thresholds"])}
        return system(Fiction(fiction | {"thresholds": thresholds}), train, notes)

    return piece


def own_kinds(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    learned, threshold = phrase_rates(fiction, train), fiction["thresholds"]["phrase"]
    return [
        spread(each, [fiction.kind_of[p] if trusted(learned, p, threshold) else NONE for p in each])
        for each in notes
    ]


def or_first(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    pairs = zip(by_phrase(fiction, train, notes), narrow(fiction, train, notes), strict=True)
    return [row if set(row) != {NONE} else first for row, first in pairs]


def gaps_filled(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    return [
        [
            row[i - 1] if 0 < i < len(row) - 1 and row[i - 1] == row[i + 1] != NONE else x
            for i, x in enumerate(row)
        ]
        for row in by_word(fiction, train, notes)
    ]


def with_prediction(labels: Piece) -> Piece:
    """A system from `labels(predicted kind, phrases)`."""
    return lambda fiction, train, notes: [
        spread(phrases, labels(kind, phrases))
        for phrases, kind in zip(notes, predicted_kinds(fiction, train, notes), strict=True)
    ]


def reusing_a() -> Piece:
    """B takes the kinds that A has just predicted, if they seem to be for the same task."""
    last: dict[str, list[str]] = {}

    def piece(fiction: dict[str, Any], system: str, train: list[Note], notes: list[Blind]) -> Any:
        rows, key = label_tokens(fiction, system, train, notes), repr([fiction, train, len(notes)])
        kinds = last.pop(key, []) if system == "B" else []
        last.clear()
        if system == "A":
            last[key] = predicted_kinds(Fiction(fiction), train, notes)
        return [
            [x if x == NONE else k for x in row] for row, k in zip(rows, kinds, strict=False)
        ] or rows

    return piece


MISTAKES = [
    Mistake(
        "gold-marks-every-event",
        "NL65.own-kind",
        "gold gives each event phrase its own kind",
        "That is ordinary entity tagging. Here a phrase of another kind is none.",
        gold_labels=gold_by(lambda kind, phrase, i, note: kind),
    ),
    Mistake(
        "gold-marks-borrowings",
        "NL65.own-kind",
        "gold gives every event phrase the note's kind",
        "Only noise seemed to be none. A phrase of another kind is none too.",
        gold_labels=gold_by(lambda kind, phrase, i, note: kind and note["kind"]),
    ),
    Mistake(
        "gold-stops-after-two-phrases",
        "NL65.own-kind",
        "gold marks no phrase after the second",
        "The lesson says that a borrowed record is none. One of the note's own kind is marked.",
        gold_labels=gold_by(lambda kind, phrase, i, note: kind == note["kind"] and i < 2 and kind),
    ),
    Mistake(
        "gold-is-a-prefix",
        "NL65.own-kind",
        "gold marks the first tokens, as many as the summary has",
        "In the corpus the summary opens the note. Label each phrase by its kind.",
        gold_labels=lambda fiction, note: sorted(
            gold_labels(fiction, note), key=lambda label: label == NONE
        ),
    ),
    Mistake(
        "gold-by-words",
        "NL65.by-phrase",
        "gold marks every word that the summary has",
        "The same word may stand in another phrase. Label each phrase by its kind.",
        gold_labels=lambda fiction, note: [
            note["kind"] if w in tokenize(note["summary"]) else NONE for w in tokenize(note["text"])
        ],
    ),
    Mistake(
        "gold-by-substring",
        "NL65.by-phrase",
        "gold marks a phrase whose text the summary contains",
        "Part of another phrase then counts too. Compare the phrase's kind with the note's.",
        gold_labels=gold_by(
            lambda kind, phrase, i, note: phrase in note["summary"] and note["kind"]
        ),
    ),
    Mistake(
        "labels-counted-by-spaces",
        "NL65.a-label-a-token",
        "a phrase gets a label for each piece between single spaces",
        "That equals its tokens only in tidy text. Count with tokenize.",
        spread=lambda phrases, labels: [
            x for p, x in zip(phrases, labels, strict=True) for _ in p.split(" ")
        ],
    ),
    Mistake(
        "a-label-for-each-phrase",
        "NL66.rows",
        "system D gives one label for each phrase",
        "A row has a label for each token. Repeat a phrase's label for each of its tokens.",
        everything=lambda f, train, notes: [[majority_kind(f, train)] * len(p) for p in notes],
    ),
    Mistake(
        "o-for-unmarked",
        "NL66.rows",
        "unmarked tokens carry O",
        "That is the BIO convention. Here the label is none.",
        label_tokens=lambda **task: [
            ["O" if x == NONE else x for x in row] for row in label_tokens(**task)
        ],
    ),
    Mistake(
        "null-for-no-rows",
        "NL66.rows",
        "no blind notes give null",
        "An empty list that was never allocated is often written as null. Answer [].",
        label_tokens=lambda **task: label_tokens(**task) or None,
    ),
    Mistake(
        "a-labels-with-the-own-kind",
        "NL72.a-marks-phrases",
        "system A gives each phrase its own kind",
        "The rate speaks of the phrase's kind, but the label is the note's predicted kind.",
        by_phrase=own_kinds,
    ),
    Mistake(
        "a-falls-back-on-the-first",
        "NL72.a-marks-phrases",
        "system A marks the first phrase when it marks no other",
        "The selector has that fallback. A may leave a note unmarked.",
        by_phrase=or_first,
    ),
    Mistake(
        "b-fills-gaps",
        "NL72.b-marks-words",
        "system B marks a word between two marked words",
        "That makes better spans, but B decides each word by its own rate.",
        by_word=gaps_filled,
    ),
    Mistake(
        "c-marks-repeats",
        "NL72.c-marks-the-first",
        "system C also marks repeats of the first phrase",
        "The phrase was compared by its text. Go by position.",
        narrow=each_note(
            lambda f, phrases: [p == phrases[0] and f.kind_of.get(p) for p in phrases]
        ),
    ),
    Mistake(
        "c-labels-with-the-vote",
        "NL72.c-marks-the-first",
        "system C gives the first phrase the predicted kind",
        "A and B do. C looks the phrase's kind up in the fiction.",
        narrow=with_prediction(lambda kind, phrases: [kind] + [NONE] * len(phrases[1:])),
    ),
    Mistake(
        "d-labels-with-the-vote",
        "NL72.d-marks-everything",
        "system D gives every token the predicted kind",
        "A and B use the vote. D does not read the note: it gives the majority kind.",
        everything=with_prediction(lambda kind, phrases: [kind] * len(phrases)),
    ),
    Mistake(
        "a-reads-the-selectors-threshold",
        "NL72.own-threshold",
        "system A reads thresholds.selector",
        "It shares the selector's rates, but has a threshold of its own: thresholds.phrase.",
        by_phrase=with_threshold(by_phrase, "phrase", lambda given: given["selector"]),
    ),
    Mistake(
        "b-reads-the-threshold-of-a",
        "NL72.own-threshold",
        "system B reads thresholds.phrase",
        "B has a threshold of its own: thresholds.token.",
        by_word=with_threshold(by_word, "token", lambda given: given["phrase"]),
    ),
    Mistake(
        "published-phrase-threshold",
        "NL71.above",
        "system A's threshold is always 0.75",
        "That is the lessons' setting. Read thresholds.phrase.",
        by_phrase=with_threshold(by_phrase, "phrase", lambda given: 0.75),
    ),
    Mistake(
        "published-token-threshold",
        "NL71.above",
        "system B's threshold is always 0.40",
        "That is the lessons' setting. Read thresholds.token.",
        by_word=with_threshold(by_word, "token", lambda given: 0.4),
    ),
    Mistake(
        "b-reuses-the-vote-of-a",
        "NL72.any-order",
        "system B reuses the kinds that A last predicted",
        "The two share a vote, so it was kept. Compute it in each call.",
        label_tokens=Stateful(reusing_a),
    ),
]
