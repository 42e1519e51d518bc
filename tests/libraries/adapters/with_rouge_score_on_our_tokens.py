"""rouge-score, given the reference's tokenizer through its own hook."""

import with_rouge_score

import nlref

balanced = with_rouge_score.balanced


def overlap(candidate, reference, n):
    return with_rouge_score.overlap(candidate, reference, n, tokenizer=nlref)
