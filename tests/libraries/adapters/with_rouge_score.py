"""rouge-score as it comes."""

from rouge_score import rouge_scorer, scoring, tokenizers


def tokenize(text):
    return tokenizers.DefaultTokenizer().tokenize(text)


def overlap(candidate, reference, n, tokenizer=None):
    if n > 9:  # its scorer takes only the names rouge1 to rouge9, so call what that calls
        split = tokenizer.tokenize if tokenizer else tokenize
        counts = (rouge_scorer._create_ngrams(split(text), n) for text in (reference, candidate))
        return rouge_scorer._score_ngrams(*counts)._asdict()
    scorer = rouge_scorer.RougeScorer([f"rouge{n}"], tokenizer=tokenizer)
    return scorer.score(reference, candidate)[f"rouge{n}"]._asdict()


def balanced(precision, recall):
    return scoring.fmeasure(precision, recall)
