"""Texts of small files that the tests of several folders save."""

UNCLIPPED = """
    from nlref import tokenize
    from nlref.text import ngrams

    def overlap(candidate, reference, n):
        found, wanted = ngrams(tokenize(candidate), n), ngrams(tokenize(reference), n)
        matched = sum(gram in wanted for gram in found)
        return {"precision": matched / (len(found) or 1), "recall": matched / (len(wanted) or 1)}
"""
RAISING = "def overlap(**_):\n    raise KeyError"  # which is much quicker to diagnose
OWN_TESTS = "def test_right():\n    pass\ndef test_wrong():\n    assert 1 == 2\n"
HASH_ORDER = """
    def document_kind(labels, fallback):
        marks = [label for label in labels if label != "none"]
        return max(set(marks), key=marks.count) if marks else fallback
"""
IN_FLOAT32 = """
    import struct
    import nlref

    def single(scores):
        return {key: struct.unpack("f", struct.pack("f", x))[0] for key, x in scores.items()}

    def overlap(candidate, reference, n):
        return single(nlref.overlap(candidate, reference, n))
"""
# It takes the empty label as unmarked, which fails one worked case and one generated check.
EMPTY_IS_UNMARKED = """\
import nlref
def spans(labels):
    return nlref.spans([label or "none" for label in labels])
"""
CASEFOLD = """
    import nlref
    from nlref import *
    nlref.tokenize.__code__ = (
        lambda text: [x for piece in text.casefold().split() if (x := piece.strip(","))]
    ).__code__
"""
