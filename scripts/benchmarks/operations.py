"""The reference's `overlap` and `entity_scores` beside other libraries'."""

import random
import timeit

import fast_rouge
from rouge_score.rouge_scorer import RougeScorer
from seqeval.metrics import f1_score

import nlref
from nlref.counting import ratio
from nlspec.contract.compare import same
from nlspec.lessons.study import Study
from nlspec.tool.core.display import grid
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.libraries.adapters import with_nltk, with_seqeval

SCORER = RougeScorer(["rouge1", "rouge2"])
ROUNDS = 7


def list_removal(candidate, reference, n):
    found, wanted = (
        [tokens[i : i + n] for i in range(len(tokens) - n + 1)]
        for tokens in (nlref.tokenize(candidate), nlref.tokenize(reference))
    )
    unused = list(wanted)
    for gram in found:
        if gram in unused:
            unused.remove(gram)
    matched = len(wanted) - len(unused)
    return {"precision": ratio(matched, len(found)), "recall": ratio(matched, len(wanted))}


def twice(overlap):
    return lambda candidate, reference: [overlap(candidate, reference, n) for n in (1, 2)]


def at_once(score):
    """These libraries take the reference first, and score both n in one call."""

    def both(candidate, reference):
        scores = score(reference, candidate)
        return [
            {"precision": s.precision, "recall": s.recall}
            for s in (scores["rouge1"], scores["rouge2"])
        ]

    return both


OVERLAPS = {
    "nlref": twice(nlref.overlap),
    "rouge-score": at_once(SCORER.score),
    "rouge-rust": at_once(fast_rouge.score),
    "nltk": twice(with_nltk.overlap),
    "list removal": twice(list_removal),
}


def race(runs):
    """The reference's time, then each other's as a multiple of it. Rounds take turns."""
    answers = [run() for run in runs]
    assert all(same(answers[0], answer) for answer in answers), "the results differ"
    rounds = [[timeit.timeit(run, number=1) for run in runs] for _ in range(ROUNDS)]
    own, *others = map(min, zip(*rounds, strict=True))
    return [f"{own * 1000:.1f}", *(f"{other / own:.1f}" for other in others)]


def long_pairs(tokens, count):
    """Words of a vocabulary of 5,000, as frequent as Zipf's law makes them."""
    chance, words = random.Random(0), [f"w{rank}" for rank in range(1, 5001)]
    weights = [1 / rank for rank in range(1, 5001)]
    return [
        [" ".join(chance.choices(words, weights, k=tokens)) for _ in "cr"] for _ in range(count)
    ]


def table():
    study = Study(read_fiction(PUBLISHED))
    references = [note["summary"] for note in study.held_out]
    inputs = {
        "the lessons' pairs": [
            p for texts in study.summaries.values() for p in zip(texts, references, strict=True)
        ],
        "40 pairs of 500 tokens": long_pairs(500, 40),
        "4 pairs of 5,000 tokens": long_pairs(5000, 4),
    }
    rows = [
        [
            name,
            *race(
                [lambda f=f, pairs=pairs: [f(*pair) for pair in pairs] for f in OVERLAPS.values()]
            ),
        ]
        for name, pairs in inputs.items()
    ]
    gold, *systems = ([*map(with_seqeval.bio, side)] for side in (study.gold, *study.rows.values()))
    entities = race(
        [
            lambda: [
                nlref.entity_scores(study.gold, rows)["balanced"] for rows in study.rows.values()
            ],
            lambda: [float(f1_score(gold, tags)) for tags in systems],
        ]
    )
    return "\n\n".join(
        [
            grid(
                [
                    "overlap, n = 1 and 2",
                    "nlref, ms",
                    *(f"{name}, times" for name in [*OVERLAPS][1:]),
                ],
                rows,
                "markdown",
            ),
            grid(
                ["entity scores", "nlref, ms", "seqeval, times"],
                [["the four systems", *entities]],
                "markdown",
            ),
        ]
    )
