"""Find what may be an interval, in prose, with what is said about it nearby."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ...printed import Printed
from ..notation import Pair, find_pairs
from . import labels
from .calls import calls
from .document import Document
from .labels import Labels

_SPREAD = re.compile(r"\bS\.?[DE]M?\b|\b(?i:sd|s\.d|s\.e|standard\s+(?:deviation|error))")
_NUMBERED = re.compile(
    r"(?i)\b(?:exercise|problem|question|section|chapter|equation|figure|table|page|slide)s\s+\Z"
)
_BRACKET = re.compile(r"[^\d(),;]{0,20}\([^()]*(?:interval|[CP]I)[^()]*\)")
_LEVELS = re.compile(r"\D*[89]\d\s*%?\s*(?:to|and)\s*[89]\d(?:\.\d)?%")
_ANSWER = re.compile(r"(?i)\W*(?:solution|answer|sol|ans)\b|\W*(?:\w+\W+){0,4}$")
_ABOUT_THE_LAST = re.compile(r"\s*(?:This|That|It|These)\s+(?:is|was|are)\s")


class Sighting(NamedTuple):
    position: int
    pair: Pair
    labels: Labels
    nearby: str  # The text in which its point may be found.
    row: Mapping[str, Printed] = {}  # The fit and standard error beside it.
    by_software: bool = False


def _is_arguments(text: str, start: int) -> bool:
    """As in c(27, 32), t(0.975, 47) or Exercises (4.2, 4.7)."""
    if _NUMBERED.search(text[max(0, start - 20) : start]):
        return True
    name = re.search(
        r"\b[A-Za-z_][\w.]*\Z|['\"]:\s*\Z|\w\(\Z|_\{?\Z", text[max(0, start - 20) : start]
    )
    return text[start] in "([" and name is not None and name[0] not in ("CI", "PI")


def in_prose(
    document: Document, text: str, x_name: str, is_range: Callable[[Pair], bool]
) -> Iterator[Sighting]:
    """`text` is the document's, with its tables blanked out."""
    pairs = [
        pair
        for pair in find_pairs(text)
        if pair.first and pair.second and document.holds_answers(pair.span[0])
        if not (is_range(pair) or _is_arguments(text, pair.span[0]))
        if not _LEVELS.fullmatch(text, pair.span[0], pair.span[1] + 1)
    ]
    last_end, recent = 0, Labels().points
    for _, group in groupby(pairs, lambda pair: document.sentence_number(pair.span[0])):
        members = list(group)
        start, end = (
            document.sentence(members[0].span[0])[0],
            document.sentence(members[-1].span[0])[1],
        )
        start, end = max(start, last_end), max(end, members[-1].span[1])
        # Earlier sentences of the paragraph speak for it, unless they had intervals of their own.
        lead = text[max(last_end, min(start, document.block(members[0].span[0])[0])) : start]
        earlier = labels.of_words(lead, x_name)
        inherited = earlier._replace(is_interval=False) if earlier.is_interval else Labels()
        is_same_block = last_end > document.block(members[0].span[0])[0]
        recent = earlier.points or earlier.hints or (recent if is_same_block else ())
        inherited = inherited._replace(points=(), hints=(), recent=recent)
        inherited = _as_asked(document, members[0], start, last_end, x_name).otherwise(inherited)
        sequel = text[end : document.sentence(min(end + 1, len(text) - 1))[1]]
        if _ABOUT_THE_LAST.match(sequel) and not any(find_pairs(sequel)) and not members[1:]:
            said = labels.of_words(labels.CONTRAST.split(sequel)[0], x_name)
            inherited = said.otherwise(inherited) if said.is_interval else inherited
        # A full stop is missed before a list, which may be about another point.
        close = min(end, max(document.block(members[-1].span[1] - 1)[1], members[-1].span[1]))
        close = close if text[start:close].rstrip()[-1:] == "." else end
        said_of = _sentence_labels(text, members, start, close, x_name)
        for pair, said_here in zip(members, said_of, strict=True):
            own = said_here or Labels()
            if not (pair.plus_minus and not own.is_interval and _SPREAD.search(text, start, end)):
                position, after = pair.span
                near = document.section(position)
                nearby = f"{text[near[0] : position]} {pair.inner} {text[after : near[1]]}"
                recent = own.points or own.hints or recent
                others = inherited._replace(points=()) if own.hints else inherited
                yield Sighting(position, pair, own.otherwise(others) if said_here else own, nearby)
        last_end = end


def _as_asked(document: Document, pair: Pair, start: int, limit: int, x_name: str) -> Labels:
    """A bare answer is labelled by the call or the question just before its sentence."""
    position = pair.span[0]
    if document.line_at(position).kind == "output":
        above = document.text[max(limit, position - 300) : position]
        return next(reversed(calls(above)), Labels())._replace(points=(), is_interval=False)
    if not _ANSWER.match(document.text[start:position]):
        return Labels()
    before = document.text[limit:start].rstrip()
    before = re.sub(r"(?i)\s(?:solution|answer)\W*$", "", before).rstrip()
    first = document.sentence(limit + len(before) - 1)[0] if before else start
    return labels.of_question(document.text[max(first, limit) : start], x_name)


def _turns(gaps: Sequence[str]) -> list[int]:
    """Which interval each pair is. In "a ± h = (b, c)", two forms are one interval."""
    turns = [0]
    for gap in gaps[1:-1]:
        words = re.sub(r"\b(?:or|i\.e|that is|giving|gives|so)\b|\\\w+|\W", "", gap)
        turns.append(turns[-1] + bool(words or gap.strip() in (",", ";")))
    return turns


def _has_words(gap: str) -> bool:
    joints = r"\b(?:and|to|or|i\.e|that is|giving|gives|so|about|roughly|approximately|vs|versus)\b"
    return bool(re.sub(rf"{joints}|\\\w+|[\W\d]", "", gap))


def _sentence_labels(
    text: str, pairs: Sequence[Pair], start: int, end: int, x_name: str
) -> Iterator[Labels | None]:
    """What a sentence says about each of its pairs. None for one that it only mentions."""
    edges = [start, *(edge for pair in pairs for edge in pair.span), end]
    gaps = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
    whole = labels.of_words(" ; ".join(gaps), x_name) if pairs[1:] else Labels()
    turns, previous = _turns(gaps), Labels()
    for index, pair in enumerate(pairs):
        # A bracket right after an interval is about that one, and not the next.
        bracket = _BRACKET.match(gaps[index]) if index else None
        own = labels.of_words(
            f"{gaps[index][bracket.end() if bracket else 0 :]} {pair.inner}", x_name
        )
        if bracket := _BRACKET.match(gaps[index + 1]):
            own = own.otherwise(labels.of_words(bracket[0], x_name))
        after = labels.of_words(labels.CONTRAST.split(gaps[index + 1])[0], x_name)
        # Words between two intervals may be about either.
        if index == len(pairs) - 1 or not (previous.kinds or own.kinds):
            own = own.otherwise(after)
        turn = turns[index], turns[-1] + 1
        # In "so the car at (20, 64) lies inside it", the earlier label does not carry on.
        is_aside = index and not (own.is_interval or own.points or own.hints or own.kinds)
        if is_aside and _has_words(gaps[index]) and turn[1] not in map(len, whole[:3]):
            yield None
            continue
        previous = own = own.otherwise(previous._replace(points=()) if own.hints else previous)
        kinds = labels.share(whole.kinds, own.kinds, *turn)
        yield own._replace(
            kinds=kinds,
            levels=labels.share(whole.levels, own.levels, *turn),
            points=labels.share(whole.points, own.points, *turn),
            hints=labels.share(whole.hints, own.hints, *turn),
            means=own.means if "pi" in kinds else (),
        )
