-- Fleets, their bubbles, who may write to whom, and the log of changes.

CREATE TABLE fleets (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    dir            text NOT NULL,
    permissions    text NOT NULL DEFAULT 'ask',
    default_model  text NOT NULL DEFAULT 'sonnet',
    model_override text,
    created_at     timestamptz NOT NULL DEFAULT now(),
    -- A hash, because a path may be longer than a b-tree entry.
    EXCLUDE USING hash (dir WITH =)
);

CREATE SEQUENCE runs;

-- A deleted bubble keeps its row, so that its mail has a sender and its address is never used again.
CREATE TABLE bubbles (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fleet        bigint NOT NULL REFERENCES fleets,
    address      text COLLATE "C" NOT NULL CHECK (address ~ '^0(\.[1-9][0-9]*)*$'),
    children     integer NOT NULL DEFAULT 0, -- ever made: the last number given out
    persona      text NOT NULL,
    provider     text NOT NULL,
    model        text,
    permissions  text NOT NULL,
    command      text[] NOT NULL DEFAULT '{}',
    dir          text NOT NULL,
    node         text NOT NULL,
    grant_spawn  boolean NOT NULL DEFAULT false,
    memory_max   bigint,
    first_prompt text, -- until the agent has taken it
    spawned_by   bigint REFERENCES bubbles, -- null for the operator
    request_key  text,
    created_at   timestamptz NOT NULL DEFAULT now(),
    deleted_at   timestamptz,

    -- What is wanted. A paused bubble was stopped along with its fleet, and returns to its intent with it.
    intent text NOT NULL DEFAULT 'stopped',
    paused boolean NOT NULL DEFAULT false,

    -- The open run: one launch of the agent, under one host.
    run            bigint,
    ending         boolean NOT NULL DEFAULT false,
    host_pid       integer,
    pid            integer,
    unit           text,
    spool_offset   bigint NOT NULL DEFAULT 0, -- the last of the host's events that is reflected here
    reports_status boolean NOT NULL DEFAULT false,
    has_tools      boolean NOT NULL DEFAULT false, -- the agent has loaded ours, or is no longer waited for
    note           text, -- said of the whole run, when there is no detail
    mail_at_launch bigint NOT NULL DEFAULT 0,

    state           text NOT NULL DEFAULT 'stopped',
    detail          text,
    state_since     timestamptz NOT NULL DEFAULT now(),
    last_output     text,
    attention       text,
    attention_since timestamptz,

    session_id           text,
    conversed            boolean NOT NULL DEFAULT false, -- the session has had a turn
    previous_session_ids text[] NOT NULL DEFAULT '{}',

    -- The inbox in figures, so that nothing has to count messages.
    unread        bigint NOT NULL DEFAULT 0 CHECK (unread >= 0),
    reads         bigint NOT NULL DEFAULT 0,
    newest_mail   bigint NOT NULL DEFAULT 0,
    newest_urgent bigint NOT NULL DEFAULT 0,
    announced     bigint NOT NULL DEFAULT 0, -- the agent has heard of unread mail up to this id
    last_subject  text, -- of its newest mail to root that is unread

    UNIQUE (fleet, address),
    CHECK (address <> '0' OR deleted_at IS NULL),
    CHECK (run IS NOT NULL OR NOT ending)
) WITH (fillfactor = 50);

CREATE INDEX bubbles_by_persona ON bubbles (fleet, persona) WHERE deleted_at IS NULL;
CREATE UNIQUE INDEX bubbles_by_request ON bubbles (fleet, request_key) WHERE request_key IS NOT NULL;

-- Root, and a parent's children, are contacts without a row.
CREATE TABLE contacts (
    owner   bigint NOT NULL REFERENCES bubbles,
    contact bigint NOT NULL REFERENCES bubbles,
    PRIMARY KEY (owner, contact)
);

CREATE TABLE events (
    id      bigint GENERATED ALWAYS AS IDENTITY,
    fleet   bigint NOT NULL,
    at      timestamptz NOT NULL DEFAULT now(),
    kind    text NOT NULL,
    address text,
    detail  text,
    PRIMARY KEY (fleet, id)
);
