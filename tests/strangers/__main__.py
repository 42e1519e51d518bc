"""`python -m tests.strangers BATCH` puts a batch to `nlspec check`, and prints what it says."""

import sys
import tempfile
from pathlib import Path

from tests.helpers import check, save

from . import entries, source_of

[batch] = sys.argv[1:]
rejected = 0
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for entry in entries(batch):
        save(folder / "impl.py", source_of(batch, entry["name"]))
        report = check(folder, "impl.py", "--only", ",".join(entry["make"]())).report
        print(f"{report['verdict']:9} {entry['name']}: {entry['idea']}")
        for finding in [each for each in report["findings"] if each["cause"]][:1]:
            print(
                " " * 9,
                finding["rule"],
                finding["check"].partition("/")[2],
                *finding["hints"],
                *report["diagnoses"],
                flush=True,
            )
        if report["verdict"] == "fails":
            rejected += 1
print(f"{rejected} of {len(entries(batch))} rejected")
