"""The suite as one assertion, for a port's own pytest file."""

from collections.abc import Collection

from .reports.results import as_text
from .suite.cases import TIERS
from .suite.runner import DEFAULT_EXAMPLES, DEFAULT_SEED, Options, verify
from .suite.subjects import Function, FunctionSubject


def assert_conforms(
    function: Function,
    *,
    require: str = "robust",
    skip: Collection[str] = (),
    seed: int = DEFAULT_SEED,
    examples: int = DEFAULT_EXAMPLES,
) -> None:
    """Raise AssertionError, with the report, unless the function reaches the tier.

    `function(x, y, at, level, mean_of)` returns a dict with fit, ci_lower, ci_upper, pi_lower
    and pi_upper. It raises ValueError to refuse its input.
    """
    __tracebackhide__ = True
    if require not in TIERS:
        raise ValueError(f"require must be one of {', '.join(TIERS)}, not {require!r}")
    skip = [skip] if isinstance(skip, str) else skip
    result = verify(FunctionSubject(function), Options(TIERS.index(require), seed, examples, skip))
    if not result.passed:
        raise AssertionError(as_text(result))
