import os
import sys

# `python -m` puts the current folder first, where a submission such as token.py may lie.
sys.path[:] = [folder for folder in sys.path if folder != os.getcwd()]  # noqa: PTH109

from .tool.commands import main  # noqa: E402

sys.exit(main())
