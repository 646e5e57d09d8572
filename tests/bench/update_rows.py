"""How long a restart holds mail up, with and without a change of version."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from processes import Failure, settle, time_process
from results import Result, interleave, median
from stage import BENCH, SLEEPER, Fleet, Stage


@contextmanager
def installed_twice(stage: Stage) -> Iterator[str]:
    """Moves the services to an install under the home, which has a previous version, and gives its bubblesctl."""
    tree, local = stage.root / "release", stage.home / ".local"
    stage.run("bubblesctl", "daemon", "stop", "--yes")
    stage.run("cmake", "--install", stage.build, "--prefix", tree)
    stage.run("bash", "-ec", 'source "$0"; make_into_release "$1"', BENCH.parent.parent / "scripts/common.sh", tree)
    for _ in range(2):
        stage.run(tree / "libexec/bubbles/bubbles-launcher", "--install")
    try:
        stage.run(local / "bin/bubblesctl", "ping")
        if not (program := Path(f"/proc/{stage.daemon()['pid']}/exe").resolve()).is_relative_to(local):
            units = stage.run("systemctl", "--user", "list-units", "--all", "*bubble*")
            raise Failure(f"{program} serves in place of the new install, among:\n{units}")
        yield str(local / "bin/bubblesctl")
    finally:
        stage.run("bubblesctl", "daemon", "stop", "--yes")
        for folder in ("bin", "lib", "share/systemd", "share/dbus-1"):
            shutil.rmtree(local / folder)
        if "DBUS_SESSION_BUS_ADDRESS" in stage.environment:
            stage.run("systemctl", "--user", "daemon-reload")


def restart(stage: Stage) -> Iterator[Result]:
    def slowest_send_during(*verb: str) -> list[float]:
        settle()
        restarting = pool.submit(stage.run, ctl, *verb)
        slowest = 0.0
        while not restarting.done():
            slowest = max(slowest, time_process(fleet.command("send", "0.1", "Still there?"), stage.environment))
        restarting.result()
        return [slowest]

    with installed_twice(stage) as ctl, ThreadPoolExecutor(1) as pool:
        fleet = Fleet(stage, "restart")
        fleet.spawn_many(20, SLEEPER)
        # A rollback changes versions by the very steps of an update, and needs no second build.
        verbs = ("update", "rollback"), ("daemon", "restart")
        ours, peer = interleave(stage.rounds(30), *(partial(slowest_send_during, *verb) for verb in verbs))
    yield Result("The slowest send across a change of version", "a plain restart", median(ours), median(peer), "ms", 1)
