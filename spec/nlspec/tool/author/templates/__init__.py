"""Lessons as Jinja templates, in which every number and conclusion is named. See docs/lessons.md.

Start reading at rendering.py. importing.py makes a template from an existing lesson.
"""
