"""The two public functions. Each reads all its input, then counts, then concludes."""

from collections.abc import Iterable
from dataclasses import asdict

from nlspec.lessons.tables import Data

from .conclusions import conclusions
from .data import InputRead
from .errors import BadData
from .labels import label_scores
from .reading.inputs import Given, Input, Systems, named_inputs, reference_inputs
from .reading.label_data import read_label_data
from .reading.summary_data import read_summary_data
from .summaries import summary_scores
from .words import Vocabulary


def score_labels(
    gold: Given,
    systems: Systems = (),
    train: Given | None = None,
    strict: bool = False,
    seed: int = 0,
    encoding: str | None = None,
    scheme: str | None = None,
    layout: str | None = None,
    workers: int = 1,
) -> Data:
    """Score tags against gold, and return what `nlspec score labels --format json` prints.

    Bad input raises ValueError. Each input is a file, a list of sentences, or a dictionary of them
    by id. A sentence is a list of tags, or a dictionary with "tokens" and "tags", or with "text"
    and spans by offset. `systems` is a list of files, or a dictionary of inputs by name. `workers`
    has no effect.
    """
    require_a_seed(seed)
    data = read_label_data(
        Input.of(gold, "gold", encoding),
        named_inputs(systems, encoding),
        None if train is None else Input.of(train, "train", encoding),
        scheme,
        layout,
    )
    return concluded(label_scores(data, strict, seed), data.readings)


def score_summaries(
    systems: Systems,
    references: Iterable[Given],
    source: Given | None = None,
    tokens: str = "words",
    stem: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> Data:
    """Score summaries, and return what `nlspec score summaries --format json` prints.

    Bad input raises ValueError. Each input is a file, a list of texts, or a dictionary of them by
    id. `references` is a list of inputs, each with one reference, or a list of them, for every
    text. `systems` is a list of files, or a dictionary of inputs by name.
    """
    require_a_seed(seed)
    vocabulary = Vocabulary(tokens, stem)
    data = read_summary_data(
        named_inputs(systems, encoding),
        reference_inputs(references, encoding),
        None if source is None else Input.of(source, "the source", encoding),
    )
    result = summary_scores(data, vocabulary, seed)
    return concluded(result, data.readings, [*data.remarks, *vocabulary.remarks()])


def require_a_seed(seed: object) -> None:
    if not isinstance(seed, int) or seed < 0:
        raise BadData("the seed must be a whole number of 0 or more.")


def concluded(result: Data, readings: list[InputRead], remarks: Iterable[str] = ()) -> Data:
    """Add to a result what was read, and the conclusions, with any remarks on the data first."""
    said = [*remarks, *conclusions(result)]
    return result | {"inputs": list(map(asdict, readings)), "conclusions": said}
