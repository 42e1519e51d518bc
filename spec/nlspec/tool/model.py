"""The released import paths of `law`, `Mistake` and `same`, which are now in `nlspec.tool.core`."""

import sys

from nlspec.contract import compare, laws, mistakes

for _module in (compare, laws, mistakes):
    sys.modules[_module.__name__.replace(".core.", ".model.")] = _module
