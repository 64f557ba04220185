ALTER TABLE events ADD COLUMN record TEXT; -- what it is about: example.myshopify.com:order:7001
CREATE INDEX events_by_record ON events (record, id) WHERE record IS NOT NULL;

-- An engine gives the events that are there already their records, from the newest down.
INSERT INTO settings (name, value)
SELECT 'records_missing_below', '"ffffffff-ffff-ffff-ffff-ffffffffffff"' WHERE EXISTS (SELECT 1 FROM events);

ALTER TABLE workflows ADD COLUMN one_at_a_time BOOLEAN NOT NULL DEFAULT TRUE;

ALTER TABLE runs ADD COLUMN awaits TEXT; -- the kind of line that it is parked in
ALTER TABLE runs ADD COLUMN awaited TEXT; -- the line
ALTER TABLE runs ADD COLUMN awaited_since BIGINT;
ALTER TABLE runs ADD COLUMN late_since BIGINT; -- it writes only by a picture of its record that is newer than this
ALTER TABLE runs ADD COLUMN seen_at BIGINT; -- a person began it, who was shown how its record stood then
ALTER TABLE runs ADD COLUMN first_event UUID; -- its event, before "Use the order as it is now" brought that up to date
ALTER TABLE runs ADD COLUMN set_aside TEXT;
ALTER TABLE runs ADD COLUMN went_by TEXT;
CREATE INDEX runs_in_line ON runs (awaits, awaited, chain) WHERE awaits IS NOT NULL;

-- The runs whose turn it is in each line. The turn in an outage's line is its trial.
CREATE TABLE turns (
    kind    TEXT NOT NULL,
    line    TEXT NOT NULL,
    run     UUID NOT NULL,
    is_used BOOLEAN NOT NULL DEFAULT FALSE, -- at a destination: it has its slot
    PRIMARY KEY (kind, line, run)
);
CREATE INDEX turns_by_run ON turns (run);

-- The destinations that have limits, or have been paced.
CREATE TABLE destinations (
    name     TEXT PRIMARY KEY,
    limits   TEXT, -- JSON
    pace     TEXT, -- JSON
    paced_at BIGINT
);

-- One begins with the first run that fails at a destination, and is removed if too few follow.
CREATE TABLE outages (
    id          UUID PRIMARY KEY,
    destination TEXT NOT NULL,
    address     TEXT, -- where to look, for a host
    course      TEXT NOT NULL, -- JSON
    was_down    BOOLEAN NOT NULL DEFAULT FALSE,
    since       BIGINT NOT NULL,
    back_at     BIGINT,
    ended_at    BIGINT
);
CREATE UNIQUE INDEX outages_open ON outages (destination) WHERE ended_at IS NULL;

-- The chains that an outage has failed or held.
CREATE TABLE outage_chains (
    outage     UUID NOT NULL,
    chain      UUID NOT NULL,
    since      BIGINT NOT NULL,
    failed_run UUID,
    to_heal    BOOLEAN NOT NULL DEFAULT FALSE, -- healing has yet to look at that run
    healed     BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (outage, chain)
);
CREATE INDEX outage_chains_by_chain ON outage_chains (chain);
CREATE INDEX outage_chains_failed ON outage_chains (outage, failed_run) WHERE failed_run IS NOT NULL;
CREATE INDEX outage_chains_to_heal ON outage_chains (outage, chain) WHERE to_heal;

ALTER TABLE alerts ADD COLUMN outage UUID;

-- The events that came while a workflow was off.
CREATE TABLE missed (
    workflow TEXT NOT NULL,
    event    UUID NOT NULL,
    PRIMARY KEY (workflow, event)
);
CREATE INDEX missed_by_event ON missed (event);

-- The runs in a row of one workflow that have written to the record whose changes start it.
CREATE TABLE echoes (
    digest   UUID PRIMARY KEY, -- of the workflow and the record
    run      UUID NOT NULL, -- the last of them
    runs     BIGINT NOT NULL,
    first_at BIGINT NOT NULL,
    last_at  BIGINT NOT NULL
);
