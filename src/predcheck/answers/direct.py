"""The rulings that need no search: the exact value's digits, a shape, and symmetry."""

from collections.abc import Sequence
from fractions import Fraction

from predcheck_oracle import OracleError
from predcheck_oracle.formulas import INTERVALS
from predcheck_oracle.questions import Solution

from ..claims import Answer, Claim
from ..printed import Printed, brief
from .verdicts import Ruling, blame

PARTNER = {a: b for *_, low, high in INTERVALS.values() for a, b in [(low, high), (high, low)]}
_CORRECT = Ruling("correct")


def exact_ruling(
    claim: Claim, answer: Answer, solution: Solution
) -> tuple[Sequence[str], Ruling | None]:
    """The right value at the printed precision, and the ruling if it needs no search."""
    try:
        if claim.quantity == "extrapolated":
            if (outside := solution.extrapolated) is None:
                raise OracleError("extrapolated needs the data and at")
            is_right = outside == bool(claim.printed[0].value)
            where = f"The point is {'outside' if outside else 'within'} the data's range of x."
            return [str(outside).lower()], _CORRECT if is_right else Ruling("wrong", where)
        if claim.quantity == "x_interval" and (ruling := _shape_ruling(claim, solution)):
            return [solution.x_shape], ruling
        right = [solution[step] for step in claim.steps]
    except OracleError as error:
        return _without_value(claim, answer, solution, str(error))
    expected = list(map(Printed.restate, claim.printed, right))
    return expected, _CORRECT if all(map(Printed.admits, claim.printed, right)) else None


def _shape_ruling(claim: Claim, solution: Solution) -> Ruling | None:
    claimed = claim.form if claim.form in ("two rays", "whole line") else "interval"
    shape = solution.x_shape
    if claimed == shape:
        return _CORRECT if shape == "whole line" else None
    if shape == "whole line":
        return Ruling("wrong", "The slope is too weak to rule out any x: it is the whole line.")
    low, high = (brief(solution[end]) for end in ("x_lower", "x_upper"))
    if shape == "two rays":
        return Ruling("wrong", f"The slope is weak: it is two rays, x ≤ {low} and x ≥ {high}.")
    return Ruling("wrong", f"The slope is strong enough for an interval, ({low}, {high}).")


def _without_value(
    claim: Claim, answer: Answer, solution: Solution, reason: str
) -> tuple[Sequence[str], Ruling]:
    """With too little to compute an interval, it must still be centred on a printed fit."""
    ruling, fit = lopsided(claim, answer, solution), _printed_fit(answer)
    if not (ruling and fit):
        return (), Ruling("unchecked", f"It cannot be checked: {reason}.")
    first, second = _pair(claim, answer)
    mended = [first.text, second.restate(2 * fit.value - first.value)]
    if claim.form == "plus-minus":
        mended = [first.restate(fit.value), second.text]
    return mended[-len(claim.printed) :], ruling


def lopsided(claim: Claim, answer: Answer, solution: Solution) -> Ruling | None:
    """The ruling on an interval that is centred neither on the printed fit nor on the exact one."""
    fit, pair, question = _printed_fit(answer), _pair(claim, answer), answer.question
    if not (fit and pair) or question.scale != "model" or question.side or claim in answer.given:
        return None
    first, second = pair
    centre, slack = (first.value + second.value) / 2, (_unit(first) + _unit(second)) / 2
    if claim.form == "plus-minus":
        centre, slack = first.value, _unit(first)
    exact = solution.get("fit")
    if abs(centre - fit.value) <= (_unit(fit) + slack) * 11 / 20 or (
        exact is not None and abs(centre - exact) <= slack * 11 / 20
    ):
        return None
    detail = f"Its centre is {brief(centre, fit.digits + 1)} and the fit {fit.text}."
    return blame("not-centred", detail)


def _unit(number: Printed) -> Fraction:
    """1250 may be rounded to tens."""
    zeros = len(number.text) - len(number.text.rstrip("0")) if number.is_whole else 0
    return number.unit * Fraction(10) ** max(0, min(zeros, number.digits - 3))


def _printed_fit(answer: Answer) -> Printed | None:
    return next(
        (c.printed[0] for c in (*answer.claims, *answer.given) if c.quantity == "fit"), None
    )


def _pair(claim: Claim, answer: Answer) -> Sequence[Printed]:
    """Both numbers of an interval around the fit, if this claim completes them."""
    if claim.quantity in ("ci_upper", "pi_upper"):
        lower = [c.printed[0] for c in answer.claims if c.quantity == PARTNER[claim.quantity]]
        return [lower[0], claim.printed[0]] if lower else ()
    return claim.printed if claim.quantity in ("ci", "pi") else ()
