"""From failed checks to their causes, in stages. Each takes values and gives new ones.

    inheritance   asks the target: which failures follow from its own lower operations?
    causes        groups the failures by rule, orders them, and picks the likely causes
    naming        asks the target: which known mistake gives its very answers?
    findings      puts the last two together

examination runs the checks and then these stages.
"""
