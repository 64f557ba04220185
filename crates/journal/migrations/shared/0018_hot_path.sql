-- The runs and idle events that the search index has yet to take in. In a table of their own, taking one in rewrites
-- no run.
CREATE TABLE unindexed (
    number INTEGER PRIMARY KEY,
    stamp  UUID NOT NULL -- new whenever its words change, so that words which were read before are not stored
);

-- What has yet to be added to the tallies. Runs that end at once would all wait for the same rows there.
CREATE TABLE untallied (
    created_at BIGINT NOT NULL,
    facets     TEXT NOT NULL,
    runs       BIGINT NOT NULL -- 1 for a run that has ended, and -1 for one that was removed
);

-- steps_by_operation does its work.
DROP INDEX steps_in_doubt;
