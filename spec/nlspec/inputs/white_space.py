"""Every kind of white space, such as a blank line, before, between and after words."""

from collections.abc import Iterator

from .builders import TestInput, fiction, rows, texts, world
from .spellings import WHITE_SPACE_RUNS


def spaced(run: str) -> list[str]:
    """Return the same two words with a run of white space before, between and after them."""
    return [f"{run}su yok", f"su{run}yok", f"su yok{run}"]


def white_space() -> Iterator[TestInput]:
    """Yield each run in a text, a label, a phrase and the other strings of a fiction."""
    for run in WHITE_SPACE_RUNS:
        yield from in_texts(run)
        yield in_rows(run)
        yield in_a_fiction(run)
    for character in (" ", "\t", "\r", "\n", "\r\n", " ,"):
        for length in (5, 70, 1100):
            yield texts(f"su{character * length} yok var", "su yok var")


def in_texts(run: str) -> Iterator[TestInput]:
    """Yield texts with the run in one place, in every place, beside commas, and on its own."""
    plain = "su yok var"
    several = run.join(["su", "yok", "var", "su", "yok"])
    for text in [*spaced(run), several, f"su,{run}yok{run},var{run},{run}su", run]:
        yield texts(text, plain)
        yield texts(plain, text).only_where("n")


def in_rows(run: str) -> TestInput:
    """Use strings that differ only in their white space as labels and as tokens."""
    labels = [*spaced(run), "su yok", run, f"none{run}", "none"]
    shifted = [*labels[1:], labels[0]]
    return rows(
        tokens=[labels, *([label, "su yok"] for label in labels)],
        gold=[labels, *([label, "none"] for label in labels)],
        predicted=[shifted, *(["none", label] for label in labels)],
        kinds=[shifted[0], *labels],
        fallback=labels[1],
    )


def in_a_fiction(run: str) -> TestInput:
    """Use such strings as the phrases, names and canonicals of a fiction, and in candidates."""
    before, between, after = spaced(run)
    names = [f"{run}k", f"k{run}k", f"k{run}"]
    settings = fiction(
        {names[0]: [before, "purrs"], names[1]: [between, "barks"], names[2]: [after, "hoots"]},
        [f"{run}cat", f"a{run}dog", f"owl{run}"],
        noise=[f"{run}light{run}rain{run}"],
        line_markers=[f"far{run}north"],
        report_word=f"{run}heard{run}",
    )
    [noise], [marker] = settings["noise"], settings["line_markers"]
    notes = [[before, noise, "purrs"], [between, marker, "barks", after], [after, "hoots", noise]]
    candidates = [f"purrs{run}su{run}yok", f"barks,{run}a{run}dog{run}", f"{run}owl{run}"]
    scored = [*zip(notes, candidates, strict=True), (["barks", "barks"], "a dog")]
    blind = [*notes, [noise, "su yok"], [marker, between, before]]
    return world(settings, notes, blind, scored)
