-- Its workflow was watching when it was made, so it sends nothing, whatever becomes of the workflow.
ALTER TABLE runs ADD COLUMN only_watched BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX runs_only_watched ON runs (workflow, created_at) WHERE only_watched;
