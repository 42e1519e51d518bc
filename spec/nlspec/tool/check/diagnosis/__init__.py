"""Explaining the first failure of a variant, by asking the implementation more questions.

experiments   the order of the experiments, and those on the tokenizer, kept state and hash order
shrinking     making the failing input small
naming        matching the answers with a known mistake
hints         what can be read off one reply, such as a number in quotes
"""

from .experiments import Finding, diagnose, variant_of

__all__ = ["Finding", "diagnose", "variant_of"]
