import assert from "node:assert/strict";
import type { RoomMessage } from "../src/api/records";
import { button, ctl, eventually, json, look, shows, visit, type Stage } from "./stage";

export async function reconnecting(stage: Stage) {
  await ctl("spawn", "shell", "--", "sh");
  await ctl("join", "ops");
  const page = await stage.signedIn();
  const terminal = await stage.signedIn();
  await visit(page, "rooms", "ops");
  await visit(terminal, "fleet", "0.1", "terminal");
  await shows(terminal.locator(".xterm-rows"), /[$#]/);
  const field = page.getByLabel("Message ops");
  const log = page.getByRole("log");

  await ctl("web", "--stop");
  await shows(page, "Reconnecting");
  await field.fill("written meanwhile");
  await field.press("Enter");
  await shows(page, "Not sent");
  assert.equal(await field.inputValue(), "written meanwhile");
  await look(page, "lost");
  await ctl("say", "ops", "missed");
  await ctl("send-input", "shell", "echo away-$((6 * 7))", "--submit");

  await ctl("web", "--no-open", "--port", stage.address.port);
  await shows(log, "missed");
  await shows(terminal, "away-42");
  await terminal.keyboard.type("echo back-$((6 * 8))\n");
  await shows(terminal, "back-48");

  // The message arrives and its answer is lost. Sent again, even after a reload and with more, it is there once.
  await page.route("**/Rooms/Say", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await field.press("Enter");
  await shows(log, "written meanwhile");
  await shows(page, "Not sent");
  await page.reload();
  await field.fill(`${await field.inputValue()}\nand more`);
  await field.press("Enter");
  await page.keyboard.type("and then\n");
  await shows(log, "and then");
  const { messages } = await stage.api<{ messages: RoomMessage[] }>("Rooms/History", { room: "ops" });
  assert.deepEqual(
    messages.map(({ body }) => body),
    ["missed", "written meanwhile", "and more", "and then"],
  );

  // The supervisor's return has the page ask again how it is.
  const daemon = { health: "the disk is full" };
  await page.route("**/Manager/Status", (route) => route.fulfill({ json: { daemon } }));
  await ctl("daemon", "restart");
  await shows(page.getByRole("status"), daemon.health);
  await ctl("say", "ops", "after the restart");
  await shows(log, "after the restart");
}

export async function tokens(stage: Stage) {
  await ctl("join", "ops");
  const page = await stage.open(stage.address.origin);
  await button(page, "Sign in").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Token").fill("made-up");
  await page.keyboard.press("Enter");
  await dialog.getByRole("alert").waitFor();
  await look(page, "sign-in");

  await dialog.getByLabel("Token").fill(await ctl("token", "create", "tablet", "--scope", "operator"));
  await page.keyboard.press("Enter");
  await shows(page, "Nothing needs you");
  await look(page, "calm");
  await visit(page, "rooms", "ops");
  await page.getByLabel("Message ops").fill("kept");

  await ctl("token", "revoke", "tablet");
  await shows(page, "You are signed out");
  await button(page, "Sign in").waitFor();
  assert.equal(await page.getByRole("navigation").count(), 0);

  // A new link signs in the page that is open, and its draft is still there.
  await page.goto(await ctl("web", "--no-open"));
  await button(page, "Sign out").waitFor();
  await visit(page, "rooms", "ops");
  assert.equal(await page.getByLabel("Message ops").inputValue(), "kept");

  const countTokens = async () => (await json<unknown[]>("token", "list")).length;
  const before = await countTokens();
  await button(page, "Sign out").click();
  await button(dialog, "Sign out").click();
  await eventually(async () => assert.equal(await countTokens(), before - 1));
}
