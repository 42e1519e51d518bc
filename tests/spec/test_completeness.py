"""The specification is complete, and no released check id has been removed.

Run this file after adding a rule, a procedure, a system or an operation: it names what is missing.
"""

import hashlib
import re

import nlref
from nlspec.contract.operations import OPERATIONS
from nlspec.inputs.small import ENUMERATIONS
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.suite import all_checks
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.pages import RULE_ID, rules
from nlspec.tool.explain import CALCULATIONS
from scripts.manual import unlisted_ids, versions_of_ids
from tests.helpers import JS_PORT, check, command_for, needs_node


def test_the_reference_offers_just_the_operations():
    assert sorted(nlref.__all__) == sorted(OPERATIONS), "declare it in contract/operations.py"


def test_the_folders_of_notes_and_fictions_hold_nothing_else():
    for folder, pattern in ("notes", r"NL\d+\.md"), ("fictions", r".+\.toml"):
        names = [path.name for path in (SPEC / folder).glob("[!._]*")]
        assert names and [name for name in names if not re.fullmatch(pattern, name)] == []


def test_no_operation_uses_a_later_one():
    names = list(OPERATIONS)
    assert all(OPERATIONS[name].upstream <= set(names[:i]) for i, name in enumerate(names))


def test_the_file_of_ids_lists_every_check_and_none_has_gone():
    gone = set(versions_of_ids()) - {check.id for check in all_checks()}
    assert not gone, "a released id must not be removed or renamed"
    assert unlisted_ids() == [], "run: python -m scripts.manual"


def test_the_file_of_ids_still_has_the_ids_of_the_first_release():
    first = sorted(name for name, version in versions_of_ids().items() if version == 1)
    assert hashlib.sha256(" ".join(first).encode()).hexdigest().startswith("b2d7b18bec0d")


def test_the_counterexample_that_a_law_cites_exists():
    checks = all_checks()
    cited = {i for check in checks for i in re.findall(rf"{RULE_ID}/[a-z-]+", check.remark)}
    assert len(cited) >= 6
    assert cited <= {check.id for check in checks if check.kind == "case"}


def test_every_rule_has_a_sentence_and_an_explained_example():
    with_cases = {check.rule for check in all_checks() if check.kind == "case"}
    for rule in rules().values():
        advice = f"give {rule.id} a case under `### Example`, with words before and after it"
        assert rule.sentence and rule.lead_in and rule.lesson and rule.id in with_cases, advice


def test_every_rule_has_a_mistake_of_its_own():
    """With test_mistakes.py, this shows that every rule's cases reject something."""
    lacking = sorted(set(rules()) - {mistake.rule for mistake in MISTAKES})
    assert not lacking, f"add a mistake to spec/nlspec/mistakes for each of {lacking}"


def test_every_operation_has_a_calculation():
    assert list(CALCULATIONS) == list(OPERATIONS), "add it to tool/explain/"


def test_every_operation_has_its_small_inputs():
    assert list(ENUMERATIONS) == list(OPERATIONS), "add it to inputs/small.py, in the same order"


@needs_node
def test_the_javascript_port_has_everything(tmp_path):
    report = check(tmp_path, "--cmd", command_for("node", JS_PORT), "--quick").report
    lacking = [name for name, status in report["operations"].items() if status != "pass"]
    assert not lacking, f"write these in examples/impl.js: {lacking}"


def test_a_law_with_several_operations_is_never_the_only_check_of_its_own_in_a_rule():
    """Otherwise the rule would go unchecked whenever one of the other operations is missing."""
    judged = {(x.rule, x.operation) for x in all_checks() if not x.also_calls and not x.strict}
    assert {(x.rule, x.operation) for x in all_checks() if x.also_calls} <= judged
