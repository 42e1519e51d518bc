"""Lessons as Jinja templates, in which every number and conclusion is named. See docs/lessons.md.

names         the values and filters that a template can use
parsing       reading a template, and finding its unmarked numbers
script        running its code, and checking that against the fiction
rendering     a template's text, with its false claims
proofreading  comparing a lesson with the rendering of its template
importing     making a template from an existing lesson
pins          reading the pins files of earlier releases, for the importer
"""
