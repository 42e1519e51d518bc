"""Every part of a target agrees with the reference on generated requests."""

from typing import Any

import hypothesis
from hypothesis import strategies as st

from nlspec.laws import strategies
from nlspec.tool.model.checks import Check
from nlspec.tool.model.compare import same
from nlspec.tool.model.laws import SETTINGS, Implementation, Law
from nlspec.tool.model.operations import OPERATIONS, PARTS, Part
from nlspec.tool.model.requests import Request
from nlspec.tool.model.shapes import ListOf, Record
from nlspec.tool.readers.pages import home_rule

from .laws import law_check

# Arguments that stand alone, by their names.
ALONE = {
    "text": strategies.raw_texts | strategies.texts,
    "candidate": strategies.texts,
    "reference": strategies.texts,
    "n": strategies.orders,
    "precision": strategies.sides,
    "recall": strategies.sides,
    "key": strategies.keys,
    "count": st.integers(0, 20) | st.integers(1000, 5000),
    "labels": strategies.rows,
    "fallback": strategies.labels,
}


@st.composite
def requests(draw: st.DrawFn, part: Part) -> Request:
    """Arguments that must fit each other come from one world, or from one set of notes."""
    operation = OPERATIONS[part.operation]
    together: dict[str, Any] = dict.fromkeys(operation.choices, part.variant)
    if "fiction" in operation.parameters:
        world = draw(strategies.worlds())
        whole = isinstance(notes := operation.parameters.get("notes"), ListOf) and isinstance(
            notes.item, Record
        )
        together |= vars(world) | {
            "notes": world.held_out if whole else world.blind,
            "note": world.train[0],
            "kind": world.held_out[0]["kind"],
            "candidates": world.candidates,
            "candidate": world.candidates[0],
        }
    elif "predicted" in operation.parameters:
        together |= vars(draw(strategies.labelled_notes()))
    arguments = {
        name: together[name] if name in together else draw(ALONE[name])
        for name in operation.parameters
    }
    return Request(operation.name, arguments)


def agreement(part: Part) -> Law:
    @SETTINGS
    @hypothesis.given(request=requests(part))
    def agrees_with_the_reference(impl: Implementation, request: Request) -> None:
        answer = getattr(impl, request.operation)(**request.arguments)
        assert same(request.reference_answer(), answer)

    return Law(home_rule(part), part.operation, agrees_with_the_reference)


def agreement_checks() -> list[Check]:
    return [law_check(agreement(part)) for part in PARTS]


def sample_requests(part: Part, count: int) -> list[Request]:
    found: list[Request] = []

    @hypothesis.seed(1)
    @hypothesis.settings(SETTINGS, max_examples=count)
    @hypothesis.given(requests(part))
    def collect(request: Request) -> None:
        found.append(request)

    collect()
    return found
