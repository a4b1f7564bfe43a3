"""What words and calls say about an interval: its kind, level, point and number of observations."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ..notation import find_pairs

T = TypeVar("T")

SHORT = r"-?\d{1,20}(?:\.\d{1,20})?"
_VALUE = rf"(?<![\w.]){SHORT}(?!\.?\d|\s*%)"
_WORDS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT = rf"(\d{{1,6}}(?![.,]?\d|\s*%)|{'|'.join(_WORDS)})"
_RANGE = r"(?:intervals?|limits?|bounds?|bands?|range)"
_KIND = re.compile(
    rf"(?P<pi>\b(?:prediction|predictive|forecast)[\s-]+"
    rf"(?=(?:(?:and|or)\s+(?:\S+%\s+)?confidence\s+)?{_RANGE})|(?-i:\bP\.?I\.?s?\b))"
    rf"|(?P<ci>\bconfidence[\s-]+"
    rf"(?=(?:(?:and|or)\s+(?:\S+%\s+)?prediction\s+)?{_RANGE})|(?-i:\bC\.?I\.?s?\b))",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"(?P<slope_ci>\bslope\b|(?:β|\\beta)\s*_?\{?[1₁])|(?P<intercept_ci>\bintercept\b|(?:β|\\beta)\s*_?\{?[0₀])"
    r"|(?P<pi>\b(?:new|future|individual|single|next)\b(?!\s+(?:value of x|data|point)))"
    r"|(?P<ci>\b(?:mean|average|expected)\b|\bE\s*[({[]|μ|\\mu)",
    re.IGNORECASE,
)
_PERCENT = re.compile(
    r"(?<![\d.])(?P<percent>[5-9]\d(?:\.\d{1,6})?)\s*(?:%|per ?cent)"
    r"(?!\s+of\s+(?:the\s+)?(?:total\s+)?varia)"
    r"|\b(?:level|probability|coefficient)\s*(?:=|of|is)?\s*(?P<level>0?\.[5-9]\d{0,6})\b"
    r"|(?<![\d.])(?P<share>0?\.[5-9]\d{0,2})\s+(?=(?:confidence|prediction)\s+interval)"
    r"|(?:\balpha|α)\s*=\s*(?P<alpha>0?\.[0-4]\d{0,6})\b",
    re.IGNORECASE,
)
_MEAN_OF = re.compile(
    rf"\b(?:mean|average)\s+(?:[a-z]+\s+){{0,3}}?(?:of|for|over)\s+(?:the\s+next\s+|m\s*=\s*)?{_COUNT}\s+"
    rf"(?:(?:new|future|further|more|additional|independent|such|randomly)\b|[a-z]+s\b(?<!inches)(?<!degrees))"
    rf"|\bm\s*=\s*{_COUNT}|\b{_COUNT}\s+(?:new|future)\b",
    re.IGNORECASE,
)
INTERVAL_WORDS = re.compile(
    r"interval|confiden|\blimits\b|\bbounds\b|margin of error|(?-i:\b[CP]Is?\b)", re.I
)
CONTRAST = re.compile(
    r"(?i)\b(?:than|while|whereas|but|unlike|compared?|inside|so|because|since|instead|rather|not"
    r"|would|above|earlier|default|and\s+(?:the|an?))\b|;"
)
# As in "for 63.5 inches" or "at dose 0.8", where the words for x are not its column's name.
_HINT = re.compile(
    r"\b(?:for|given|at|when|if|after|(?:who|that) (?:is|are)|lasting|weighing|measuring)\s+"
    r"(?:(?!(?:exercise|problem|question|part|table|figure|section|chapter|week|model|row|case"
    r"|observation|sample|df|confidence|level|alpha|margin|error|estimate|fit|mean|average|[tzn])s?\b)"
    r"[a-z]+\s+){0,6}?"
    rf"(?:=\s*)?({_VALUE})"
    r"(?!\s*(?:new|future|further|more|df|degrees of f|decimal|digits"
    r"|observations|points|cases|[±×*/+]))"
    r"(?!\s*[a-z]+\s+\d+\s*[a-z])"  # As in 5 feet 10 inches.
    rf"|\|\s*({_VALUE})\s*[}})]",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?i)\b(?:find|compute|calculate|give|construct|obtain|determine|estimate|report|what is)\b"
)
_LEVEL_WORDS = re.compile(
    r"alpha|α|predict|\bsure\b|certain|level|chance|probab|counterpart|version", re.IGNORECASE
)
_OTHER_METHOD = re.compile(
    r"bonferroni|scheff|hotelling|simultaneous|tolerance interval|bootstrap|credible|calibration"
    r"|inverse prediction|one-sided|\btotal of\b|\bfor the(?:ir)? total\b|pred\.var|correlation"
    r"|\bvariance\s+is\b|\b(?:each|every|per)\s+(?:[a-z]+\s+)?(?!1\b)\d+"
    r"|\b(?!1\b)\d+[ -][a-z]+ increase|\bignoring\b|one-sample|t\.test"
    r"|\bfor (?:the )?(?:error )?(?:variance|σ|\\sigma)|full model|multiple regression"
    r"|(?:adjusting|controlling) for|rule of thumb|\brough\b|\bwrongly|mistakenly|incorrect"
    r"|instead of t\b|common (?:mistake|error)|students (?:often|sometimes)",
    re.IGNORECASE,
)


class Labels(NamedTuple):
    """Where several are given, the interval may be any of them."""

    kinds: Sequence[str] = ()
    levels: Sequence[Fraction] = ()
    points: Sequence[Fraction] = ()
    means: Sequence[int] = ()
    is_interval: bool = False
    obstacle: str = ""
    hints: Sequence[Fraction] = ()  # Numbers that are its point if they lie among the data's x.
    recent: Sequence[Fraction] = ()  # Earlier points, which count only if nothing else fits.

    def otherwise(self, other: "Labels") -> "Labels":
        return Labels(*(mine or theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[arg-type]


def kinds(text: str) -> list[str]:
    """An interval's name counts before what it is said to be for."""
    named = [str(match.lastgroup) for match in _KIND.finditer(text)]
    subjects = [str(match.lastgroup) for match in _SUBJECT.finditer(text)]
    coefficients = [kind for kind in subjects if kind.endswith("_ci")]
    if coefficients and "pi" not in named:
        return list(dict.fromkeys(subjects if "ci" in subjects else coefficients))
    # "The confidence interval for a new observation" is a name that some books use.
    is_loose = re.search(
        r"(?i)\bfor\s+(?:an?|one|the)\s+(?:new|future|individual|single|next)\b", text
    )
    if named and (
        re.search(r"(?i)\b(?:unlike|compared)\b[^,]*interval,", text)
        or (named == ["ci"] and is_loose)
    ):
        return ["ci", "pi"]
    if named:
        return named
    # "The mean of 10 new observations" names a mean, and is a prediction.
    return ["pi"] if subjects and means(text) else list(dict.fromkeys(subjects))


def of_lead_in(sentence: str) -> Labels:
    """What a sentence announces about the output below it, if it plainly does."""
    is_announced = re.search(r"(?i):\s*$|\b(?:here|below|following|these|now|next)\b|%", sentence)
    if not is_announced or CONTRAST.search(sentence) or not INTERVAL_WORDS.search(sentence):
        return Labels()
    if any(find_pairs(sentence)):  # It is about an interval of its own.
        return Labels()
    return Labels([str(match.lastgroup) for match in _KIND.finditer(sentence)], levels(sentence))


def of_question(sentence: str, x_name: str) -> Labels:
    """What an exercise asks for, if the sentence sets one."""
    asked = of_words(sentence, x_name)
    is_question = _QUESTION.search(sentence) and asked.is_interval and not any(find_pairs(sentence))
    return asked if is_question else Labels()


def levels(text: str) -> list[Fraction]:
    found = []
    for match in _PERCENT.finditer(text):
        before = text[max(0, match.start() - 16) : match.start()]
        if not re.search(r"(?i)(?:r.?(?:sq|2|²)\S*|explains|over|than)\s*(?:=|is|of)?\s*$", before):
            value = Fraction(match[str(match.lastgroup)])
            found.append(
                {"percent": value / 100, "alpha": 1 - value}.get(str(match.lastgroup), value)
            )
    return [level for level in found if 0 < level < 1]


def means(text: str) -> list[int]:
    words = ["".join(groups).lower() for groups in _MEAN_OF.findall(text)]
    counts = [_WORDS.index(word) + 2 if word in _WORDS else int(word) for word in words]
    return [count for count in dict.fromkeys(counts) if count]


def points(text: str, x_name: str) -> list[Fraction]:
    """Values that the text gives to x: "pressure is 27", "x0 = 27", "at 27 and 32"."""
    name = r"[\s_.]?".join(map(re.escape, re.findall(r"[^\W_]+", x_name))) or "x"
    lead = (
        rf"(?:\b{name}s?|(?<![\w^\\])x\s?_?\{{?(?:[0₀hp*]|new|\^\*)?\}}?)"
        rf"\s*(?:=|is|are|of|at|was|equals|equal to|:)\s*"
        rf"|\b(?:at|for)\s+(?:an?\s+)?{name}s?\s+|\bat\s+"
    )
    values = rf"{_VALUE}(?:\s*(?:,\s|,?\s*and\s|,?\s*or\s)\s*{_VALUE})*"
    pattern = rf"(?:{lead})({values})(?!\s*(?:df|degrees of f|decimal|signif|digits|[-+×*/]\s*\d))"
    found = re.findall(pattern, text, re.IGNORECASE)
    return [Fraction(value) for listed in found for value in re.findall(SHORT, listed)]


def numbers(text: str) -> list[Fraction]:
    """Every number in the text, with R's ranges such as 27:32 written out."""
    found = list(dict.fromkeys(re.findall(rf"(?<![\d.]){SHORT}(?![\d])", text)))
    values = [Fraction(value) for value in found if len(value) < 14]
    for first, last in re.findall(r"\b(\d{1,6}):(\d{1,6})\b", text):
        values += map(Fraction, range(int(first), min(int(last), int(first) + 200)))
    return values + [-value for value in values if value < 0]


def of_words(text: str, x_name: str) -> Labels:
    is_interval = bool(INTERVAL_WORDS.search(text))
    stated = levels(text) if is_interval or _LEVEL_WORDS.search(text) else []
    other = _OTHER_METHOD.search(text)
    return Labels(
        kinds(text),
        stated,
        points(text, x_name),
        means(text),
        is_interval or bool(stated),
        f"It cannot be checked in notes ({other[0]}). Put it in a key." if other else "",
        [Fraction("".join(groups)) for groups in _HINT.findall(text)],
    )


def share(whole: Sequence[T], own: Sequence[T], index: int, count: int) -> Sequence[T]:
    """Several intervals in one sentence take their labels in turn, or else the nearest."""
    return [whole[index]] if count > 1 and len(whole) == count else own
