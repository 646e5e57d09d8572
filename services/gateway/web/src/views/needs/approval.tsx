// An open approval: all that it asks, and the ways to answer.
import type { Approval, Question } from "../../api/records";
import type { Fleet } from "../../model/fleet";
import { keptForm } from "../../model/form";
import { Action, Form } from "../../ui/controls";
import { Markdown } from "../../ui/markdown";
import { ToolInput } from "../../ui/tool_input";

// Where answers go: a fleet's queue, or a room.
export interface Desk {
  name: string;
  allow: (id: number) => Promise<unknown>;
  deny: (id: number, reason?: string) => Promise<unknown>;
  answer: (id: number, answers: string[]) => Promise<unknown>;
}

export function deskOf(fleet: Fleet): Desk {
  return {
    name: fleet.dir,
    allow: (id) => fleet.call("Approvals/Approve", { id }),
    deny: (id, reason) => fleet.call("Approvals/Deny", { id, reason }),
    answer: (id, answers) => fleet.call("Approvals/Answer", { id, answers }),
  };
}

interface Props {
  desk: Desk;
  approval: Approval;
  held?: boolean;
}

export function wishOf({ kind, tool }: Approval): string {
  const wishes: Record<string, string> = {
    question: "has a question",
    introduction: "is offered an introduction from outside the fleet",
    plan: "has a plan",
    spawn: "wants to spawn a bubble",
    check: "wants checks to be run",
    land: "wants to land a branch",
  };
  return wishes[kind] ?? `wants to use ${tool ?? "a tool"}`;
}

function Questions({ desk, approval, held }: Props) {
  const questions = approval.input.questions as unknown as Question[];
  const form = keptForm<string>(`answer ${desk.name} ${approval.id}`, {});
  const chosenOf = (index: number) => JSON.parse(form.values[`chosen ${index}`] ?? "[]") as string[];
  const typedOf = (index: number) => form.values[`typed ${index}`] ?? "";

  function choose(index: number, label: string, several: boolean) {
    const others = chosenOf(index).filter((other) => other !== label);
    const toggled = others.length < chosenOf(index).length ? others : [...others, label];
    form.set(`chosen ${index}`, JSON.stringify(several ? toggled : [label]));
  }

  async function answer() {
    const answers = questions.map((_, index) => [...chosenOf(index), typedOf(index).trim()].filter(Boolean).join(", "));
    if (answers.includes("")) throw new Error("Each question needs an answer: choose one, or type your own.");
    await form.submit(() => desk.answer(approval.id, answers));
  }

  return (
    <Form verb="Answer" held={held} run={answer}>
      {questions.map(({ question, multiSelect = false, options = [] }, index) => (
        <fieldset>
          <legend>{question}</legend>
          {options.map(({ label, description }) => (
            <label class="choice">
              <input
                type={multiSelect ? "checkbox" : "radio"}
                name={`question ${index}`}
                checked={chosenOf(index).includes(label)}
                onChange={() => choose(index, label, multiSelect)}
              />
              <span>
                <strong>{label}</strong> <span class="faint">{description}</span>
              </span>
            </label>
          ))}
          <input
            aria-label="Your own answer"
            placeholder="Your own answer"
            value={typedOf(index)}
            onInput={(event) => {
              form.set(`typed ${index}`, event.currentTarget.value);
              if (!multiSelect) form.set(`chosen ${index}`, "[]");
            }}
          />
        </fieldset>
      ))}
    </Form>
  );
}

export function ApprovalRequest({ desk, approval, held }: Props) {
  const { id, kind, input, persona } = approval;
  const refusal = keptForm(`refusal ${desk.name} ${id}`, { reason: "" });
  const deny = () => desk.deny(id, refusal.values.reason || undefined);
  const asks = kind === "question" && Array.isArray(input.questions);
  const { plan, ...besidePlan } = input;
  const plans = kind === "plan" && typeof plan === "string";
  return (
    <>
      {asks && <Questions desk={desk} approval={approval} held={held} />}
      {plans && <Markdown text={plan} />}
      {!asks && <ToolInput input={plans ? besidePlan : input} />}
      <div class="actions">
        {!asks && (
          <Action look="primary" shortcut="y" held={held} done={`Allowed ${persona}.`} run={() => desk.allow(id)}>
            Allow
          </Action>
        )}
        <Action shortcut="n" held={held} done={`Denied ${persona}.`} run={() => refusal.submit(deny)}>
          Deny
        </Action>
        <input aria-label="Reason for denying" placeholder="Reason for denying" {...refusal.bind("reason")} />
      </div>
    </>
  );
}
