"""The passages of generated lecture notes: sentences, tables and software output."""

import random
import re
import warnings
from dataclasses import dataclass, field

import pandas as pd
import statsmodels.formula.api as smf

NUMBER = r"-?\d+\.\d+(?:e[-+]\d+)?"
NAMES = {
    "ci": ["confidence interval", "CI", "confidence interval for the mean response"],
    "pi": ["prediction interval", "PI", "prediction interval for a new observation"],
}
SUBJECTS = {
    "ci": ["the mean {yw}", "the average {yw}", "the expected {yw}"],
    "pi": ["the {yw} of a single new {case}", "the {yw} of one individual {case}"],
}
# In a template, <...> is a field, because braces belong to LaTeX.
SENTENCES = {
    "pair": [
        "At <xw> <at> <xu>, the <L>% <name> is (<lo>, <hi>).",
        "For <x> = <at> we predict <fit> <yu>, with <L>% <name> (<lo>, <hi>).",
        "Plugging in $x_0 = <at>$ gives $(<lo>,\\; <hi>)$ as the <L>% <name>.",
        "**Answer:** (<lo>, <hi>). This is the <name> at the <L>% level for <x> = <at>.",
        "Take $\\alpha = <alpha>$ and $x = <at>$. The <name> is $\\left(<lo>, <hi>\\right)$.",
        "The estimate at <at> <xu> is <fit> (<L>% <name>: <lo>, <hi>).",
    ],
    "brackets": [
        "With <x> = <at> the <L>% <name> works out as [<lo>; <hi>].",
        "You should get $[<lo>, <hi>]$ for the <L> percent <name> when the <xw> is <at>.",
    ],
    "plus-minus": [
        "A <L>% <name> at <x> = <at> is <fit> ± <h> <yu>.",
        "Report the <L>% <name> for <at> <xu> as <fit> +/- <h>.",
        "So at $x_h = <at>$ the <L>% <name> becomes $$<fit> \\pm <h>$$",
    ],
    "worked": [
        "The <L>% <name> at $x = <at>$: $$<fit> \\pm <t> \\times <se> = (<lo>, <hi>)$$",
        "For <x> = <at>, the <L>% <name> is <fit> ± <t>(<se>), that is, <lo> to <hi>.",
    ],
    "inequality": [
        "With confidence coefficient <coef>, at $X_h = <at>$ we get $$<lo> \\le <Y> \\le <hi>$$",
        "The <L>% <name> for <x> = <at> says that $<lo> < <Y> < <hi>$.",
    ],
    "between": [
        "We are <L>% confident that, at <xw> <at>, <subject> lies between <lo> and <hi> <yu>.",
        "Given <at> <xu>, <subject> is between <lo> <yu> and <hi> <yu>, with <L>% confidence.",
    ],
    "from-to": [
        "When the <xw> is <at>, the <L>% <name> runs from <lo> to <hi>.",
        "Plausible values of <subject> at <at> <xu> go from <lo> to <hi> (level <L>%).",
    ],
    "slope": [
        "The <L>% confidence interval for the slope is (<lo>, <hi>).",
        "With <L>% confidence, $<lo> \\le \\beta_1 \\le <hi>$.",
        "Each extra unit of <xw> changes the mean <yw> by between <lo> and <hi> (<L>% CI).",
    ],
    "intercept": ["For $\\beta_0$ the <L>% interval is $[<lo>, <hi>]$, which tells us little."],
}
DISTRACTORS = [
    "In these data the <xw> ranges from <xmin> to <xmax> <xu>.",
    "The observed values of <yw> lie between <ymin> and <ymax>, so choose the axes to match.",
    "The fitted line always passes through the point of means, (<xbar>, <ybar>).",
    "Find the first case, at (<x1>, <y1>), on the plot. Is it inside the confidence band?",
    "To get two prediction intervals at once, pass `c(27, 32)` as the new values.",
    "A good calibration line explains over 99% of the variation; do not expect that here.",
    "The slope is clearly not zero (p < 0.001), unlike last week's (p = 0.27).",
    "Across the sample, <yw> was <ybar> ± <ysd> (mean ± SD).",
    "Prediction intervals are covered in the reader (Okafor, 2011, pp. 52-61) and in [3, 7].",
    "The course ran from 1998 to 2004 without software; see Sections 2.4 to 2.6.",
    "Recall that $R^2$ lies in $[0, 1]$, that $-1 \\le r \\le 1$, and that $Z \\sim N(0, 1)$.",
    "About 95% of standardised residuals should fall between -2 and 2.",
    "A 95% prediction interval is unsafe outside the range of the data, [<xmin>, <xmax>].",
    "Exercises (4.2, 4.7) on confidence intervals are due on Friday, from 9.30 to 11.00.",
    "The $F$ test has (1, <df>) degrees of freedom.",
]
INTRODUCTIONS = [
    "Here are the <L>% <name>s at <x> = <ats>.",
    "Next we ask for a <L>% <name> when the <xw> is <ats> <xu>:",
]
R_CALLS = {
    "r-summary": "summary(m)",
    "r-anova": "anova(m)",
    "r-confint": "confint(m, level = <coef>)",
    "r-predict": "<predict>",
    "r-predict-no-echo": "<predict>",
    "r-predict-unlabelled": "<predict>",
    "r-kable": "knitr::kable(cbind(<x> = c(<list>), <predict>), digits = 3, format = '<kable>')",
}
PYTHON_STYLES = ["sm-summary", "sm-frame-text", "sm-frame-html"]
TYPED_STYLES = ["minitab-old", "minitab-new", "minitab-model", "table"]


@dataclass(frozen=True)
class Study:
    """A data set of R's, the words for it, and the points at which a lecturer might predict."""

    source: str
    x: str
    y: str
    words: str  # What x is, its unit, what y is, its unit, and what a row is.
    points: tuple[float, ...]
    decimals: int


@dataclass(frozen=True)
class Plan:
    """One passage. What it says may differ from what it computes, which plants a wrong label."""

    style: str
    kind: str
    level: int
    at: tuple[float, ...]
    seed: int
    said_kind: str
    said_level: int
    stale: bool = False


@dataclass
class Passage:
    prose: str = ""
    code: str = ""
    output: str = ""  # Monospaced text.
    markup: str = ""  # Already in the document's own language.
    rows: list[list[str]] = field(default_factory=list)
    intervals: list[tuple[str, str]] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)  # Of the model, open to a changed digit.


def fill(template, fields):
    return re.sub(r"<(\w+)>", lambda match: str(fields[match[1]]), template)


def r_call(plan, study, kable):
    points = ", ".join(f"{at:g}" for at in plan.at)
    kind = {"ci": "confidence", "pi": "prediction"}[plan.kind]
    level = "" if plan.level == 95 else f", level = {plan.level / 100}"
    predict = f'predict(m, data.frame({study.x} = c({points})), interval = "{kind}"{level})'
    fields = {"x": study.x, "list": points, "predict": predict, "coef": plan.level / 100}
    return fill(R_CALLS[plan.style], fields | {"kable": kable})


def fit(study, data):
    return smf.ols(f"{study.y} ~ {study.x}", data).fit()


class Writer:
    """Writes one plan. The same plan gives the same words, so twins differ only in the fault."""

    def __init__(self, plan, study, model):
        self.plan, self.study, self.model = plan, study, model
        self.rng = random.Random(plan.seed)
        self.alpha = (100 - plan.level) / 100
        self.decimals = study.decimals + self.rng.choice([0, 0, 1])
        prediction = model.get_prediction(pd.DataFrame({study.x: plan.at}))
        self.frame = prediction.summary_frame(alpha=self.alpha)
        words = dict(zip(["xw", "xu", "yw", "yu", "case"], study.words.split("|"), strict=True))
        self.fields = words | {
            "x": study.x,
            "L": plan.said_level,
            "coef": f"{plan.said_level / 100:.2f}",
            "alpha": f"{1 - plan.said_level / 100:.2f}",
            "at": f"{plan.at[0]:g}",
            "ats": " and ".join(f"{at:g}" for at in plan.at),
            "name": self.rng.choice(NAMES[plan.said_kind]),
            "subject": self.rng.choice(SUBJECTS[plan.said_kind]).format(**words),
            "Y": {"ci": "E\\{Y_h\\}", "pi": "Y_{h(new)}"}[plan.said_kind],
        }

    def show(self, *values):
        return tuple(f"{value:.{self.decimals}f}" for value in values)

    def limits(self, kind):
        prefix = {"ci": "mean", "pi": "obs"}[kind]
        return self.frame[[f"{prefix}_ci_lower", f"{prefix}_ci_upper"]].to_numpy()

    def introduction(self):
        short = NAMES[self.plan.said_kind][0]
        return fill(self.rng.choice(INTRODUCTIONS), self.fields | {"name": short})

    def sentence(self):
        style, point = self.plan.style, self.frame.iloc[0]
        lower, upper = self.limits(self.plan.kind)[0]
        if style in ("slope", "intercept"):
            lower, upper = self.model.conf_int(self.alpha).iloc[int(style == "slope")]
            self.decimals += 2
        margin = (upper - lower) / 2
        se = (point.mean_se**2 + self.model.scale * (self.plan.kind == "pi")) ** 0.5
        lo, hi, centre, h = self.show(lower, upper, point["mean"], margin)
        shown = {"lo": lo, "hi": hi, "fit": centre, "h": h}
        shown |= {"t": f"{margin / se:.3f}", "se": f"{se:#.4g}"}
        prose = fill(self.rng.choice(SENTENCES[style]), self.fields | shown)
        return Passage(prose, intervals=[(centre, h) if style == "plus-minus" else (lo, hi)])

    def distractor(self):
        x, y = self.model.model.exog[:, 1], self.model.model.endog
        seen = {"xmin": x.min(), "xmax": x.max(), "ymin": y.min(), "ymax": y.max()}
        seen |= {"x1": x[0], "y1": y[0], "df": len(x) - 2}
        fields = self.fields | {name: f"{value:g}" for name, value in seen.items()}
        moments = self.show(x.mean(), y.mean(), y.std(ddof=1))
        fields |= dict(zip(["xbar", "ybar", "ysd"], moments, strict=True))
        return Passage(fill(self.rng.choice(DISTRACTORS), fields))

    def knitted(self, markup):
        """Read the planted numbers back from what R printed."""
        style = self.plan.style
        if style == "r-kable":
            cells = re.findall(r"-?\d+(?:\.\d+)?", markup.rpartition("upr")[2])
            pairs = list(zip(cells[2::4], cells[3::4], strict=True))
            return Passage(self.introduction(), markup=markup, intervals=pairs)
        lines = re.findall(r"## (.*)", markup)
        if style in ("r-summary", "r-anova"):
            starts = ("(Intercept)", self.study.x, "Residual", "Multiple")
            kept = " ".join(line for line in lines if line.startswith(starts))
            numbers = [n for n in re.findall(NUMBER, kept) if "e" not in n]
            return Passage("R reports the fit as follows.", markup=markup, numbers=numbers)
        pairs = [tuple(line.split()[-2:]) for line in lines[1:]]
        prose = {
            "r-confint": fill("The coefficients have these <L>% intervals.", self.fields),
            "r-predict-unlabelled": "Compare the widths in this output.",
        }.get(style) or self.introduction()
        return Passage(prose, markup=markup, intervals=pairs)

    def statsmodels(self):
        if self.plan.style == "sm-summary":
            with warnings.catch_warnings(action="ignore"):  # About normality tests on few rows.
                text = str(self.model.summary(alpha=self.alpha))
            # The clock would make two runs of one seed differ.
            text = re.sub(r"\w{3}, \d\d \w{3} \d{4}", "Mon, 02 Mar 2020", text)
            text = re.sub(r"\d\d:\d\d:\d\d", "10:15:00", text)
            starts = ("Intercept", self.study.x)
            rows = [line.split() for line in text.splitlines() if line.startswith(starts)]
            return Passage(
                "The same model in Python:",
                code=f"print(res.summary(alpha={self.alpha:.2f}))",
                output=text,
                intervals=[(row[-2], row[-1]) for row in rows],
                numbers=[number for row in rows for number in row[1:4]],
            )
        text = self.frame.to_string()
        rows = [line.split() for line in text.splitlines()[1:]]
        return Passage(
            fill("One call gives both kinds of <L>% interval.", self.fields),
            code=f"new = pd.DataFrame({{'{self.study.x}': {list(self.plan.at)}}})\n"
            f"res.get_prediction(new).summary_frame(alpha={self.alpha:.2f})",
            output=text,
            markup=self.frame.to_html() if self.plan.style == "sm-frame-html" else "",
            intervals=[(row[i], row[i + 1]) for row in rows for i in (3, 5)],
        )

    def minitab(self):
        level, x = self.plan.said_level, self.study.x
        cis, pis = ([self.show(*pair) for pair in self.limits(kind)] for kind in ("ci", "pi"))
        rows = [
            "{:>8} {:>7}  ({}, {})  ({}, {})".format(*self.show(centre, se), *ci, *pi)
            for centre, se, ci, pi in zip(
                self.frame["mean"], self.frame.mean_se, cis, pis, strict=True
            )
        ]
        if self.plan.style == "minitab-old":
            lines = ["Predicted Values for New Observations", ""]
            lines += [f"New Obs     Fit  SE Fit      {level}.0% CI         {level}.0% PI"]
            lines += [f"{i:<7}{row}" for i, row in enumerate(rows, 1)]
            lines += ["", "Values of Predictors for New Observations", "", f"New Obs  {x}"]
            lines += [f"{i:<7}  {at:.2f}" for i, at in enumerate(self.plan.at, 1)]
        else:
            lines = [f"Prediction for {self.study.y}"]
            for at, row in zip(self.plan.at, rows, strict=True):
                lines += ["", "Variable  Setting", f"{x:<10}{at:>7g}", ""]
                lines += [f"     Fit  SE Fit       {level}% CI           {level}% PI", row]
        return Passage("Minitab prints this.", output="\n".join(lines), intervals=cis + pis)

    def minitab_model(self):
        model, numbers = self.model, []
        lines = ["Predictor         Coef     SE Coef        T        P"]
        for i, name in enumerate(["Constant", self.study.x]):
            row = [f"{model.params.iloc[i]:#.5g}", f"{model.bse.iloc[i]:#.4g}"]
            row += [f"{model.tvalues.iloc[i]:.2f}"]
            numbers += row
            p = model.pvalues.iloc[i]
            lines += [f"{name:<12}{row[0]:>10}{row[1]:>12}{row[2]:>9}{p:>9.3f}"]
        s = f"{model.scale**0.5:#.6g}"
        fits = f"R-Sq = {model.rsquared:.1%}   R-Sq(adj) = {model.rsquared_adj:.1%}"
        output = "\n".join([*lines, "", f"S = {s}   {fits}"])
        return Passage("From the session window:", output=output, numbers=[*numbers, s])

    def table(self):
        pairs = [self.show(*pair) for pair in self.limits(self.plan.kind)]
        label = f"{self.plan.said_level}% {self.plan.said_kind.upper()}"
        prose, header = self.rng.choice(
            [
                (self.introduction(), ["Estimate", "Lower", "Upper"]),
                (self.introduction(), ["Predicted", "Lower limit", "Upper limit"]),
                ("To sum up:", ["Fit", f"Lower {label}", f"Upper {label}"]),
                ("Check your work against the table.", ["Fitted value", label]),
            ]
        )
        rows = [[self.study.x, *header]]
        for at, centre, pair in zip(self.plan.at, self.frame["mean"], pairs, strict=True):
            cells = pair if len(header) == 3 else ["({}, {})".format(*pair)]
            rows.append([f"{at:g}", *self.show(centre), *cells])
        return Passage(prose, rows=rows, intervals=pairs)

    def write(self, knitted):
        style = self.plan.style
        if style in R_CALLS:
            return self.knitted(knitted)
        if style in SENTENCES:
            return self.sentence()
        if style in PYTHON_STYLES:
            return self.statsmodels()
        others = {"distractor": self.distractor, "table": self.table}
        return (others | {"minitab-model": self.minitab_model}).get(style, self.minitab)()
