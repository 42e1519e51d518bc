marked: 1993
note_length: 6.61
notes: 500
summary_length: 3.986
tokens: 3305
unmarked: 1312
