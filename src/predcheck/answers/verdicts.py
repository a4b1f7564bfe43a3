"""The verdict on numbers that are not the exact value's digits."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..claims import Verdict
from ..mistakes import Slip
from ..printed import Printed
from .remarks import calculation, difference, sentence
from .search import Explanation, Search
from .targets import Target
from .workings import Workings

MAX_CAUSES = 3
FLOAT64_ERROR = Fraction(1, 10**12)


class Ruling(NamedTuple):
    verdict: Verdict
    explanation: str = ""
    causes: tuple[str, ...] = ()


def blame(cause: str, detail: str = "") -> Ruling:
    return Ruling("wrong", f"{sentence(cause)} {detail}".strip(), (cause,))


def rule(
    workings: Workings,
    target: Target,
    allow: frozenset[str],
    wrong_steps: Mapping[str, tuple[Fraction, tuple[str, ...]]],
    capped: bool = True,
) -> Ruling:
    """`rounded` or `wrong`. `wrong_steps` are the answer's earlier errors, with their causes."""
    if any(number.bound for number in target.printed):
        return Ruling("wrong", "The value is on the other side of that bound.")
    if _is_float_error(target):
        return Ruling("rounded", "It differs only by the rounding of float64 arithmetic.")
    sheet = workings.solution.sheet
    upstream = frozenset().union(*(sheet.route.sources[part] for part in target.parts))
    carried = {name: value for name, (value, _) in wrong_steps.items() if name in upstream}
    slips = [Slip("carried-forward", sheet.replace(carried))] if carried else []
    try:
        search = Search(workings, target)
        search.within_cap |= not capped
        found = search.best(slips, allow, _limit(search))
        ruling = _from_explanations(found, search) if found else _last_resort(search)
    except (ArithmeticError, ValueError):  # Out of float64's range, where the search runs.
        ruling = _UNEXPLAINED
    if "carried-forward" in ruling.causes:
        inherited = dict.fromkeys(
            c for name in carried for c in wrong_steps[name][1] if c != "typo"
        )
        ruling = ruling._replace(causes=tuple(inherited)[:MAX_CAUSES] or ruling.causes)
    if ruling.verdict == "wrong" and (allowed := [c for c in ruling.causes if c in allow]):
        return Ruling("rounded", f"{ruling.explanation} The key allows this.", tuple(allowed))
    return ruling


_UNEXPLAINED = Ruling("wrong", "No rounding and no known mistake gives these digits.")


def _limit(search: Search) -> float:
    """A plain slip is likelier than a long calculation that happens to hit the same digits.

    That is one number mistyped before its last digit, and any other exactly right.
    """
    target = search.target
    pairs = zip(target.printed, _right(target), strict=True)
    is_far = any(abs(number.value - value) > 5 * number.unit for number, value in pairs)
    if is_far and _is_typo(target.printed, _right(target)):
        return 2.5
    return math.inf


def _right(target: Target) -> list[Fraction]:
    return list(map(target.solution.reported, target.steps, target.exact))


def _is_float_error(target: Target) -> bool:
    """Software that prints all 17 digits has the last few wrong."""
    size = max(map(abs, target.exact_parts))
    pairs = zip(target.exact, target.direct.ranges, strict=True)
    gap = max(max(low - value, value - high) for value, (low, high) in pairs)
    is_long = max(number.digits for number in target.printed) >= 12
    return is_long and gap <= FLOAT64_ERROR * size and target.is_within_cap(target.exact_parts)


def _from_explanations(found: Sequence[Explanation], search: Search) -> Ruling:
    best, sheet = found[0], search.workings.solution.sheet
    working = f"It comes from {calculation(best, search.target)}."
    causes = list(dict.fromkeys(each.slip.cause for each in found if each.slip))[:MAX_CAUSES]
    if best.slip is None:
        if causes:
            working += f" A mistake would give the same digits: {', '.join(causes)}."
        return (
            Ruling("rounded", working) if search.within_cap else blame("rounded-too-early", working)
        )
    text = f"{sentence(causes[0])} It {difference(best.slip, sheet)}, and comes from "
    text += f"{calculation(best, search.target)}."
    if causes[1:]:
        text += f" The same digits come from {' or '.join(causes[1:])}."
    if honest := next((each for each in found if each.slip is None), None):
        by_rounding = calculation(honest, search.target)
        text += f" Rounding alone is less likely, but gives it too: {by_rounding}."
    return Ruling("wrong", text, tuple(causes))


def _last_resort(search: Search) -> Ruling:
    target = search.target
    right = _right(target)
    if len(right) == 2 and all(map(Printed.admits, target.printed, reversed(right))):
        return blame("reversed")
    if target.is_converted and all(map(Printed.admits, target.printed, target.exact)):
        return blame("wrong-scale", "These are the model's own values.")
    if target.steps[0].endswith("r_squared") and target.printed[0].admits(100 * right[0]):
        return blame("wrong-scale", f"As a percentage, write {target.printed[0].text}%.")
    if search.is_truncated():
        return blame("truncated")
    if _is_typo(target.printed, right):
        return blame("typo")
    if not target.by_software and (coarse := search.with_coarse_rounding()):
        return blame("rounded-too-early", f"It comes from {calculation(coarse, target)}.")
    return _UNEXPLAINED


def _is_typo(printed: Sequence[Printed], right: Sequence[Fraction]) -> bool:
    """One number is off by one digit, one exchange of neighbours, its sign or its point."""
    off = [(p, value) for p, value in zip(printed, right, strict=True) if not p.admits(value)]
    if len(off) != 1 or sum(number.digits for number in printed) < 3:
        return False
    number, value = off[0]
    if any(number.admits(value * factor) for factor in (-1, 10, Fraction(1, 10))):
        return True
    typed, meant = (re.sub(r"[^-\d]", "", number.restate(v)) for v in (number.value, value))
    if len(typed) != len(meant):
        return False
    places = [index for index in range(len(typed)) if typed[index] != meant[index]]
    exchanged = len(places) == 2 and places[1] == places[0] + 1 and sorted(typed) == sorted(meant)
    return len(places) == 1 or exchanged
