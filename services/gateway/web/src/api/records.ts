// The records of dbus/*.xml, as far as the page uses them. Times are RFC 3339.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const rootAddress = "0";
export const permissionModes = ["ask", "accept-edits", "plan", "auto", "dont-ask", "allow-all"];

export interface FleetSummary {
  path: string;
  name: string;
  dir: string;
  need_you: number;
}

export interface Bubble {
  address: string;
  persona: string;
  parent: string | null;
  state: string;
  detail: string | null;
  state_since: string | null;
  provider: string;
  headless: boolean;
  model: string | null;
  permissions: string | null;
  dir: string;
  node: string;
  host_pid: number | null;
  health: string | null;
  over_budget: string | null;
  unread: number;
  memory_bytes: number | null;
  cost_usd: number | null;
  subtree_cost_usd: number | null;
  unpriced_tokens: number | null;
  budget_usd: number | null;
  context_tokens: number | null;
  context_limit: number | null;
  conflicts_with: string | null;
  attention: string | null;
  attention_since: string | null;
}

export interface Approval {
  id: number;
  address: string;
  persona: string;
  kind: string;
  tool: string | null;
  input: JsonObject;
  is_dialog: boolean;
  asked_at: string;
}

export interface Question {
  question: string;
  multiSelect?: boolean;
  options?: { label: string; description?: string }[];
}

export interface Mail {
  id: number;
  thread: number;
  from: string;
  from_persona: string;
  to: string;
  to_persona: string;
  by_operator: boolean;
  by_bubbles: boolean;
  subject: string;
  body: string;
  status: "queued" | "delivered" | "read" | "replied" | "refused" | "withdrawn";
  urgent: boolean;
  muted: boolean;
  held: boolean;
  sent_at: string;
  read_at: string | null;
}

export interface Figures {
  tokens: number;
  unpriced_tokens: number;
  cost_usd: number | null;
}

export interface UsageRow extends Figures {
  day?: string;
  model?: string;
  address?: string;
  persona?: string;
}

export interface UsageSummary extends Figures {
  five_hour_percent: number | null;
  weekly_percent: number | null;
}

export interface Load {
  totals: { memory_bytes: number | null; cpu_percent: number | null; awake: number; awake_limit: number | null };
  bubbles: { address: string; persona: string; memory_bytes: number | null }[];
}

export interface Room {
  id: string;
  direct: boolean;
  members: string[];
  created_at: string;
  joined: boolean;
  read_cursor: number | null;
  unread_count: number | null;
}

// The last three are a bot's.
export interface Member {
  agent: string;
  state?: string;
  unanswered?: number;
  asks?: number[];
}

export interface Agent {
  id: string;
  name: string;
  role: string;
  verified: boolean;
  capabilities: string[];
  state?: string | null;
  last_seen: string | null;
}

export interface RoomMessage {
  id: number;
  from: string;
  from_name: string;
  from_role: string;
  verified: boolean;
  body: string;
  part: Part | null;
  created_at: string;
}

export interface Receipt {
  room: string;
  warning: string | null;
}

export interface PlanItem {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

// As services/conversation/part.hpp has it.
export type Part = { at?: string; agent?: string } & (
  | { type: "text"; role: "user" | "assistant" | "system"; text: string }
  | { type: "reasoning" | "error"; text: string }
  | { type: "tool_call"; id: string; tool: string; input: JsonObject }
  | { type: "tool_result"; id: string; tool: string; text: string; failed?: boolean }
  | {
      type: "approval_request";
      id: string;
      tool: string;
      input: JsonObject;
      decision?: string;
      text?: string;
      kind?: string;
      by?: string | null;
    }
  | { type: "plan"; tasks: PlanItem[] }
  | { type: "usage" }
);

export interface Run {
  id: number;
  running: boolean;
  started_at: string;
  conversation: string | null;
}

export interface Task {
  id: number;
  title: string;
  state: "assigned" | "checking" | "verifying" | "done" | "failed" | "cancelled";
  detail: string | null;
  assigner_persona: string;
  by_operator: boolean;
  worker: string;
  worker_persona: string;
  verifier: string | null;
  verifier_persona: string | null;
  depends_on: number[];
  attempt: number;
  attempts: number;
  deadline: string | null;
  state_since: string;
  commit: string | null;
  uncommitted_files: number | null;
  cost_usd: number | null;
}

export interface Checked {
  checks: string[];
  results: { command: string; verdict: string; seconds: number | null; output: string | null }[];
}

export interface WholeTask extends Task, Checked {
  body: string | null;
  note: string | null;
  steps: { at: string; kind: string; by: string | null; note: string | null }[];
}

export interface Landing extends Checked {
  id: number;
  branch: string;
  base: string;
  commit: string;
  result: string | null;
  state: "queued" | "checking" | "landing" | "landed" | "proposed" | "failed" | "cancelled";
  detail: string;
  asker_persona: string;
  by_operator: boolean;
  sandbox: boolean;
  state_since: string;
}

export interface Conflict {
  id: number;
  branch: string;
  bubbles: string[];
  other: string;
  other_bubbles: string[];
  files: string[];
  found_at: string;
}

export interface Claim {
  id: number;
  address: string;
  persona: string;
  path: string;
  note: string | null;
}

export interface Machine {
  name: string;
  is_this: boolean;
  ssh_host: string;
}

export interface Introduction {
  address: string;
  persona: string;
  remote: string;
  remote_persona: string | null;
  state: "asked" | "offered" | "open";
}

export interface Peer {
  name: string;
  phrase: string;
  relay: string;
  state: "pairing" | "linked" | "offline";
  detail: string | null;
  heard_at: string | null;
  queued: number;
  dropped: number;
  introductions: Introduction[];
}

export interface Invite {
  code: string;
  relay: string;
  expires_at: string;
}
