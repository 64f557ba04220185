ALTER TABLE steps ADD COLUMN asks TEXT; -- JSON: what a person has to supply before the step can work
ALTER TABLE steps ADD COLUMN overturned BOOLEAN NOT NULL DEFAULT FALSE; -- it went by an answer that was corrected since

ALTER TABLE runs ADD COLUMN supplied TEXT; -- JSON: what a person supplied, until the run ends
ALTER TABLE runs ADD COLUMN closings BIGINT NOT NULL DEFAULT 0; -- how often an engine has found it abandoned

ALTER TABLE reviews ADD COLUMN in_fallback BOOLEAN NOT NULL DEFAULT FALSE;

-- Which came first, a revision or an event, is counted, because a clock can be set. At 0 the clock is all there is.
ALTER TABLE once_revisions ADD COLUMN serial BIGINT NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN next_serial BIGINT NOT NULL DEFAULT 0;
CREATE INDEX once_revisions_by_serial ON once_revisions (serial);
CREATE INDEX once_revisions_by_action ON once_revisions (action);

ALTER TABLE operations ADD COLUMN about UUID; -- if its key has a blank part: a digest of the record that it is for

-- Every shop that has an operation, connected or not.
CREATE TABLE operation_shops (
    shop TEXT PRIMARY KEY
);
