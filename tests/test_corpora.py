"""The benchmarks' corpora at a small size, so that a change cannot quietly spoil the figures."""

import pytest

from benchmarks import notes, verdicts
from conftest import need


@pytest.mark.parametrize("seed", [11, 12])
def test_keys(seed):
    figures = {title: row["predcheck"] for title, row in verdicts.measure(seed, 200).items()}
    assert figures["Honest answers accepted"] >= 0.97
    assert figures["Mistakes of 1% of the margin or more caught"] >= 0.985
    assert figures["Mistakes of 1% of the margin or more named"] >= 0.94
    assert figures["Random nearby numbers excused: both ends"] <= 0.25


def test_notes():
    need("Rscript", "-e", "library(knitr)")
    result = notes.measure(11)
    total = result["total"]
    assert not result["errors"] and not total["false alarms"], "\n".join(result["details"])
    assert total["found"] >= 0.95 * total["intervals"]
    caught, planted = (sum(total[f"{f} {k}"] for f in notes.FAULTS) for k in ("caught", "planted"))
    assert caught >= 0.95 * planted
