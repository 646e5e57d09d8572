-- What bubbles have asked of the operator, and who decided.

CREATE TABLE approvals (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fleet       bigint NOT NULL REFERENCES fleets,
    bubble      bigint NOT NULL REFERENCES bubbles,
    kind        text NOT NULL CHECK (kind IN ('permission', 'question', 'plan', 'spawn')),
    tool        text NOT NULL,
    input       text NOT NULL, -- JSON as the agent gave it; jsonb would refuse \u0000
    request_key text, -- the same request, repeated after a restart, finds its row
    asked_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    decision    text CHECK (decision IN ('allowed', 'denied', 'answered', 'closed')),
    decided_by  text,
    decided_at  timestamptz,
    reason      text,
    answers     text[] NOT NULL DEFAULT '{}',
    UNIQUE (bubble, request_key),
    CHECK ((decision IS NULL) = (decided_by IS NULL) AND (decision IS NULL) = (decided_at IS NULL))
);

CREATE INDEX approvals_by_fleet ON approvals (fleet, id);
CREATE INDEX approvals_open ON approvals (fleet, id) WHERE decision IS NULL;
CREATE INDEX approvals_by_decision ON approvals (bubble, decided_at);
