-- Delivered events that started no run. They are in the search index too, under numbers far below those of runs.
CREATE TABLE idle_events (
    event     UUID PRIMARY KEY,
    number    BIGINT NOT NULL UNIQUE,
    unindexed BOOLEAN NOT NULL DEFAULT TRUE
);
CREATE INDEX idle_events_unindexed ON idle_events (number) WHERE unindexed;

INSERT INTO idle_events (event, number)
SELECT id, ROW_NUMBER() OVER (ORDER BY id) - 1000000000000000 FROM events e
WHERE webhook_id IS NOT NULL AND NOT erased AND NOT EXISTS (SELECT 1 FROM runs WHERE event = e.id)
  AND NOT EXISTS (SELECT 1 FROM privacy_requests WHERE id = e.id);

-- The index gains a word for each whole email address.
UPDATE runs SET unindexed = TRUE WHERE subject <> 'Erased';
