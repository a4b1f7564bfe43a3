"""Reports of `verify`."""

import json
from collections.abc import Iterator
from typing import Any

from ..mistakes import CATALOGUE
from ..suite.cases import REQUIRED, TIERS, Case, truth_of
from ..suite.replies import is_number
from ..suite.results import Failure, Miss, Result, Tally
from ..suite.vectors import vector_ids
from .formats import Outcome, counted, one_line, table, wrapped

_MAX_REQUEST = 2000


def _digits(digits: float | None) -> str:
    return "-" if digits is None else f"{digits:.1f}"


def _rows(first: str, tallies: dict[str, Tally]) -> str:
    rows = [
        (name, t.cases, _digits(t.digits), f"{t.failed} FAILED" if t.failed else "ok")
        for name, t in tallies.items()
    ]
    return table([(first, "cases", "worst digits", "result"), *rows])


def _request(case: Case) -> dict[str, Any]:
    """With its permanent id if it is a vector, and else with 0."""
    return case.request(vector_ids().get(case, 0))


def _comparison(miss: Miss) -> str:
    truth, gaps = truth_of(miss.case), miss.score.gaps
    if not gaps:
        return ""
    rows = [
        (name, f"{truth[name]:.16g}", f"{float(miss.reply[name]):.16g}", "") for name in REQUIRED
    ]
    rows += [
        (
            gap.name,
            f"{gap.expected:.16g}",
            f"{float(gap.got):.16g}" if is_number(gap.got) else repr(gap.got)[:30],
            f"{gap.bound:.1e}",
        )
        for gap in gaps[:6]
    ]
    rows = list({row[0]: row for row in rows}.values())
    return "\n".join(
        f"    {line}" for line in table([("", "expected", "got", "bound"), *rows]).split("\n")
    )


def _describe(failure: Failure, replay: str) -> Iterator[str]:
    smallest, worst = failure.smallest, failure.worst
    causes, count = " or ".join(failure.causes), counted(len(failure.misses), "failure")
    title = causes or ("No known cause" if smallest.score.gaps else "No usable reply")
    yield f"{title}: {count} on {', '.join(failure.kinds)} data"
    yield from (wrapped(CATALOGUE[cause].sentence) for cause in failure.causes)
    yield wrapped(f"Checks: {', '.join(sorted(failure.checks))}")
    if ids := sorted({vector_ids()[m.case] for m in failure.misses if m.case in vector_ids()}):
        yield wrapped(f"Vectors: {', '.join(map(str, ids[:12]))}{', ...' * (len(ids) > 12)}")
    request = json.dumps(_request(smallest.case))
    if len(request) > _MAX_REQUEST:
        request = f"{len(smallest.case.x):,} points; --format json gives it in full."
    yield f"  Smallest request: {request}"
    yield _comparison(smallest) or wrapped(
        smallest.complaint[0].upper() + smallest.complaint[1:], 4
    )
    if worst.score.gaps:
        case = worst.case
        where = (
            f"n = {len(case.x)}, at = {case.at:g}, level = {case.level}, mean_of = {case.mean_of}"
        )
        gap = max(worst.score.gaps, key=lambda gap: gap.error / (gap.bound or 1e-300))
        got = f"{float(gap.got):.9g}" if is_number(gap.got) else repr(gap.got)[:30]
        yield wrapped(
            f"Worst case: {where}. For {gap.name}, expected {gap.expected:.9g} and got {got}."
        )
    if replay:
        yield f"  Replay: {replay.replace('REQUEST', _quoted(request), 1)}"


def _quoted(request: str) -> str:
    return f"'{request}'" if request.startswith("{") else "REQUEST"


def summary(result: Result) -> str:
    if result.is_replay:
        outcome = "PASSED: {} answers" if result.passed else "FAILED: {} does not answer"
        bounds = f"within the bounds of the {TIERS[result.required]} tier."
        return f"{outcome.format(one_line(result.subject))} this request {bounds}"
    reached = "no tier" if result.tier is None else f"the {TIERS[result.tier]} tier"
    text = (
        f"{'PASSED' if result.passed else 'FAILED'}: {one_line(result.subject)} reaches {reached}"
    )
    text += f" (required: {TIERS[result.required]}; seed {result.seed})."
    return text + (f" Skipped: {', '.join(result.skipped)}." if result.skipped else "")


def as_text(result: Result, replay: str = "") -> str:
    """`replay` is a command with the word REQUEST in it."""
    parts = [_rows("check", result.checks)]
    if result.kinds and result.tier is not None and result.tier < len(TIERS) - 1:
        parts.append(_rows("vectors by kind of data", result.kinds))
    parts += ["\n".join(_describe(failure, replay)) for failure in result.failures[:10]]
    if result.limits and result.tier is not None and not result.is_replay:
        lines = [f"Short of the {TIERS[result.tier + 1]} tier, which is not required:"]
        kinds: dict[str, list[str]] = {}
        for limit in result.limits[:10]:
            cause = " ".join(f"{c}: {CATALOGUE[c].sentence}" for c in limit.causes)
            kinds.setdefault(cause or "Digits are lost.", []).extend(limit.kinds)
        for cause, names in kinds.items():
            lines.append(wrapped(f"On {', '.join(dict.fromkeys(names))} data. {cause}"))
        parts.append("\n".join(lines))
    return "\n\n".join([*parts, *result.notes, summary(result)])


def _failure_fields(failures: list[Failure]) -> list[dict[str, Any]]:
    return [
        {
            "check": check,
            "case": _request(failure.smallest.case),
            "causes": failure.causes,
            "message": complaint,
            "kinds": failure.kinds,
            "count": sum(miss.check == check for miss in failure.misses),
            "worst_digits": failure.worst.score.digits,
            **_values(failure.smallest),
        }
        for failure in failures
        for check, complaint in sorted(failure.checks.items())
    ]


def _values(miss: Miss) -> dict[str, Any]:
    truth = truth_of(miss.case)
    got = {
        name: float(miss.reply[name]) if is_number(miss.reply.get(name)) else None
        for name in REQUIRED
    }
    return {
        "expected": None if truth.refusal else {name: truth.sheet[name] for name in REQUIRED},
        "got": got,
    }


def fields(result: Result) -> dict[str, Any]:
    return {
        "passed": result.passed,
        "tier": None if result.tier is None or result.is_replay else TIERS[result.tier],
        "required": TIERS[result.required],
        "seed": result.seed,
        "skipped": list(result.skipped),
        "checks": [{"check": name, **vars(tally)} for name, tally in result.checks.items()],
        "kinds": [{"kind": name, **vars(tally)} for name, tally in result.kinds.items()],
        "failures": _failure_fields(result.failures),
        "limits": _failure_fields(result.limits),
        "notes": result.notes,
    }


def outcomes(result: Result, replay: str) -> list[Outcome]:
    tests = []
    for check in dict.fromkeys([*result.checks, *(c for f in result.failures for c in f.checks)]):
        text = "\n".join(
            line for f in result.failures if check in f.checks for line in _describe(f, replay)
        )
        tests.append(Outcome("verify", check, "failure" if text else "passed", text))
    tests += [
        Outcome("verify", check, "skipped", "Left out by --skip.") for check in result.skipped
    ]
    status = "passed" if result.passed else "failure"
    return [*tests, Outcome("verify", "tier", status, "" if result.passed else summary(result))]
