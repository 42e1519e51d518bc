"""Text and values from a user or an implementation, as they are shown."""

from nlspec.tool.core.display import abridge, grid, plain, show


def test_foreign_text_stays_text():
    assert plain("a\x1b[2J\x9b\u202e\ud800ş") == r"a\x1b[2J\x9b\u202e\ud800ş"
    assert r"a\|\<b\>\*\[x\](y)" in grid(["h"], [["a|<b>*[x](y)"]], "markdown")
    assert "1e3" in grid(["h"], [["1e3"], ["007"]]) and "007" in grid(["h"], [["007"]])


def test_an_abridged_value_is_small_however_wide_or_deep():
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert len(show(abridge([deep, ["x" * 10**6] * 10**4]))) < 4000
