"""rouge-score as it comes."""

from rouge_score import rouge_scorer, scoring, tokenizers


def tokenize(text):
    return tokenizers.DefaultTokenizer().tokenize(text)


def overlap(candidate, reference, n, tokenizer=None):
    if n > 9:
        raise NotImplementedError("rouge-score offers rouge1 to rouge9")
    scorer = rouge_scorer.RougeScorer([f"rouge{n}"], tokenizer=tokenizer)
    return scorer.score(reference, candidate)[f"rouge{n}"]._asdict()


def balanced(precision, recall):
    return scoring.fmeasure(precision, recall)
