"""Finding the code in Markdown and in plain text."""

import pytest

from nlspec.tool.core.code_lines import code_lines


@pytest.mark.parametrize(
    "text",
    [
        "```python\nk = 2\n```",
        "~~~{.python}\nk = 2\n~~~\n````\n```python\nprose\n```\n````",
        "1. A step\n\n   ```py\n   k = 2\n   ```",
        "> ```python\n> k = 2\n> ```",
        "!!! note\n\n    ```python\n    k = 2\n    ```\n\n    ```text\n    j = 3\n    ```",
        "<details>\n```{code-cell} ipython3\nk = 2\n```\n</details>",
        "```{code-block} python\nk = 2\n```",
        "```python\nk = 2",
        "```pycon\n>>> k = 2\n```",
        "Words.\n\n    k = 2\n\n```text\nj = 3\n```",
        "Words.\nk = 2\nMore words.",
    ],
)
def test_code_is_found_at_its_line(text):
    assert code_lines(text) == {text[: text.index("k = 2")].count("\n"): "k = 2"}


def test_prose_that_is_also_python_is_prose():
    lines = ["Summary", "total: 12", "B >= A", "if it helps, see (below", "x = 1", "", "   a  b"]
    assert [*code_lines("\n".join(lines))] == [4, 5]
