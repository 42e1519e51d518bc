"""The catalogue of known mistakes: each is the reference with one idea changed.

It has two uses. Tests show that the spec rejects every entry, and a report names the entry whose
answers match those of the implementation being checked. Each file here has a list called MISTAKES.
"""

from nlspec.contract import modules_of
from nlspec.contract.mistakes import Mistake

MISTAKES: list[Mistake] = [mistake for topic in modules_of(__name__) for mistake in topic.MISTAKES]
