"""The variations: each against scipy or statsmodels, and by counting how often it covers."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import predcheck_oracle as oracle
from by_hand import BOILING_POINT, PRESSURE, solve

LINE, HAND = oracle.fit(PRESSURE, BOILING_POINT, digits=20), solve()
WEAK = [1, 2, 3, 4, 5], [2.0, 1.0, 4.0, 2.5, 3.5]


def ends(band):
    return pytest.approx([float(band.lower), float(band.upper)], rel=1e-10)


def around(centre, margin):
    return [centre - margin, centre + margin]


def test_total_and_other_units():
    margin = HAND.t * math.sqrt(3 * HAND.mse + 9 * HAND.se_fit**2)
    assert ends(LINE.prediction_interval(29, total_of=3)) == around(3 * HAND.fit, margin)
    rescaled = solve(y=BOILING_POINT * 5 / 9)
    point = LINE.at(29, times=5, divided_by=9)
    got = [point.fit, point.se_fit, point.var_pred, point.pi_margin, point.leverage]
    expected = [
        rescaled.fit,
        rescaled.se_fit,
        rescaled.se_pred**2,
        rescaled.t * rescaled.se_pred,
        HAND.h,
    ]
    assert list(map(float, got)) == pytest.approx(expected)


@pytest.mark.parametrize("level", [0.3, 0.5, 0.9])
def test_one_sided(level):
    margin = stats.t.ppf(level, 15) * HAND.se_pred
    assert ends(LINE.prediction_interval(29, level, side="lower")) == [HAND.fit - margin, math.inf]
    assert ends(LINE.prediction_interval(29, level, side="upper")) == [-math.inf, HAND.fit + margin]


@pytest.mark.parametrize(
    ("name", "forward", "back"),
    [("ln", np.log, np.exp), ("log10", np.log10, lambda v: 10**v), ("sqrt", np.sqrt, np.square)],
)
def test_transforms(name, forward, back):
    model = sm.OLS(forward(BOILING_POINT), sm.add_constant(forward(PRESSURE))).fit()
    expected = model.get_prediction([[1, forward(29)]]).conf_int(obs=True)[0]
    line = oracle.fit(PRESSURE, BOILING_POINT, 20, transform={"x": name, "y": name})
    assert ends(line.prediction_interval(29)) == list(expected)
    assert ends(line.prediction_interval(29, scale="original")) == list(back(expected))
    inverse = line.inverse_prediction(back(expected[1]), scale="original")
    assert float(inverse.x_lower) == pytest.approx(29)


def test_a_negative_root_goes_back_to_zero():
    line = oracle.fit(*WEAK, transform={"y": "sqrt"})
    assert line.at(-5).pi_lower < 0 == line.at(-5, scale="original").pi_lower


@pytest.mark.parametrize(
    ("options", "multiplier"),
    [
        ({"simultaneous": "working-hotelling"}, math.sqrt(2 * stats.f.ppf(0.95, 2, 15))),
        ({"simultaneous": "bonferroni", "family": 3}, stats.t.ppf(1 - 0.05 / 6, 15)),
        ({"simultaneous": "scheffe", "family": 3}, math.sqrt(3 * stats.f.ppf(0.95, 3, 15))),
    ],
)
def test_simultaneous(options, multiplier):
    assert ends(LINE.confidence_interval(29, **options)) == around(
        HAND.fit, multiplier * HAND.se_fit
    )


def outside_band(x, y, observed, m=1):
    def distance(at):
        hand = solve(x, y, at)
        return abs(observed - hand.fit) - hand.t * hand.s * math.sqrt(1 / m + hand.h)

    return distance


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("m", [1, 4])
def test_inverse_prediction_inverts_the_band(sign, m):
    x = sign * PRESSURE
    point = oracle.fit(x, BOILING_POINT).inverse_prediction(205, mean_of=m)
    distance, centre = outside_band(x, BOILING_POINT, 205, m), float(point.x_fit)
    roots = [optimize.brentq(distance, centre, centre + step) for step in (-9, 9)]
    assert point.x_shape == "interval"
    assert list(map(float, point.x_interval)) == pytest.approx(roots)


def test_inverse_approximation():
    point = LINE.inverse_prediction(HAND.fit, approximate=True)
    margin = HAND.t * HAND.se_pred / HAND.slope
    assert list(map(float, point.x_interval)) == pytest.approx(around(29, margin))


@pytest.mark.parametrize("data", [WEAK, ([1, 2, 3, 4], [1, 2, 2, 1])])
def test_a_weak_slope_gives_rays_or_the_whole_line(data):
    line = oracle.fit(*data)
    assert line.inverse_prediction(2).x_shape == "whole line"
    assert math.isnan(line.inverse_prediction(2).x_lower)
    assert all(outside_band(*data, 2)(at) < 0 for at in range(-50, 50))
    rays, distance = line.inverse_prediction(20), outside_band(*data, 20)
    low, high = map(float, rays.x_interval)
    assert rays.x_shape == "two rays"
    assert [distance(at) > 0 for at in (low - 0.01, low + 0.01, high - 0.01, high + 0.01)] == [
        0,
        1,
        1,
        0,
    ]


def test_known_parameters():
    line = oracle.from_parameters(intercept="0.10", slope="0.95", sigma="0.12")
    assert ends(line.prediction_interval("3.5", mean_of=4)) == list(
        stats.norm.interval(0.95, 3.425, 0.06)
    )
    assert float(line.at(3, sigmas=2).coverage) == pytest.approx(1 - 2 * stats.norm.sf(2))
    assert float(line.at(3, sigmas=2, side="upper").coverage) == pytest.approx(stats.norm.cdf(2))


def test_coverage():
    rng, x, level, samples = np.random.default_rng(1), np.array([1.0, 2, 4, 5, 7]), "0.8", 1200
    hits = []
    for _ in range(samples):
        y, new = 1 + 0.4 * x + rng.normal(size=5), 1 + 0.4 * 6 + rng.normal(size=3)
        line, points = oracle.fit(x, y, 3), {0: 1.0, 6: 3.4, 12: 5.8}
        logged = oracle.fit(np.exp(x), np.exp(y), 3, transform={"x": "ln", "y": "ln"})

        def holds(band, value):
            return band.lower <= value <= band.upper

        def family(method, line=line, points=points):
            options = {"simultaneous": method, "family": 3}
            return all(
                holds(line.prediction_interval(at, level, **options), mean + rng.normal())
                for at, mean in points.items()
            )

        # The whole line is inside the band when its largest standardised error is.
        errors = np.array([line.y_mean - (1 + 0.4 * x.mean()), line.slope - 0.4], float)
        largest = math.sqrt((5 * errors[0] ** 2 + float(line.sxx) * errors[1] ** 2) / line.mse)
        inverse = line.inverse_prediction(new[0], level)
        between = inverse.x_lower <= 6 <= inverse.x_upper
        hits.append(
            [
                holds(line.prediction_interval(6, level, total_of=3), new.sum()),
                holds(line.prediction_interval(6, level, times=10), 10 * new[0]),
                holds(line.prediction_interval(6, level, side="lower"), new[0]),
                holds(line.confidence_interval(6, level, side="upper"), 3.4),
                holds(
                    logged.prediction_interval(math.exp(6), level, scale="original"),
                    math.exp(new[0]),
                ),
                largest <= line.at(6, level, simultaneous="working-hotelling").t,
                between == (inverse.x_shape == "interval"),
                family("bonferroni"),
                family("scheffe"),
            ]
        )
    shares, allowed = np.mean(hits, axis=0), 3.5 * math.sqrt(0.8 * 0.2 / samples)
    assert shares[:-2] == pytest.approx(0.8, abs=allowed)
    assert min(shares[-2:]) > 0.8 - allowed  # These two methods are conservative.


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"at": 2, "simultaneous": "bonferroni"}, "need family"),
        ({"at": 2, "total_of": 3, "scale": "original"}, "no total on the original"),
        *(
            ({"observed": 5, name: value}, "inverse prediction takes no")
            for name, value in [
                ("side", "lower"),
                ("total_of", 2),
                ("times", 2),
                ("simultaneous", "working-hotelling"),
            ]
        ),
    ],
)
def test_a_question_with_no_meaning_is_refused(question, words):
    with pytest.raises(ValueError, match=words):
        oracle.fit([1, 2, 3, 4], [2, 3, 9, 15], transform={"y": "ln"}).at(**question)
