"""The lessons' notes and outputs, as files for `nlspec score`."""

from collections.abc import Iterable
from pathlib import Path

from nlref import tokenize
from nlref.values import Note, Row
from nlspec.lessons.study import Study
from nlspec.tool.core.fictions import published


def example(folder: Path) -> tuple[dict[Path, str], list[list[str]]]:
    """Return the text of each file, and the arguments of the two commands that score them."""
    study, files = Study(published()), {}

    def add(name: str, lines: Iterable[str]) -> str:
        files[folder / name] = "\n".join(lines) + "\n"
        return str(folder / name)

    gold = add("gold.conll", conll(study.held_out, study.gold))
    train = add("train.conll", conll(study.train, study.train_gold))
    tags = [add(f"{name}.conll", conll(study.held_out, rows)) for name, rows in study.rows.items()]
    reference = add("reference.txt", [note["summary"] for note in study.held_out])
    source = add("source.txt", [note["text"] for note in study.held_out])
    summaries = [add(f"{name}.txt", texts) for name, texts in study.summaries.items()]
    return files, [
        ["score", "labels", gold, *tags, "--train", train],
        ["score", "summaries", *summaries, "--reference", reference, "--source", source],
    ]


def conll(notes: list[Note], rows: list[Row]) -> Iterable[str]:
    for note, row in zip(notes, rows, strict=True):
        yield from map("{}\t{}".format, tokenize(note["text"]), row)
        yield ""
