"""Mistakes that the catalogue lacks are rejected, and the finding leads to their cause."""

import sys
import textwrap
from collections import Counter

import pytest

from nlspec.contract.operations import Variant
from nlspec.inputs.families import ties_of
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.altered import AlteredReference
from tests.helpers import check, command_for, save
from tests.measures import runner_for

PRELUDE = """
import random, struct, unicodedata
import nlref
from nlref.validity import checked

def each(rows, change):
    return [[change(label) for label in row] for row in rows]

def marks(labels):
    return [label for label in labels if label != "none"]

def tied(labels):
    most = max(map(labels.count, marks(labels)), default=0)
    return [label for label in dict.fromkeys(marks(labels)) if labels.count(label) == most]
"""


def checked_source(folder, source, only):
    save(folder / "impl.py", PRELUDE + textwrap.dedent(source))
    done = check(folder, "impl.py", f"--only={only}")
    assert (done.returncode, done.report["verdict"]) == (1, "fails"), done.text
    done.causes = [finding for finding in done.report["findings"] if finding["cause"]]
    done.flat = " ".join(done.stdout.split())
    return done


# For each: the operation, its source, the rule to be blamed, and what the report must say.
UNKNOWN = {
    "label cut at its first hyphen": (
        "entity_scores",
        """
        def entity_scores(gold, predicted):
            cut = lambda label: label.split("-")[0]
            return nlref.entity_scores(each(gold, cut), each(predicted, cut))
        """,
        "NL67.whole-labels",
        'gold=[["per"]], predicted=[["per-B"]]',
    ),
    "a pair of label ids in one byte": (
        "token_accuracy",
        """
        def token_accuracy(gold, predicted):
            pairs = [pair for rows in zip(gold, predicted) for pair in zip(*rows)]
            ids = {label: i for i, label in enumerate(sorted({x for pair in pairs for x in pair}))}
            cells = [(ids[a] * len(ids) + ids[b]) % 256 for a, b in pairs]
            return sum(cell % (len(ids) + 1) == 0 for cell in cells) / len(cells)
        """,
        "NL66.token-accuracy",
        "right up to 16 different labels, wrong from 17",
    ),
    "labels cut to 32 characters": (
        "document_kind",
        """
        def document_kind(labels, fallback):
            return nlref.document_kind([label[:32] for label in labels], fallback)
        """,
        "NL68.most-tokens",
        "right up to 32 characters in a string, wrong from 33",
    ),
    "an n-gram in 64 bits": (
        "overlap",
        """
        from nlref.counting import matches, ratio
        def overlap(candidate, reference, n):
            if not 4 < n < 100:
                return nlref.overlap(candidate, reference, n)
            found, wanted = (
                [tuple(t[i + n - 4 : i + n]) for i in range(len(t) - n + 1)]
                for t in map(nlref.tokenize, (candidate, reference))
            )
            hits = matches(found, wanted)
            return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}
        """,
        "NL59.n-grams",
        "right up to n = 4, wrong from 5",
    ),
    "words in 2^20 buckets": (
        "overlap",
        """
        import zlib
        def overlap(candidate, reference, n):
            hashed = lambda text: " ".join(
                str(zlib.crc32(word.encode()) % 2**20) for word in nlref.tokenize(text)
            )
            return nlref.overlap(hashed(candidate), hashed(reference), n)
        """,
        "NL59.whole-tokens",
        'overlap(candidate="plumless", reference="buckeroo", n=1)',
    ),
    "positions in 10 bits": (
        "entity_scores",
        """
        def entity_scores(gold, predicted):
            wanted, found = (
                {(i, a << 10 | b, x) for i, row in enumerate(rows) for a, b, x in nlref.spans(row)}
                for rows in (gold, predicted)
            )
            hits = len(wanted & found)
            sides = {"precision": hits / (len(found) or 1), "recall": hits / (len(wanted) or 1)}
            return sides | {"balanced": nlref.balanced(**sides)}
        """,
        "NL67.pooled",
        "right up to 1024 items in gold[], wrong from 1025",
    ),
    "invisible characters dropped": (
        "tokenize",
        """
        def tokenize(text):
            return nlref.tokenize("".join(c for c in text if unicodedata.category(c) != "Cf"))
        """,
        "NL59.any-script",
        "\\u",
    ),
    "a sort that is stable up to 12 items": (
        "document_kind",
        """
        def document_kind(labels, fallback):
            if len(set(marks(labels))) > 12:
                return tied(labels)[-1]
            return nlref.document_kind(labels, fallback)
        """,
        "NL68.tie",
        "right up to 12 different labels, wrong from 13",
    ),
    "rows cut at 128": (
        "token_accuracy",
        """
        def token_accuracy(gold, predicted):
            return nlref.token_accuracy([r[:128] for r in gold], [r[:128] for r in predicted])
        """,
        "NL66.pooled",
        'predicted=[["y" x 128, "x"]]',
    ),
    "a last batch dropped": (
        "document_accuracy",
        """
        def document_accuracy(kinds, predicted, fallback):
            kept = len(kinds) // 64 * 64 or len(kinds)
            return nlref.document_accuracy(kinds[:kept], predicted[:kept], fallback)
        """,
        "NL68.accuracy",
        "right up to 64 items in kinds, wrong from 65",
    ),
    "a summary that keeps phrases by their first word": (
        "corpus",
        """
        def corpus(fiction):
            drawn, kinds = nlref.corpus(fiction), checked(fiction).kind_named
            for note in drawn["train"] + drawn["held_out"]:
                own = kinds[note["kind"]].phrases
                kept = [p for p in note["phrases"] if p in own or f"{p} " in "|".join(own)]
                note["summary"] = ", ".join(kept)
            return drawn
        """,
        "NL57.own-phrases",
        "summary: expected",
    ),
}


@pytest.mark.parametrize("name", UNKNOWN)
@pytest.mark.slow
def test_an_unknown_mistake_is_rejected_under_its_rule_with_what_decides(tmp_path, name):
    operation, source, rule, said = UNKNOWN[name]
    done = checked_source(tmp_path, source, operation)
    assert [finding["rule"] for finding in done.causes] == [rule], done.stdout
    assert said in done.flat and done.report["diagnoses"] == [], done.stdout
    assert "keeps state" not in done.flat and "answers vary" not in done.flat


def test_look_alike_strings_are_escaped(tmp_path):
    source = "tokenize = lambda text: nlref.tokenize(unicodedata.normalize('NFC', text))"
    assert 'expected "e\\u0301", got "\\u00e9"' in checked_source(tmp_path, source, "tokenize").flat


@pytest.mark.slow
def test_a_tokenizer_of_its_own_does_not_fail_clipping(tmp_path):
    source = """
        import re
        def overlap(candidate, reference, n):
            words = lambda text: " ".join(re.findall(r"\\w+", text))
            return nlref.overlap(words(candidate), words(reference), n)
    """
    report = checked_source(tmp_path, source, "overlap").report
    assert (report["notes"]["NL59"], report["notes"]["NL60"]) == ("fail", "pass")
    assert "NL60" not in {finding["note"] for finding in report["findings"]}


VARYING = {
    "each call": "pick = random.choice",
    "one call in ten": "pick = lambda tie: tie[-1] if random.random() < 0.1 else tie[0]",
    "the order of a set": "pick = lambda tie: next(iter(set(tie)))",
    "one process in ten": """
        import pathlib
        starts = pathlib.Path("starts")
        with starts.open("a") as file:
            file.write(".")
        unlucky = starts.stat().st_size % 10 == 0
        pick = lambda tie: tie[-1] if unlucky else tie[0]
    """,
}


@pytest.mark.parametrize("name", VARYING)
@pytest.mark.slow
def test_answers_that_vary_are_caught_and_are_not_called_state(tmp_path, name):
    source = textwrap.dedent(VARYING[name])
    source += "\ndocument_kind = lambda labels, fallback: pick(tied(labels) or [fallback])"
    done = checked_source(tmp_path, source, "document_kind")
    assert "Its answers vary" in done.flat and "keeps state" not in done.flat, done.stdout
    assert done.causes[0]["varies"] and not done.causes[0]["keeps_state"]
    assert (done.causes[0]["rule"], done.report["diagnoses"]) == ("NL68.tie", [])


def test_a_tie_is_asked_so_often_that_one_slip_in_ten_seldom_gets_through():
    """Less than one run in a thousand, both within a process and from process to process."""

    class Counting(AlteredReference):
        def reset(self):
            processes.append(Counter())
            super().reset()

        def ask(self, request):
            processes[-1][request.params] += 1
            return super().ask(request)

    processes = []
    run = runner_for(Counting())
    by_id = {check.id: check for check in all_checks()}
    run.perform(by_id["NL68.most-tokens/asked-again"])
    [asked] = processes
    assert 0.9 ** min(asked[tie.params] for tie in ties_of(Variant("document_kind"))) < 1 / 1000
    run.perform(by_id["NL68.most-tokens/ties-in-fresh-processes"])
    assert 0.9 ** sum(bool(asked) for asked in processes[1:]) < 1 / 1000


def test_a_vote_cached_by_its_sorted_phrases_is_state_and_no_known_mistake(tmp_path):
    source = """
        def summarize(fiction, procedure, train, notes, kept={}):
            answers = nlref.summarize(fiction, procedure, train, notes)
            if procedure != "generator":
                return answers
            keys = [repr([fiction, train, sorted(phrases)]) for phrases in notes]
            found = [kept.get(key, answer) for key, answer in zip(keys, answers)]
            kept.update(zip(keys, found))
            return found
    """
    done = checked_source(tmp_path, source, "NL63.generator/after-a-twin")
    assert done.causes[0]["keeps_state"]
    assert done.report["diagnoses"] == [] and "answers vary" not in done.flat


@pytest.mark.slow
def test_a_cache_with_a_weak_key_is_shown_with_the_call_that_spoils_it(tmp_path):
    source = """
        def spans(labels, kept={}):
            key = repr(labels) if len(labels) < 150 else repr([len(labels), labels[:20]])
            return kept.setdefault(key, nlref.spans(labels))
    """
    done = checked_source(tmp_path, source, "spans")
    assert "it keeps state" in done.flat and "  after     spans(" in done.stdout
    assert done.causes[0]["keeps_state"] and not done.causes[0]["varies"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("operation", "change", "hint"),
    [
        ("tokenize", "answer or None", "An empty list is written as []"),
        ("tokenize", "answer[0] if len(answer) == 1 else answer", "A list of one item"),
        ("overlap", "{k.title(): v for k, v in answer.items()}", 'Spell it "precision"'),
        ("entity_scores", "{k: v for k, v in answer.items() if v}", "as Go's omitempty does"),
        ("token_accuracy", "round(answer, 6)", "rounded to 6 digits"),
        ("token_accuracy", "struct.unpack('f', struct.pack('f', answer))[0]", "as a float32 is"),
        ("token_accuracy", "str(answer)", "The number is in quotes"),
        ("content_ok", "int(answer)", "write true or false"),
    ],
)
def test_a_slip_of_encoding_gets_a_hint(tmp_path, operation, change, hint):
    source = f"""
        def {operation}(**arguments):
            answer = nlref.{operation}(**arguments)
            return {change}
    """
    save(tmp_path / "impl.py", PRELUDE + textwrap.dedent(source))
    assert hint in " ".join(
        check(tmp_path, "impl.py", "--quick", "--only", operation).stdout.split()
    )


PROGRAM = """
import json, sys
import nlref
for line in sys.stdin.buffer:
    text = line.decode()
    {reading}
    request = json.loads(text)
    reply = {{"jsonrpc": "2.0", "id": request["id"]}}
    try:
        reply["result"] = getattr(nlref, request["method"])(**request["params"])
    except ValueError:
        reply["error"] = {{"code": -32602, "message": "refused"}}
    {writing}
    print(json.dumps(reply), flush=True)
"""


def program(folder, *flags, reading="", writing=""):
    path = save(folder / "program.py", PROGRAM.format(reading=reading, writing=writing))
    done = check(folder, "--cmd", command_for(sys.executable, path), "--quick", *flags)
    done.flat = " ".join(done.stdout.split())
    return done


@pytest.mark.slow
def test_a_small_line_buffer_is_one_cause(tmp_path):
    done = program(tmp_path, reading="if len(line) > 65536: sys.exit(0)")
    assert "stops at requests above 64 KB" in done.flat
    assert len(done.report["look_first"]) == 1


def test_input_read_as_windows_1252_is_one_cause(tmp_path):
    done = program(tmp_path, reading="text = line.decode('cp1252', 'replace')")
    assert "does not read its standard input as UTF-8" in done.flat
    assert len(done.report["look_first"]) == 1


@pytest.mark.parametrize(
    ("writing", "said"),
    [
        (
            "reply = {'id': None, 'error': {'code': -32700, 'message': 'Bad token'}}",
            "could not read the request: Bad token",
        ),
        ("del reply['id']", 'left "id" out of its reply'),
        ("reply = {k: v for k, v in reply.items() if v}", 'left "result" out of its reply'),
        ("reply['Result'] = reply.pop('result')", 'the key "Result" where a reply has "result"'),
        (
            "reply['error'] = {'code': -32000, 'message': 'Server error', 'data': {'type': 'Oops'}}"
            "; del reply['result']",
            'Server error: {"type": "Oops"}',
        ),
        (
            "sys.exit('panic: index out of range\\n' + '\\tmain.go:12\\n' * 5000)",
            "| panic: index out of range | main.go:12",
        ),
    ],
)
def test_what_is_wrong_with_a_reply_is_named(tmp_path, writing, said):
    assert said in program(tmp_path, "--only=balanced", writing=writing).flat


def test_refusing_everything_passes_no_refusal(tmp_path):
    misnamed = "reply.pop('result', 0); reply['error'] = {'code': -32602, 'message': 'Bad params'}"
    done = program(tmp_path, "--only=balanced", "--strict", writing=misnamed)
    assert set(done.report["checks"].values()) == {"fail"}
    assert "They come by name: precision, recall." in done.flat
