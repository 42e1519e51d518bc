"""The generated input of a check. It is the same everywhere, and owes nothing to hypothesis.

limits      what the contract lets us send
places      where values enter an operation, read from its typed arguments
builders    values that fit each other, from which any operation takes its arguments
axes        the list of ways in which input is varied, each made by one of the other modules
"""
