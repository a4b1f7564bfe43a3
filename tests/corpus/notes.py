"""Seeded lecture notes in every format, and twins of them with one planted error each.

The numbers come from R and statsmodels, never from predcheck. Needs Rscript with knitr.
"""

import html
import json
import random
import re
import subprocess
import textwrap
from dataclasses import dataclass, replace

import pandas as pd

from corpus import notes_blocks as blocks
from corpus.notes_blocks import Plan, Study

FORMATS = ["md", "Rmd", "qmd", "txt", "tex", "html", "ipynb"]
FAULTS = ["digit", "level", "kind", "stale"]
LEVELS = [90, 95, 95, 95, 99]
STUDIES = [
    Study("cars", "speed", "dist", "speed|mph|stopping distance|ft|car", (10, 15, 21, 23.5), 1),
    Study("faithful", "waiting", "eruptions", "wait|min|duration|min|eruption", (55, 67, 80), 2),
    Study("women", "height", "weight", "height|inches|weight|lb|woman", (60, 63.5, 66, 71), 1),
    Study("trees", "Girth", "Volume", "girth|inches|volume|cubic feet|tree", (9, 12.5, 16), 2),
    Study("mtcars", "wt", "mpg", "weight|thousand lb|mileage|mpg|car", (2.2, 3, 3.75, 5), 2),
    Study("Orange", "age", "circumference", "age|days|girth|mm|tree", (365, 800, 1200), 1),
    Study("Formaldehyde", "carb", "optden", "dose|ml|absorbance|AU|tube", (0.25, 0.4, 0.8), 3),
    Study("rock", "area", "peri", "area|pixels|perimeter|pixels|core", (3000, 7500, 10000), 1),
]
NO_LEVEL = {"r-summary", "r-anova", "r-predict-unlabelled", "sm-summary", "minitab-model"}
# Styles whose words state the kind of interval, so that a twin can misstate it.
WITH_KIND = {*blocks.SENTENCES, "r-predict", "r-predict-no-echo", "r-kable", "table"}
WITH_KIND -= {"slope", "intercept"}
HEADINGS = ["Worked example", "Using the model", "Your turn", "Reading the output", "Discussion"]
START, END = "\ue000", "\ue001"  # Mark a passage until its lines have been counted.

KNIT = r"""
job <- jsonlite::fromJSON(file("stdin"), simplifyVector = FALSE)
for (s in job$studies) {
  d <- as.data.frame(get(s$source))[c(s$x, s$y)]
  write.csv(d, paste0(s$source, ".csv"), row.names = FALSE)
  # Stale output comes from the data before a late row came, or before a slip was mended.
  if (s$late) d <- d[-nrow(d), ] else d[2, 2] <- d[2, 2] + signif(sd(d[[2]]), 2)
  write.csv(d, paste0(s$source, "-old.csv"), row.names = FALSE)
}
knit <- function(chunk) {
  env <- new.env()
  env$d <- read.csv(chunk$data)
  eval(parse(text = chunk$model), env)
  knitr::knit(text = chunk$text, envir = env, quiet = TRUE)
}
cat(jsonlite::toJSON(vapply(job$chunks, knit, "")))
"""
CHUNKS = {
    "tex": "<<echo={echo}>>=\n{code}\n@",
    "html": "<!--begin.rcode echo={echo}\n{code}\nend.rcode-->",
    "md": "```{{r, echo={echo}}}\n{code}\n```",
}
PLAIN_MATHS = {"\\pm": "±", "\\le ": "≤ ", "\\times": "×", "\\alpha": "α", "\\beta_": "β"}
PLAIN_MATHS |= {"\\left": "", "\\right": "", "\\;": "", "\\sim": "~", "\\": "", "$$": "$", "$": ""}
PAGE = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Regression</title>
<style>h2 { color: rgb(20, 60, 120); transform: translate(1.5, 2.5); }</style>
<script>const zoom = [12.5, 48.25]; // 95% confidence interval (1.25, 9.75)</script>
</head><body>
"""


@dataclass(frozen=True)
class Planted:
    """Where a passage ended up, and the intervals it prints."""

    style: str
    lines: range
    intervals: list[tuple[str, str]]


@dataclass(frozen=True)
class Document:
    name: str
    format: str
    passages: list[Planted]
    fault: str = ""
    faulty: int = -1  # Which passage holds the fault.
    change: str = ""
    original: str = ""


def prose(text, form, width):
    """Turn a sentence in Markdown with $maths$ into the document's own language."""
    if form == "txt":
        for old, new in PLAIN_MATHS.items():
            text = text.replace(old, new)
        text = text.replace("**", "")
    elif form == "tex":
        text = text.replace("%", "\\%").replace("±", "$\\pm$").replace(" < 0", " $<$ 0")
        text = re.sub(r"\*\*(.*?)\*\*", r"\\textbf{\1}", text)
        text = re.sub(r"`(.*?)`", r"\\texttt{\1}", text)
        text = re.sub(r"\$\$(.*?)\$\$", r"\\[ \1 \\]", text)
    elif form == "html":
        text = html.escape(text, quote=False).replace("±", "&plusmn;")
        text = re.sub(r"\*\*(.*?)\*\*", r"<strong>\1</strong>", text)
        text = re.sub(r"`(.*?)`", r"<code>\1</code>", text)
        text = re.sub(r"\$\$(.*?)\$\$", r'<span class="math display">\\[\1\\]</span>', text)
        text = re.sub(r"\$(.*?)\$", r'<span class="math inline">\\(\1\\)</span>', text)
        text = f"<p>{text}</p>"
    # Wrap as an editor would, but never so that Markdown sees a new list or quotation.
    wrapped = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    return re.sub(r"\n(?=[-+>] |\d+[.)] )", " ", wrapped)


def table(rows, form):
    if form == "html":
        head = "".join(f"<th>{cell}</th>" for cell in rows[0])
        body = ["<tr>" + "".join(f"<td>{c}</td>" for c in row) + "</tr>" for row in rows[1:]]
        return "\n".join(["<table>", f"<tr>{head}</tr>", *body, "</table>"])
    if form == "tex":
        lines = [" & ".join(row).replace("%", "\\%") + " \\\\" for row in rows]
        begin = "\\begin{tabular}{" + "r" * len(rows[0]) + "}"
        return "\n".join([begin, lines[0] + " \\hline", *lines[1:], "\\end{tabular}"])
    if form == "txt":
        return "\n".join("".join(f"{cell:>20}" for cell in row) for row in rows)
    rows = [rows[0], ["---:"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


def verbatim(text, form, language=""):
    if form == "html":
        return f"<pre><code>{html.escape(text)}</code></pre>"
    if form == "tex":
        return f"\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}"
    if language and form in ("Rmd", "qmd"):
        language = f"{{{language}}}"
    return text if form == "txt" else f"```{language}\n{text}\n```"


def render(passage, form, width):
    parts = [prose(passage.prose, form, width)]
    if passage.code:
        parts.append(verbatim(passage.code, form, "python"))
    if passage.markup:
        markup = passage.markup.strip()
        if form == "txt":
            markup = re.sub(r"(?m)^```.*\n?|^## ", "", markup)
        elif form in ("Rmd", "qmd"):  # A live chunk, with its output pasted below.
            markup = re.sub(r"``` ?r\n", "```{r}\n", markup)
        parts.append(markup)
    elif passage.output:
        parts.append(verbatim(passage.output, form))
    if passage.rows:
        parts.append(table(passage.rows, form))
    return "\n\n".join(parts)


def markdown_cell(text):
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}


def cells(passage, width):
    if not passage.code:
        return [markdown_cell(START + render(passage, "md", width) + END)]
    lines = (passage.output + END).splitlines(keepends=True)
    output = {"output_type": "stream", "name": "stdout", "text": lines}
    if passage.markup:
        data = {"text/html": passage.markup.splitlines(keepends=True), "text/plain": lines}
        output = {"output_type": "display_data", "data": data, "metadata": {}}
    code = {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [output]}
    code["source"] = passage.code.splitlines(keepends=True)
    return [markdown_cell(START + passage.prose), code]


def assemble(study, form, passages, seed):
    """Return a document's text, and the lines of each passage."""
    rng = random.Random(seed)
    width = rng.choice([72, 80, 1000])
    comment = f"predcheck: {{data: {study.source}.csv, x: {study.x}, y: {study.y}}}"
    parts = [f"% {comment}" if form == "tex" else f"<!-- {comment} -->"]
    if form == "ipynb":
        parts = [markdown_cell(parts[0])]
    for number, passage in enumerate(passages, 1):
        if rng.random() < 0.4:
            title = rng.choice(HEADINGS)
            headings = {"tex": f"\\section{{{title}}}", "html": f"<h2>{title}</h2>"}
            heading = (headings | {"txt": f"4.{number} {title}"}).get(form, f"## {title}")
            parts.append(markdown_cell(heading) if form == "ipynb" else heading)
        if form == "ipynb":
            parts += cells(passage, width)
        else:
            parts.append(START + render(passage, form, width) + END)
    if form == "ipynb":
        notebook = {"cells": parts, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        text = json.dumps(notebook, indent=1, ensure_ascii=False)
    else:
        before, after = {
            "tex": ("\\documentclass{article}\n\\begin{document}\n", "\\end{document}\n"),
            "html": (PAGE, "</body></html>\n"),
            "Rmd": ("---\ntitle: Regression\noutput: html_document\n---\n\n", ""),
            "qmd": ("---\ntitle: Regression\nfig-width: 6.5\n---\n\n", ""),
        }.get(form, ("", ""))
        text = before + "\n\n".join(parts) + "\n" + after
    marks = [text.count("\n", 0, mark.start()) + 1 for mark in re.finditer(f"[{START}{END}]", text)]
    spans = [range(first, last + 1) for first, last in zip(marks[::2], marks[1::2], strict=True)]
    return re.sub(f"[{START}{END}]", "", text), spans


def plan_lesson(rng, study, form):
    outputs = [*blocks.R_CALLS, *blocks.PYTHON_STYLES, *blocks.TYPED_STYLES]
    if form in ("txt", "tex"):
        outputs.remove("sm-frame-html")
    if form == "ipynb":
        outputs = 2 * blocks.PYTHON_STYLES + blocks.TYPED_STYLES + ["r-predict"]
    styles = rng.sample(list(blocks.SENTENCES), 6) + rng.sample(outputs, 4) + ["distractor"] * 5
    rng.shuffle(styles)
    plans = []
    for style in styles:
        kind, level = rng.choice(["ci", "pi"]), rng.choice(LEVELS)
        at = tuple(rng.sample(study.points, rng.choice([1, 2])))
        plans.append(Plan(style, kind, level, at, rng.getrandbits(32), kind, level))
    return plans


def plan_fault(rng, plans, fault):
    """Choose the passage to spoil, and return its index and its new plan."""
    styles = {plan.style for plan in plans} - {"distractor"}
    styles = {"level": styles - NO_LEVEL, "kind": styles & WITH_KIND}.get(fault, styles)
    index = rng.choice([i for i, plan in enumerate(plans) if plan.style in styles])
    plan = plans[index]
    changes = {
        "level": {"said_level": rng.choice(sorted(set(LEVELS) - {plan.level}))},
        "kind": {"said_kind": "pi" if plan.kind == "ci" else "ci"},
        "stale": {"stale": True},
    }
    return index, replace(plan, **changes.get(fault, {}))


def change_digit(rng, passage):
    """Change any digit but a last one, where a slip could pass for rounding."""
    old = rng.choice([n for pair in passage.intervals for n in pair] + passage.numbers)
    places = [i for i, character in enumerate(old) if character.isdigit()]
    place = rng.choice(places[:-1] or places)
    new = old[:place] + rng.choice(sorted(set("123456789") - {old[place]})) + old[place + 1 :]

    def swap(text):
        return re.sub(rf"(?<![\d.]){re.escape(old)}(?!\.?\d)", new, text)

    texts = {name: swap(getattr(passage, name)) for name in ("prose", "output", "markup")}
    rows = [[swap(cell) for cell in row] for row in passage.rows]
    return replace(passage, rows=rows, **texts), f"{old} -> {new}"


def data_file(study, plan):
    return study.source + ("-old.csv" if plan.stale else ".csv")


def knit(rng, wanted, folder):
    """Write the data sets and knit every chunk, in one process because R starts slowly."""
    chunks = []
    for study, form, plan in wanted:
        kable = {"tex": "latex", "html": "html", "txt": "simple"}.get(form, "pipe")
        echo = plan.style not in ("r-predict-no-echo", "r-predict-unlabelled", "r-kable")
        code = blocks.r_call(plan, study, kable)
        text = CHUNKS.get(form, CHUNKS["md"]).format(echo=str(echo).upper(), code=code)
        model = f"m <- lm({study.y} ~ {study.x}, data = d)"
        chunks.append({"data": data_file(study, plan), "model": model, "text": text})
    studies = [vars(study) | {"late": rng.random() < 0.5} for study in STUDIES]
    job = json.dumps({"studies": studies, "chunks": chunks})
    done = subprocess.run(
        ["Rscript", "-e", KNIT],
        input=job,
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return dict(zip(wanted, json.loads(done.stdout), strict=True))


def generate(seed, folder, per_format=5):
    """Write the documents and their data into a folder, and return what was planted where."""
    rng = random.Random(seed)
    lessons, wanted = [], {}
    for form in FORMATS:
        for study in rng.sample(STUDIES, per_format):
            plans = plan_lesson(rng, study, form)
            faults = {fault: plan_fault(rng, plans, fault) for fault in FAULTS}
            lessons.append((study, form, plans, faults))
            every = plans + [plan for _, plan in faults.values()]
            wanted |= {(study, form, p): None for p in every if p.style in blocks.R_CALLS}
    knitted = knit(rng, list(wanted), folder)
    models = {}

    def write(study, form, plan):
        name = data_file(study, plan)
        if name not in models:
            models[name] = blocks.fit(study, pd.read_csv(folder / name))
        return blocks.Writer(plan, study, models[name]).write(knitted.get((study, form, plan)))

    documents = []
    for study, form, plans, faults in lessons:
        layout, original = rng.getrandbits(32), f"{study.source}.{form}"
        sound = [write(study, form, plan) for plan in plans]
        versions = [(original, sound, ())]
        for fault, (index, plan) in faults.items():
            twin = write(study, form, plan)
            change = f"really the {plan.level}% {plan.kind}"
            if fault == "digit":
                twin, change = change_digit(rng, twin)
            elif fault == "stale":
                now = sound[index].intervals or sound[index].numbers
                if now == (twin.intervals or twin.numbers):
                    continue  # The old data print the same digits, so nothing is wrong.
                change = f"now {now}"
            passages = [*sound[:index], twin, *sound[index + 1 :]]
            name = f"{study.source}-{fault}.{form}"
            versions.append((name, passages, (fault, index, change, original)))
        for name, passages, details in versions:
            text, spans = assemble(study, form, passages, layout)
            (folder / name).write_text(text, encoding="utf-8")
            planted = [
                Planted(plan.style, span, passage.intervals)
                for plan, span, passage in zip(plans, spans, passages, strict=True)
            ]
            documents.append(Document(name, form, planted, *details))
    return documents
