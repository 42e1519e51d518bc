"""The two public functions, which check their arguments, read the inputs and score them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from nlspec.lessons.tables import Data

from .comparison import unused_name
from .conclusions import conclusions
from .errors import BadData, require_one_of
from .labels import label_scores
from .reading.inputs import File, Given, Input, as_list, file_in
from .reading.label_data import read_label_data
from .reading.summary_data import read_summary_data
from .schemes import schemes_named
from .summaries import summary_scores
from .words import TOKENIZERS

Systems = Mapping[str, Given] | Sequence[File]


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
    if layout is not None:
        require_one_of(layout, ["columns", "sentences"], "layout")
    new_input = partial(Input, encoding=encoding, allow_mismatch=allow_mismatch)
    source = new_input(gold, "gold")
    in_gold = {Path(source.file).name: source} if source.file else {}
    wanted, found, training = read_label_data(
        source,
        named_inputs(systems, new_input, in_gold),
        None if train is None else new_input(train, "train"),
        schemes_named(scheme),
        layout,
    )
    result = label_scores(wanted, found, training, strict, seed)
    inputs = [each.description() for each in (wanted, *found.values(), training) if each]
    return result | {"inputs": inputs, "conclusions": list(conclusions(result))}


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
    require_one_of(tokens, TOKENIZERS, "tokenizer")
    references = as_list(references, "the references")
    if all(map(is_a_text, references)):
        raise BadData('give the references as files, as in ["a.txt"], or as [["text 1", ...]].')
    new_input = partial(Input, encoding=encoding, allow_mismatch=allow_mismatch)
    data = read_summary_data(
        named_inputs(systems, new_input, {}),
        [new_input(each, "the reference") for each in references],
        None if source is None else new_input(source, "the source"),
    )
    result = summary_scores(data, tokens, stem, seed)
    result["conclusions"] += conclusions(result)
    return result | {"inputs": data.descriptions}


def require_a_seed(seed: object) -> None:
    if not isinstance(seed, int) or seed < 0:
        raise BadData("the seed must be a whole number of 0 or more.")


def is_a_text(given: Given) -> bool:
    """Tell whether a caller has given a text where a file or a list of texts belongs."""
    return isinstance(given, str) and " " in given and not file_in(given)


def named_inputs(
    systems: Systems, new_input: Callable[[Given, str], Input], default: dict[str, Input]
) -> dict[str, Input]:
    """Name the systems. A file goes by its name, or by its path if another has the same name."""
    if isinstance(systems, Mapping):
        named = {name: new_input(given, name) for name, given in systems.items()}
        if not all(isinstance(name, str) for name in named):
            raise BadData("a system's name must be a string.")
    else:
        named, inputs = {}, [new_input(x, "a system") for x in as_list(systems, "the systems")]
        counts = Counter(Path(each.name).name for each in inputs)
        for each in inputs:
            if not each.file:
                raise BadData('give the systems as files, or by name, as in {"mine": [...]}.')
            short = Path(each.name).name
            named[unused_name(short if counts[short] == 1 else each.name, named)] = each
    if not (named or default):
        raise BadData("there are no systems. Give at least one.")
    return named or default
