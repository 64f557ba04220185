-- A partner's webhook has no shop. Its topic names its workflow.
CREATE UNIQUE INDEX events_of_partners ON events (topic, webhook_id) WHERE shop IS NULL AND webhook_id IS NOT NULL;

-- The refresh tokens that have replaced those of sign-ins.
CREATE TABLE sign_ins (
    id             UUID PRIMARY KEY, -- a digest of the first token
    newest         BYTEA, -- sealed by the engine
    renewing_until BIGINT -- while one engine is using it
);

-- Whose each message is, at a service whose messages carry no key.
CREATE TABLE claimed_messages (
    id         TEXT PRIMARY KEY,
    key        TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX claimed_messages_by_expiry ON claimed_messages (expires_at);
