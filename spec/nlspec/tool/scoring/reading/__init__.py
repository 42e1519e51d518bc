"""Reading what people have. Input with two readings is refused, with the words that choose one.

inputs, lines                          a file and its field, or a caller's list
records, tables                        JSON, and CSV or TSV
ids                                    pairing records by id
layouts, sheets                        a file of tags as fields, in whichever layout
columns, conllu, sentences             the layouts
tags, choosing                         what tags look like, and which field holds them
alignment, label_data                  gold and the systems, token for token
text_files, lining_up, summary_data    references, summaries and sources, text for text
"""
