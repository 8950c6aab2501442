"""Support vector machines: one dual problem, its solvers, and the estimators.

Start at ``SVR.fit`` in ``_svr.py``, whose steps are in ``_dual.py`` and ``_solvers/smo.py``.
"""

from ._lssvr import LSSVR
from ._svc import SVC
from ._svr import SVR

__all__ = ["LSSVR", "SVC", "SVR"]
