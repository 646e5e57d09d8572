"""The least that a claude in a fleet can cost: a scope, the list of tools, and a hook that hears of each prompt."""

import json
import os
from pathlib import Path

from call_rows import bridge_of
from processes import await_that
from stage import Fleet


class Floor:
    """Its server lists the fleet's tools, which do nothing, and neither does its hook."""

    def __init__(self, fleet: Fleet) -> None:
        self.stage = fleet.stage
        self.tools = self.stage.write("tools.json", json.dumps(list_of_tools(fleet)))
        self.fifo = self.stage.root / "tools-taken-in"
        if not self.fifo.exists():
            os.mkfifo(self.fifo)
        has_manager = "DBUS_SESSION_BUS_ADDRESS" in self.stage.environment
        self.launcher = ["systemd-run", "--user", "--scope", "--quiet", "--collect"] if has_manager else []
        self.hooks = {"UserPromptSubmit": [hook("true")]}
        server = {"command": self.stage.tool("floor-tools"), "args": [str(self.tools), str(self.fifo)]}
        self.arguments = ["--mcp-config=" + json.dumps({"mcpServers": {"bubbles": server | {"alwaysLoad": True}}})]
        self.arguments += ["--allowedTools=mcp__bubbles__*"]

    def await_tools(self) -> None:
        self.fifo.read_bytes()

    def hooks_that_await_tools(self) -> dict[str, list[object]]:
        return self.hooks | {"SessionStart": [hook("cat", str(self.fifo))]}


def hook(program: str, *arguments: str) -> object:
    return {"hooks": [{"type": "command", "command": f"/bin/{program}", "args": arguments}]}


def list_of_tools(fleet: Fleet) -> object:
    answer: Path = fleet.stage.write("tools.answer", "")
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    script = 'echo "$1" | "$2" mcp >"$3"'
    lister = fleet.spawn("lister", ["sh", "-c", script, "sh", request, bridge_of(fleet.stage), str(answer)])
    await_that("the list of tools", lambda: "\n" in answer.read_text())
    fleet.ctl("delete", lister, "--yes")
    return json.loads(answer.read_text().splitlines()[0])["result"]
