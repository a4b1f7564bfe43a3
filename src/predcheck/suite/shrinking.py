"""The smallest case that still fails.

Hypothesis can shrink only what it drew. Vectors and fixtures fail too, so cases shrink here.
"""

from collections.abc import Callable, Iterator

from .cases import Case

MAX_TRIES = 400


def _size(case: Case) -> tuple[int, int]:
    """Points first, then the length of the request as it is read."""
    return len(case.x), len(repr(case)) + 3 * (case.level != 0.95) + (case.mean_of != 1)


def _simpler(case: Case) -> Iterator[Case]:
    n = len(case.x)
    chunk = n // 2
    while chunk:
        for start in list(range(0, n, chunk))[: 6 if n > 12 else n]:
            x, y = (column[:start] + column[start + chunk :] for column in (case.x, case.y))
            if len(x) >= 3:
                yield case._replace(x=x, y=y)
        chunk //= 2
    yield from (case._replace(level=level) for level in (0.95, 0.9))
    yield from (case._replace(mean_of=mean_of) for mean_of in (1, 2))
    plain_x, plain_y = (tuple(float(1 + i**power % 7) for i in range(n)) for power in (1, 2))
    yield case._replace(x=plain_x, y=plain_y, at=5.0)
    for digits in (1, 2, 3, 6, 11):
        x, y, (at,) = (
            tuple(float(f"{value:.{digits}g}") for value in column)
            for column in (case.x, case.y, [case.at])
        )
        yield from (case._replace(x=x), case._replace(y=y), case._replace(at=at))


def shrink(case: Case, still_fails: Callable[[Case], bool]) -> Case:
    tried = {case}
    while len(tried) < MAX_TRIES:
        for candidate in _simpler(case):
            if _size(candidate) < _size(case) and candidate not in tried:
                tried.add(candidate)
                if still_fails(candidate):
                    case = candidate
                    break
        else:
            break
    return case
