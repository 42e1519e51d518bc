"""The lessons' notes and outputs, as files for `nlspec score`."""

from pathlib import Path

from nlref import tokenize
from nlref.values import Note, Row
from nlspec.lessons.study import Study
from nlspec.tool.core.fictions import published


def columns(notes: list[Note], rows: list[Row]) -> str:
    """Write notes and their rows as CoNLL columns."""
    lines = []
    for note, row in zip(notes, rows, strict=True):
        for token, label in zip(tokenize(note["text"]), row, strict=True):
            lines.append(f"{token}\t{label}\n")
        lines.append("\n")
    return "".join(lines)


def example(folder: Path) -> tuple[dict[Path, str], list[list[str]]]:
    """Return the text of each file, and the arguments of the two commands that score them."""
    study = Study(published())
    gold, train = folder / "gold.conll", folder / "train.conll"
    reference, source = folder / "reference.txt", folder / "source.txt"
    systems = {folder / f"{name}.conll": rows for name, rows in study.rows.items()}
    summaries = {folder / f"{name}.txt": texts for name, texts in study.summaries.items()}

    files = {train: columns(study.train, study.train_gold)}
    for path, rows in ({gold: study.gold} | systems).items():
        files[path] = columns(study.held_out, rows)
    texts = {
        reference: [note["summary"] for note in study.held_out],
        source: [note["text"] for note in study.held_out],
    }
    for path, lines in (texts | summaries).items():
        files[path] = "\n".join(lines) + "\n"

    commands = [
        ["score", "labels", gold, *systems, "--train", train],
        ["score", "summaries", *summaries, "--reference", reference, "--source", source],
    ]
    return files, [[str(word) for word in command] for command in commands]
