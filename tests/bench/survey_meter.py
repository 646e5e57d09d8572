"""What one action costs a whole installation. CPU time, unlike the clock's, hardly changes with the machine's load."""

import os
import re
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from processes import await_that, cpu_seconds, descendants, name_of, proc_file
from survey_fleet import SurveyFleet

TICK = 1 / os.sysconf("SC_CLK_TCK")
PUT_OFF_FOR = 1.2  # seconds, after which the supervisor has begun to copy a conversation, say
WRITER = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted"


@dataclass
class Cost:
    # Of the client, the supervisor, PostgreSQL, the bus, the gateway and all that they started.
    seconds: float
    # Of the supervisor's loop and its store's connection, which every other call waits for.
    shared_seconds: float
    # The most by which the supervisor, the gateway or the monitor grew.
    memory: int
    plans: str


def status_fields(pid: int, thread: object) -> list[str]:
    return proc_file(pid, f"task/{thread}/stat").rpartition(")")[2].split()


def is_busy(pid: int) -> bool:
    with suppress(FileNotFoundError, ProcessLookupError):
        return any(status_fields(pid, thread)[:1] in (["R"], ["D"]) for thread in os.listdir(f"/proc/{pid}/task"))
    return False


def total_seconds(pids: list[int]) -> float:
    """With those that have ended, whose time the kernel adds to their parent's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    ours = resource.getrusage(resource.RUSAGE_CHILDREN)
    ticks = sum(int(field) for pid in pids for field in status_fields(pid, pid)[13:15])
    return cpu_seconds(pids) + ticks * TICK + ours.ru_utime + ours.ru_stime


def resident_bytes(pid: int, measure: str) -> int:
    found = re.search(rf"^{measure}:\s+(\d+)", proc_file(pid, "status"), re.M)
    return 1024 * int(found[1]) if found else 0


def await_rest(meanwhile: Callable[[], object]) -> list[int]:
    """Work that an action leaves behind is part of its cost. Gives the processes."""
    pids: list[int] = []

    def is_at_rest() -> bool:
        pids[:] = descendants(os.getpid())
        before = cpu_seconds(pids)
        meanwhile()
        return not any(map(is_busy, pids)) and cpu_seconds(pids) == before

    await_that("the installation to come to rest", is_at_rest, pause=0.1)
    return pids


class Meter:
    def __init__(self, fleet: SurveyFleet) -> None:
        self.fleet = fleet
        self.supervisor = self.writer = 0
        self.awaits_put_off_work = False

    def shared_seconds(self) -> float:
        loop = proc_file(self.supervisor, f"task/{self.supervisor}/schedstat").split() or ["0"]
        return int(loop[0]) / 1e9 + cpu_seconds([self.writer])

    def measure(self, action: Callable[[], object], meanwhile: Callable[[], object] = lambda: time.sleep(0.01)) -> Cost:
        if name_of(self.supervisor) != "bubblesd":
            self.supervisor, self.writer = self.fleet.stage.daemon()["pid"], int(self.fleet.sql(f"-c{WRITER}"))
        pids = await_rest(meanwhile)
        sizes = {pid: resident_bytes(pid, "VmRSS") for pid in pids if name_of(pid).startswith(("bubblesd", "bubbles-g"))}
        sizes |= {pid: resident_bytes(pid, "VmRSS") for pid in pids if name_of(pid) == "bubbles"}
        for pid in sizes:
            Path(f"/proc/{pid}/clear_refs").write_text("5")  # forgets its peak
        with self.fleet.server_log.open(errors="replace") as log:
            log.seek(0, os.SEEK_END)
            total, shared = total_seconds(pids), self.shared_seconds()
            action()
            if self.awaits_put_off_work:
                time.sleep(PUT_OFF_FOR)
            return Cost(
                max(0, total_seconds(await_rest(meanwhile)) - total),
                max(0, self.shared_seconds() - shared),
                max(0, *(resident_bytes(pid, "VmHWM") - size for pid, size in sizes.items())),
                log.read(),
            )
