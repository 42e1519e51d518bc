"""`nlspec score` beside rouge-score and seqeval, as whole commands."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from nlspec.contract.compare import same
from nlspec.tool.core.display import grid
from tests.helpers import ROOT, handed, nlspec, run

from .commands import measured

RIVALS = "scripts.benchmarks.rivals"


def news(folder, scale):
    """Sources of 700 words and summaries of 55, from 30,000 words with Zipf's frequencies."""
    chance = np.random.default_rng(0)
    words = np.array([f"word{rank}{end}" for rank in range(30_000) for end in ("", ",")], object)
    weights = np.outer(1 / np.arange(1, 30_001), [0.9, 0.1]).ravel()
    sources = chance.choice(words, (2000 * scale, 700), p=weights / weights.sum())
    files = {"source": sources}
    for name in ("reference", *"abcde"):
        files[name] = sources[:, np.sort(chance.choice(150, 55, replace=False))]
    for name, rows in files.items():
        (folder / name).write_text("".join(" ".join(row) + "\n" for row in rows))
    source, reference, *systems = (folder / name for name in files)
    ours = ["summaries", *systems, "--reference", reference, "--source", source]
    return ours, ["summaries", reference, *systems], "lcs_f1"


def dialogsum(folder, scale):
    """rouge-score scores the copy of the source too, but not our other baseline, the lead."""
    data = handed("NLSPEC_REAL") / "dialogsum"
    lines = (data / "dialogsum.test.jsonl").read_text("utf-8").splitlines()
    files = {key: [json.loads(line)[key] for line in lines] for key in ("dialogue", "summary1")}
    files["bart"] = (data / "test_output.txt").read_text("utf-8").splitlines()
    for name, texts in files.items():
        content = "".join(" ".join(text.split()) + "\n" for text in texts)
        (folder / name).write_text(content * 20 * scale, "utf-8")
    source, reference, system = (folder / name for name in files)
    ours = ["summaries", system, "--reference", reference, "--source", source]
    return ours, ["summaries", reference, system, source], "lcs_f1"


def wnut(folder, scale):
    data = handed("NLSPEC_REAL") / "wnut17"
    paths = []
    for path in [data / "emerging.test.annotated", *sorted((data / "submissions").iterdir())]:
        paths.append(folder / path.name)
        paths[-1].write_text((path.read_text("utf-8").strip() + "\n\n") * 20 * scale, "utf-8")
    return ["labels", *paths, "--allow-mismatch"], ["labels", *paths], "entity"


def table():
    rows = []
    for title, rival, write in (
        ("2,000 news-length texts, 5 systems", "rouge-score", news),
        ("20 times DialogSum, 1 system and the copy", "rouge-score", dialogsum),
        ("20 times WNUT 17, 7 systems", "seqeval", wnut),
    ):
        with tempfile.TemporaryDirectory() as name:
            ours, theirs, metric = write(Path(name), 1)
            result = json.loads(nlspec("score", *ours, "--format=json").stdout)
            scores = [
                row[metric] for row in (result["systems"] | result["dumb_procedures"]).values()
            ]
            expected = json.loads(run(sys.executable, "-m", RIVALS, *theirs, cwd=ROOT).stdout)
            assert same(expected, scores[: len(expected)]), "the results differ"
            rounds = [
                (measured("nlspec", "score", *ours), measured(RIVALS, *theirs)) for _ in "123"
            ]
            (seconds, peak), (their_seconds, _) = map(min, zip(*rounds, strict=True))
            larger = measured("nlspec", "score", *write(Path(name), 10)[0])
        faster = f"{their_seconds / seconds:.1f} times as fast as {rival}"
        growth = f"{larger[0] / seconds:.1f} times the time, "
        growth += f"{larger[1] / peak:.1f} times the memory"
        rows.append([title, f"{seconds:.2f}", f"{peak:.0f}", faster, growth])
    return grid(["data", "seconds", "peak MB", "speed", "on 10 times the data"], rows, "markdown")
