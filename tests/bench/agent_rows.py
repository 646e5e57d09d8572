"""Agents, against Claude Code's own means: memory, spawn, the sandbox and wake."""

import time
import uuid
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

from agent_floor import Floor
from agents import MODEL, Background, Inbox, Model, bare_claude, scripted_model, spawn_idle_agents, with_hooks
from call_rows import least_sends
from processes import Failure, descendants, name_of, pss_bytes, settle
from results import Result, Sampler, interleave, median
from stage import Fleet, Stage, read_timings

MEMORY_COUNT = 20


def new_prompt() -> str:
    return f"hello {uuid.uuid4()}"


def own_bytes(host: int) -> int:
    """The host, and every bridge below it: the MCP server and the hooks that wait."""
    bridges = [pid for pid in descendants(host) if name_of(pid) == "bubble-bridge"]
    if not bridges:
        raise Failure(f"the agent of host {host} has no bridge")
    return sum(map(pss_bytes, [host, *bridges]))


def memory(stage: Stage) -> Iterator[Result]:
    with scripted_model(stage) as model, stage.fleet("memory") as fleet, Background(stage, model) as background:
        for number in range(MEMORY_COUNT):
            prompt = new_prompt()
            address = fleet.ctl("spawn", f"agent-{number}", *MODEL, "--prompt", prompt)
            model.await_request(prompt)
            fleet.await_idle(address)
            fleet.ctl("capture", address)  # a host makes its shadow screen only when it is needed
            background.start(new_prompt())
        settle()
        ours, peer = fmean(map(own_bytes, fleet.hosts())), fmean(map(pss_bytes, background.holders()))
    measure = f"Own memory (PSS) for each of {MEMORY_COUNT} agents"
    yield Result(measure, "the holder of `claude --bg`", ours, peer, "MB", 0.2)


def begin() -> tuple[str, float]:
    settle()
    return new_prompt(), time.perf_counter()


def time_a_spawn(fleet: Fleet, model: Model, *options: str) -> list[float]:
    prompt, start = begin()
    address = fleet.ctl("spawn", "agent", *MODEL, *options, "--prompt", prompt)
    taken = model.await_request(prompt) - start
    fleet.ctl("delete", address, "--yes")
    return [taken]


def sandbox(stage: Stage) -> Iterator[Result]:
    folder = stage.project / "repository"
    for number in range(1000):
        part = folder / str(number // 20)
        part.mkdir(parents=True, exist_ok=True)
        (part / str(number)).write_text(str(number))
    git = ["git", "-C", str(folder), "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Files"]):
        stage.run(*git, *arguments)
    with scripted_model(stage, folder) as model, stage.fleet("sandbox") as fleet:
        plain = partial(time_a_spawn, fleet, model, "--dir", str(folder))
        ours, peer = map(median, interleave(stage.rounds(20), partial(plain, "--sandbox"), plain))
    yield Result("`spawn --sandbox` to the first request", "the same without it", ours, peer, "ms", 1.1)


def spawn(stage: Stage) -> Iterator[Result]:
    def bare(arguments: Sequence[str] = (), launcher: Sequence[str] = ()) -> list[float]:
        prompt, start = begin()
        with bare_claude(stage, [*arguments, prompt], launcher):
            return [model.await_request(prompt) - start]

    def thrice(sampler: Sampler) -> Sampler:
        """A round of `claude --bg` is slow, and the small difference of the others needs more samples."""
        return lambda: [sample for _ in range(3) for sample in sampler()]

    def first_and_second_in_background() -> list[float]:
        taken = []
        with Background(stage, model) as background:
            for _ in range(2):
                prompt, start = begin()
                taken.append(background.start(prompt) - start)
        return taken

    with scripted_model(stage) as model, stage.fleet("spawn") as fleet:
        in_a_bubble = partial(time_a_spawn, fleet, model)
        floor = Floor(fleet)
        at_the_floor = partial(bare, floor.arguments + with_hooks(floor.hooks_that_await_tools()), floor.launcher)
        samplers = thrice(in_a_bubble), thrice(bare), first_and_second_in_background, thrice(at_the_floor)
        ours, alone, peer, least = interleave(stage.rounds(10), *samplers)
    base = median(alone)
    measure = f"`spawn` to the first request, added to a bare `claude`'s {base * 1000:.0f} ms"
    for name, samples in {"the first `claude --bg`": peer[0::2], "a later `claude --bg`": peer[1::2]}.items():
        yield Result(measure, name, median(ours) - base, median(samples) - base, "ms", 0.5, floor=median(least) - base)


def wake(stage: Stage) -> Iterator[Result]:
    def by_mail() -> list[float]:
        settle()
        start = time.perf_counter()
        sender.tell("1")
        taken = model.await_request("📬", since=start) - start
        read_timings(sender)
        model.await_request("wake-up call")  # it has read the mail
        fleet.await_idle(address)
        return [taken]

    def by_posting() -> list[float]:
        settle()
        text = new_prompt()
        start = inbox.post(text)
        return [model.await_request(text) - start]

    def at_the_floor() -> list[float]:
        settle()
        text, start = new_prompt(), time.perf_counter()
        store(1)
        floors_inbox.post(f"📬 {text}: read it with mcp__bubbles__inbox")
        taken = model.await_request(text) - start
        model.await_request("inbox is done")  # a longer conversation is slower, so this one must grow alike
        return [taken]

    with scripted_model(stage) as model, stage.fleet("wake") as fleet, least_sends(stage) as store:
        floor = Floor(fleet)
        inbox, floors_inbox = Inbox(stage), Inbox(stage, floor.hooks)
        [address] = spawn_idle_agents(fleet, 1)
        with (
            bare_claude(stage, inbox.arguments),
            bare_claude(stage, floor.arguments + floors_inbox.arguments),
            fleet.sender(address, "wake-up call", "Good morning.") as sender,
        ):
            floor.await_tools()
            ours, peer, least = map(median, interleave(stage.rounds(30), by_mail, by_posting, at_the_floor))
    measure = "Mail to an idle agent's next request"
    yield Result(measure, "a post to its inbox socket", ours, peer, "ms", 1.2, floor=least)
