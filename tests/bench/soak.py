"""Real agents at scripted work, through random kills. scripts/soak runs this, and docs/testing.md describes it."""

import argparse
import json
import os
import random
import re
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from agents import MODEL, Model, scripted_model
from processes import Failure, adopt_orphans, descendants, name_of, parent_of
from soak_gauges import Gauges
from stage import SUPPORT, Fleet, Stage, say, staged
from terminal import Terminal

ROUND_SECONDS = 30
ROUND_PATIENCE = 600
KINDS = (MODEL, ["--model", "gpt-5.5"], MODEL, ["--model", "gpt-5.5"], [*MODEL, "--headless"])
MARK = re.compile(r"\b(?:job|note)-\d+-\d+\b")


def call(tool: str, **arguments: object) -> str:
    return f"@call mcp__bubbles__{tool} {json.dumps(arguments)}\n"


class Soak:
    def __init__(self, stage: Stage, model: Model, seed: int) -> None:
        self.stage, self.chance = stage, random.Random(seed)
        self.fleet = Fleet(stage, "soak")
        self.agents: list[str] = []
        self.kills: Counter[str] = Counter()
        # What the agents were shown, and were told had been delivered.
        self.shown: set[str] = set()
        self.acknowledged: set[int] = set()
        threading.Thread(target=self.overhear, args=[model], daemon=True).start()

    def overhear(self, model: Model) -> None:
        while True:
            news = "\n".join(json.loads(model.requests.get()[1])["news"])
            self.shown.update(MARK.findall(" ".join(re.findall(r"^#\d+ from .*$", news, re.MULTILINE))))
            self.acknowledged.update(map(int, re.findall(r"#(\d+) delivered to", news)))

    def query(self, sql: str) -> list[str]:
        return self.stage.run("psql", "-XAtc", f"SET search_path = bubbles; {sql}", "-q", self.database).splitlines()

    def begin(self, count: int) -> None:
        self.database = self.stage.daemon()["database"]
        self.fleet.ctl("config", "set", "awake_limit", str(max(2, count * 2 // 3)))
        self.gateway = json.loads(self.fleet.ctl("web", "--json", "--no-open", "--port", "0"))["address"]
        for number in range(count):
            kind = KINDS[number % len(KINDS)]
            where = ["--dir", str(self.stage.project), "--prompt", "Hello"]
            self.agents.append(self.fleet.ctl("spawn", f"agent-{number}", *kind, *where))
            self.fleet.ctl("join", "all", self.agents[-1])
        self.fleet.ctl("introduce", *self.agents)
        self.await_quiet(set())

    def play(self, number: int) -> None:
        wanted = set()
        worker = self.chance.choice(self.agents)
        task = int(self.fleet.ctl("task", "assign", worker, f"Task {number}", "--check", "true"))
        for place, agent in enumerate(self.agents):
            job, neighbour = f"job-{number}-{place}", self.chance.choice([one for one in self.agents if one != agent])
            script = call("send", to=neighbour, subject=f"note-{number}-{place}", body="FYI.", urgent=True)
            script += call("bus_say", room="all", body=f"Round {number} is done here.")
            script += call("submit_task", id=task) if agent == worker else ""
            self.fleet.ctl("send", agent, job, script + "@reply Done.")
            wanted.add(job)
        self.watch()
        # The supervisor only now and then, so that it lives long enough for a leak to show.
        self.kill(["postgres"] if number % 16 else ["bubblesd"])
        self.await_quiet(wanted)
        self.kill(["bubble-host", "bubbles-gateway", "postmaster"])
        self.fleet.ctl("inbox")

    def watch(self) -> None:
        self.stage.run("curl", "-fsS", "--noproxy", "*", f"{self.gateway}/rooms/all/messages")
        awake = [bubble["address"] for bubble in self.fleet.bubbles() if bubble["pid"]]
        with Terminal(self.stage, ["bubbles", "--fleet", str(self.fleet.directory)]) as monitor:
            monitor.await_output(b"agent-0")
            for address in self.chance.sample(awake, min(2, len(awake))):
                # It may be paged out before the viewer arrives.
                with suppress(Failure), Terminal(self.stage, self.fleet.command("attach", address)) as viewer:
                    for _ in range(self.chance.randrange(1, 10)):
                        viewer.read(0.2)

    def kill(self, choices: list[str]) -> None:
        part = self.chance.choice(choices)
        name = "postgres" if part == "postmaster" else part
        found = [pid for pid in descendants(os.getpid()) if name_of(pid) == name]
        if part == "postmaster":
            found = [pid for pid in found if parent_of(pid) not in found]
        if found:
            with suppress(ProcessLookupError):
                os.kill(self.chance.choice(found), signal.SIGKILL)
                self.kills[part] += 1

    def await_quiet(self, wanted: set[str]) -> None:
        def is_busy(bubble: Any) -> bool:
            return bool(bubble["unread"]) or bubble["state"] not in ("idle", "asleep", "failed")

        deadline = time.monotonic() + ROUND_PATIENCE
        while any(map(is_busy, self.fleet.bubbles())) or not wanted <= self.shown:
            if time.monotonic() > deadline:
                raise Failure(f"stuck, and never shown {wanted - self.shown}:\n{self.fleet.ctl('list')}\n{self.trail()}")
            time.sleep(1)

    def trail(self) -> str:
        """What last happened to those with unread mail."""
        stuck = "SELECT address FROM bubbles WHERE unread > 0 AND address <> '0'"
        columns = "at, address, kind, detail"
        return "\n".join(self.query(f"SELECT {columns} FROM events WHERE address IN ({stuck}) ORDER BY id DESC LIMIT 40"))

    def check_the_books(self) -> None:
        self.await_quiet(set())
        mail = self.query("SELECT id, subject FROM messages WHERE subject ~ '^(Re: )?(job|note)-'")
        rows = [row.split("|") for row in mail]
        said = self.query("SELECT author || ': ' || body FROM messages WHERE room > 0")
        subjects = Counter(subject for _, subject in rows)
        faults = {
            "stored twice": [subject for subject, count in subjects.items() if count > 1],
            "acknowledged and lost": sorted(self.acknowledged - {int(number) for number, _ in rows}),
            "read and never shown": [one for one in subjects if not one.startswith("Re:") and one not in self.shown],
            "said twice": [line for line, count in Counter(said).items() if count > 1],
        }
        tasks = Counter(self.query("SELECT state FROM tasks"))
        print(f"{len(rows):,} mails, {len(said):,} room messages; tasks: {dict(tasks)}; kills: {dict(self.kills)}\n")
        if found := {kind: which for kind, which in faults.items() if which}:
            raise Failure(str(found))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/soak", usage="see scripts/soak --help")
    for path in ("--built", "--claude", "--codex"):
        parser.add_argument(path, type=Path, required=True)
    for number, usual in {"--minutes": 30, "--agents": 30, "--seed": 1}.items():
        parser.add_argument(number, type=int, default=usual)
    parser.add_argument("--standalone", action="store_true")
    return parser.parse_args()


def run(stage: Stage, arguments: argparse.Namespace) -> bool:
    harness = set(descendants(os.getpid()))
    with scripted_model(stage) as model:
        (stage.root / "bin/codex").symlink_to(arguments.codex)
        settings = (SUPPORT / "codex-settings.toml").read_text().format(model.url, stage.project)
        (stage.directory("home/.codex") / "config.toml").write_text(settings)
        soak, gauges = Soak(stage, model, arguments.seed), Gauges(stage)
        soak.begin(arguments.agents)
        end, rounds = time.monotonic() + arguments.minutes * 60, 0
        while (start := time.monotonic()) < end:
            rounds += 1
            soak.play(rounds)
            say(f"round {rounds} took {time.monotonic() - start:.0f} s")
            time.sleep(max(0.0, start + ROUND_SECONDS - time.monotonic()))
            gauges.read()
        soak.check_the_books()
        stage.run("bubblesctl", "daemon", "stop", "--yes")
    if left := set(descendants(os.getpid())) - harness:
        raise Failure(f"these were left behind: {[name_of(pid) for pid in left]}")
    return gauges.report()


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    adopt_orphans()
    try:
        with staged(arguments.built.resolve(), arguments.claude, False, arguments.standalone) as stage:
            return 0 if run(stage, arguments) else 1
    except Failure as error:
        say(str(error))
        return 1


if __name__ == "__main__":
    sys.exit(main())
