import assert from "node:assert/strict";
import type { Bubble, Machine, Task } from "../src/api/records";
import { button, ctl, eventually, json, look, phone, shows, visit, type Stage } from "./stage";

export async function terminal(stage: Stage) {
  await ctl("spawn", "shell", "--", "bash", "--norc");
  const page = await stage.signedIn();
  await page.keyboard.press("2");
  await page.getByRole("treeitem", { name: "shell" }).click();
  await page.keyboard.press("Enter");
  const screen = page.locator(".xterm-rows");
  await shows(screen, "bash-");

  // The page's own keys, 1 to 7 and j among them, go to the terminal here.
  await page.keyboard.type("printf '\\e[38;2;255;128;0mjé-%s\\e[0m\\n' $((123 + 456))\n");
  // Each repaint replaces a row's elements, and one that has left the page has no colour.
  const colour = () => screen.getByText("jé-579").evaluate((text) => getComputedStyle(text).color);
  await eventually(async () => assert.equal(await colour(), "rgb(255, 128, 0)"));
  assert.match(await ctl("capture", "shell"), /jé-579/);

  await page.setViewportSize({ width: 1000, height: 500 });
  await eventually(async () => assert.ok((await screen.locator("> div").count()) < 30));
  await page.keyboard.type("echo rows-$(tput lines)\n");
  await shows(screen, `rows-${await screen.locator("> div").count()}`);
  await page.keyboard.press("Control+\\");
  await page.keyboard.press("1");
  await shows(page, "Nothing needs you");

  const mobile = await stage.signedIn(phone);
  await visit(mobile, "fleet", "0.1", "terminal");
  await shows(mobile, "rows-");
  // It is cat that prints this, so it is cat that the signal finds.
  await mobile.keyboard.type("cat <(echo began-$((1 + 1))) -\n");
  await shows(mobile, "began-2");
  await button(mobile, "Ctrl+C").tap();
  await mobile.keyboard.type("echo ended-$?");
  await button(mobile, "Enter").tap();
  await shows(mobile, "ended-130");
  await look(mobile, "terminal");

  await ctl("stop", "shell");
  await shows(mobile, "shell is not running");
  assert.equal((await json<Bubble>("show", "shell")).state, "stopped");

  // To a gateway on another node, the list of nodes is all that differs.
  const nodes = (await json<Machine[]>("node", "list")).map((node) => ({
    ...node,
    is_this: false,
    ssh_host: "me@far",
  }));
  await page.route("**/Nodes/ListNodes", (route) => route.fulfill({ json: { nodes } }));
  await page.reload();
  for (const [tab, command] of Object.entries({
    terminal: /bubblesctl --fleet \S+ attach 0\.1/,
    conversation: /-H me@far --fleet \S+ replay 0\.1/,
    overview: /-H me@far --fleet \S+ worktree diff/,
  })) {
    await visit(page, "fleet", "0.1", tab);
    await shows(page, command);
    await look(page, `far-${tab}`);
  }
}

export async function tree(stage: Stage) {
  const crowd = Number(process.env.BUBBLES_TEST_CROWD || 80);
  const page = await stage.signedIn();
  await visit(page, "fleet");
  await ctl("spawn", "lead", "--", "cat");
  for (let count = 1; count <= crowd; count++) await ctl("spawn", `worker-${count}`, "--parent", "lead", "--", "true");
  await ctl("spawn", "broken", "--parent", "lead", "--", "false");
  await ctl("wait", "broken", "--state", "failed");

  const rows = page.getByRole("treeitem");
  const chosen = page.getByRole("treeitem", { selected: true });
  assert.deepEqual((await rows.locator(".address").allInnerTexts()).slice(10, 13), ["0.1.9", "0.1.10", "0.1.11"]);
  assert.ok((await rows.count()) < 60);
  await page.keyboard.press("j");
  await eventually(async () => {
    await page.keyboard.press("End");
    assert.match(await chosen.innerText(), /broken[^]*failed/);
  });
  assert.ok(((await chosen.boundingBox())?.y ?? Infinity) < 800);
  await page.getByRole("article", { name: "broken failed" }).waitFor();
  await look(page, "tree");

  // A fold lasts, and shows that something in it needs the operator.
  await page.keyboard.press("ArrowLeft");
  await shows(chosen, "lead");
  await page.keyboard.press("ArrowLeft");
  await page.reload();
  await shows(chosen, `+${crowd + 1}`);
  await chosen.getByRole("img", { name: "needs you" }).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("failed");
  await eventually(async () => assert.deepEqual(await rows.locator(".name").allInnerTexts(), ["broken"]));

  await rows.click();
  await page.getByRole("region", { name: "broken" }).getByRole("button", { name: "Delete" }).click();
  await button(page.getByRole("dialog"), "Delete").click();
  await rows.waitFor({ state: "detached" });

  const mobile = await stage.signedIn(phone);
  await mobile.getByRole("link", { name: "Fleet" }).tap();
  await shows(mobile, "worker-3");
  await look(mobile, "tree");
  await mobile.getByRole("treeitem", { name: "lead" }).tap();
  await shows(mobile, "Folder");
  await look(mobile, "bubble");
}

export async function board(stage: Stage) {
  await ctl("spawn", "worker", "--", "cat");
  const page = await stage.signedIn();
  await visit(page, "tasks");
  await button(page, "New task").click();
  await page.getByLabel("Title").fill("Fix the login");
  await page.getByLabel("Worker").fill("nobody");
  await page.getByLabel("Verifier").fill("0");
  await page.getByLabel("Checks").fill("echo checked-$((6 * 7))");
  await button(page, "Assign").click();
  await shows(page.getByRole("alert"), "nobody");

  // The form outlasts a refusal and a reload.
  await page.reload();
  await button(page, "New task").click();
  await page.getByLabel("Worker").fill("worker");
  await button(page, "Assign").click();
  const card = (column: string) =>
    page.getByRole("region", { name: column }).getByRole("link", { name: "Fix the login" });
  await card("Assigned").waitFor();
  await ctl("task", "assign", "worker", "Write the release notes");
  await ctl("task", "cancel", await ctl("task", "assign", "worker", "Port it to COBOL"));
  await ctl("task", "submit", "1", "It was the clock.");
  await card("Verifying").waitFor();
  await look(page, "board");

  await card("Verifying").click();
  await shows(page.getByRole("dialog"), "checked-42");
  await look(page, "task");
  await button(page, "Accept").click();
  await card("Done").waitFor();
  assert.equal((await json<Task>("task", "show", "1")).state, "done");
  await page.keyboard.press("Escape");

  await ctl("spawn", "veteran", "--", "cat");
  await page.getByRole("link", { name: "COBOL" }).click();
  await page.getByLabel("Next worker").fill("veteran");
  await look(page, "retry");
  await button(page, "Retry").click();
  await shows(page.getByRole("region", { name: "Assigned" }), "veteran");
  await page.keyboard.press("Escape");
  await page.setViewportSize(phone.viewport);
  await look(page, "board");
}

export async function strayKeys(stage: Stage) {
  await ctl("spawn", "writer", "--", "sh", "-c", "bubblesctl send 0 Hello; cat");
  await ctl("spawn", "broken", "--", "false");
  const page = await stage.signedIn();
  const dismissals: string[] = [];
  page.on("request", (request) => request.url().endsWith("/Dismiss") && dismissals.push(request.url()));
  const failure = page.getByRole("article", { name: "broken failed" });
  await failure.waitFor();

  const reply = page.getByLabel("Reply to writer");
  await reply.pressSequentially("I was just ");
  await ctl("inbox");
  await reply.waitFor({ state: "detached" });
  await button(failure, "Dismiss").focus();
  await page.locator('[aria-keyshortcuts="d"][aria-disabled="false"]').waitFor();
  await page.keyboard.type("adding2");
  assert.doesNotMatch(page.url(), /fleet\?/);
  assert.deepEqual(dismissals, []);

  await page.keyboard.press("Escape");
  await page.keyboard.press("d");
  await shows(page, "Nothing needs you");
  await visit(page, "mail", "1");
  assert.equal(await reply.inputValue(), "I was just ");
}
