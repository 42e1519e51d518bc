"""rouge (by pltrdy) as it comes."""

from rouge import Rouge


def overlap(candidate, reference, n):
    if n > 5:
        raise NotImplementedError("rouge offers rouge-1 to rouge-5")
    [scores] = Rouge(metrics=[f"rouge-{n}"]).get_scores(candidate, reference)
    return {"precision": scores[f"rouge-{n}"]["p"], "recall": scores[f"rouge-{n}"]["r"]}
