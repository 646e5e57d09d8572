-- Groups and number slots. Rows that name a deleted bubble are ignored.

CREATE TABLE groups (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fleet       bigint NOT NULL REFERENCES fleets,
    name        text NOT NULL,
    coordinator bigint REFERENCES bubbles,
    UNIQUE (fleet, name)
);

CREATE TABLE group_members (
    group_id bigint NOT NULL REFERENCES groups ON DELETE CASCADE,
    member   bigint NOT NULL REFERENCES bubbles,
    PRIMARY KEY (group_id, member)
);

CREATE TABLE slots (
    fleet  bigint NOT NULL REFERENCES fleets,
    slot   integer NOT NULL CHECK (slot BETWEEN 0 AND 9),
    bubble bigint NOT NULL UNIQUE REFERENCES bubbles,
    PRIMARY KEY (fleet, slot)
);
