"""Laws: what holds for all input, checked by hypothesis on generated input."""

from nlspec.tool.model.laws import LAWS

from . import labels, summaries, texts

__all__ = ["LAWS", "labels", "summaries", "texts"]
