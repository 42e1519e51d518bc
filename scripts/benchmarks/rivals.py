"""What a user of rouge-score or seqeval would write: `rivals.py TASK GOLD SYSTEM...`."""

import json
import sys
from pathlib import Path


def summaries(reference, *systems):
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"])
    references = reference.splitlines()
    for text in systems:
        scores = list(map(scorer.score, references, text.splitlines()))
        yield sum(score["rougeL"].fmeasure for score in scores) / len(scores)


def labels(*files):
    from seqeval.metrics import f1_score

    gold, *systems = (
        [[line.split()[-1] for line in block.split("\n")] for block in text.strip().split("\n\n")]
        for text in files
    )
    return [f1_score(gold, rows) for rows in systems]


if __name__ == "__main__":
    task, *names = sys.argv[1:]
    texts = [Path(name).read_text("utf-8") for name in names]
    print(json.dumps(list({"summaries": summaries, "labels": labels}[task](*texts))))
