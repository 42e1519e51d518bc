"""Laws: what holds for all input, written as hypothesis tests of one operation each.

`impl` is the implementation under test: the reference in the proof, and otherwise the target. A law
never calls the reference, so it can be true or false of the reference too. `same` is equality that
allows numbers to differ by 1e-9. Where a law has a precondition, its docstring names the case that
pins a counterexample outside it.

`pytest spec/nlspec/laws` runs them against the reference, with any of hypothesis's flags.
"""
