"""The fiction, which is the settings of the synthetic data: kinds of event, phrases and odds."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from .values import KindName, Phrase, Share, Word

KEYS = 2**32  # how many random streams there are

Settings = Mapping[str, Any]  # a fiction as it is read from JSON or TOML


@dataclass(frozen=True)
class Kind:
    """One kind of event, such as a meter fault."""

    name: KindName  # also the label that marks its tokens in lesson 2
    share: Share  # of all notes; the kinds' shares sum to 1
    canonical: Phrase  # what the generator calls this kind
    phrases: list[Phrase]  # its event phrases: the ways in which a note reports it


@dataclass(frozen=True)
class Chances:
    """The probability of each thing that can follow a note's opening phrase, in drawing order."""

    second_phrase: Share  # another phrase of the note's own kind
    borrowed_phrase: Share  # a phrase of any kind
    noise: Share  # a phrase that reports nothing
    line_marker: Share  # a closing phrase, such as a place


@dataclass(frozen=True)
class Thresholds:
    """The values that a learned rate must exceed."""

    selector: Share  # for lesson 1's selector to keep a phrase
    phrase: Share  # for system A to mark a phrase
    token: Share  # for system B to mark a word


@dataclass(frozen=True)
class Fiction:
    """Everything that decides the corpus, and the settings of the procedures and systems."""

    seed: int  # note i is drawn from the stream with key seed + stream_offset + i
    stream_offset: int  # keeps these streams apart from others under the same seed
    train_size: int  # the number of training notes
    held_out_size: int  # the number of test notes
    report_word: Word  # what the generator says after a canonical
    filler: list[Word]  # what lesson 1 appends to the copy, to see which scores notice
    noise: list[Phrase]  # phrases of no kind
    line_markers: list[Phrase]  # more phrases of no kind, which end a note
    chances: Chances
    thresholds: Thresholds
    kinds: list[Kind]

    @cached_property
    def kind_named(self) -> dict[KindName, Kind]:
        return {kind.name: kind for kind in self.kinds}

    @cached_property
    def kind_of(self) -> dict[Phrase, KindName]:
        """The kind of each event phrase."""
        return {phrase: kind.name for kind in self.kinds for phrase in kind.phrases}


def from_settings(settings: Settings) -> Fiction:
    """Build a Fiction from a dictionary of settings, without checking that it is valid."""
    values = values_for(Fiction, settings)
    values["chances"] = Chances(**values_for(Chances, settings["chances"]))
    values["thresholds"] = Thresholds(**values_for(Thresholds, settings["thresholds"]))
    values["kinds"] = [Kind(**values_for(Kind, kind)) for kind in settings["kinds"]]
    return Fiction(**values)


def values_for(record: type, settings: Settings) -> dict[str, Any]:
    """Pick out the settings that are fields of a dataclass."""
    return {field.name: settings[field.name] for field in fields(record)}
