"""A plugin that makes each law try one example, for tests that run the proof for another reason."""

from hypothesis import settings

from nlspec.tool.check.laws import LAW_SETTINGS

settings.register_profile("one example", LAW_SETTINGS, max_examples=1)
settings.load_profile("one example")
