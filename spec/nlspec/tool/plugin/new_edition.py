"""`pytest --new-edition`, which makes a changed fiction the one that the lessons are written for.

The tests of the reference run first. Only if they all pass is figures.toml written. The remaining
tests then rewrite the snapshots and the pages, and check the new numbers.
"""

from collections.abc import Generator

import pytest

from nlspec.tool.author.edition import fiction_has_changed, write_new_edition
from nlspec.tool.check.laws import all_laws
from nlspec.tool.check.options import Options
from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.folders import CLONE, PROOF
from nlspec.tool.core.pages import pages

EDITION_TESTS = {PROOF / f"test_{name}.py" for name in ("pages", "published", "snapshots")}
WHOLE_PROOF = (
    "--new-edition runs the whole proof in one process, in a clone. Run it with no -n, and with "
    "nothing that selects tests."
)
UNCHANGED = (
    "the published fiction has not changed, so there is no new edition, and nothing was written. "
    "If numbers have moved, the reference has changed: `pytest` shows where. To accept a change to "
    "another fiction, or to finish an interrupted run, use `pytest --force-regen`."
)


class NewEdition:
    """The plugin that is added to the proof by --new-edition."""

    def __init__(self, config: pytest.Config, options: Options) -> None:
        selects = options.only or options.quick or any("::" in name for name in config.args)
        if selects or not CLONE or config.getoption("lf", False) or config.getoption("tx", None):
            raise UserError(WHOLE_PROOF)
        if not fiction_has_changed():
            raise UserError(UNCHANGED)
        config.option.force_regen = True
        self.first_edition_test: pytest.Item | None = None

    def pytest_deselected(self) -> None:
        pytest.exit(WHOLE_PROOF, returncode=2)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """Require every test of the proof, and run those of the edition last."""
        yield
        needed = {page.path for page in pages().values()} | {law.file for law in all_laws()}
        if not needed | set(PROOF.glob("test_*.py")) <= {item.path for item in items}:
            pytest.exit(WHOLE_PROOF, returncode=2)
        items.sort(key=lambda item: item.path in EDITION_TESTS)
        self.first_edition_test = next(item for item in items if item.path in EDITION_TESTS)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        result = yield
        if nextitem is self.first_edition_test and item.session.testsfailed:
            item.session.shouldfail = "a test failed, so the new edition was not written"
        elif nextitem is self.first_edition_test:
            print(flush=True)  # The progress bar gets a line of its own.
            try:
                write_new_edition()
            except UserError as error:
                pytest.exit(plain_lines(str(error)), returncode=2)
        return result
