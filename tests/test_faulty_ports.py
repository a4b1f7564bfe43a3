"""The suite catches every faulty port, blames the right thing, and passes the sound ones."""

from functools import cache

import pytest

import predcheck
from corpus.ports import FAULTY, SOUND
from predcheck.suite.runner import Options, verify
from predcheck.suite.subjects import FunctionSubject, core

ROBUST, REFERENCE = 1, 2


@cache
def result_of(name):
    return verify(FunctionSubject(FAULTY[name].port.start()), Options())


def causes_of(name):
    return {cause for failure in result_of(name).failures for cause in failure.causes}


@pytest.mark.parametrize("name", FAULTY)
def test_faulty_port_is_caught_with_its_tier_and_cause(name):
    fault, result = FAULTY[name], result_of(name)
    assert not result.passed
    assert result.failures
    assert result.tier == fault.tier
    if fault.cause:
        assert fault.cause in causes_of(name)


@pytest.mark.parametrize(
    ("name", "innocent"),
    [
        ("sse-by-subtraction", "output-rounded"),
        ("printed-to-12-decimals", "sse-by-subtraction"),
        ("constant-y-refused", "sse-by-subtraction"),
        ("small-sse-set-to-zero", "mse-for-s"),
        ("level-taken-for-alpha", "se-slope-for-s"),
        ("float32-data", "inexact-quantile"),
        ("last-residual-skipped", "inexact-quantile"),
    ],
)
def test_a_step_that_is_right_is_not_blamed(name, innocent):
    """A false cause is worse than none: it sends the author to code that works."""
    assert innocent not in causes_of(name)


def test_wrong_optional_quantity_does_not_cast_doubt_on_the_intervals():
    names = [name for name, fault in FAULTY.items() if fault.port.sends]
    assert names
    assert not [name for name in names if "inexact-quantile" in causes_of(name)]


@pytest.mark.parametrize("name", [name for name in FAULTY if FAULTY[name].cause == "wrong-df"])
def test_wrong_df_is_one_failure_on_3_or_4_points(name):
    (failure,) = result_of(name).failures
    assert len(failure.smallest.case.x) in (3, 4)


@pytest.mark.parametrize(("name", "points"), [("z-above-30-df", 33), ("buffer-of-256-points", 257)])
def test_shrinking_stops_where_the_fault_begins(name, points):
    assert len(result_of(name).failures[0].smallest.case.x) == points


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("raw-sums", "timestamps"),
        ("sse-by-subtraction", "near-perfect"),
        ("buffer-of-1024-points", "large-n"),
        ("two-points-accepted", "refusals"),
    ],
)
def test_textbook_port_is_told_on_what_data_it_fails(name, kind):
    assert any(kind in failure.kinds for failure in result_of(name).failures)


def test_raw_sums_reach_textbook_and_no_higher():
    port = FAULTY["raw-sums"].port
    predcheck.assert_conforms(port.start(), require="textbook")
    with pytest.raises(AssertionError, match="raw-sums"):
        predcheck.assert_conforms(port.start())


def test_core_reaches_reference():
    assert verify(FunctionSubject(core), Options(required=REFERENCE)).tier == REFERENCE


@pytest.mark.parametrize("name", SOUND)
def test_sound_port_reaches_robust(name):
    result = verify(FunctionSubject(SOUND[name].start()), Options())
    assert result.passed
    assert result.tier == ROBUST


@pytest.mark.parametrize("seed", range(1, 21))
def test_sound_ports_raise_no_false_alarm(seed):
    # Fixtures and vectors are the same under every seed, and the test above has run them.
    options = Options(seed=seed, examples=15, skip=("fixtures", "vectors"))
    for name, port in SOUND.items():
        result = verify(FunctionSubject(port.start()), options)
        assert result.passed, (name, [failure.smallest for failure in result.failures])
