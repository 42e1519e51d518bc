import sys

from .tool.commands import main

sys.exit(main())
