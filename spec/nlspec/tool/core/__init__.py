"""What the rest of the machinery shares: pages, checks, fictions, files and display."""

import sys

from nlspec.contract import compare, laws, mistakes

__all__ = ["compare", "laws", "mistakes"]

# These three were released as modules of this package, and as modules of nlspec.tool.model.
for module in (compare, laws, mistakes):
    for package in ("core", "model"):
        sys.modules[module.__name__.replace("contract", f"tool.{package}")] = module
