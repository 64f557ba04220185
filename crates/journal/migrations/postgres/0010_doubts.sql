INSERT INTO operation_shops (shop)
SELECT DISTINCT SUBSTR(key, 1, STRPOS(key, ':') - 1) FROM operations WHERE STRPOS(key, ':') > 1;

-- A doubt now says how much was applied. Until now, only the words of a try's error did.
CREATE TEMPORARY TABLE half_done AS
SELECT DISTINCT (s.doubt::JSON ->> 'write_id') AS write_id FROM steps s CROSS JOIN tries t
WHERE s.doubt IS NOT NULL AND t.run = s.run AND t.position = s.position
  AND (t.error LIKE '%its result could not be fetched%' OR t.error LIKE '%had gone through before.%'
    OR t.error LIKE '%may have changed something.%' OR t.error LIKE 'The answer is larger than%');
UPDATE steps SET doubt = '{"applied":"partly",' || SUBSTR(doubt, 2)
WHERE doubt IS NOT NULL AND (doubt::JSON ->> 'write_id') IN (SELECT write_id FROM half_done);
UPDATE operations SET doubt = '{"applied":"partly",' || SUBSTR(doubt, 2)
WHERE doubt IS NOT NULL AND (doubt::JSON ->> 'write_id') IN (SELECT write_id FROM half_done);
DROP TABLE half_done;

-- A run that could not be read was ended with its write still open. It has one such row at most.
INSERT INTO reviews (id, write_id, round, run, position, title, sent_at, error, operation, operation_revision)
SELECT r.id, (s.doubt::JSON ->> 'write_id'), (SELECT COUNT(*) FROM reviews WHERE write_id = (s.doubt::JSON ->> 'write_id')),
  r.id, s.position, s.step, COALESCE(s.started_at, r.ended_at), r.failure_message, s.operation, s.operation_revision
FROM runs r CROSS JOIN steps s
WHERE r.failure_reason = 'interrupted' AND r.ended_at IS NOT NULL
  AND s.run = r.id AND s.status IN ('running', 'retrying') AND s.doubt IS NOT NULL
ON CONFLICT DO NOTHING;
UPDATE steps SET status = 'failed', summary = 'Failed', class = 'unknown', error = 'The run was interrupted.',
  continues_at = NULL, applied = CASE WHEN doubt IS NOT NULL THEN 'uncertain' END
WHERE status IN ('running', 'retrying')
  AND run IN (SELECT id FROM runs WHERE failure_reason = 'interrupted' AND ended_at IS NOT NULL);
UPDATE operations SET state = CASE WHEN doubt IS NULL THEN 'not_done' ELSE 'uncertain' END
WHERE state = 'in_progress' AND NOT EXISTS (SELECT 1 FROM runs WHERE id = operations.run AND ended_at IS NULL);
