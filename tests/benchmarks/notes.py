"""How much of generated lecture notes `predcheck check` finds, catches and wrongly blames.

Run as `python tests/benchmarks/notes.py [--seed N] [--show] [--keep DIR]`.
"""

import argparse
import json
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from corpus.notes import FAULTS, FORMATS, generate

COMMAND = [str(Path(sysconfig.get_path("scripts")) / "predcheck"), "check", "--format", "json"]


def check(names, folder):
    """Return the command's findings and errors. A crash must not hide the other documents."""
    done = subprocess.run([*COMMAND, *names], cwd=folder, capture_output=True, encoding="utf-8")
    try:
        report = json.loads(done.stdout)
    except json.JSONDecodeError:
        if len(names) == 1:
            return [], [f"{names[0]}: {done.stderr.strip()[-500:]}"]
        results = [check([name], folder) for name in names]
        return [f for found, _ in results for f in found], [e for _, bad in results for e in bad]
    return report["findings"], report["errors"]


def within(findings, passage):
    return [finding for finding in findings if finding["line"] in passage.lines]


def is_found(interval, passage, findings):
    """An interval counts when it was judged: `unchecked` is no find."""
    first, second = map(float, interval)
    readings = [[first, second]]
    if passage.style == "plus-minus":
        readings += [[second], [first - second, first + second]]
    wanted = [[f"{number:.10g}" for number in reading] for reading in readings]
    return any(
        [plain(number) for number in finding["printed"]] in wanted
        for finding in within(findings, passage)
        if finding["verdict"] != "unchecked"
    )


def plain(number):
    try:
        return f"{float(number):.10g}"
    except ValueError:  # A bound or a percentage, and so no endpoint.
        return number


def alarms(findings):
    return {(*f["printed"], f["explanation"]) for f in findings if f["verdict"] == "wrong"}


def describe(title, document, lines, findings, folder):
    source = (folder / document.name).read_text(encoding="utf-8").splitlines()
    text = [f"{title}: {document.name}:{lines[0]}"]
    text += [f"    | {source[line - 1]}" for line in lines if source[line - 1].strip()]
    text += [f"    {f['verdict']} {f['printed']}: {f['explanation']}" for f in findings]
    return "\n".join(text)


def score_sound(document, findings, counts):
    """Count, and yield the title, lines and findings of each thing that went badly."""
    for passage in document.passages:
        missed = [pair for pair in passage.intervals if not is_found(pair, passage, findings)]
        counts["intervals"] += len(passage.intervals)
        counts["found"] += len(passage.intervals) - len(missed)
        if missed:
            yield f"NOT FOUND {passage.style} {missed}", passage.lines, within(findings, passage)
    for finding in findings:
        column = {"wrong": "false alarms", "unchecked": "unchecked"}.get(finding["verdict"])
        if column:
            counts[column] += 1
            yield column.removesuffix("s").upper(), [finding["line"]], [finding]


def score_twin(document, findings, counts, already):
    """A false alarm that the sound original raises too does not catch the fault."""
    passage = document.passages[document.faulty]
    nearby = within(findings, passage)
    counts[f"{document.fault} planted"] += 1
    if alarms(nearby) - alarms(already):
        counts[f"{document.fault} caught"] += 1
    else:
        title = f"NOT CAUGHT {document.fault} in {passage.style} ({document.change})"
        yield title, passage.lines, nearby


def measure(seed, keep=None):
    """Return counts by format and in all, the command's errors, and a note on each failure."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(keep or temporary)
        folder.mkdir(parents=True, exist_ok=True)
        documents = generate(seed, folder)
        batches = [[d.name for d in documents if d.format == form] for form in FORMATS]
        by_file, errors = defaultdict(list), []
        with ThreadPoolExecutor(2) as pool:
            for findings, bad in pool.map(lambda names: check(names, folder), batches):
                errors += bad
                for finding in findings:
                    by_file[finding["file"]].append(finding)
        formats, details = {form: Counter() for form in FORMATS}, []
        for document in documents:
            arguments = document, by_file[document.name], formats[document.format]
            if document.fault:
                failures = score_twin(*arguments, by_file[document.original])
            else:
                failures = score_sound(*arguments)
            details += [describe(title, document, *rest, folder) for title, *rest in failures]
    total = sum(formats.values(), Counter())
    return {"formats": formats, "total": total, "errors": errors, "details": details}


def table(result):
    header = ["Format", "Intervals found", *(f"Caught: {fault}" for fault in FAULTS)]
    header += ["False alarms", "Unchecked"]
    rows = [header, ["---"] * len(header)]
    for name, counts in (result["formats"] | {"all": result["total"]}).items():
        found = f"{counts['found']}/{counts['intervals']}"
        caught = [f"{counts[f'{fault} caught']}/{counts[f'{fault} planted']}" for fault in FAULTS]
        rows.append([name, found, *caught, str(counts["false alarms"]), str(counts["unchecked"])])
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="list every miss and false alarm")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the documents here")
    options = parser.parse_args()
    result = measure(options.seed, options.keep)
    if options.show:
        print("\n\n".join(result["details"]), end="\n\n")
    print(table(result))
    for error in result["errors"]:
        print(f"error: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
