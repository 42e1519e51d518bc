"""rouge-score, given the reference's tokenizer through its own hook."""

import nlref

from . import with_rouge_score

balanced = with_rouge_score.balanced


def overlap(candidate, reference, n):
    return with_rouge_score.overlap(candidate, reference, n, tokenizer=nlref)
