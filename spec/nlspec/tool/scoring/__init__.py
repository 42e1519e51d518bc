"""The lessons' tables for a reader's own data. Users import them from `nlspec.scoring`.

functions, arguments                                 the two functions: read, count, conclude
reading/                                             from what people have to the records of `data`
notations, schemes, offsets                          what tags and spans by offset mark
rows, words, labels, summaries                       counting, for all texts at once
bootstrap, comparison, conclusions, remarks, report  what the scores mean
"""
