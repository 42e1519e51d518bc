"""The two public functions. Each reads all its input, then counts, then concludes."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from nlspec.lessons.tables import Data

from .arguments import Given, Systems, as_input, named_inputs, reference_list, require_a_seed
from .conclusions import conclusions
from .data import InputRead
from .errors import BadData, as_bad_data, require_one_of
from .labels import label_scores
from .reading.label_data import read_label_data
from .reading.summary_data import read_summary_data
from .remarks import remarks
from .schemes import schemes_named
from .summaries import summary_scores
from .words import Vocabulary


@as_bad_data()
def score_labels(
    gold: Given,
    systems: Systems = (),
    train: Given | None = None,
    strict: bool = False,
    seed: int = 0,
    encoding: str | None = None,
    scheme: str | None = None,
    layout: str | None = None,
    *,
    allow_mismatch: bool = False,
) -> Data:
    """Score tags against gold, and return what `nlspec score labels --format json` prints.

    Bad input raises ValueError. Each input is a file, a list of sentences, or a dictionary of them
    by id. A sentence is a list of tags, or a dictionary with "tokens" and "tags", or with "text"
    and spans by offset. `systems` is a list of files, or a dictionary of inputs by name.
    """
    require_a_seed(seed)
    new_input = partial(as_input, encoding=encoding, allow_mismatch=allow_mismatch)
    if layout is not None:
        require_one_of(layout, ["columns", "sentences"], "layout")
    source = new_input(gold, "gold")
    named = named_inputs(systems, new_input)
    if not named and not source.file:
        raise BadData("there are no systems. Give at least one.")
    data = read_label_data(
        source,
        named or {Path(source.file).name: source},
        None if train is None else new_input(train, "train"),
        schemes_named(scheme),
        layout,
    )
    readings = [x.described() for x in (data.gold, *data.systems.values(), data.train) if x]
    return concluded(label_scores(data, strict, seed), readings)


@as_bad_data()
def score_summaries(
    systems: Systems,
    references: Iterable[Given],
    source: Given | None = None,
    tokens: str = "words",
    stem: bool = False,
    seed: int = 0,
    encoding: str | None = None,
    *,
    allow_mismatch: bool = False,
) -> Data:
    """Score summaries, and return what `nlspec score summaries --format json` prints.

    Bad input raises ValueError. Each input is a file, a list of texts, or a dictionary of them by
    id. `references` is a list of inputs, each with one reference, or a list of them, for every
    text. `systems` is a list of files, or a dictionary of inputs by name.
    """
    require_a_seed(seed)
    new_input = partial(as_input, encoding=encoding, allow_mismatch=allow_mismatch)
    vocabulary = Vocabulary(tokens, stem)
    named = named_inputs(systems, new_input)
    if not named:
        raise BadData("there are no systems. Give at least one.")
    data = read_summary_data(
        named,
        [new_input(each, "the reference") for each in reference_list(references)],
        None if source is None else new_input(source, "the source"),
    )
    result = summary_scores(data, vocabulary, seed)
    return concluded(result, data.readings, [*remarks(data), *vocabulary.remarks()])


def concluded(result: Data, readings: list[InputRead], said: Iterable[str] = ()) -> Data:
    """Add to a result what was read, and the conclusions, with any remarks on the data first."""
    return result | {
        "inputs": list(map(asdict, readings)),
        "conclusions": [*said, *conclusions(result)],
    }
