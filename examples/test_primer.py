"""The primer is what its template renders, and its code agrees with the reference."""

from nlspec.testing import parametrize_with_lessons


@parametrize_with_lessons("primer.md", quick=True)
def test_lesson(check):
    check()
