"""Running the `misshape` program: once to its end, or on a pipe that stays open."""

from __future__ import annotations

import contextlib
import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """The program refused its input, or died. The text is its own message."""


def generate(**flags: object) -> None:
    """Makes a suite. It takes each flag of `misshape generate` by its name, with `_` for `-`.

    `True` gives a flag alone, and a list repeats it.
    """
    run(command("generate", flags))


def command(name: str, flags: Mapping[str, object]) -> list[str]:
    words = [_program(), name]
    for key, given in flags.items():
        flag = f"-{key}" if len(key) == 1 else f"--{key.replace('_', '-')}"
        for value in given if isinstance(given, (list, tuple, range)) else [given]:
            if value is True:
                words.append(flag)
            elif value is not False and value is not None:
                words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words


def _program() -> str:
    """The one that was installed with this package, though its folder may not be on the `PATH`."""
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("misshape") or []:
            if file.name in ("misshape", "misshape.exe") and os.path.isfile(str(file.locate())):
                return str(file.locate())
    found = shutil.which("misshape")
    if found is None:
        raise Error("the misshape program is neither installed with this package nor on the PATH")
    return found


def _failure(status: int, message: bytes) -> Error:
    return Error(message.decode(errors="replace").strip() or f"misshape ended with status {status}")


def run(words: list[str]) -> bytes:
    """Gives its output, and passes its warnings on to stderr."""
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode != 0:
        raise _failure(done.returncode, done.stderr)
    sys.stderr.write(done.stderr.decode(errors="replace"))
    return done.stdout


class _Process:
    """It is stopped when this is dropped, or at the latest when Python exits."""

    def __init__(self, words: list[str]) -> None:
        # A pipe that nobody reads would fill up and block it.
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        self._child = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._messages)
        self.stop = weakref.finalize(self, _stop, self._child, self._messages, os.getpid())

    def ask(self, line: bytes) -> bytes:
        assert self._child.stdin is not None and self._child.stdout is not None
        with contextlib.suppress(BrokenPipeError):
            self._child.stdin.write(line)
            self._child.stdin.flush()
        reply: bytes = self._child.stdout.readline()
        if reply.endswith(b"\n"):
            return reply
        status = self._child.wait()
        self._messages.seek(0)
        raise _failure(status, self._messages.read())

    def kill(self) -> None:
        self._child.kill()


def _stop(child: subprocess.Popen[bytes], messages: Any, owner: int) -> None:
    # A forked worker has a copy of its parent's handles.
    if os.getpid() != owner:
        return
    child.kill()
    child.wait()
    for file in (child.stdin, child.stdout, messages):
        with contextlib.suppress(BrokenPipeError):
            if file is not None:
                file.close()


class Pipe:
    """A line in and a line out, one thread at a time. After an error, the next line starts a new process."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._lock = threading.Lock()
        self._process: _Process | None = None
        self._is_closed = False

    def ask(self, record: Mapping[str, object]) -> dict[str, Any]:
        line = json.dumps(record, allow_nan=False).encode() + b"\n"
        with self._lock:
            if self._is_closed:
                raise Error("the suite is closed")
            self._process = self._process or _Process(self._words)
            try:
                reply: dict[str, Any] = json.loads(self._process.ask(line))
            except BaseException:
                # After an interrupt, its reply would be taken for that to the next line.
                self._stop()
                raise
        return reply

    def close(self) -> None:
        self._is_closed = True
        # This frees a thread that waits for a reply, and with it the lock.
        if (process := self._process) is not None:
            process.kill()
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        if self._process is not None:
            self._process.stop()
            self._process = None
