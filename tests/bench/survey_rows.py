"""Every verb, tool, route and view, at three sizes of fleet: wide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from processes import Failure
from results import Result, figure, median
from stage import BENCH, Stage, say
from survey_fleet import SurveyFleet
from survey_meter import Cost
from survey_ways import Way, ways_into

SCALES, QUICK_SCALES = (1, 10, 100), (1, 2, 4)
SLOWEST_SHOWN = 10
# How much more than in step with its job a cost may grow. Below the least ones, it is noise.
LEEWAY, LEAST_SECONDS, LEAST_BYTES = 2, 0.01, 4e6


@dataclass
class Probe:
    way: str
    job: str
    line: str
    costs: list[Cost] = field(default_factory=list)

    def run(self, way: Way, quick: bool) -> None:
        numbers = "1" if quick or self.job == "once" else "123"
        way.meter.awaits_put_off_work = self.job == "once"
        runs = [way.measure(self.line.replace("#", number)) for number in numbers]
        seconds, shared = median([run.seconds for run in runs]), median([run.shared_seconds for run in runs])
        self.costs.append(Cost(seconds, shared, max(run.memory for run in runs), runs[-1].plans))

    def results(self, scales: Sequence[int]) -> tuple[Result, Result]:
        """A fixed job is held against the smallest fleet. Only a nearer one shows a growing job that is quadratic."""
        peer, allowed = (0, LEEWAY) if self.job == "fixed" else (1, LEEWAY * scales[2] // scales[1])
        large, small = self.costs[2], self.costs[peer]
        name, peer_name = f"{self.way} `{self.line}`", f"a fleet 1/{scales[2] // scales[peer]} the size"
        return (
            Result(f"CPU of {name}", peer_name, large.seconds, max(small.seconds, LEAST_SECONDS), "ms", allowed),
            Result(f"Memory of {name}", peer_name, large.memory, max(small.memory, LEAST_BYTES), "MB", allowed),
        )

    def report(self) -> str:
        times = " / ".join(figure(cost.seconds, "ms") for cost in self.costs)
        sizes = " / ".join(figure(cost.memory, "MB") for cost in self.costs)
        shared = figure(self.costs[-1].shared_seconds, "ms")
        return f"{self.way} {self.job} {self.line}\n    CPU {times}; shared {shared}; memory {sizes}\n"


def read_probes() -> list[Probe]:
    lines = [line for line in (BENCH / "survey_probes.txt").read_text().splitlines() if line[:1].isalpha()]
    entries = (line.split(None, 2) for line in lines)
    return [Probe(way, job, rest.rpartition(": ")[0] if job == "skip" else rest) for way, job, rest in entries]


def forgotten(ways: dict[str, Way], probes: Sequence[Probe]) -> Iterator[str]:
    for kind, way in ways.items():
        if not (offered := way.offered()):
            raise Failure(f"found no {kind} in the product")
        for name, pattern in offered.items():
            if not any(probe.way == kind and re.match(pattern, probe.line) for probe in probes):
                yield f"the {kind} {name} is not in tests/bench/survey_probes.txt"


def survey(fleet: SurveyFleet, probes: Sequence[Probe]) -> Iterator[str]:
    """Gives what could not be measured."""
    with ways_into(fleet) as ways:
        yield from forgotten(ways, probes)
        for probe in probes:
            try:
                if probe.job != "skip":
                    probe.run(ways[probe.way], fleet.stage.quick)
            except Failure as error:
                yield f"the {probe.way} {probe.line} failed: {error}"


def wide(stage: Stage) -> Iterator[Result]:
    scales, probes, gaps = QUICK_SCALES if stage.quick else SCALES, read_probes(), set[str]()
    for scale in scales:
        fleet = SurveyFleet(stage, scale)
        fleet.fill()
        gaps.update(survey(fleet, probes))
    measured = [probe for probe in probes if len(probe.costs) == len(scales)]
    measured.sort(key=lambda probe: -probe.costs[-1].seconds)
    report = stage.build / "survey.txt"
    report.write_text("".join(probe.report() + probe.costs[-1].plans for probe in measured))
    for text in (*sorted(gaps), f"{len(measured)} probes' figures, and their slow query plans, are in {report}"):
        say(text)
    yield Result("Verbs, tools, routes and views left out or failed", "none", len(gaps), 0, "in all", 1)
    for place, probe in enumerate(measured):
        time, memory = probe.results(scales)
        yield from (one for one in (time, memory) if one.verdict() != "met" or (one is time and place < SLOWEST_SHOWN))
