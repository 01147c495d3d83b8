"""From a folder of calls to the few that are worth hearing.

Calling the package, as in ``emohelp.calls("calls/")``, calls :func:`rank`.
"""

import sys
from types import ModuleType

from emohelp.calls.listening import turns
from emohelp.calls.ranking import rank
from emohelp.calls.scoring import score
from emohelp.calls.simulation import simulate

__all__ = ["rank", "score", "simulate", "turns"]


class _CallablePackage(ModuleType):
    __call__ = staticmethod(rank)


sys.modules[__name__].__class__ = _CallablePackage
