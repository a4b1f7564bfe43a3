"""Which model a stretch of output comes from, where that is not a simple regression."""

import re
from bisect import bisect_right

from .calls import ARGUMENTS

SEVERAL = "Several predictors are not supported."
WEIGHTS = "Weights are not supported."
ORIGIN = "Fits through the origin are not supported."
TRANSFORMED = (
    "Its model is on another scale. Name the transform in the comment that names the data."
)

_FIT = re.compile(
    r"(?:(?P<name>[A-Za-z][\w.]{0,40})\s*(?:<-|=)\s*(?:\w+\.)?)?\b(?P<function>lm|glm|ols|wls|OLS|WLS)"
    rf"\((?P<arguments>{ARGUMENTS})\)"
    r"|(?P<title>[OW]LS) Regression Results"
)
_USE = re.compile(
    r"\b(?:predict|summary|confint|anova)\(\s*(?:object\s*=\s*)?([\w.]{1,40})"
    r"|\b(\w{1,40})\.(?:get_prediction|summary|conf_int)\("
)


def _obstacle(match: re.Match[str], x_name: str, is_transformed: bool) -> str:
    arguments = match["arguments"] or ""
    if "wls" in (match["function"] or match["title"]).lower() or re.search(
        r"weights\s*=", arguments
    ):
        return WEIGHTS
    formula = re.search(r"~((?:[^,()\"']|\([^()]*\))*)", arguments)
    if re.match(rf"\W*(?:formula\s*=\W*)?{re.escape(x_name)}\s*~", arguments, re.IGNORECASE):
        return f"Its model has {x_name} as the response."
    terms = re.sub(r"\([^()]*\)", "", formula[1]) if formula else ""
    if re.search(r"-\s*1\b|\b0\s*\+|\+\s*0\b", terms):
        return ORIGIN
    terms = re.sub(r"\b1\s*\+|\+\s*1\b", "", terms)
    if re.search(r"[+*:]|\bpoly\b|^\s*\.\s*$", terms):
        return SEVERAL
    has_function = formula and re.search(r"\b(?:log\w*|sqrt|exp|I)\(", arguments[: formula.end()])
    return TRANSFORMED if has_function and not is_transformed else ""


class Models:
    """Output belongs to the model that was last fitted or named."""

    def __init__(self, text: str, x_name: str, is_transformed: bool) -> None:
        events = sorted([*_FIT.finditer(text), *_USE.finditer(text)], key=lambda m: m.start())
        named: dict[str, str] = {}
        self._positions, self._obstacles = [0], [""]
        for match in events:
            if match.re is _FIT:
                obstacle = named[match["name"] or ""] = _obstacle(match, x_name, is_transformed)
            else:
                obstacle = named.get(match[1] or match[2], self._obstacles[-1])
            self._positions.append(match.start())
            self._obstacles.append(obstacle)

    def mark(self, position: int, obstacle: str) -> None:
        """A table of coefficients shows what kind of model this is."""
        index = bisect_right(self._positions, position)
        self._positions.insert(index, position)
        self._obstacles.insert(index, obstacle)

    def obstacle(self, position: int) -> str:
        return self._obstacles[bisect_right(self._positions, position) - 1]

    def is_near(self, position: int) -> bool:
        """Whether prose here may still be about the last model."""
        return position - self._positions[bisect_right(self._positions, position) - 1] < 2000
