"""Reading what people have. Input with two readings is refused, with the words that choose one.

Every input takes the same way, which `label_data` and `summary_data` lay out:

inputs                  a file and the column that the user named, or a caller's list
formats, json_formats   one function for each format, from its text to a `table`
detecting, headers      which format a file has, and where its data starts
columns, choosing       a column token by token, and which column is scored
pairing                 which row of one table goes with which of another
tags, offsets           what the column says: tags in a scheme, or spans by offset

`patterns` has the headings and the cells that all of these recognise.
"""
