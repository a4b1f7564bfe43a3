"""The port protocol: one JSON line to a long-lived process, and one line back."""

import json
import os
import queue
import re
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from ..claims import InputError
from .cases import Case
from .replies import FAULT, Reply
from .subjects import Abandoned, Subject

MAX_REPLY_BYTES = 2**20
MAX_RESTARTS = 8

# What C, R and others print for values that JSON has no word for.
_NON_FINITE = re.compile(
    r"(?<=[:\[,])\s*[-+]?(?:nan(?:\(\w*\))?|na|inf(?:inity)?)\s*(?=[,}\]])", re.I
)


class _Broken(Exception):
    """The exchange failed, and the process is of no more use."""


def parse_reply(line: str) -> dict[str, Any] | None:
    """The JSON object on a line, or None."""
    with suppress(ValueError, RecursionError):
        reply = json.loads(_NON_FINITE.sub("null", line.lstrip("\ufeff")))
        return reply if isinstance(reply, dict) else None
    return None


class _Process:
    """A running port. A thread for each stream keeps any of them from blocking the suite."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self.popen = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.lines: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._errors: deque[bytes] = deque(maxlen=2)
        self._stopped = False
        self.answered = 0
        jobs = zip(
            (self._write, self._read, self._drain),
            (self.popen.stdin, self.popen.stdout, self.popen.stderr),
            strict=True,
        )
        self._threads = [
            threading.Thread(target=job, args=[stream], daemon=True) for job, stream in jobs
        ]
        for thread in self._threads:
            thread.start()

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while request := self.requests.get():
                stream.write(request)
                stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            line = b"\n"
            while line and not self._stopped:
                line = stream.readline(MAX_REPLY_BYTES + 1)
                if line.strip() or not line or len(line) > MAX_REPLY_BYTES:
                    self.lines.put(line)

    def _drain(self, stream: IO[bytes]) -> None:
        with stream:
            tail = b""
            while chunk := os.read(stream.fileno(), 2**16):
                tail = (tail + chunk)[-1000:]
                self._errors.append(tail)

    def stop(self) -> str:
        """End the process and all that it started. Gives the end of its standard error."""
        self.requests.put(None)
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(0.2)
        if sys.platform == "win32":
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(self.popen.pid)], capture_output=True
            )
        else:
            with suppress(OSError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
        self._stopped = True
        with suppress(queue.Empty):
            self.lines.get_nowait()  # Frees a reader that a flood has blocked.
        self._threads[2].join(0.5)
        return self._errors[-1].decode(errors="replace").strip() if self._errors else ""


class Port(Subject):
    """A command as a subject. Use it in a `with` block, which leaves no process behind."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        super().__init__(" ".join(command))
        self._command, self._timeout = command, timeout
        self._process: _Process | None = None
        self._starts_left = 1 + MAX_RESTARTS
        self._sent = 0

    def __enter__(self) -> "Port":
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.stop()

    def reply(self, case: Case) -> Reply:
        process = self._process = self._process or self._start()
        self._sent += 1
        try:
            return self._exchange(process, case.request(self._sent))
        except _Broken as broken:
            self._process = None
            errors = "\n".join(process.stop().splitlines()[-6:])
            if self._sent == 1:
                self._starts_left = 0
            return {
                FAULT: f"{broken}\nIts standard error ends:\n{errors}\n" if errors else str(broken)
            }

    def reply_anew(self, case: Case) -> Reply:
        with Port(self._command, self._timeout) as port:
            return port.reply(case)

    def _start(self) -> _Process:
        if not self._starts_left:
            raise Abandoned
        self._starts_left -= 1
        try:
            return _Process(self._command)
        except OSError as error:
            raise InputError(
                f"cannot start {self._command[0]}: {error.strerror}. After --, give the command as "
                "you would type it in a shell, such as: -- Rscript port.R, or -- ./port"
            ) from None

    def _exchange(self, process: _Process, request: dict[str, Any]) -> Reply:
        process.requests.put(json.dumps(request).encode() + b"\n")
        try:
            line = process.lines.get(timeout=self._timeout)
        except queue.Empty:
            self._starts_left = 0  # Each further hang would cost the whole time-out.
            raise _Broken(self._silence(process)) from None
        if not line:
            raise _Broken(_ending(process))
        if len(line) > MAX_REPLY_BYTES:
            raise _Broken("a reply is past the limit of 1 MiB. End each reply with a newline.")
        text = line.decode(errors="replace").strip()
        reply = parse_reply(text)
        if reply is None:
            raise _Broken(
                f"it printed {text[:80]!r}, which is not a JSON object on one line. "
                "Standard output is for replies alone: send other text to standard error."
            )
        if reply.get("id") != request["id"]:
            raise _Broken(
                f"the reply's id is {json.dumps(reply.get('id'))[:40]}, not {request['id']}. "
                "Send one reply for each request, with its id as a plain number "
                "(with jsonlite, set auto_unbox = TRUE)."
            )
        process.answered += 1
        return reply

    def _silence(self, process: _Process) -> str:
        """Closing its input tells a port that hangs from one that holds its reply back."""
        if process.popen.poll() is not None:  # A child of it holds the pipe open.
            return _ending(process)
        process.requests.put(None)
        waited = f"no reply came within the time-out of {self._timeout:g} s"
        with suppress(queue.Empty):
            if process.lines.get(timeout=min(2, self._timeout)):
                return (
                    f"{waited}, but one did when its input closed. Read one line at a time, end "
                    "each reply with a newline, and flush standard output (in C, fflush(stdout))."
                )
        return (
            f"{waited}. Look for an endless loop, and flush standard output after each reply. "
            "For a slow start, raise --timeout."
        )


def _ending(process: _Process) -> str:
    with suppress(subprocess.TimeoutExpired):
        process.popen.wait(1)
    status = process.popen.returncode
    ended = "it closed its output" if status is None else f"it exited with status {status}"
    if status is not None and status < 0:
        ended = f"it was ended by signal {-status} ({signal.strsignal(-status)})"
    if process.answered == 1 and status == 0:
        return f"{ended} after one reply. Keep reading requests until the input ends."
    if not process.answered and status == 0:
        return f'{ended} without a reply. Read requests from standard input (in R, file("stdin")).'
    return f"{ended} before it replied."
