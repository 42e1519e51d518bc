"""Reading what people have. Input with two readings is refused, with the words that choose one.

Every input takes the same way, which `label_data` and `summary_data` lay out:

1. inputs                              a file and the column that was named, or a caller's list
2. conll, delimited, records           one function for each format, from its text to a `table`
   detecting, headers, spare_lines     which format a file has, and which rows are its data
3. choosing, columns, tag_columns      which column is scored, and what its values look like
4. sentences, pairing, alignment       which row of one table goes with which of another
5. tags, offsets, projecting           what the column says: tags in a scheme, or spans by offset

`patterns` has the headings and the cells that all of these recognise.
"""
