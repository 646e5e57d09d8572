-- The message log.

CREATE TABLE messages (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fleet       bigint NOT NULL,
    sender      bigint NOT NULL REFERENCES bubbles,
    recipient   bigint NOT NULL REFERENCES bubbles,
    by_operator boolean NOT NULL, -- root's own agent sends from the same address
    subject     text NOT NULL,
    body        text NOT NULL,
    urgent      boolean NOT NULL,
    reply_to    bigint REFERENCES messages,
    thread      bigint, -- the id of the thread's first message; null in that one
    request_key text,
    sent_at     timestamptz NOT NULL DEFAULT now(),
    read_at     timestamptz,
    replied_at  timestamptz
);

CREATE INDEX messages_by_fleet ON messages (fleet, id);
CREATE INDEX messages_by_sender ON messages (sender, id);
CREATE INDEX messages_by_recipient ON messages (recipient, id);
CREATE INDEX messages_unread ON messages (recipient, id) WHERE read_at IS NULL;
CREATE INDEX messages_unread_by_sender ON messages (recipient, sender, id) WHERE read_at IS NULL;
CREATE INDEX messages_by_thread ON messages (thread, id) WHERE thread IS NOT NULL;
CREATE UNIQUE INDEX messages_by_request ON messages (sender, request_key, recipient) WHERE request_key IS NOT NULL;

-- English stems, but no stop words: "will" and "it" are worth finding.
CREATE TEXT SEARCH DICTIONARY stems (TEMPLATE = snowball, Language = english);
CREATE TEXT SEARCH CONFIGURATION words (COPY = english);
ALTER TEXT SEARCH CONFIGURATION words ALTER MAPPING REPLACE english_stem WITH stems;

-- A tsvector cannot hold the largest body, so the few long ones are indexed in part and searched piece by piece.
CREATE INDEX messages_by_words ON messages USING gin (to_tsvector('words', subject || ' ' || left(body, 50000)));
CREATE INDEX messages_long ON messages (fleet) WHERE octet_length(body) > 50000;
