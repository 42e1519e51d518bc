"""From failed checks to their causes, in stages. Each takes values and gives new ones.

    transport     asks the target: do requests fail for their size, or for their encoding?
    inheritance   asks the target: which failures follow from its own lower operations?
    causes        groups the failures by rule, orders them, and picks the likely causes
    naming        asks the target: which known mistake gives its very answers?
    determinism   asks the target: do its answers vary, or does it keep state?
    reduction     asks the target: what is the least input that is still wrong, and what decides?
    blame         picks the rule that a generated failure breaks
    findings      puts all that together

Start at diagnosis.py, which runs these stages for each operation, and links each failure to its
cause. examination.py runs those from naming to blame. The other modules serve them.
"""
