"""Generated input finds keys that take two things for one: of a cache, and of an n-gram."""

import json
from functools import reduce
from types import SimpleNamespace

import pytest

import nlref
from nlref.counting import matches, ratio
from nlspec.contract.operations import Variant
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.module import Module
from nlspec.tool.core.pages import main_rule

from .measures import result_of

BY_ID = {check.id: check for check in all_checks()}


def status(variant, family, function):
    target = Module(SimpleNamespace(**{variant.operation: function}))
    return result_of(target, BY_ID[f"{main_rule(variant)}/{family}"]).status


@pytest.mark.parametrize(
    "name",
    ["corpus", "summarize generator", "label_tokens B", "label_tokens D", "baselines"],
    ids=str,
)
def test_a_cache_whose_key_has_the_kinds_as_a_set(name):
    variant, kept = Variant(*name.split()), {}

    def cached(fiction, **others):
        key = json.dumps([fiction | {"kinds": sorted(map(str, fiction["kinds"]))}, others])
        return kept.setdefault(key, getattr(nlref, variant.operation)(fiction, **others))

    assert status(variant, "after-a-twin", cached) == "fail"


@pytest.mark.parametrize("base", [31, 131, 257])
@pytest.mark.parametrize("least_n", [2, 3])
@pytest.mark.parametrize("numbering", ["candidate first", "reference first", "by its letters"])
def test_n_grams_packed_by_a_rolling_hash(base, least_n, numbering):
    def rolled(numbers):
        return reduce(lambda key, number: (key * base + number) % (2**61 - 1), numbers, 0)

    def overlap(candidate, reference, n):
        if n < least_n:
            return nlref.overlap(candidate, reference, n)
        texts = [nlref.tokenize(candidate), nlref.tokenize(reference)]
        met = dict.fromkeys(
            texts[1] + texts[0] if "reference" in numbering else texts[0] + texts[1]
        )
        ids = {word: number for number, word in enumerate(met, 1)}
        if "letters" in numbering:
            ids = {word: ord(word) if len(word) == 1 else 10**9 * ids[word] ** 5 for word in ids}
        found, wanted = (
            [rolled(ids[x] for x in text[i : i + n]) for i in range(len(text) - n + 1)]
            for text in texts
        )
        hits = matches(found, wanted)
        return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}

    assert status(Variant("overlap"), "many-different", overlap) == "fail"
