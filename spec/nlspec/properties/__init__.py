"""Laws: what holds for all input, checked by hypothesis on generated input."""

from . import agreement, labels, summaries, texts
from .law import LAWS

__all__ = ["LAWS", "agreement", "labels", "summaries", "texts"]
