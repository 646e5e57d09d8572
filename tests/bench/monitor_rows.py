"""The monitor, against itself with a small fleet: repaint."""

import itertools
import time
from collections.abc import Iterator
from contextlib import ExitStack

from processes import PATIENCE, Failure, settle
from results import Result, Sampler, interleave, median
from stage import Stage
from terminal import Terminal

UP, DOWN = b"\x1b[A", b"\x1b[B"
# No gap inside one repaint is as long. Two of them are still shorter than the monitor's wait before a preview.
END_OF_REPAINT = 0.01


def cursor_moves(monitor: Terminal) -> Sampler:
    """Up and down the rows that both fleets have."""
    keys = itertools.cycle([DOWN] * 9 + [UP] * 9)

    def move() -> list[float]:
        monitor.await_silence(0.001)
        start = time.perf_counter()
        monitor.type(next(keys))
        if not monitor.read(PATIENCE):
            raise Failure("the monitor did not repaint after a key")
        return [monitor.await_silence(END_OF_REPAINT) - start]

    return move


def repaint(stage: Stage) -> Iterator[Result]:
    fleets = [stage.ended_fleet(size) for size in (1000, 10)]
    with ExitStack() as undo:
        monitors = [undo.enter_context(Terminal(stage, ["bubbles", "--fleet", str(one.directory)])) for one in fleets]
        for monitor in monitors:
            monitor.await_output(b"bubble-5")
            monitor.await_silence(0.2)
        settle()
        large, small = map(median, interleave(stage.rounds(180), *map(cursor_moves, monitors)))
    yield Result("Monitor: key to repaint, 1,000 bubbles", "the same with 10", large, small, "ms", 1.5)
