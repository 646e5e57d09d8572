"""The four ways into the product. Each lists what the product offers by it, and carries out a probe."""

import http.client
import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import Protocol

from insider import Mcp
from processes import PATIENCE, Failure, serving
from stage import BENCH
from survey_fleet import SurveyFleet
from survey_meter import Cost, Meter, await_rest
from terminal import Terminal

SOURCE = BENCH.parent.parent
FIGURES_FOLLOW_WITHIN = 1.1  # seconds after a change
KEYS = {"down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "pgdn": "\x1b[6~", "tab": "\t", "enter": "\r"}


class Way(Protocol):
    meter: Meter

    def offered(self) -> dict[str, str]:
        """Names, each with a pattern for the probes that count as trying it."""

    def measure(self, line: str) -> Cost: ...


def by_first_words(names: list[str]) -> dict[str, str]:
    """So that a probe of "update status" does not count for "update"."""
    endings = {name: [other[len(name) :] for other in names if other.startswith(f"{name} ")] for name in names}
    return {name: re.escape(name) + "".join(f"(?!{ending})" for ending in endings[name]) + "( |$)" for name in names}


class Verbs:
    def __init__(self, fleet: SurveyFleet, meter: Meter) -> None:
        self.fleet, self.meter = fleet, meter

    def offered(self) -> dict[str, str]:
        return by_first_words(re.findall(r"^  ([a-z].*?)  ", self.fleet.ctl("--help"), re.M))

    def run(self, line: str) -> None:
        argv = self.fleet.command("--yes", *shlex.split(line.replace("$ROOT", shlex.quote(str(self.fleet.root)))))
        done = subprocess.run(
            argv,
            env=self.fleet.stage.environment,
            cwd=self.fleet.directory,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=20 * PATIENCE,
        )
        # The doctor's status is its verdict on the machine.
        if done.returncode != 0 and line != "doctor":
            raise Failure(done.stderr.decode().strip())

    def measure(self, line: str) -> Cost:
        return self.meter.measure(lambda: self.run(line))


class Tools:
    """Those of the bubble 0.1, whose command serves them on two pipes."""

    def __init__(self, fleet: SurveyFleet, meter: Meter, undo: ExitStack) -> None:
        self.fleet, self.meter, self.undo = fleet, meter, undo

    @cached_property
    def mcp(self) -> Mcp:
        relay = ["sh", "-c", 'cat "$1" & cat >"$0"', *map(str, self.fleet.tool_pipes)]
        return Mcp(self.undo.enter_context(serving(relay, self.fleet.stage.environment)))

    def offered(self) -> dict[str, str]:
        self.mcp.time_call("tools/list")
        return by_first_words([tool["name"] for tool in self.mcp.result["tools"]])

    def measure(self, line: str) -> Cost:
        mcp, (name, arguments) = self.mcp, line.split(" ", 1)
        return self.meter.measure(lambda: mcp.time_call("tools/call", name=name, arguments=json.loads(arguments)))


class Routes:
    def __init__(self, fleet: SurveyFleet, meter: Meter) -> None:
        self.fleet, self.meter = fleet, meter

    def offered(self) -> dict[str, str]:
        source = "".join(path.read_text() for path in (SOURCE / "services/gateway").glob("*.cpp"))
        routes = [f"{method} /{path}" for method, path in re.findall(r'\{"([A-Z]+)", "(.*?)", Access::', source)]
        return {route: route.replace("*", "[^/ ]+") + "([ ?]|$)" for route in routes}

    @cached_property
    def access(self) -> dict[str, str]:
        web = json.loads(self.fleet.ctl("--json", "web", "--no-open"))
        token = json.loads(self.fleet.ctl("--json", "token", "create", f"survey-{os.getpid()}", "--scope", "operator"))
        hook = self.fleet.ctl("webhook", "add", "worker-1")
        return {
            "$PORT": str(web["port"]),
            "$TOKEN": token["secret"],
            "$HOOK": hook.rpartition("/")[2],
            "$CODE": web["url"].partition("#login=")[2].partition("&")[0],
        }

    def request(self, method: str, path: str, body: str = "") -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", int(self.access["$PORT"]), PATIENCE)) as connection:
            connection.request(method, path, body, {"Authorization": f"Bearer {self.access['$TOKEN']}"})
            answer = connection.getresponse()
            text = "" if "event-stream" in answer.getheader("Content-Type", "") else answer.read().decode()
            if answer.status != 200:
                raise Failure(f"{answer.status}: {text.strip()}")

    def measure(self, line: str) -> Cost:
        for name, value in self.access.items():
            line = line.replace(name, value)
        return self.meter.measure(lambda: self.request(*line.split(" ", 2)))


class Views:
    def __init__(self, verbs: Verbs) -> None:
        self.verbs, self.fleet, self.meter = verbs, verbs.fleet, verbs.meter

    def offered(self) -> dict[str, str]:
        table = re.findall(r'\{C::views, "(.*?)", A::(\w+)', (SOURCE / "cli/monitor/ui/keys.cpp").read_text())
        return {view: f": ({'|'.join(map(re.escape, keys.split()))})$" for keys, view in table}

    @contextmanager
    def monitor(self) -> Iterator[Terminal]:
        shutil.rmtree(self.fleet.state / "monitor", ignore_errors=True)  # its folds
        with Terminal(self.fleet.stage, ["bubbles", "--fleet", str(self.fleet.directory)]) as terminal:
            terminal.await_output(b"quit")
            yield terminal

    def measure(self, line: str) -> Cost:
        if line == "start":
            with ExitStack() as undo:
                cost = self.meter.measure(lambda: undo.enter_context(self.monitor()).await_silence(0.05))
            return cost
        opening, _, timed = (part.strip() for part in line.partition(":"))
        with self.monitor() as terminal:

            def drain() -> None:
                # Longer than the monitor waits before it fetches a preview.
                terminal.await_silence(0.15)

            def press(key: str) -> None:
                terminal.type(KEYS.get(key, key).encode())

            def change_elsewhere() -> None:
                self.verbs.run(timed[1:])
                terminal.await_silence(FIGURES_FOLLOW_WITHIN)

            for key in opening.split():
                await_rest(drain)
                press(key)
            return self.meter.measure(change_elsewhere if timed[0] == "!" else lambda: press(timed), drain)


@contextmanager
def ways_into(fleet: SurveyFleet) -> Iterator[dict[str, Way]]:
    with ExitStack() as undo:
        undo.callback(fleet.ctl, "daemon", "stop", "--yes")
        for address in ("0.1", "0.2"):
            fleet.ctl("start", address)
        meter = Meter(fleet)
        verbs = Verbs(fleet, meter)
        yield {"verb": verbs, "tool": Tools(fleet, meter, undo), "route": Routes(fleet, meter), "view": Views(verbs)}
