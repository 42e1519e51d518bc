"""What the lessons conclude, as predicates that give their evidence."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from nlref import overlap, spans
from nlref.counting import ratio

from .ranking import level, order, place, ranking, sole_winner
from .study import METRICS, Scores, Study
from .tables import SUMMARY_METRICS, held_out, marks

Judgement = tuple[bool, str]  # whether the claim holds, and the evidence
Predicate = Callable[[Study], Judgement]


@dataclass(frozen=True)
class Claim:
    """A law holds on every valid fiction. Any other claim may be true of one corpus alone."""

    id: str
    rule: str
    sentence: str
    law: bool
    judge: Predicate


CLAIMS: dict[str, Claim] = {}


def claim(rule: str, sentence: str, law: bool = False) -> Callable[[Predicate], Predicate]:
    def register(judge: Predicate) -> Predicate:
        name = judge.__name__.replace("_", "-")
        CLAIMS[name] = Claim(name, rule, sentence, law, judge)
        return judge

    return register


def column(scores: Scores, metric: str) -> list[float]:
    return [level(row[metric]) for row in scores.values()]


def figures(values: list[float]) -> str:
    return ", ".join(f"{value:.4f}" for value in values)


def leads(study: Study, system: str, metric: str) -> Judgement:
    scores = study.systems
    evidence = ", ".join(f"{name} {scores[name][metric]:.4f}" for name in order(scores, metric))
    return sole_winner(scores, metric) == system, evidence


def all_differ(scores: Scores, metrics: tuple[str, ...]) -> Judgement:
    different = len({order(scores, metric) for metric in metrics})
    return different == len(metrics), f"{different} different among {len(metrics)} rankings"


@claim("NL61.recall-is-free", "The copy's 1-gram recall is 1 on every note.", law=True)
def copy_recall_is_one(study: Study) -> Judgement:
    below = sum(scores["recall"] < 1 for scores in study.overlaps("copy"))
    return below == 0, f"below 1 on {below} of {len(study.held_out)} notes"


@claim(
    "NL61.recall-is-free",
    "Any filler leaves the copy's recall at 1 and lowers its precision.",
    law=True,
)
def filler_is_free(study: Study) -> Judgement:
    recalls, precisions = column(study.filler, "recall"), column(study.filler, "precision")
    holds = min(recalls) == 1 and all(more < less for less, more in pairwise(precisions))
    return holds, f"least recall {min(recalls):.4f}; precision {figures(precisions)}"


@claim("NL62.content-score", "Filler leaves the content score alone.")
def filler_keeps_content(study: Study) -> Judgement:
    contents = column(study.filler, "content")
    return len(set(contents)) == 1, f"content {figures(contents)}"


@claim("NL61.copy", "The copy is third on precision and on the balanced form.")
def copy_third(study: Study) -> Judgement:
    places = [place(study.procedures, metric, "copy") for metric in ("precision", "balanced")]
    return places == [3, 3], "place {} on precision, {} on balanced".format(*places)


@claim("NL59.balanced-of-means", "Recall, balanced and content rank the procedures three ways.")
def three_rankings(study: Study) -> Judgement:
    return all_differ(study.procedures, SUMMARY_METRICS)


@claim("NL58.position-not-merit", "First phrase always passes the content check.")
def first_content_is_one(study: Study) -> Judgement:
    content = study.procedures["first"]["content"]
    return content == 1, f"{content:.4f}, and {study.shuffled_content:.4f} with phrases shuffled"


@claim("NL62.content-score", "The generator is second on content and last on the balanced form.")
def generator_unseen(study: Study) -> Judgement:
    places = [place(study.procedures, metric, "generator") for metric in ("content", "balanced")]
    return places == [2, 4], "place {} on content, {} on balanced".format(*places)


@claim("NL59.n-grams", "Every procedure scores lower on 2-grams.")
def bigrams_lower(study: Study) -> Judgement:
    falls = [level(row["balanced"] - row["bigram_balanced"]) for row in study.procedures.values()]
    return min(falls) > 0, f"lower by {figures(falls)}"


@claim("NL59.n-grams", "The generator's 1-gram score is 5.5 to 6.5 times its 2-gram score.")
def sixfold(study: Study) -> Judgement:
    words, bigrams = (study.procedures["generator"][m] for m in ("balanced", "bigram_balanced"))
    times = level(ratio(words, bigrams))
    return 5.5 <= times <= 6.5, f"{words:.4f} to {bigrams:.4f}" + f": {times:.2f} times" * (
        times > 0
    )


@claim("NL63.selector", "The selector fails content on 20% to 30% of the notes.")
def one_in_four(study: Study) -> Judgement:
    notes = len(study.held_out)
    failed = notes - round(study.procedures["selector"]["content"] * notes)
    return 2 * notes <= 10 * failed <= 3 * notes, f"{failed} of {notes}"


@claim("NL57.own-phrases", "Mean summary length over mean note length is 0.55 to 0.65.")
def three_fifths(study: Study) -> Judgement:
    summary, note = map(held_out(study).__getitem__, ("summary_length", "note_length"))
    return 0.55 <= level(
        summary / note
    ) <= 0.65, f"{summary:.2f} / {note:.2f} = {summary / note:.3f}"


@claim("NL66.token-accuracy", "B alone is first on tokens.")
def b_leads_tokens(study: Study) -> Judgement:
    return leads(study, "B", "token")


@claim("NL67.pooled", "A alone is first on entities.")
def a_leads_entities(study: Study) -> Judgement:
    return leads(study, "A", "entity")


@claim("NL68.accuracy", "C marks the fewest tokens and gets 1 on documents.")
def c_leads_documents(study: Study) -> Judgement:
    marked = {system: marks(rows) for system, rows in study.rows.items()}
    own, score = marked.pop("C"), study.systems["C"]["document"]
    others = min(marked.values())
    return own < others and score == 1, f"{own} tokens, others {others} or more; {score:.4f}"


@claim("NL69.bags", "D alone is first on overlap.")
def d_leads_overlap(study: Study) -> Judgement:
    return leads(study, "D", "overlap")


@claim("NL70.token", "D is below the token baseline.")
def d_below_baseline(study: Study) -> Judgement:
    score, baseline = study.systems["D"]["token"], study.baselines["token"]
    return level(score) < level(baseline), f"D {score:.4f}, baseline {baseline:.4f}"


@claim("NL66.rows", "The four metrics rank the systems four ways (ties in table order).")
def four_rankings(study: Study) -> Judgement:
    return all_differ(study.systems, METRICS)


@claim("NL66.rows", "Each metric has a sole winner, and they are four different systems.")
def four_winners(study: Study) -> Judgement:
    winners = {sole_winner(study.systems, metric) for metric in METRICS} - {None}
    tops = (f"{metric} {ranking(study.systems, metric).split(' > ')[0]}" for metric in METRICS)
    return len(winners) == len(METRICS), ", ".join(tops)


@claim("NL70.overlap", "The overlap baseline is 1, so no system can pass it.", law=True)
def no_headroom(study: Study) -> Judgement:
    baseline, best = study.baselines["overlap"], max(column(study.systems, "overlap"))
    return baseline == 1 and best <= baseline, f"baseline {baseline:.4f}, best {best:.4f}"


@claim("NL70.document", "The four baselines are four different numbers.")
def four_baselines(study: Study) -> Judgement:
    values = [level(value) for value in study.baselines.values()]
    return len(set(values)) == len(values), figures(values)


@claim("NL70.entity", "Even D beats the entity baseline of 0, so D is the more honest one.")
def entity_baseline_is_free(study: Study) -> Judgement:
    score, baseline = study.systems["D"]["entity"], study.baselines["entity"]
    return score > baseline, f"D {score:.4f}, baseline {baseline:.4f}"


def misses_of_c(study: Study) -> tuple[list[bool], list[bool]]:
    """For each note, which has one gold span: does C miss it, and has it several phrases?"""
    missed = [spans(a) != spans(b) for a, b in zip(study.gold, study.rows["C"], strict=True)]
    return missed, ["," in note["summary"] for note in study.held_out]


@claim("NL72.c-marks-the-first", "C misses a gold span exactly when it has more than one phrase.")
def c_misses_long_spans(study: Study) -> Judgement:
    missed, long = misses_of_c(study)
    return missed == long, f"{sum(missed)} missed, {sum(long)} of more than one phrase"


@claim("NL59.n-grams", "'muhur izi var' and 'var izi muhur' share every 1-gram and no 2-gram.")
def order_matters(study: Study) -> Judgement:
    words, bigrams = ([*overlap("muhur izi var", "var izi muhur", n).values()] for n in (1, 2))
    return words == [1, 1] and bigrams == [0, 0], f"{figures(words)} and {figures(bigrams)}"


def judge_all(study: Study) -> dict[str, Judgement]:
    return {name: claim.judge(study) for name, claim in CLAIMS.items()}
