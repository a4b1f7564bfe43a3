"""The float64 fit and its intervals. It needs numpy and scipy.special, and nothing else of ours."""

from .inputs import DataError
from .line import Band, KnownLine, Line, from_parameters, from_summary
from .sums import fit

__all__ = ["Band", "DataError", "KnownLine", "Line", "fit", "from_parameters", "from_summary"]
