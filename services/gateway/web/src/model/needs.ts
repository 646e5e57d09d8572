// What needs the operator, oldest first.
import { signal } from "@preact/signals";
import type { Approval, Bubble, Mail } from "../api/records";

interface Common {
  key: string;
  address: string;
  persona: string;
  since: string;
}

export type Need = Common &
  (
    | { kind: "approval"; approval: Approval }
    | { kind: "mail"; mail: Mail }
    // A dialog is one that only the agent's own screen shows.
    | { kind: "failure" | "notice" | "dialog"; text: string }
  );

export function needsOf(
  bubbles: ReadonlyMap<string, Bubble>,
  approvals: Approval[],
  unread: Mail[],
  dialogs: string[],
): Need[] {
  const needs: Need[] = [];
  for (const approval of approvals) {
    const { id, address, persona, asked_at: since } = approval;
    needs.push({ kind: "approval", key: `approval ${id}`, address, persona, since, approval });
  }
  for (const mail of unread) {
    const { id, from: address, from_persona: persona, sent_at: since } = mail;
    needs.push({ kind: "mail", key: `mail ${id}`, address, persona, since, mail });
  }
  for (const { address, persona, state, detail, attention, attention_since, state_since } of bubbles.values()) {
    if (attention !== null) {
      const kind = state === "failed" ? "failure" : "notice";
      needs.push({
        kind,
        key: `attention ${address}`,
        address,
        persona,
        since: attention_since ?? "",
        text: attention,
      });
    }
    if (state === "waiting" && dialogs.includes(address)) {
      const since = state_since ?? "";
      needs.push({ kind: "dialog", key: `dialog ${address}`, address, persona, since, text: detail ?? "" });
    }
  }
  return needs.sort((first, second) => Date.parse(first.since) - Date.parse(second.since));
}

// An agent shows as waiting a moment before its approval arrives, and a moment after it was answered.
const settlingMs = 1_500;

// The bubbles that have waited for a while with no approval to explain it.
export class Dialogs {
  readonly addresses = signal<string[]>([]);
  private readonly since = new Map<string, number>();
  private timer = 0;

  update(bubbles: ReadonlyMap<string, Bubble>, approvals: Approval[]): void {
    const asking = new Set(approvals.filter((approval) => approval.is_dialog).map((approval) => approval.address));
    const waits = (address: string) => bubbles.get(address)?.state === "waiting" && !asking.has(address);
    for (const address of this.since.keys()) if (!waits(address)) this.since.delete(address);
    for (const address of bubbles.keys()) {
      if (waits(address) && !this.since.has(address)) this.since.set(address, performance.now());
    }
    this.settle();
  }

  private settle() {
    const settled = [...this.since].filter(([, since]) => performance.now() - since >= settlingMs);
    this.addresses.value = settled.map(([address]) => address);
    clearTimeout(this.timer);
    if (settled.length < this.since.size) this.timer = window.setTimeout(() => this.settle(), settlingMs);
  }
}
