// What surrounds a view: the header, the navigation, and word of a lost link.
import { Fragment, type ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { reasonOf } from "../../api/client";
import { link } from "../../api/live";
import type { FleetSummary } from "../../api/records";
import { idOf, type Fleet } from "../../model/fleet";
import type { Rooms } from "../../model/rooms";
import { go, href, hrefIn, path } from "../../model/route";
import { identity, signOut } from "../../model/session";
import { otherTheme, switchTheme } from "../../model/theme";
import { Dialog, Form, IconButton, Problem } from "../../ui/controls";
import { Icon } from "../../ui/icon";
import { Badge } from "../../ui/layout";
import { KeysHelp, useKeys } from "./keys";
import { SignIn } from "./sign_in";
import { viewsOf } from "./views";

const linkWords = {
  connecting: "",
  live: "",
  away: "The supervisor is not running. What you see may be out of date.",
  lost: "Reconnecting… What you see may be out of date.",
};

function FleetPicker({ fleets, fleet, view }: { fleets: FleetSummary[]; fleet: Fleet; view: string }) {
  const others = fleets.filter((other) => idOf(other) !== fleet.id);
  const needy = others.find((other) => other.need_you > 0);
  return (
    <>
      <select
        aria-label="Fleet"
        title={fleet.dir}
        value={fleet.id}
        onChange={(event) => go(hrefIn(Number(event.currentTarget.value), view))}
      >
        {fleets.map((other) => (
          <option key={other.path} value={idOf(other)} title={other.dir}>
            {other.name}
          </option>
        ))}
      </select>
      {needy && (
        <a class="tag warning clipped" href={hrefIn(idOf(needy), "needs")}>
          {needy.name} needs you
        </a>
      )}
    </>
  );
}

// A record that a view cannot draw costs that view alone.
function Contained({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  useEffect(() => (error ? reset : undefined), [error, path.value]);
  return error ? <Problem text={`This view could not be drawn: ${reasonOf(error)}`} /> : <>{children}</>;
}

interface Props {
  fleets: FleetSummary[];
  fleet: Fleet | null;
  rooms: Rooms;
  // What is wrong with the services, with the remedy.
  trouble: string;
}

export function Frame({ fleets, fleet, rooms, trouble }: Props) {
  const [dialog, setDialog] = useState<"keys" | "sign in" | "sign out" | null>(null);
  const close = () => setDialog(null);
  const views = viewsOf(fleet, rooms);
  const [name, ...route] = path.value;
  const view = views.find((other) => other.name === name) ?? views[0];
  const needs = views[0].badge;

  useKeys();
  useEffect(() => {
    document.title = `${needs ? `(${needs}) ` : ""}${view.label} · Bubbles`;
  }, [needs, view.label]);

  return (
    <div class="frame" data-link={link.value}>
      <header class="top">
        <img src="/app/icon.svg" alt="" />
        <strong class={fleet ? "wide-only" : ""}>Bubbles</strong>
        {fleet && <FleetPicker fleets={fleets} fleet={fleet} view={view.name} />}
        <span class="spacer" />
        <button
          class="quiet square wide-only"
          aria-label="Keys"
          title="Keys"
          aria-keyshortcuts="?"
          onClick={() => setDialog("keys")}
        >
          <Icon name="keys" />
        </button>
        <IconButton icon="theme" label={`Switch to ${otherTheme.value}`} onClick={switchTheme} />
        {identity.value?.scope === "guest" ? (
          <button onClick={() => setDialog("sign in")}>Sign in</button>
        ) : (
          <IconButton icon="leave" label="Sign out" onClick={() => setDialog("sign out")} />
        )}
      </header>
      <p class="banner" role="status">
        {linkWords[link.value] || trouble || fleet?.refresher.error.value}
      </p>
      {views.length > 1 && (
        <nav class="views" aria-label="Views">
          {views.map((other, index) => (
            <a
              key={other.name}
              href={href(other.name)}
              aria-current={other === view ? "page" : undefined}
              aria-keyshortcuts={String(index + 1)}
            >
              <Icon name={other.icon} />
              {other.label}
              <Badge count={other.badge ?? 0} label="waiting" />
            </a>
          ))}
        </nav>
      )}
      <main>
        <Contained>
          <Fragment key={`${view.name} ${fleet?.id ?? 0}`}>{view.draw(view.name === name ? route : [])}</Fragment>
        </Contained>
      </main>
      {dialog === "keys" && (
        <Dialog title="Keys" close={close}>
          <KeysHelp />
        </Dialog>
      )}
      {dialog === "sign in" && (
        <Dialog title="Sign in" close={close}>
          <SignIn />
        </Dialog>
      )}
      {dialog === "sign out" && (
        <Dialog title="Sign out" close={close}>
          <Form verb="Sign out" look="danger" run={signOut}>
            <p>This revokes the page's token, for everybody who uses it. Your drafts stay in this browser.</p>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
