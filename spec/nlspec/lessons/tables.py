"""Every table of a study, as nested dictionaries of plain values."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nlref.counting import mean
from nlref.learning import phrase_rates, word_rates
from nlref.metrics import commonest_label, entities
from nlref.values import NONE, Row

from .ranking import order, ranking
from .study import METRICS, SUMMARY_METRICS, Study

SAMPLE_NOTES = (25, 40)

Data = dict[str, Any]


@dataclass(frozen=True)
class Table:
    rule: str
    build: Callable[[Study], Data]


TABLES: dict[str, Table] = {}


def table(rule: str) -> Callable[[Callable[[Study], Data]], Callable[[Study], Data]]:
    def register(build: Callable[[Study], Data]) -> Callable[[Study], Data]:
        TABLES[build.__name__] = Table(rule, build)
        return build

    return register


def marks(rows: list[Row]) -> int:
    return sum(len(row) - row.count(NONE) for row in rows)


def summary_lengths(study: Study) -> list[int]:
    return [len(study.impl.tokenize(note["summary"])) for note in study.held_out]


@table("NL56.own-stream")
def sample_notes(study: Study) -> Data:
    notes = study.train + study.held_out
    numbers = [min(number, len(notes) - 1) for number in SAMPLE_NOTES]
    return {
        str(i): {"kind": notes[i]["kind"], "text": notes[i]["text"], "summary": notes[i]["summary"]}
        for i in numbers
    }


@table("NL57.own-phrases")
def held_out(study: Study) -> Data:
    notes = len(study.held_out)
    tokens = sum(len(row) for row in study.tokens)
    marked = marks(study.gold)
    return {
        "notes": notes,
        "tokens": tokens,
        "marked": marked,
        "unmarked": tokens - marked,
        "note_length": tokens / notes,
        "summary_length": mean(summary_lengths(study)),
    }


@table("NL65.own-kind")
def training_labels(study: Study) -> Data:
    counts = Counter(label for row in study.train_gold for label in row)
    return {label: counts[label] / counts.total() for label in [NONE, *study.fiction.kind_named]}


@table("NL59.means")
def procedures(study: Study) -> Data:
    return study.procedures


@table("NL59.balanced-of-means")
def procedure_rankings(study: Study) -> Data:
    return {metric: ranking(study.procedures, metric) for metric in SUMMARY_METRICS}


@table("NL61.recall-is-free")
def filler(study: Study) -> Data:
    rows = study.filler | {"generator": study.procedures["generator"]}
    return {
        name: {metric: score for metric, score in scores.items() if metric != "bigram_balanced"}
        for name, scores in rows.items()
    }


@table("NL58.position-not-merit")
def first_phrase_content(study: Study) -> Data:
    return {"as_written": study.procedures["first"]["content"], "shuffled": study.shuffled_content}


@table("NL66.rows")
def systems(study: Study) -> Data:
    return study.systems


@table("NL72.any-order")
def system_rankings(study: Study) -> Data:
    return {metric: ranking(study.systems, metric) for metric in METRICS}


@table("NL70.token")
def baselines(study: Study) -> Data:
    best = {metric: max(row[metric] for row in study.systems.values()) for metric in METRICS}
    return {
        metric: {"baseline": baseline, "best": best[metric], "difference": best[metric] - baseline}
        for metric, baseline in study.baselines.items()
    }


@table("NL63.phrase-rate")
def learned_phrase_rates(study: Study) -> Data:
    return phrase_rates(study.fiction, study.train)


@table("NL71.word-rate")
def learned_word_rates(study: Study) -> Data:
    return word_rates(study.fiction, study.train)


@table("NL60.smaller-count")
def procedure_counts(study: Study) -> Data:
    """The integers behind lesson 1's scores, summed over the held-out notes."""
    lengths = summary_lengths(study)

    def matched(procedure: str, n: int) -> int:
        """A note's recall, times the number of n-grams in its summary."""
        pairs = zip(study.overlaps(procedure, n), lengths, strict=True)
        return sum(round(scores["recall"] * (length - n + 1)) for scores, length in pairs)

    return {
        procedure: {
            "tokens": sum(len(study.impl.tokenize(text)) for text in candidates),
            "matched_tokens": matched(procedure, 1),
            "matched_bigrams": matched(procedure, 2),
            "recall_below_one": sum(scores["recall"] < 1 for scores in study.overlaps(procedure)),
            "content_passes": sum(study.content_checks(candidates)),
        }
        for procedure, candidates in study.summaries.items()
    }


@table("NL67.pooled")
def system_counts(study: Study) -> Data:
    """The integers behind lesson 2's scores, summed over the held-out notes."""
    gold = entities(study.gold)
    return {
        name: {
            "marked_tokens": marks(rows),
            "right_tokens": round(study.systems[name]["token"] * sum(map(len, rows))),
            "spans": sum(len(study.impl.spans(row)) for row in rows),
            "gold_spans": len(gold),
            "hits": len(gold & entities(rows)),
            "right_documents": sum(
                study.impl.document_kind(row, study.majority) == kind
                for row, kind in zip(rows, study.kinds, strict=True)
            ),
        }
        for name, rows in study.rows.items()
    }


def all_tables(study: Study) -> Data:
    return {name: table.build(study) for name, table in TABLES.items()}


def printed_rankings(study: Study) -> Data:
    """As the lessons print them, where a tie looks like a lead."""
    first = {metric: ", ".join(order(study.procedures, metric)) for metric in SUMMARY_METRICS}
    second = {metric: ", ".join(order(study.systems, metric)) for metric in METRICS}
    return first | second


def dumbest(study: Study) -> Data:
    """What the token and the document baseline always answer."""
    return {"token": commonest_label(study.train_gold), "document": study.majority}


def prose(study: Study) -> Data:
    """The numbers in the lessons' sentences that are in none of their tables."""
    entity = {system: scores["entity"] for system, scores in study.systems.items()}
    return {
        "b_behind_a": entity["A"] - entity["B"],
        "best_ahead_of_d": max(entity.values()) - entity["D"],
        "spans_that_c_misses": len(entities(study.gold) - entities(study.rows["C"])),
    }


# What can appear under [tables] in figures.toml.
PRINTED = TABLES | {
    "printed_rankings": Table("NL66.rows", printed_rankings),
    "prose": Table("NL67.pooled", prose),
    "dumbest": Table("NL70.document", dumbest),
}

# The lessons print these whole, so figures.toml must have every cell of them.
PRINTED_WHOLE = (
    "sample_notes",
    "training_labels",
    "procedures",
    "filler",
    "systems",
    "baselines",
    "printed_rankings",
)
