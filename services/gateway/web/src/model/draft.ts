// Text that is typed and not yet accepted. It stays in storage until the supervisor has it.
import { mayPass, newRequestId } from "../api/client";
import { stored, type Stored } from "./storage";

interface Kept {
  text: string;
  // Sent and not yet confirmed, oldest first.
  sending: string[];
  // The last try that was not confirmed. The same text goes again under the same id, and so arrives once.
  attempt: { text: string; id: string } | null;
}

export type Delivery = (text: string, requestId: string) => Promise<unknown>;

const drafts = new Map<string, Draft>();

export class Draft {
  private readonly kept: Stored<Kept>;
  private delivering = false;

  static of(name: string): Draft {
    const draft = drafts.get(name) ?? new Draft(name);
    drafts.set(name, draft);
    return draft;
  }

  private constructor(name: string) {
    this.kept = stored<Kept>(`draft ${name}`, { text: "", sending: [], attempt: null });
    this.takeBack();
  }

  get text(): string {
    return this.kept.value.text;
  }

  set text(text: string) {
    this.change({ text });
  }

  get sending(): string[] {
    return this.kept.value.sending;
  }

  // Empties the field at once, so that typing can go on. If the delivery fails, the text returns and this throws.
  async send(deliver: Delivery): Promise<void> {
    const { text, sending, attempt } = this.kept.peek();
    // What came back joined to a message that may have arrived goes apart from it again.
    const joined = attempt && !this.delivering && text.startsWith(`${attempt.text}\n`);
    const texts = joined ? [attempt.text, text.slice(attempt.text.length + 1)].filter((one) => one.trim()) : [text];
    this.change({ text: "", sending: [...sending, ...texts] });
    if (this.delivering) return;
    this.delivering = true;
    try {
      for (let next; (next = this.kept.peek().sending[0]) !== undefined;) {
        const last = this.kept.peek().attempt;
        const attempt = last?.text === next ? last : { text: next, id: newRequestId() };
        this.change({ attempt });
        await deliver(attempt.text, attempt.id).catch((error: unknown) => {
          // Only the refusal of a first try shows that it has not arrived.
          if (attempt !== last && !mayPass(error)) this.change({ attempt: null });
          throw error;
        });
        this.change({ sending: this.kept.peek().sending.slice(1), attempt: null });
      }
    } finally {
      this.delivering = false;
      this.takeBack();
    }
  }

  private takeBack() {
    const { text, sending } = this.kept.peek();
    if (sending.length > 0) this.change({ text: [...sending, text].filter(Boolean).join("\n"), sending: [] });
  }

  private change(changes: Partial<Kept>) {
    this.kept.set({ ...this.kept.peek(), ...changes });
  }
}
