"""Pictures of features, profiles and models. Each function returns a matplotlib Figure.

A figure is not registered with pyplot. To show it in a window, pass `figure=pyplot.figure()`.
"""

from ..errors import import_extra

import_extra("matplotlib", "plot")

from .charts import pseaac, weights  # noqa: E402
from .heat_maps import profile, pssm_dt, pssm_dt_weights  # noqa: E402
from .positions import mutants, shares  # noqa: E402

__all__ = ["mutants", "profile", "pseaac", "pssm_dt", "pssm_dt_weights", "shares", "weights"]
