"""Mistakes in gold labels and in the four systems."""

from typing import Any

from nlref import gold_labels, label_tokens, tokenize
from nlref.fiction import Fiction
from nlref.learning import majority_kind, phrase_rates, rates, spread, trusted
from nlref.systems import SYSTEMS, predicted_kinds
from nlref.validity import checked
from nlref.values import NONE, BlindNote, Note, Row
from nlspec.contract.mistakes import Function, Mistake, Stateful

from .learning import with_threshold


def gold_by(marks: Function) -> Function:
    """A `gold_labels` that marks a phrase if `marks(its kind, phrase, position, note)`."""

    def stand_in(fiction: dict[str, Any], note: Note) -> Row:
        kind_of = checked(fiction).kind_of
        labels = []
        for position, phrase in enumerate(note["phrases"]):
            labels.append(
                note["kind"] if marks(kind_of.get(phrase), phrase, position, note) else NONE
            )
        return spread(note["phrases"], labels)

    return stand_in


def each_by_its_kind(fiction: dict[str, Any], note: Note) -> Row:
    kind_of = checked(fiction).kind_of
    return spread(note["phrases"], [kind_of.get(phrase, NONE) for phrase in note["phrases"]])


def first_and_its_repeats(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    rows = []
    for phrases in notes:
        kind = fiction.kind_of.get(phrases[0], NONE)
        rows.append(spread(phrases, [kind if phrase == phrases[0] else NONE for phrase in phrases]))
    return rows


def rates_of_openings(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    """A phrase's rate is how often it opens its note."""
    learned = rates((p, i == 0) for note in train for i, p in enumerate(note["phrases"]))
    rows = []
    for phrases, kind in zip(notes, predicted_kinds(fiction, train, notes), strict=True):
        labels = [kind if trusted(learned, p, fiction.thresholds.phrase) else NONE for p in phrases]
        rows.append(spread(phrases, labels))
    return rows


def own_kinds(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    learned, threshold = phrase_rates(fiction, train), fiction.thresholds.phrase
    return [
        spread(each, [fiction.kind_of[p] if trusted(learned, p, threshold) else NONE for p in each])
        for each in notes
    ]


def or_first(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    rows = SYSTEMS["A"].predict(fiction, train, notes)
    firsts = SYSTEMS["C"].predict(fiction, train, notes)
    return [first if set(row) == {NONE} else row for row, first in zip(rows, firsts, strict=True)]


def gaps_filled(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    rows = []
    for row in SYSTEMS["B"].predict(fiction, train, notes):
        filled = list(row)
        for i in range(1, len(row) - 1):
            if row[i - 1] == row[i + 1] != NONE:
                filled[i] = row[i - 1]
        rows.append(filled)
    return rows


def with_prediction(labels: Function) -> Function:
    """A system from `labels(predicted kind, phrases)`."""
    return lambda fiction, train, notes: [
        spread(phrases, labels(kind, phrases))
        for phrases, kind in zip(notes, predicted_kinds(fiction, train, notes), strict=True)
    ]


def reusing_a() -> Function:
    """B takes the kinds that A has just predicted, if they seem to be for the same task."""
    last: dict[str, list[str]] = {}

    def stand_in(
        fiction: dict[str, Any], system: str, train: list[Note], notes: list[BlindNote]
    ) -> Any:
        rows = label_tokens(fiction, system, train, notes)
        task = repr([fiction, train, len(notes)])
        if system == "B" and task in last:
            pairs = zip(rows, last[task], strict=True)
            rows = [[NONE if label == NONE else kind for label in row] for row, kind in pairs]
        last.clear()
        if system == "A":
            last[task] = predicted_kinds(checked(fiction), train, notes)
        return rows

    return stand_in


def cut_to_four(rows: list[Row]) -> list[Row]:
    return [[label[: len(NONE)] for label in row] for row in rows]


MISTAKES = [
    Mistake(
        "gold-marks-every-event",
        "NL65.own-kind",
        "gold gives each event phrase its own kind",
        "That is ordinary entity tagging. Here a phrase of another kind is labelled 'none'.",
        replaces=gold_labels,
        by=each_by_its_kind,
    ),
    Mistake(
        "gold-marks-borrowings",
        "NL65.own-kind",
        "gold gives every event phrase the note's kind",
        "A phrase of another kind is labelled 'none', as noise is.",
        replaces=gold_labels,
        by=gold_by(lambda kind, phrase, position, note: kind is not None),
    ),
    Mistake(
        "gold-stops-after-two-phrases",
        "NL65.own-kind",
        "gold marks no phrase after the second",
        "Mark every phrase of the note's own kind, even if it was drawn as a borrowed phrase.",
        replaces=gold_labels,
        by=gold_by(lambda kind, phrase, position, note: kind == note["kind"] and position < 2),
    ),
    Mistake(
        "gold-is-a-prefix",
        "NL65.own-kind",
        "gold marks the first tokens, as many as the summary has",
        "The summary's phrases need not be at the start of the note. Label each phrase by its "
        "kind.",
        replaces=gold_labels,
        by=lambda fiction, note: sorted(
            gold_labels(fiction, note), key=lambda label: label == NONE
        ),
    ),
    Mistake(
        "gold-by-words",
        "NL65.by-phrase",
        "gold marks every word that the summary has",
        "The same word may occur in another phrase. Label each phrase by its kind.",
        replaces=gold_labels,
        by=lambda fiction, note: [
            note["kind"] if w in tokenize(note["summary"]) else NONE for w in tokenize(note["text"])
        ],
    ),
    Mistake(
        "gold-by-substring",
        "NL65.by-phrase",
        "gold marks a phrase whose text the summary contains",
        "Part of another phrase then counts too. Compare the phrase's kind with the note's.",
        replaces=gold_labels,
        by=gold_by(lambda kind, phrase, position, note: phrase in note["summary"]),
    ),
    Mistake(
        "labels-counted-by-spaces",
        "NL65.a-label-a-token",
        "a phrase gets a label for each piece between single spaces",
        "Extra white space makes that count wrong. Count the tokens with tokenize.",
        replaces=spread,
        by=lambda phrases, labels: [
            x for p, x in zip(phrases, labels, strict=True) for _ in p.split(" ")
        ],
    ),
    Mistake(
        "a-label-for-each-phrase",
        "NL66.rows",
        "system D gives one label for each phrase",
        "A row has a label for each token. Repeat a phrase's label for each of its tokens.",
        replaces=SYSTEMS["D"].predict,
        by=lambda f, train, notes: [[majority_kind(f, train)] * len(p) for p in notes],
    ),
    Mistake(
        "o-for-unmarked",
        "NL66.rows",
        "unmarked tokens are labelled 'O'",
        "That is the BIO convention. Here the label is 'none'.",
        replaces=label_tokens,
        by=lambda **task: [["O" if x == NONE else x for x in row] for row in label_tokens(**task)],
    ),
    Mistake(
        "null-for-no-rows",
        "NL66.rows",
        "an empty list of blind notes gives null",
        "Return []. Some languages write an empty list that was never allocated as null.",
        replaces=label_tokens,
        by=lambda **task: label_tokens(**task) or None,
    ),
    Mistake(
        "a-labels-with-the-own-kind",
        "NL72.a-marks-phrases",
        "system A gives each phrase its own kind",
        "Label every marked phrase with the kind that the vote predicts for the note.",
        replaces=SYSTEMS["A"].predict,
        by=own_kinds,
    ),
    Mistake(
        "a-falls-back-on-the-first",
        "NL72.a-marks-phrases",
        "system A marks the first phrase when it marks no other",
        "Only the selector has that fallback. A may leave a whole note unmarked.",
        replaces=SYSTEMS["A"].predict,
        by=or_first,
    ),
    Mistake(
        "b-fills-gaps",
        "NL72.b-marks-words",
        "system B marks a word between two marked words",
        "That makes better spans, but B decides each word by its own rate.",
        replaces=SYSTEMS["B"].predict,
        by=gaps_filled,
    ),
    Mistake(
        "c-marks-repeats",
        "NL72.c-marks-the-first",
        "system C also marks repeats of the first phrase",
        "Go by position: only the first phrase is marked.",
        replaces=SYSTEMS["C"].predict,
        by=first_and_its_repeats,
    ),
    Mistake(
        "c-labels-with-the-vote",
        "NL72.c-marks-the-first",
        "system C gives the first phrase the predicted kind",
        "Only A and B use the vote. C looks the phrase's kind up in the fiction.",
        replaces=SYSTEMS["C"].predict,
        by=with_prediction(lambda kind, phrases: [kind] + [NONE] * len(phrases[1:])),
    ),
    Mistake(
        "d-labels-with-the-vote",
        "NL72.d-marks-everything",
        "system D gives every token the predicted kind",
        "Only A and B use the vote. D gives every token the majority kind.",
        replaces=SYSTEMS["D"].predict,
        by=with_prediction(lambda kind, phrases: [kind] * len(phrases)),
    ),
    Mistake(
        "a-reads-the-selectors-threshold",
        "NL72.own-threshold",
        "system A reads thresholds.selector",
        "It shares the selector's rates, but has a threshold of its own: thresholds.phrase.",
        replaces=SYSTEMS["A"].predict,
        by=with_threshold(SYSTEMS["A"], "phrase", lambda given: given.selector),
    ),
    Mistake(
        "b-reads-the-threshold-of-a",
        "NL72.own-threshold",
        "system B reads thresholds.phrase",
        "B has a threshold of its own: thresholds.token.",
        replaces=SYSTEMS["B"].predict,
        by=with_threshold(SYSTEMS["B"], "token", lambda given: given.phrase),
    ),
    Mistake(
        "published-phrase-threshold",
        "NL71.above",
        "system A's threshold is always 0.75",
        "That is only the published fiction's setting. Read thresholds.phrase.",
        replaces=SYSTEMS["A"].predict,
        by=with_threshold(SYSTEMS["A"], "phrase", lambda given: 0.75),
    ),
    Mistake(
        "published-token-threshold",
        "NL71.above",
        "system B's threshold is always 0.40",
        "That is only the published fiction's setting. Read thresholds.token.",
        replaces=SYSTEMS["B"].predict,
        by=with_threshold(SYSTEMS["B"], "token", lambda given: 0.4),
    ),
    Mistake(
        "b-reuses-the-vote-of-a",
        "NL72.any-order",
        "system B reuses the kinds that A last predicted",
        "Compute the vote in each call.",
        replaces=label_tokens,
        by=Stateful(reusing_a),
    ),
    Mistake(
        "a-rates-by-position",
        "NL71.phrase-rate",
        "system A rates a phrase by how often it opens a note",
        "Later phrases can be of the note's kind too. Use the selector's rates.",
        replaces=SYSTEMS["A"].predict,
        by=rates_of_openings,
    ),
    Mistake(
        "gold-marks-the-first-alone",
        "NL64.marks-are-the-summary",
        "gold marks the first phrase alone",
        "Gold marks every phrase of the note's kind, as lesson 1's summary keeps them.",
        replaces=gold_labels,
        by=gold_by(lambda kind, phrase, position, note: position == 0),
    ),
    Mistake(
        "labels-cut-to-four",
        "NL66.rows",
        "labels are cut to four characters",
        "Keep each label whole. A numpy array that was filled with 'none' holds only four "
        "characters for each label.",
        replaces=label_tokens,
        by=lambda **task: cut_to_four(label_tokens(**task)),
    ),
]
