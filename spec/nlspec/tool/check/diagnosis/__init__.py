"""From failed checks to their causes, in stages. There are two records: a `BrokenRule` is what the
checks showed, and a `Finding` is that with what experiments added.

    inheritance   asks the target: which failures follow from its own lower operations?
    findings      groups the failures by rule, orders them, and picks the likely causes
    naming        asks the target: which known mistake gives its very answers?
    determinism   asks the target: do its answers vary, or does it keep state?
    reduction     asks the target: what is the least input that is still wrong? (see dimensions)
    hints         asks the target: what decides the fault?
    blame         picks the rule that a generated failure breaks
    form_hints    reads the last hints off the request and the reply

Start at diagnosis.py, which runs these stages for each operation, and links each failure to its
cause. examination.py runs those from naming to blame, on the budget in trials.py.
"""
