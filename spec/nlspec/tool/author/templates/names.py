"""The values and the filters that a template can use."""

import re
from dataclasses import asdict
from inspect import isroutine
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, TemplateError

from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data, all_tables
from nlspec.tool.author.lesson_tables import PROCEDURE_TITLES
from nlspec.tool.core.errors import suggestion

WHICH_NAMES = " The names are `fiction` and the keys of `nlspec tables --format json`."


def names_of(study: Study) -> Data:
    """Return the fiction, and the keys of `nlspec tables --format json`."""
    return {"fiction": asdict(study.fiction), "seed": study.fiction.seed, **all_tables(study)}


def fixed(value: float, places: int) -> str:
    return f"{float(value):z.{places}f}"


def exact(value: float, places: int) -> str:
    """Write a setting with at least this many decimals. It is never rounded."""
    text = fixed(value, places)
    return text if float(text) == value else str(value)


def titles(text: str) -> str:
    return re.sub(r"\w+", lambda word: PROCEDURE_TITLES.get(word[0], word[0]), str(text))


FILTERS = {
    "fixed": fixed,
    "exact": exact,
    "percent": lambda value, places=0: f"{float(value):z.{places}%}",
    "thousands": lambda value: f"{+value:,}",
    "titles": titles,
}


class UnknownName(StrictUndefined):
    """A name that does not exist. Any use of it is an error, which suggests one that does."""

    def __init__(self, hint: str | None = None, obj: Any = None, name: Any = None) -> None:
        advice = suggestion(f"'{name}'", map(repr, obj if isinstance(obj, dict) else TABLES))
        super().__init__(hint or f"there is no name {name!r}.{advice or WHICH_NAMES}")

    __repr__ = StrictUndefined.__str__


def shown(value: Any) -> Any:
    if isroutine(value):
        raise TemplateError("this is a function, so it needs parentheses, as in output().")
    return value


class LessonEnvironment(Environment):
    """Jinja with our filters, in which nothing is escaped or trimmed."""

    def __init__(self, names: Data, loader: BaseLoader | None = None) -> None:
        super().__init__(
            loader=loader, undefined=UnknownName, finalize=shown, keep_trailing_newline=True
        )
        self.filters |= FILTERS
        self.globals |= names

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Prefer a key to a method. Otherwise `procedures.copy` would be `dict.copy`."""
        return self.getitem(obj, attribute)
