"""Every table of a study, as nested dictionaries of plain values."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nlref.counting import mean
from nlref.fiction import NONE
from nlref.learning import Row, phrase_rates, word_rates
from nlref.metrics import entities
from nlref.refusals import paired

from .ranking import ranking
from .study import METRICS, PROCEDURES, Study

SUMMARY_METRICS = ("recall", "balanced", "content")  # the three that lesson 1 ranks by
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
    notes, tokens, marked = len(study.held_out), sum(map(len, study.tokens)), marks(study.gold)
    return {
        "notes": notes,
        "tokens": tokens,
        "marked": marked,
        "unmarked": tokens - marked,
        "note_length": tokens / notes,
        "summary_length": mean([len(study.ops.tokenize(n["summary"])) for n in study.held_out]),
    }


@table("NL65.own-kind")
def training_labels(study: Study) -> Data:
    counts = Counter(label for row in study.train_gold for label in row)
    return {label: counts[label] / counts.total() for label in [NONE, *study.fiction.kinds]}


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
    wanted = [len(study.ops.tokenize(note["summary"])) for note in study.held_out]

    def counts(procedure: str) -> Data:
        candidates = study.summaries[procedure]
        words, bigrams = ([s["recall"] for s in study.overlaps(procedure, n)] for n in (1, 2))
        return {
            "tokens": sum(len(study.ops.tokenize(text)) for text in candidates),
            "matched_tokens": sum(round(r * size) for r, size in paired(words, wanted)),
            "matched_bigrams": sum(round(r * (size - 1)) for r, size in paired(bigrams, wanted)),
            "recall_below_one": sum(recall < 1 for recall in words),
            "content_passes": sum(study.content_checks(candidates)),
        }

    return {procedure: counts(procedure) for procedure in PROCEDURES}


@table("NL67.pooled")
def system_counts(study: Study) -> Data:
    """The integers behind lesson 2's scores, summed over the held-out notes."""
    gold = entities(study.gold)
    return {
        name: {
            "marked_tokens": marks(rows),
            "right_tokens": round(study.systems[name]["token"] * sum(map(len, rows))),
            "spans": sum(len(study.ops.spans(row)) for row in rows),
            "gold_spans": len(gold),
            "hits": len(gold & entities(rows)),
            "right_documents": sum(
                study.ops.document_kind(row, study.majority) == kind
                for row, kind in zip(rows, study.kinds, strict=True)
            ),
        }
        for name, rows in study.rows.items()
    }


def all_tables(study: Study) -> Data:
    return {name: table.build(study) for name, table in TABLES.items()}
