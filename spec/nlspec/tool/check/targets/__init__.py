"""Implementations under test, and how a request reaches one.

program        a process that speaks the protocol: a user's program, or host/ with a Python file
process        its pipes and time-outs
protocol       its lines of JSON
python_files   what is handed to the host
module         a module or an object in this process
altered        the reference with mistakes
server         the reference as a program, for `nlspec serve`
"""
