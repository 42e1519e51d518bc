"""A released import path of three modules that are now in `nlspec.contract`."""

from .core import compare, laws, mistakes

__all__ = ["compare", "laws", "mistakes"]
