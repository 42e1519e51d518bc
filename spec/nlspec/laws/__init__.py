"""Laws: what holds for all input, written as hypothesis tests.

`impl` is the implementation under test, which in the proof is the reference. A law never calls the
reference in any other way, so it can be true or false of the reference too. `about` allows numbers
to differ by 1e-9. Where a law has a condition, its docstring states it.

texts        tokens, overlap and the balanced form
corpus       the random stream and the notes
summaries    lesson 1's procedures and their scores
systems      lesson 2's gold labels, systems and baselines
labels       lesson 2's metrics
strategies   the input of the laws, whose strings come from `wording`

`pytest spec/nlspec/laws` runs them against the reference, with any of hypothesis's flags.
"""
