// The bots of a room: what they ask, which are at work, and adding one.
import { permissionModes, type Approval, type Member, type Room, type RoomMessage } from "../../api/records";
import type { Fleet } from "../../model/fleet";
import { keptForm } from "../../model/form";
import { useQuery } from "../../model/query";
import { callRooms, commandsBots } from "../../model/rooms";
import { Action, Dialog, Form } from "../../ui/controls";
import { Avatar } from "../../ui/layout";
import { ToolInput } from "../../ui/tool_input";
import { ApprovalRequest, wishOf, type Desk } from "../needs/approval";
import { useHold } from "../needs/need_cards";

const roomDesk: Desk = {
  name: "rooms",
  allow: (message) => callRooms("AnswerBot", { message, allow: true }),
  deny: (message, reason) => callRooms("AnswerBot", { message, allow: false, reason }),
  answer: (message, answers) => callRooms("AnswerBot", { message, allow: true, answers }),
};

function requestIn({ id, from, part, created_at }: RoomMessage): Approval[] {
  if (part?.type !== "approval_request") return [];
  const { kind = "permission", tool, input } = part;
  return [{ id, address: "", persona: from, kind, tool, input, is_dialog: true, asked_at: created_at }];
}

async function readRequests(room: string, ids: number[]): Promise<Approval[]> {
  const pages = await Promise.all(ids.map((id) => callRooms("History", { room, after: id - 1, limit: 1 })));
  return pages.flatMap(({ messages }) => messages.flatMap(requestIn));
}

export function BotRequests({ room, members }: { room: Room; members: Member[] }) {
  const ids = members.flatMap(({ asks = [] }) => asks).sort((one, other) => one - other);
  const { data: requests = [] } = useQuery([ids.join()], () => readRequests(room.id, ids), {});
  const held = useHold(ids.map((id) => `${id};`).join(""));
  return (
    <div class="needs">
      {requests.map((request) => (
        <article
          key={request.id}
          class="card need"
          data-item
          tabIndex={-1}
          aria-label={`${request.persona} ${wishOf(request)}`}
        >
          <header>
            <Avatar name={request.persona} />
            <span class="grow">
              <strong>{request.persona}</strong> {wishOf(request)}
            </span>
          </header>
          {commandsBots() ? (
            <ApprovalRequest desk={roomDesk} approval={request} held={held} />
          ) : (
            <>
              <ToolInput input={request.input} />
              <p class="faint">This waits for the operator.</p>
            </>
          )}
        </article>
      ))}
    </div>
  );
}

export function BotsAtWork({ room, members }: { room: Room; members: Member[] }) {
  return (
    <>
      {members
        .filter(({ unanswered = 0 }) => unanswered > 0)
        .map(({ agent, state, unanswered = 0 }) => (
          <div key={agent} class="actions at-work">
            <span class="faint" role="status">
              {agent} is {state}
              {unanswered > 1 && `, with ${unanswered - 1} more to answer`}
            </span>
            {commandsBots() && (
              <Action look="quiet" run={() => callRooms("InterruptBots", { room: room.id, bot: agent })}>
                Interrupt
              </Action>
            )}
          </div>
        ))}
    </>
  );
}

// Only the operator, who has a fleet, can make a new one.
export function AddBot({ room, fleet, close }: { room: Room; fleet: Fleet | null; close: () => void }) {
  const { data } = useQuery([], () => callRooms("ListBots", {}), {});
  const form = keptForm("bot", { name: "", provider: "", model: "", permissions: "ask" });
  const { provider, model, permissions } = form.values;
  const name = form.values.name.trim();
  const isNew = data?.bots.every((bot) => bot.name !== name) ?? true;
  async function add() {
    if (fleet && isNew) {
      const agent = { provider: provider || undefined, model: model || undefined };
      await callRooms("CreateBot", { name, fleet: fleet.dir, permissions, ...agent });
    }
    await callRooms("Join", { room: room.id, member: name });
  }
  return (
    <Dialog title={`Add a bot to ${room.id}`} close={close}>
      <Form verb={fleet && isNew ? "Make and add" : "Add"} run={() => form.submit(add).then(close)}>
        <label>
          Name
          <input required list="bots" {...form.bind("name")} />
          <datalist id="bots">
            {data?.bots.map((bot) => (
              <option value={bot.name} />
            ))}
          </datalist>
        </label>
        {fleet && isNew && (
          <>
            <label>
              Agent
              <input placeholder="claude, codex or one of yours" {...form.bind("provider")} />
            </label>
            <label>
              Model
              <input placeholder="The fleet's" {...form.bind("model")} />
            </label>
            <label>
              Permissions
              <select {...form.bind("permissions")}>
                {permissionModes.map((mode) => (
                  <option>{mode}</option>
                ))}
              </select>
            </label>
          </>
        )}
      </Form>
    </Dialog>
  );
}
