"""The command gives the lessons' own numbers, and those published for real data."""

import json
import re
import shlex

import pytest

from nlspec.tool.author.figures import figures
from nlspec.tool.scoring.report import report_text
from nlspec.tool.scoring.summaries import SummaryScorer
from nlspec.tool.scoring.words import tokenized
from tests.helpers import ROOT, handed, heavy_imports, nlspec, save

pytestmark = [heavy_imports, pytest.mark.usefixtures("all_resamples")]


def score(folder, *arguments):
    done = nlspec("score", *arguments, "--format=json", cwd=folder)
    done.result = json.loads(done.stdout)
    return done


def four(*values):
    return [f"{value:.4f}".removesuffix(".0000") for value in values]


def test_the_example_gives_the_lessons_figures(tmp_path):
    hints = nlspec("init", "example", cwd=tmp_path).stdout.splitlines()[1:]
    labels, summaries = (score(tmp_path, *shlex.split(hint)[2:]).result for hint in hints)
    printed = figures()["tables"]
    for table, result, suffix in (("systems", labels, "conll"), ("procedures", summaries, "txt")):
        for name, row in printed[table].items():
            scores = result["systems"][f"{name}.{suffix}"]
            for metric in row.keys() - {"content"}:
                assert f"{scores[metric]:.{-row[metric].as_tuple().exponent}f}" == str(row[metric])
    for metric, row in printed["baselines"].items():
        assert four(labels["baselines"][metric]) == four(row["baseline"])
        ranked = [name[0] for group in labels["rankings"][metric] for name in group]
        assert ", ".join(ranked) == printed["printed_rankings"][metric]


def test_the_example_replaces_nothing(tmp_path):
    mine = save(tmp_path / "example/source.txt", "mine")
    assert nlspec("init", "example", cwd=tmp_path).returncode == 2
    assert [path.read_text() for path in mine.parent.iterdir()] == ["mine"]


def published_rows(columns):
    """The rows of the table that has so many columns, in the data's own README."""
    text = (handed("NLSPEC_REAL") / "README.md").read_text("utf-8")
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    return [row for row in rows if len(row) == columns][1:]


def require_one_screen(result):
    lines = report_text(result, "text").splitlines()
    assert len(lines) <= 50 and max(map(len, lines)) <= 100


def test_wnut_17():
    folder = handed("NLSPEC_REAL") / "wnut17"
    # The report repeats each path, so its length would depend on an absolute one.
    systems = sorted(path.relative_to(folder) for path in (folder / "submissions").iterdir())
    files = ["emerging.test.annotated", *systems, "--allow-mismatch"]
    done = score(folder, "labels", *files, "--train=wnut17train.conll")
    lenient, strict = done.result, score(folder, "labels", *files, "--strict").result
    rows = published_rows(6)
    assert len(rows) == 8
    for name, *printed in rows:
        scores, strictly = (
            result["systems"].get(name, result["dumb_procedures"]["(mark nothing)"])
            for result in (lenient, strict)
        )
        others = [scores[metric] for metric in ("entity_precision", "entity_recall", "token")]
        assert four(scores["entity"], strictly["entity"], *others) == printed
    assert list(lenient["size"].values()) == [1287, 23394, 1079, 689]
    [warning] = done.stderr.splitlines()
    assert "mic-cis.txt:2 has the token 'get'" in warning and "differ: 1,283" in warning
    leads = [lead for lead in lenient["leads"]["entity"] if lead["ahead"] == "uh_ritual"]
    assert [lead["may_be_luck"] for lead in leads[:6]] == [True] * 3 + [False] * 3
    macro = ["uh_ritual", "arcada", "spinningbytes.txt"]
    macros = four(*(lenient["systems"][name]["entity_macro"] for name in macro))
    assert macros == ["0.3158", "0.2946", "0.2698"]  # seqeval's
    assert lenient["rankings"]["entity_macro"][1] == ["arcada"]
    require_one_screen(lenient)

    manual = " ".join((ROOT / "docs/scoring.md").read_text("utf-8").split())
    said = re.search(r"`O` on every token gets ([\d.]+), and the best system ([\d.]+\d)", manual)
    best = max(scores["token"] for scores in lenient["systems"].values())
    assert list(said.groups()) == four(lenient["baselines"]["token"], best)


@pytest.mark.parametrize("stemmed", ["no", "yes"])
def test_dialogsum(stemmed):
    folder = handed("NLSPEC_REAL") / "dialogsum"
    data = "dialogsum.test.jsonl"
    command = ["summaries", "test_output.txt", f"--source={data}:dialogue"]
    command += ["--stem"] if stemmed == "yes" else []
    references = [f"--reference={data}:summary{n}" for n in (1, 2, 3)]
    results = [score(folder, *command, *references[:count]).result for count in (1, 3)]

    records = [json.loads(line) for line in (folder / data).read_text("utf-8").splitlines()]
    texts = {
        "test_output.txt": (folder / "test_output.txt").read_text("utf-8").splitlines(),
        "(copy the source)": [record["dialogue"] for record in records],
    }
    rows = [row for row in published_rows(8) if row[1] == stemmed]
    for name, (_, _, *printed) in zip(texts, rows, strict=True):
        one, three = ((result["systems"] | result["dumb_procedures"])[name] for result in results)
        files = [texts[name], [record["summary1"] for record in records]]
        (found, wanted), vocabulary = tokenized(files, "words", stemmed == "yes")
        recalls = SummaryScorer(wanted, [1] * 500, len(vocabulary)).rouge_n(found, 1)["recall"]
        means = [one[metric] for metric in ("recall", "precision", "f1", "bigram_f1")]
        assert four(*means, three["f1"], sum(recalls == 1)) == printed

    require_one_screen(results[0])
    if stemmed == "no":
        scores = results[0]["systems"] | results[0]["dumb_procedures"]
        assert four(*(scores[name]["lcs_f1"] for name in texts)) == ["0.3724", "0.1441"]  # theirs
        assert f"only {rows[1][-1]} of the 500" in (ROOT / "docs/claims.md").read_text("utf-8")
