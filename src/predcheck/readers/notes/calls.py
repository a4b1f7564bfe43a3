"""What the code above some output asked for. The code is read, and never run."""

import re
from fractions import Fraction

from . import labels
from .labels import SHORT, Labels

ARGUMENTS = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,400}"
_CALL = re.compile(rf"\b(predict(?:\.lm)?|augment|summary_frame|conf_int)\(({ARGUMENTS})\)")
_FRAME = re.compile(rf"\b(?:data\.frame|tibble|list)\(\s*[\w.]+\s*=\s*({ARGUMENTS})\)")
_SEQUENCE = re.compile(
    rf"seq\((?:from=)?({SHORT}),(?:to=)?({SHORT})(?:,(?:by=)?({SHORT}))?\)|({SHORT}):({SHORT})"
)
_MOST_POINTS = 1000


def calls(text: str) -> list[Labels]:
    """One for each call in R or statsmodels that gives intervals at new points."""
    found = []
    for match in _CALL.finditer(text):
        function, arguments = match.groups()
        kind = re.search(r"""\bint\w*\s*=\s*["'“]([cp])""", arguments)
        kinds = [f"{kind[1]}i"] if kind else []
        if function == "conf_int":
            kinds = ["pi"] if re.search(r"obs\s*=\s*True", arguments) else []
        elif function != "summary_frame" and not kind:
            continue
        if not kind and "=" not in arguments:
            arguments = f"alpha = {arguments}" * bool(arguments.strip())
        has_level = re.search(r"level|alpha", arguments)
        is_weighted = re.search(r"weights|pred\.var", arguments)
        found.append(
            Labels(
                kinds,
                labels.levels(arguments) if has_level else [Fraction(95, 100)],
                _points(arguments, text[: match.start()]),
                is_interval=True,
                obstacle="Weights are not supported." if is_weighted else "",
            )
        )
    return found


def _points(arguments: str, earlier: str) -> list[Fraction]:
    """The values of x in a call's new data, where they are written out there or just above."""
    new_data = re.search(r",\s*(?:newdata\s*=\s*)?([\w.]+)\s*(?:,|$)", arguments)
    frame = _FRAME.search(arguments) or (new_data and _FRAME.match(_value(new_data[1], earlier)))
    values = re.sub(r"\s", "", _value(frame[1].strip(), earlier)) if frame else ""
    if sequence := _SEQUENCE.fullmatch(values):
        first, last, step = [*map(Fraction, filter(None, sequence.groups())), Fraction(1)][:3]
        count = (last - first) // step + 1 if step else 0
        return [first + k * step for k in range(count)] if count <= _MOST_POINTS else []
    listed = re.sub(r"^c\((.*)\)$", r"\1", values).split(",")
    return list(map(Fraction, listed)) if all(re.fullmatch(SHORT, v) for v in listed) else []


def _value(expression: str, earlier: str) -> str:
    """What was last assigned to a name; any other expression as it is."""
    pattern = rf"^[>\s]*{re.escape(expression)}(\S*?)\s*(?:<-|=)\s*([^#;\n]*)"
    assigned = re.findall(pattern, earlier, re.MULTILINE) if expression[:1].isalpha() else []
    # After an assignment to a part of it, the value is no longer known.
    return str(assigned[-1][1]).strip() if assigned and not assigned[-1][0] else expression


def minitab_points(before: str, after: str) -> list[Fraction]:
    """Minitab gives the point above its table or, in older versions, below."""
    if setting := re.search(rf"Variable\s+Setting\s+.*?\s({SHORT})\s+(?:Prediction\s+)?\Z", before):
        return [Fraction(setting[1])]
    listed = re.match(
        rf"\s*(?:X+ denotes.*\s+)*Values of Predictors.*\s+(?:New\s+)?Obs.*((?:\s+\d+ +{SHORT})+)",
        after,
    )
    return [Fraction(value) for value in listed[1].split()[1::2]] if listed else []
