"""What the report of `nlspec score` says, and that a file's name stays text in it."""

import pytest

from nlspec.scoring import score_labels, score_summaries
from nlspec.tool.scoring.conclusions import conclusions
from nlspec.tool.scoring.report import ranking, report_text
from tests.helpers import nlspec, save

from .helpers import score

GOLD = [["B-x", "I-x", "O", "O", "O"]] * 40


def test_a_lead_from_one_sentence_may_be_luck_and_one_from_all_is_not():
    nothing = [["O"] * 5] * 40
    result = score_labels(GOLD, {"idle": nothing, "near": GOLD[1:] + nothing[:1], "best": GOLD})
    assert ranking(result, "entity") == "best >? near > idle"
    assert conclusions(result) == [
        "On token, entity and entity_macro, idle fails to beat the baseline.",
        "First on every metric: best.",
        "On entity, the lead of best over near may be luck.",
        "There is no room on document: (mark all as x) gets 1.0000.",
        "There is no room on overlap: (mark all as x) gets 1.0000.",
    ]


def test_the_baselines_learn_from_training_and_say_so():
    trained = score_labels(
        GOLD, {"a": GOLD}, train=[["B-x", "I-x", "I-x"], ["O"], ["B-y"], ["B-y"]]
    )
    assert trained["baselines"]["token"] == 0.2
    assert trained["baselines"]["document"] == 0
    assert "learn from the training file" in " ".join(report_text(trained, "text").split())
    untrained = score_labels(GOLD, {"a": GOLD})
    assert untrained["baselines"]["token"] == 0.6
    assert "learn from gold" in " ".join(report_text(untrained, "text").split())


def test_a_summarys_baseline_is_the_better_of_the_copy_and_the_lead():
    result = score_summaries({"mine": ["b"]}, [["a c"]], ["a b c d e"])
    assert list(result["dumb_procedures"]) == ["(copy the source)", "(lead, 2 tokens)"]
    assert (result["baselines"]["recall"], result["baselines"]["precision"]) == (1, 0.5)


@pytest.mark.parametrize(
    ("summary", "said"),
    [
        ("a b c", "raises no recall, and no f1."),
        ("a", "raises the recall of mine (+0.6667), and the f1 of mine (+0.3571)."),
    ],
)
def test_the_filler_test(summary, said):
    found = conclusions(score_summaries({"mine": [summary]}, [["a b c"]]))
    assert found[0].endswith(said)
    assert "Give --source" in found[1] and "so little data" in found[2]


def test_the_seed_alone_decides_the_resamples():
    mixed = [GOLD[0], ["O"] * 5, ["B-x"] * 5, ["B-x", "O", "O", "O", "O"]] * 10
    first, again, other = (score_labels(GOLD, {"a": mixed}, seed=seed) for seed in (1, 1, 2))
    assert first == again and first["leads"] != other["leads"]
    assert first["signature"].endswith("seed:1")


def test_a_files_name_stays_text(tmp_path):
    name = "_a|<b>$\\x$\x1b[31m"
    save(tmp_path / name, "a b\n")
    save(tmp_path / "other", "a c\n")
    command = ["score", "summaries", name, "other", "--reference=other", "--source=other"]
    assert "\x1b" not in nlspec(*command, "--plot=a.svg", cwd=tmp_path).text
    assert "_a|&lt;b&gt;" in (tmp_path / "a.svg").read_text()
    text = nlspec(*command, "--format=markdown", cwd=tmp_path).stdout
    assert r"| \_a\|\<b\>" in text and "<b>" not in text


def test_one_of_a_thing_is_singular():
    text = report_text(score_labels([["B-x"]], {"a": [["B-x"]]}), "text")
    assert text.startswith("1 sentence, 1 token and 1 span.")
    assert report_text(score_summaries({"a": ["b"]}, [["b"]]), "text").startswith("1 text,")


def test_the_report_and_the_json_say_what_was_read(tmp_path):
    save(tmp_path / "gold", "-DOCSTART- O\n\n# one\nword\tner\nOslo\tS-x\n\nis\tO\nso\tO\n")
    save(tmp_path / "mine.json", '[{"id": 1, "pred": ["S-x"]}, {"id": 2, "pred": ["O", "O"]}]')
    text = " ".join(nlspec("score", "labels", "gold", "mine.json", cwd=tmp_path).stdout.split())
    skipping = "skipping title (3) and header (1)"
    assert f'- gold: CoNLL, field ner, BIOES, 2 sentences, {skipping}, starting "Oslo/S-x".' in text
    assert '- mine.json: JSON array, field pred, BIOES, 2 sentences, starting "S-x".' in text
    assert score(tmp_path, "labels", "gold", "mine.json").result["inputs"][0] == {
        "name": "gold",
        "role": "gold",
        "format": "CoNLL",
        "column": 2,
        "field": "ner",
        "count": 2,
        "first": "Oslo/S-x",
        "skipped": {"title": 3, "header": 1},
        "paired_by": None,
        "layout": "columns",
        "scheme": "BIOES",
    }


def test_the_scores_of_each_kind_are_printed_when_asked_for(tmp_path):
    save(tmp_path / "gold", "B-x\nO\nB-x\nB-y\n")
    save(tmp_path / "mine", "B-x\nB-z\nO\nB-y\n")
    text = nlspec("score", "labels", "gold", "mine", "--by-kind", cwd=tmp_path).stdout
    rows = [line.split()[1:] for line in text.splitlines() if line.startswith("mine  ")]
    assert rows[1:] == [
        ["x", "1.0000", "0.5000", "0.6667", "2"],
        ["y", "1.0000", "1.0000", "1.0000", "1"],
        ["z", "0.0000", "0.0000", "0.0000", "0"],
    ]
    assert "support" not in nlspec("score", "labels", "gold", "mine", cwd=tmp_path).stdout


def test_it_says_when_lists_were_read_as_references(tmp_path):
    lists = [["The dam held through the night.", "Nobody was hurt."]]
    lists += [["Prices fell in March.", "Shops cut their hours."]]
    mine = {"mine": ["The dam held. Nobody was hurt.", "Prices fell and shops cut hours."]}
    apart, joined = (score_summaries(mine, [each]) for each in (lists, list(map(" ".join, lists))))
    assert [round(x["systems"]["mine"]["f1"], 4) for x in (apart, joined)] == [0.6333, 0.7571]
    assert "has up to 2 references" in " ".join(report_text(apart, "text").split())
    assert "has up to" not in " ".join(report_text(joined, "text").split())


@pytest.mark.parametrize(
    ("text", "said"),
    [("un été à Paris", ["such as é à."]), ("雨", ["such as 雨."]), ("it\u2019s “so” … 5 €", [])],
)
def test_it_says_when_rouge_score_would_drop_letters(text, said):
    remarks = score_summaries({"mine": [text]}, [["a"]])["conclusions"]
    found = [x for x in remarks if "rouge-score would drop" in x]
    assert len(found) == len(said) and all(x in found[0] for x in said)
