"""Checking a lesson's text against the reference, and against what its own code prints.

facts               everything that a lesson might print, and its value in an edition
spots               a thing that a lesson does print, with what should stand there
settings, lists     the spots in code: the fiction's numbers, and its lists of words
tables, printouts   the spots that their place explains: cells, shares and sample notes
words, sentences    prose as sentences, with their numbers and what the words speak of
placing, rankings   which figure a sentence seems to mean
pins                which figure it does mean, as the author has recorded it
ties                one spelling for a figure that could round either way
rewording           the sentences that only the author can bring up to date, and their claims
running, kernel     running the code, which for a notebook IPython does
output              comparing what it prints
reading, tally      all that together for one lesson, with every number accounted for
report, writing     the report, and a corrected copy
"""
