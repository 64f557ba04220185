INSERT INTO unindexed (number, stamp) SELECT number, id FROM runs WHERE unindexed;
INSERT INTO unindexed (number, stamp) SELECT number, event FROM idle_events WHERE unindexed;
DROP INDEX runs_unindexed;
DROP INDEX idle_events_unindexed;
ALTER TABLE runs DROP COLUMN unindexed;
ALTER TABLE idle_events DROP COLUMN unindexed;
