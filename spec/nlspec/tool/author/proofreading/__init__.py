"""Checking a lesson's text against the reference. None of its code is run.

facts        everything that a lesson might print, and its value in an edition
spots        a thing that a lesson does print, with what should stand there
settings     the spots in code: the fiction's constants
printouts    the spots in what code printed: tables, rankings and sample notes
words        what the words around a figure speak of
sentences    the figures in prose, placed by value and by those words
reading      all that together, for one lesson
writing      the report, and a corrected copy
"""
