"""Simple linear regression in exact arithmetic, with no numpy or scipy.

>>> line = fit([1, 2, 3, 4, 5], [3, 4, 8, 9, 11])
>>> float(line.prediction_interval(7).margin)
4.237954344004276
"""

from .errors import MissingError, OracleError, PrecisionError, UndefinedError
from .line import Band, Line, Quantities, fit, from_parameters, from_summary
from .worksheet import Worksheet

__all__ = [
    "Band",
    "Line",
    "MissingError",
    "OracleError",
    "PrecisionError",
    "Quantities",
    "UndefinedError",
    "Worksheet",
    "fit",
    "from_parameters",
    "from_summary",
]
