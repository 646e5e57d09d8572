"""The user's terminal, as a bare PTY that draws nothing, and tmux."""

import os
import select
import signal
import subprocess
import termios
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from processes import PATIENCE, Failure, end
from stage import Stage

# What a bubble has before anybody dives in.
COLUMNS, ROWS = 120, 40


class Terminal:
    def __init__(self, stage: Stage, argv: Sequence[str]) -> None:
        self.name = argv[0]
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (ROWS, COLUMNS))
        self.readiness = select.poll()
        self.readiness.register(self.master, select.POLLIN)
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *argv], env=stage.environment, stdin=slave, stdout=slave, stderr=slave
        )
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.master)
        self.process.send_signal(signal.SIGHUP)
        if self.process.poll() is None:
            end([self.process.pid])
        self.process.wait()

    def type(self, keys: bytes) -> None:
        os.write(self.master, keys)

    def read(self, patience: float) -> bytes:
        """Empty if nothing came in time."""
        try:
            return os.read(self.master, 1 << 16) if self.readiness.poll(patience * 1000) else b""
        except OSError as error:
            raise Failure(f"{self.name} ended early") from error

    def await_output(self, wanted: bytes) -> None:
        seen = b""
        while wanted not in seen:
            more = self.read(PATIENCE)
            if not more:
                raise Failure(f"{self.name} never showed {wanted!r}; it ended with {seen[-200:]!r}")
            seen = seen[-len(wanted) :] + more

    def await_silence(self, seconds: float) -> float:
        """When the last output came."""
        last = time.perf_counter()
        while self.read(seconds):
            last = time.perf_counter()
        return last

    def time_answer(self, keys: bytes, answer: bytes) -> float:
        start = time.perf_counter()
        self.type(keys)
        self.await_output(answer)
        return time.perf_counter() - start


class Tmux:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        settings = stage.write("tmux.conf", "set -g status off\nset -s escape-time 0\nset -s exit-empty off\n")
        self.argv = ["tmux", "-u", "-S", str(stage.root / "tmux.socket"), "-f", str(settings)]
        self.pid = int(stage.run(*self.argv, "start-server", ";", "display-message", "-p", "#{pid}"))

    def start(self, command: Sequence[str]) -> str:
        """In a session that nobody is attached to, whose id it gives."""
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        return self.stage.run(*self.argv, "new-session", "-d", "-PF", "#{session_id}", *size, *command)


@contextmanager
def tmux_server(stage: Stage) -> Iterator[Tmux]:
    tmux = Tmux(stage)
    try:
        yield tmux
    finally:
        end([tmux.pid])
