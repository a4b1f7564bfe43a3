"""Replays, files of replies and Python functions claim no more than they have shown."""

import json
import runpy
import signal
from decimal import Decimal

import numpy as np
import pytest

import predcheck
from conftest import ROOT
from predcheck.suite.vectors import vectors

PORT = ROOT / "docs" / "ports" / "port.py"
intervals = runpy.run_path(str(PORT))["intervals"]
A = {"x": [1, 2, 3, 4, 5], "y": [3, 4, 8, 9, 11], "at": 7, "level": 0.95, "mean_of": 1}


def replay(run, *options, **changes):
    request = json.dumps(A | changes)
    return run("verify", "--callable", f"{PORT}:intervals", "--replay", request, *options)


def test_one_request_earns_no_tier(run):
    report = replay(run, "--format", "json").json
    assert (report["passed"], report["tier"]) == (True, None)
    assert "answers this request" in replay(run).out


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"level": 95}, "between 0 and 1"),
        ({"y": [1, 2]}, "differ in length"),
        ({"at": float("inf")}, "takes a request"),
        ({"level": 1e-9}, "--require reference"),
    ],
)
def test_a_request_that_cannot_be_replayed_is_not_the_ports_fault(run, changes, words):
    result = replay(run, **changes)
    assert result.status == 2 and words in result.err


def test_replies_name_their_vectors_and_refusals_alone_earn_nothing(run, write):
    lines = [json.dumps({"id": vector["id"], "error": "no"}) for vector in vectors()]
    path = write("r.jsonl", "\n".join(lines))
    assert run("verify", "--replies", path, "--skip", "vectors").status == 2
    assert "Vectors: 1, 2, 3" in run("verify", "--replies", path).out


@pytest.mark.parametrize("change", [lambda v: min(v, 0.9999), lambda v: max(v, 1 - v)])
def test_a_port_that_alters_unusual_levels_is_not_robust(change):
    with pytest.raises(AssertionError, match="unusual-levels"):
        predcheck.assert_conforms(
            lambda x, y, at, level, m: intervals(x, y, at, change(level), m), examples=1
        )


@pytest.mark.parametrize("kind", [Decimal, np.atleast_1d])
def test_other_types_of_number_are_read(kind):
    def port(*arguments):
        return {name: kind(value) for name, value in intervals(*arguments).items()}

    assert predcheck.assert_conforms(port, examples=1, skip="mean-of") is None


def function(write, body):
    source = f"{PORT.read_text()}\nimport signal\ndef f(*a):\n    {body}\n"
    return "--examples", 1, "--callable", f"{write('f.py', source)}:f"


def test_unknown_fields_are_listed(run, write):
    result = run("verify", *function(write, "return {**intervals(*a), 'Slope': 77}"))
    assert result.status == 0 and "so named: 'Slope'" in result.out


def test_a_request_to_end_is_not_blamed_on_a_function(run, write):
    result = run("verify", *function(write, "signal.raise_signal(signal.SIGTERM)"))
    assert (result.status, result.out) == (128 + signal.SIGTERM, "")
