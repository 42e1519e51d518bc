"""What runs beside a Python target, under the target's own interpreter. Start at serving.py.

That may be old, and may lack nlspec. So this folder imports only the standard library and itself,
and keeps to Python 3.8. A target is started many times, so what is seldom needed is imported late.
"""
