"""The ways to reach an implementation.

module      a module or an object in this process
program     a process that speaks the protocol
python      a Python file, notebook or module, served by the worker
process     a program's pipes and time-outs
protocol    requests and replies as lines of JSON
sources     the code of a notebook or a lesson
magics      the magics that a notebook may use
"""
