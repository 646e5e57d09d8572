"""painter.py LOG FRAMES: a full-screen program that, at each SIGUSR1, redraws FRAMES times, 60 times a second.

It adds its process id to LOG when it is ready, and again after each run.
"""

import os
import random
import signal
import sys
import time

FRAMES_A_SECOND = 60


def frame(number: int) -> bytes:
    """Twelve coloured rows, drawn in place. It never clears the screen, which would let earlier frames be skipped."""
    rows = (
        f"\x1b[{row};1H\x1b[38;5;{(number + row) % 256}m{f'step {number + row:04} ' * 10}\x1b[m\x1b[K"
        for row in range(20, 32)
    )
    return "".join(rows).encode()


def main() -> None:
    frames = [frame(number) for number in range(int(sys.argv[2]))]
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    os.write(1, b"\x1b[?1049h")
    while True:
        with open(sys.argv[1], "a") as log:
            log.write(f"{os.getpid()}\n")
        signal.sigwait([signal.SIGUSR1])
        due = time.monotonic() + random.random() / FRAMES_A_SECOND  # real programs are not in step
        for picture in frames:
            time.sleep(max(0.0, due - time.monotonic()))
            os.write(1, picture)
            due += 1 / FRAMES_A_SECOND


if __name__ == "__main__":
    main()
