// The methods that the page calls: for each, its arguments with its options, and its reply.
import type {
  Agent,
  Approval,
  Bubble,
  Claim,
  Conflict,
  FleetSummary,
  Invite,
  Landing,
  Load,
  Machine,
  Mail,
  Member,
  Peer,
  Receipt,
  Room,
  RoomMessage,
  Run,
  Task,
  UsageRow,
  UsageSummary,
  WholeTask,
} from "./records";

type None = Record<string, never>;
interface Addressed {
  address: string;
}

export interface ManagerMethods {
  "Manager/ListFleets": [None, { fleets: FleetSummary[] }];
  "Manager/Status": [None, { daemon: { health: string } }];
  "Nodes/ListNodes": [None, { nodes: Machine[] }];
}

export interface RoomMethods {
  Identify: [None, { identity: { id: string | null } }];
  Register: [{ as: string }, None];
  Agents: [None, { agents: Agent[] }];
  ListRooms: [None, { rooms: Room[] }];
  ShowRoom: [{ room: string }, { record: { presence: Member[] } }];
  Join: [{ room: string; member?: string; fleet?: string; wake?: string }, None];
  Leave: [{ room: string; member?: string }, None];
  DeleteRoom: [{ room: string }, None];
  Say: [{ room: string; body: string; join: boolean; request_id: string }, { receipt: Receipt }];
  SendDirect: [{ to: string; body: string; request_id: string }, { receipt: Receipt }];
  History: [
    { room: string; after?: number; before?: number; search?: string; limit: number },
    { messages: RoomMessage[] },
  ];
  MarkRoomRead: [{ room: string; through: number }, None];

  ListBots: [None, { bots: { name: string }[] }];
  CreateBot: [{ name: string; fleet: string; provider?: string; model?: string; permissions: string }, None];
  AnswerBot: [{ message: number; allow: boolean; reason?: string; answers?: string[] }, None];
  InterruptBots: [{ room: string; bot: string }, None];
}

export interface FleetMethods {
  "Fleet/ListAsJson": [{ addresses?: string[] }, { json: string }];
  "Fleet/Spawn": [{ persona: string; parent: string; request_id: string } & Record<string, string>, Addressed];
  "Fleet/Show": [Addressed, { bubble: Bubble }];
  "Fleet/Start": [Addressed, None];
  "Fleet/Stop": [Addressed, None];
  "Fleet/Sleep": [Addressed, None];
  "Fleet/Delete": [Addressed, None];
  "Fleet/Dismiss": [Addressed, None];
  "Terminal/SendInput": [Addressed & { text: string; submit?: boolean; force: boolean }, None];
  "Terminal/Capture": [Addressed, { text: string }];

  "Approvals/ListApprovals": [None, { approvals: Approval[] }];
  "Approvals/Approve": [{ id: number }, None];
  "Approvals/Deny": [{ id: number; reason?: string }, None];
  "Approvals/Answer": [{ id: number; answers: string[] }, None];

  "Mail/Inbox": [{ peek: true; after?: number }, { messages: Mail[] }];
  "Mail/Messages": [{ address?: string; thread?: number; search?: string; limit: number }, { messages: Mail[] }];
  "Mail/MarkRead": [{ ids: number[] }, None];
  "Mail/Send": [
    { to: string; subject: string; body: string; request_id: string; reply_to?: number; urgent?: boolean },
    { ids: number[] },
  ];

  "History/ListRuns": [Addressed & { limit: number }, { runs: Run[] }];
  "History/ReadRecording": [{ id: number; after: number }, { lines: string; next: number }];

  "Tasks/ListTasks": [None, { tasks: Task[] }];
  "Tasks/ShowTask": [{ id: number }, { task: WholeTask }];
  "Tasks/AssignTask": [
    Addressed & { title: string; body: string; checks: string[]; verifier?: string; request_id: string },
    { task: WholeTask },
  ];
  "Tasks/SubmitTask": [{ id: number; note?: string }, None];
  "Tasks/VerifyTask": [{ id: number; accept: boolean; note?: string }, None];
  "Tasks/CancelTask": [{ id: number; note?: string }, None];
  "Tasks/RetryTask": [{ id: number; note?: string; worker?: string }, None];

  "Merging/ListLandings": [{ ended: number }, { landings: Landing[] }];
  "Merging/Land": [{ branch: string; pull_request: boolean; request_id: string }, None];
  "Merging/CancelLanding": [{ id: number }, None];
  "Merging/ListConflicts": [None, { conflicts: Conflict[] }];
  "Merging/ListClaims": [None, { claims: Claim[] }];
  "Merging/ClaimPaths": [Addressed & { paths: string[]; note: string }, None];
  "Merging/ReleasePaths": [Addressed & { paths: string[] }, None];

  "Net/ListPeers": [None, { peers: Peer[] }];
  "Net/Invite": [{ name?: string; relay?: string }, { invite: Invite }];
  "Net/AcceptInvite": [{ code: string; name?: string; relay?: string }, { peer: Peer }];
  "Net/IntroduceToPeer": [Addressed & { remote: string; note: string }, None];
  "Net/Revoke": [{ remote: string; address?: string }, None];

  "Usage/ReadUsage": [{ by: "bubble" | "day" | "model"; days: number }, { usage: UsageRow[] }];
  "Usage/SummariseUsage": [{ days: number }, { summary: UsageSummary }];
  "Memory/Measure": [None, Load];
}
