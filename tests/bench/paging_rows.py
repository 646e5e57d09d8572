"""Sleeping agents and idle fleets."""

import os
import re
import time
from collections.abc import Iterable, Iterator

from agent_floor import Floor
from agent_rows import new_prompt
from agents import MODEL, Inbox, bare_claude, scripted_model, spawn_idle_agents
from processes import Failure, await_that, descendants, name_of, proc_file, settle
from results import Result, interleave, median
from stage import Stage

FEW, MANY = 2, 20


def resume(stage: Stage) -> Iterator[Result]:
    def by_mail() -> list[float]:
        settle()
        start = time.perf_counter()
        fleet.ctl("send", address, "wake-up call", "--urgent")
        taken = model.await_request("📬", since=start) - start
        model.await_request("wake-up call")
        put_to_sleep(address)
        return [taken]

    def bare() -> list[float]:
        settle()
        inbox, text = Inbox(stage), new_prompt()
        start = time.perf_counter()
        with bare_claude(stage, [*inbox.arguments, "--resume", session]):
            await_that("claude's inbox socket", inbox.file.read_text, pause=0.001)
            inbox.post(text)
            return [model.await_request(text) - start]

    def at_the_floor() -> list[float]:
        settle()
        inbox, text = Inbox(stage, floor.hooks), new_prompt()
        start = time.perf_counter()
        with bare_claude(stage, [*floor.arguments, *inbox.arguments, "--resume", floors_session], floor.launcher):
            floor.await_tools()
            await_that("claude's inbox socket", inbox.file.read_text, pause=0.001)
            inbox.post(text)
            return [model.await_request(text) - start]

    def put_to_sleep(bubble: str) -> None:
        fleet.await_idle(bubble)
        fleet.ctl("sleep", bubble)

    def new_sleeper() -> str:
        prompt = new_prompt()
        bubble = fleet.ctl("spawn", "agent", *MODEL, "--dir", str(stage.project), "--prompt", prompt)
        model.await_request(prompt)
        put_to_sleep(bubble)
        return bubble

    with scripted_model(stage) as model, stage.fleet("resume") as fleet:
        floor = Floor(fleet)
        address, _, _ = (new_sleeper() for _ in range(3))
        _, session, floors_session = (bubble["session_id"] for bubble in fleet.bubbles())
        ours, peer, least = map(median, interleave(stage.rounds(20), by_mail, bare, at_the_floor))
    measure = "Urgent mail to a sleeper's first request"
    yield Result(measure, "`claude --resume` and a post", ours, peer, "ms", 1.2, floor=least)


def times_run(pids: Iterable[int]) -> int:
    """How often their threads have gone to sleep, which each wake-up ends with."""
    statuses = (proc_file(pid, f"task/{thread}/status") for pid in pids for thread in os.listdir(f"/proc/{pid}/task"))
    return sum(map(int, re.findall(r"^voluntary_ctxt_switches:\s+(\d+)", "".join(statuses), re.M)))


def idle(stage: Stage) -> Iterator[Result]:
    def wake_ups() -> tuple[float, float]:
        """Of the supervisor, and of the hosts and bridges, in a minute."""
        time.sleep(15)  # claude goes on starting after its prompt is up
        hosts = fleet.hosts()
        bridges = [pid for host in hosts for pid in descendants(host) if name_of(pid) == "bubble-bridge"]
        if len(bridges) < len(hosts):
            raise Failure("an agent has no bridge")
        groups = [[stage.daemon()["pid"]], hosts + bridges]
        settle()
        before = [times_run(group) for group in groups]
        time.sleep(window)
        supervisor, helpers = ((times_run(group) - count) * 60 / window for group, count in zip(groups, before))
        return supervisor, helpers

    window = 10 if stage.quick else 60
    with scripted_model(stage), stage.fleet("idle") as fleet:
        spawn_idle_agents(fleet, FEW)
        with_few, _ = wake_ups()
        spawn_idle_agents(fleet, MANY - FEW)
        with_many, helpers = wake_ups()
    yield Result(f"Wake-ups of the hosts and bridges of {MANY} idle agents", "none", helpers, 0, "a minute", 1)
    # The watchdog's timer falls inside one window and not the other.
    measure = f"Wake-ups of the supervisor with {MANY} idle agents"
    yield Result(measure, f"with {FEW}, and one more", with_many, with_few + 60 / window, "a minute", 1)
