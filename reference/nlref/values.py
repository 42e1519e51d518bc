"""The types of the data. Every value is plain JSON.

Read `Annotated[str, "word"]` as `str`. The second part tells the tests what input to generate.
"""

from typing import Annotated, TypedDict

Text = Annotated[str, "text"]  # any string
Word = Annotated[str, "word"]  # one token of a text
Phrase = Annotated[str, "phrase"]  # one or more words, with no comma
KindName = Annotated[str, "kind"]  # a kind of event in the fiction
Label = Annotated[str, "label"]  # what a token is marked as, or NONE
Share = Annotated[float, "share"]  # a number from 0 to 1

NONE = "none"  # the label of an unmarked token

Row = list[Label]  # a label for each token of one note
BlindNote = list[Phrase]  # a note's phrases alone: all that a procedure or a system sees
Span = Annotated[list[int | str], tuple[int, int, Label]]  # [start, end, label], end included


class Note(TypedDict):
    """One invented record of an event, with its gold kind and summary."""

    kind: KindName
    phrases: list[Phrase]
    text: Text
    summary: Text


class Corpus(TypedDict):
    train: list[Note]
    held_out: list[Note]


class Overlap(TypedDict):
    precision: Share
    recall: Share


class SummaryScores(TypedDict):
    length: float
    recall: Share
    precision: Share
    balanced: Share
    bigram_balanced: Share
    content: Share


class EntityScores(TypedDict):
    precision: Share
    recall: Share
    balanced: Share


class Baselines(TypedDict):
    token: Share
    entity: Share
    document: Share
    overlap: Share
