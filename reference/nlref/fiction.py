"""The fiction: kinds of event, the phrases that report them, and the odds of each."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from .values import KindName, Phrase, Share, Word

KEYS = 2**32  # how many random streams there are

Settings = Mapping[str, Any]  # a fiction as JSON or TOML spells it


@dataclass(frozen=True)
class Kind:
    """One kind of event, such as a meter fault."""

    name: KindName  # also the label that marks its tokens in lesson 2
    share: Share  # of all notes; the kinds' shares sum to 1
    canonical: Phrase  # what the generator calls this kind
    phrases: list[Phrase]  # its event phrases: the ways in which a note reports it


@dataclass(frozen=True)
class Chances:
    """How likely each thing is to follow a note's opening phrase, in the order of their draws."""

    second_phrase: Share  # another phrase of the note's own kind
    borrowed_phrase: Share  # a phrase of any kind
    noise: Share  # a phrase that reports nothing
    line_marker: Share  # a closing phrase, such as a place


@dataclass(frozen=True)
class Thresholds:
    """What a learned rate must be above."""

    selector: Share  # for lesson 1's selector to keep a phrase
    phrase: Share  # for system A to mark a phrase
    token: Share  # for system B to mark a word


@dataclass(frozen=True)
class Fiction:
    """Everything that decides the corpus, and the few settings of what learns from it."""

    seed: int  # note i is drawn from the stream with key seed + stream_offset + i
    stream_offset: int  # keeps these streams apart from others under the same seed
    train_size: int  # how many notes are learned from
    held_out_size: int  # how many are scored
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
    """The record that some settings spell, whether or not it is valid."""
    values = values_for(Fiction, settings)
    values["chances"] = Chances(**values_for(Chances, settings["chances"]))
    values["thresholds"] = Thresholds(**values_for(Thresholds, settings["thresholds"]))
    values["kinds"] = [Kind(**values_for(Kind, kind)) for kind in settings["kinds"]]
    return Fiction(**values)


def values_for(record: type, settings: Settings) -> dict[str, Any]:
    return {field.name: settings[field.name] for field in fields(record)}
