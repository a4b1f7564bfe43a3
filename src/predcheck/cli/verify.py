"""predcheck verify"""

import json
import pkgutil
import runpy
import shlex
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any

import click

from ..claims import InputError
from ..reports import results as report
from ..reports.formats import as_annotations, as_json, as_junit
from ..suite import runner
from ..suite.cases import REFERENCE, ROBUST, TIERS, Case, truth_of
from ..suite.port import Port
from ..suite.subjects import FunctionSubject, Subject
from ..suite.vectors import ReplyFile
from .common import format_option, show, track


def _load(name: str) -> Any:
    """A function from file.py:name or package.module:name."""
    source, _, function = name.rpartition(":")
    sys.dont_write_bytecode = True
    try:
        with redirect_stdout(sys.stderr):
            sys.path.insert(0, str(Path(source).parent if source.endswith(".py") else Path.cwd()))
            found = (
                runpy.run_path(source)[function]
                if source.endswith(".py")
                else pkgutil.resolve_name(name)
            )
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot load {name}: {type(error).__name__}: {error}. Write FILE.py:FUNCTION."
        ) from None
    if not callable(found):
        raise InputError(f"{name} is not a function. Write FILE.py:FUNCTION.")
    return found


def _replayed(request: str, required: int) -> list[runner.Job]:
    try:
        case = Case.from_request(json.loads(request))
        truth = truth_of(case)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise InputError(
            "--replay takes a request as a failure prints it, in single quotes."
        ) from None
    if truth.refusal and not (
        len(case.x) == len(case.y) and (len(case.x) < 3 or len({*case.x}) < 2)
    ):
        raise InputError(f"{truth.refusal}.", "--replay")
    if truth.tier > required:
        raise InputError(f"this request needs --require {TIERS[truth.tier]}.", "--replay")
    return runner.replay_jobs(case)


@click.command()
@click.argument("command", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--require",
    type=click.Choice(TIERS, case_sensitive=False),
    help="The tier to pass. Default: robust for a port, reference for the core.",
)
@click.option(
    "--skip",
    multiple=True,
    metavar="CHECK",
    help="Leave out a check, or all cases with mean-of. Repeatable.",
)
@click.option(
    "--seed",
    type=int,
    default=runner.DEFAULT_SEED,
    show_default=True,
    help="For the generated cases.",
)
@click.option(
    "--examples",
    type=click.IntRange(1, 10_000),
    default=runner.DEFAULT_EXAMPLES,
    show_default=True,
    help="Generated cases for each tier.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 3600),
    default=10.0,
    show_default=True,
    help="Seconds to wait for one reply from COMMAND.",
)
@click.option(
    "--callable", "function", metavar="FILE.py:FUNCTION", help="Verify a Python function."
)
@click.option("--replies", metavar="FILE", help="Score a file of replies to the vectors.")
@click.option("--replay", metavar="REQUEST", help="Run one request, as a failure prints it.")
@format_option("junit", "github")
def verify(
    command: list[str],
    require: str | None,
    skip: list[str],
    seed: int,
    examples: int,
    timeout: float,
    function: str | None,
    replies: str | None,
    replay: str | None,
    style: str,
) -> int:
    """Run the suite on the built-in core, or on the port that COMMAND starts.

    \b
    Examples:
      predcheck verify
      predcheck verify -- Rscript port.R
      predcheck verify --require textbook --skip mean-of -- ./port
      predcheck verify --callable port.py:intervals
    """
    if sum(map(bool, (command, function is not None, replies is not None))) > 1:
        raise click.UsageError("Give one of COMMAND, --callable and --replies.")
    is_own = not command and function is None and replies is None
    required = TIERS.index(require) if require else REFERENCE if is_own else ROBUST
    options = runner.Options(
        required, seed, examples, [n for s in skip for n in s.split(",")], track
    )
    only = (
        _replayed(replay, required)
        if replay
        else runner.vector_jobs()
        if replies is not None
        else None
    )
    subject: Subject
    with ExitStack() as stack:
        if is_own:
            from ..suite.own import verify_core

            result = verify_core(options, only)
        else:
            if command:
                subject = stack.enter_context(Port(command, timeout))
            elif function is not None:
                subject = FunctionSubject(_load(function), function)
            else:
                subject = ReplyFile(replies or "")
            result = runner.verify(subject, options, only)
    named = ["--", *command] if command else ["--callable", function] if function else []
    again = f"predcheck verify --require {TIERS[required]} --replay REQUEST {shlex.join(named)}"
    again = "" if replies else again.strip()
    if style == "json":
        show(as_json(**report.fields(result)))
    elif style == "junit":
        show(as_junit("predcheck verify", report.outcomes(result, again)))
    elif style == "github":
        show(as_annotations(report.outcomes(result, again), report.summary(result)))
    else:
        show(report.as_text(result, again))
    return 0 if result.passed else 1
