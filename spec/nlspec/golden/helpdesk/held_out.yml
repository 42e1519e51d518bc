marked: 511
note_length: 6.3333333333
notes: 120
summary_length: 4.2583333333
tokens: 760
unmarked: 249
