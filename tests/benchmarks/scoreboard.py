"""The tier of some well-known libraries, and their worst digits on each kind of vector.

Run as: python tests/benchmarks/scoreboard.py    (needs R with jsonlite, GSL, cJSON and jStat)

Each peer is given the two refusals, so that its tier depends on its arithmetic alone.
"""

import math
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

from scipy import stats

from predcheck.suite import replies, runner, subjects
from predcheck.suite.cases import REFERENCE, REQUIRED, TIERS, truth_of
from predcheck.suite.port import Port

PEERS = Path(__file__).parent / "peers"


def linregress(x, y, at, level, mean_of):
    line, n = stats.linregress(x, y), len(x)
    sxx = stats.tvar(x) * (n - 1)
    fit, s = line.intercept + line.slope * at, line.stderr * math.sqrt(sxx)
    leverage = 1 / n + (at - stats.tmean(x)) ** 2 / sxx
    t = stats.t.isf((1 - level) / 2, n - 2)
    ci, pi = (t * s * math.sqrt(share + leverage) for share in (0, 1 / mean_of))
    return dict(zip(REQUIRED, (fit, fit - ci, fit + ci, fit - pi, fit + pi), strict=True))


def refusing(function):
    def port(x, *rest):
        if len(x) < 3 or min(x) == max(x):
            raise ValueError("no interval")
        return function(x, *rest)

    return subjects.FunctionSubject(port)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def contestants(stack):
    gsl = Path(stack.enter_context(tempfile.TemporaryDirectory()), "gsl")
    output("cc", PEERS / "gsl.c", "-o", gsl, "-lgsl", "-lgslcblas", "-lcjson", "-lm")
    r = output("Rscript", "-e", "cat(as.character(getRversion()))")
    jstat = output("node", "-p", "require('jstat/package.json').version")

    def port(*command):
        return stack.enter_context(Port(list(map(str, command)), timeout=60))

    return {
        f"predcheck {version('predcheck')}": subjects.FunctionSubject(subjects.core),
        f"statsmodels {version('statsmodels')}": refusing(subjects.statsmodels),
        f"linregress {version('scipy')}": refusing(linregress),
        f"R lm {r}": port("Rscript", PEERS / "lm.R"),
        f"GSL {output('gsl-config', '--version')}": port(gsl),
        f"jStat {jstat}": port("node", PEERS / "jstat.js"),
    }


def column(subject):
    result = runner.verify(subject, runner.Options(REFERENCE))
    digits = defaultdict(list)
    for _, case in runner.vector_jobs():
        truth = truth_of(case)
        if not truth.refusal and truth["s"]:  # An exact fit has no margin to count digits of.
            score = replies.score(truth, subject.ask(case), REFERENCE, further=False)
            digits[truth.kind].append(score.digits or 0)
    tier = "none" if result.tier is None else TIERS[result.tier]
    return {"tier": tier} | {kind: f"{min(values):.1f}" for kind, values in digits.items()}


def main():
    with ExitStack() as stack:
        columns = {name: column(subject) for name, subject in contestants(stack).items()}
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(each[row] for each in columns.values())} |")


if __name__ == "__main__":
    main()
