"""The errors and warnings about a fiction's settings."""

import pytest

from nlspec.tool.core.fiction_problems import warnings_about
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import shipped_fictions
from tests.helpers import fiction_with, nlspec

BAD_STRUCTURE = [
    ("train_size", "train_sise"),
    ("stream_offset = 41000\n", ""),
    ("token = 0.40", "token = 0.40\nstream_offset = 1"),
    ("seed = 20260218", "seed = true"),
    ("held_out_size = 500", "held_out_size = 1.100"),
    ("share = 0.46", "share = nan"),
    ("share = 0.22", "share = 1" + "0" * 400),
    ("phrase = 0.75", 'phrase = "0,75"'),
    ('"kapak kirli"', "7"),
    ("line_markers = [", "line_markers = 3 # "),
    ("[chances]", "[[chances]]"),
]
BAD_VALUES = [
    ("seed = 20260218", "seed = 4294967296"),
    ("share = 0.", "share = "),
    ("noise = 0.62", "noise = 62"),
    ('"kapak kirli"', '"kapak temiz", "a, b"'),
    ("hava yagisli", "a" * 70_000),
    ('"unreachable"', '"none"'),
]
WARNINGS = [
    (', "saat", "girildi"', ""),
    ("share = 0.46", "share = 0"),
    ("share = 0.22", "share = 0.68"),
    ('"unreachable"', '"none "'),
    ('"kapak kirli"', '"sayac durmus gibi", "kirli "'),
    ('"bati hatti"', ", ".join(f'"n{i}"' for i in range(2000))),
]
CASES = {
    "structure": (BAD_STRUCTURE, 2),
    "values": (BAD_VALUES, 2),
    "size": ([("train_size = 1100", "train_size = 999501")], 2),
    "warnings": (WARNINGS, 0),
}


@pytest.mark.parametrize("case", CASES)
def test_messages(tmp_path, file_regression, case):
    edits, status = CASES[case]
    fiction_with(tmp_path / "f.toml", *edits)
    done = nlspec("trace", "0", "--fiction=f.toml", cwd=tmp_path)
    assert done.returncode == status
    file_regression.check(done.stderr, basename=case)


def test_the_starter_and_the_shipped_fictions_get_no_warning(tmp_path):
    nlspec("init", "fiction", cwd=tmp_path)
    for path in [tmp_path / "fiction.toml", *shipped_fictions()]:
        assert list(warnings_about(read_fiction(path))) == []
