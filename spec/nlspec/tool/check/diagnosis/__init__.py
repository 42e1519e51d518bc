"""Explaining the first failure of a variant, by asking the implementation more questions."""
