"""The catalogue of known mistakes: each is the reference with one idea changed.

It serves twice. Tests show that the spec rejects every entry, and a report names the entry whose
answers match a target's.
"""

from . import corpus, documents, entities, learning, overlap, refusals, summaries, systems, tokens

MISTAKES = [
    mistake
    for topic in (
        tokens,
        overlap,
        corpus,
        summaries,
        learning,
        systems,
        entities,
        documents,
        refusals,
    )
    for mistake in topic.MISTAKES
]
