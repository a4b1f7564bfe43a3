"""Ports that break the protocol get a hint from the real command, and leave nothing running."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")

# Ample for a bare interpreter on a busy machine. Only the ports that fall silent wait it out.
TIMEOUT = "1"

PRELUDE = """\
import json, os, subprocess, sys, time

FIELDS = ["fit", "ci_lower", "ci_upper", "pi_lower", "pi_upper"]
requests = map(json.loads, sys.stdin)

def record(pid):
    with open("pids", "a") as file:
        print(pid, file=file)

def spawn():
    record(subprocess.Popen(["sleep", "60"]).pid)

def send(reply, **options):
    print(json.dumps(reply), **{"flush": True, **options})

def send_values(request, text):
    fields = ", ".join(f'"{name}": {text}' for name in FIELDS)
    print(f'{{"id": {request["id"]}, {fields}}}', flush=True)

def answer(request):
    from corpus.ports import SOUND

    arguments = [request[name] for name in ("x", "y", "at", "level", "mean_of")]
    try:
        return {"id": request["id"], **SOUND["centred-two-pass"].start()(*arguments)}
    except (ValueError, ArithmeticError) as error:
        return {"id": request["id"], "error": str(error)}

def refusal(request):
    return {"id": request["id"], "error": "not written yet"}

record(os.getpid())
"""

# Each port's source, and the phrases that its report needs.
BAD_PORTS = {
    "dies-at-once": ("sys.exit('no package called jsonlite')", ["status 1", "called jsonlite"]),
    "ends-without-reading": ("", ["without a reply", "standard input"]),
    "is-killed-by-a-signal": ("os.kill(os.getpid(), 9)", ["signal"]),
    "ends-after-one-reply": ("send(refusal(next(requests)))", ["Keep reading requests"]),
    "hangs": ("time.sleep(60)", ["time-out", "endless loop"]),
    "never-flushes": (
        "for r in requests: send(refusal(r), flush=False)",
        ["when its input closed", "flush"],
    ),
    "omits-the-newline": ("for r in requests: send(refusal(r), end='')", ["newline"]),
    "reads-all-input-first": (
        "for r in list(requests): send(refusal(r))",
        ["one line at a time"],
    ),
    "prints-a-banner": (
        "print('Loading tables')\nfor r in requests: send(refusal(r))",
        ["Loading tables", "standard error"],
    ),
    "prints-indented-json": (
        "for r in requests: print(json.dumps(refusal(r), indent=2), flush=True)",
        ["on one line"],
    ),
    "prints-bytes-that-are-no-text": (r"os.write(1, b'\xff\xfe\x80\n')", ["not a JSON object"]),
    "floods-stdout": ("while True: print('working')", ["working", "standard error"]),
    "floods-blank-lines": ("while True: print()", ["time-out"]),
    "sends-an-endless-line": ("while True: os.write(1, b'9' * 65536)", ["1 MiB", "newline"]),
    "sends-wrong-ids": (
        "for r in requests: send({**refusal(r), 'id': r['id'] - 1})",
        ["id is 0", "with its id"],
    ),
    "replies-twice": (
        "for r in requests: send(refusal(r)); send(refusal(r))",
        ["one reply for each request"],
    ),
    "echoes-the-request": ("for r in requests: send(r)", ["has no fit"]),
    "refuses-everything": (
        "for r in requests: send(refusal(r))",
        ["refused valid data", "not written yet"],
    ),
    "replies-with-nulls": ("for r in requests: send_values(r, 'null')", ["null, NaN or infinite"]),
    "replies-with-minus-nan": ("for r in requests: send_values(r, '-nan')", ["NaN", "0/0"]),
    "replies-with-lists": ("for r in requests: send_values(r, '[1.5]')", ["auto_unbox"]),
    "spawns-a-child-and-hangs": ("spawn()\ntime.sleep(60)", ["time-out"]),
    # The child holds the pipes open, so only the exit status tells that the port is gone.
    "spawns-a-child-and-dies": ("spawn()\nsys.exit(3)", ["status 3"]),
}


def command(*arguments):
    return [sys.executable, "-m", "predcheck", "verify", "--examples", "1", *arguments]


def is_running(pid):
    """A zombie has ended: in a container there may be no init to collect it."""
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(pid, 0)
        if Path("/proc/self/stat").exists():
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        return True
    return False


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def recorded_pids():
    return [int(pid) for pid in Path("pids").read_text().split()]


def assert_nothing_is_left():
    wait_until(lambda: not any(map(is_running, recorded_pids())), 2)
    survivors = list(filter(is_running, recorded_pids()))
    for pid in survivors:
        os.kill(pid, signal.SIGKILL)
    assert not survivors, "the port outlived the run"


def run(*arguments):
    done = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=60)
    assert_nothing_is_left()
    report = " ".join((done.stdout + done.stderr).split())  # Reports are wrapped.
    # No port here raises by itself, so a traceback is predcheck's own or one that it provoked.
    assert "Traceback" not in report
    assert len(report) < 20_000
    return done, report


def write_port(source):
    Path("port.py").write_text(f"{PRELUDE}\n{source}\n")
    return ["--", sys.executable, "port.py"]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)  # It would mend a missing flush.
    Path("pids").touch()


@pytest.mark.parametrize("name", BAD_PORTS)
def test_bad_port_fails_with_a_hint(name):
    source, hints = BAD_PORTS[name]
    done, report = run("--timeout", TIMEOUT, *write_port(source))
    assert done.returncode == 1, report
    for hint in hints:
        assert hint in report


@pytest.mark.parametrize("program", ["./missing", "./port.py"])
def test_port_that_cannot_start_is_an_unusable_call(program):
    write_port("")  # Not executable.
    done, report = run("--", program)
    assert done.returncode == 2
    assert f"cannot start {program}" in report


def test_port_that_dies_midway_fails_although_every_reply_was_right():
    source = """
for r in requests:
    if r["id"] == 50:
        sys.exit("out of memory")
    send(answer(r))
"""
    done, report = run(*write_port(source))
    assert done.returncode == 1
    assert "status 1" in report
    assert "out of memory" in report


def test_restarts_are_capped():
    done, _ = run("--format", "json", *write_port("send(refusal(next(requests)))"))
    assert json.loads(done.stdout)["passed"] is False
    assert len(recorded_pids()) <= 10


def test_sound_port_may_flood_stderr_and_spawn_a_child():
    source = """
spawn()
for r in requests:
    os.write(2, b"chatter " * 20_000)  # More than a pipe holds.
    send(answer(r))
"""
    done, report = run(*write_port(source))
    assert done.returncode == 0, report
    assert "chatter" not in report


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_cancelled_run_leaves_no_process(name):
    """Ctrl-C sends the first; `timeout` and a cancelled CI job send the second."""
    with subprocess.Popen(
        command(*write_port("next(requests)\nspawn()\ntime.sleep(60)")),
        stderr=subprocess.PIPE,
        text=True,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert wait_until(lambda: len(recorded_pids()) == 2, 30)
        process.send_signal(signal.Signals[name])
        _, errors = process.communicate(timeout=30)
    assert_nothing_is_left()
    assert process.returncode != 0
    assert "Traceback" not in errors
