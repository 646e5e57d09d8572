// Signing in, and what every view needs: the link, the fleet and the rooms.
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { call, token } from "../../api/client";
import { stayConnected } from "../../api/live";
import { Fleet, idOf } from "../../model/fleet";
import { notices, withdraw } from "../../model/notices";
import { useQuery } from "../../model/query";
import { callRooms, guestName, roomsChanged, type Rooms } from "../../model/rooms";
import { hrefIn, path, redirect, routedFleet } from "../../model/route";
import { identify, identity } from "../../model/session";
import { IconButton } from "../../ui/controls";
import { Frame } from "./frame";
import { SignIn } from "./sign_in";

// No signal tells that the database is down or the disk is full.
const healthEveryMs = 15_000;

function Notices() {
  // A popover that is shown anew lies above any dialog.
  const stack = useRef<HTMLDivElement>(null);
  useEffect(() => {
    stack.current?.togglePopover(false);
    stack.current?.togglePopover(true);
  }, [notices.value]);
  return (
    <div ref={stack} popover="manual" class="notices" aria-live="polite">
      {notices.value.map((notice) => (
        <div key={notice.text} class={notice.bad ? "notice bad" : "notice"}>
          <span>{notice.text}</span>
          {notice.bad && <IconButton icon="close" label="Close" onClick={() => withdraw(notice)} />}
        </div>
      ))}
    </div>
  );
}

function Waiting({ text }: { text: string }) {
  return (
    <main class="splash">
      <img src="/app/icon.svg" alt="" />
      <p role="status">{text || "Connecting…"}</p>
    </main>
  );
}

async function readRooms(last?: Rooms): Promise<Rooms> {
  const me = last ? last.me : (await callRooms("Identify", {})).identity.id;
  return { me, list: (await callRooms("ListRooms", {})).rooms };
}

async function readTrouble(): Promise<string> {
  const { health } = (await call("Manager/Status", {})).daemon;
  return health === "ok" ? "" : health;
}

function Admitted({ operator }: { operator: boolean }) {
  // A revoked token shows first as a lost link.
  useEffect(() => stayConnected(() => void identify()), []);

  const rooms = useQuery([guestName.value], readRooms, { when: roomsChanged("messages", "rooms", "cursors") });
  const fleets = useQuery([], async () => (operator ? (await call("Manager/ListFleets", {})).fleets : []), {
    when: (hint) => hint.signal === "Events.Changed",
    restMs: 1_000,
  });
  const { data: trouble = "" } = useQuery([], async () => (operator ? readTrouble() : ""), { everyMs: healthEveryMs });

  const summary = fleets.data?.find((other) => idOf(other) === routedFleet.value) ?? fleets.data?.[0];
  const fleet = useMemo(() => (summary ? new Fleet(idOf(summary), summary.dir) : null), [summary?.path, summary?.dir]);
  useEffect(() => fleet?.follow(), [fleet]);
  // At once, since a frame later it could undo a step that was taken meanwhile.
  useLayoutEffect(() => {
    // What the route names in a fleet that has gone means nothing in another.
    if (fleet && fleet.id !== routedFleet.value) redirect(hrefIn(fleet.id, ...(routedFleet.value ? [] : path.value)));
  }, [fleet, routedFleet.value]);

  // A guest's name can be taken away, and the page then goes on without it.
  useEffect(() => {
    if (rooms.error) guestName.set("");
  }, [rooms.error]);

  if (!rooms.data || !fleets.data) return <Waiting text={trouble || rooms.error || fleets.error} />;
  return <Frame fleets={fleets.data} fleet={fleet} rooms={rooms.data} trouble={trouble} />;
}

export function App() {
  const who = identity.value;
  return (
    <>
      {who === undefined && <Waiting text="" />}
      {who === null && (
        <main class="splash">
          <img src="/app/icon.svg" alt="" />
          <h1>Bubbles</h1>
          <SignIn />
        </main>
      )}
      {who && <Admitted key={token.value} operator={who.scope === "operator"} />}
      <Notices />
    </>
  );
}
