"""Pictures of features and profiles. Each function returns a matplotlib Figure.

A figure is not registered with pyplot. To show it in a window, pass `figure=pyplot.figure()`.
"""

from ..errors import import_extra

import_extra("matplotlib", "plot")

from .charts import pseaac, weights  # noqa: E402
from .heat_maps import profile, pssm_dt  # noqa: E402

__all__ = ["profile", "pseaac", "pssm_dt", "weights"]
