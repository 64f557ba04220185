ALTER TABLE unindexed ALTER number TYPE BIGINT;

CREATE SEQUENCE idle_event_numbers MINVALUE -1000000000000000 MAXVALUE -1;
SELECT SETVAL('idle_event_numbers', COALESCE(MAX(number), -1000000000000000)) FROM idle_events;

-- The functions below make the plain cases of the hot transitions, many at a time. src/runs/driver/postgres calls them,
-- and leaves every other case to the statements that both databases share.
--
-- Each statement in a function sees what was committed before it began. So a lock is taken in one, and what it guards is
-- read in the next. A function keeps its plans for as long as its connection, and some of its tables are empty one
-- minute and large the next. So its settings, and OFFSET 0, leave the planner only the lookups by index.

-- See src/db/locks.rs.
CREATE FUNCTION gate() RETURNS BIGINT LANGUAGE sql IMMUTABLE AS 'SELECT 32199697902957413';

-- A batch must not wait long for a row, or one engine that stands still would hold up all of another's runs.
CREATE FUNCTION pass_the_gate() RETURNS VOID LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(gate());
    SET LOCAL lock_timeout = 100;
END $$;

-- Whoever takes the turn of a workflow's record, waits for it or hands it on holds this advisory lock.
CREATE FUNCTION lock_of_line(line TEXT) RETURNS BIGINT LANGUAGE sql IMMUTABLE AS $$ SELECT hashtextextended(line, 0) $$;

-- Who waits for an event: all that listen to its topic or, for a partner's, the one workflow.
CREATE FUNCTION audience_of(event_topic TEXT, only_for TEXT) RETURNS TEXT LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT COALESCE(json_agg(a ORDER BY a.workflow), '[]') FROM (
            SELECT w.id AS workflow, w.version, w.state, w.one_at_a_time, l.part, l.quiet_seconds
            FROM listeners l JOIN workflows w ON w.id = l.workflow
            WHERE only_for IS NULL AND l.topic = event_topic AND w.state <> 'archived'
            UNION ALL
            SELECT id, version, state, one_at_a_time, '', 0 FROM workflows WHERE id = only_for AND state <> 'archived') a);
END $$;

-- Stores the events that are new, with their runs. A run is claimed at once if its engine has room for it and nothing
-- is before it. Returns a row for each run. Does nothing if an audience is no longer as the engine knows it.
CREATE FUNCTION deliver_batch(engine UUID, audiences JSON, new_events JSON, new_runs JSON, misses JSON)
RETURNS TABLE (run UUID, is_claimed BOOLEAN, next_serial BIGINT) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_hashjoin = off SET enable_mergejoin = off AS $$
#variable_conflict use_column
DECLARE
    stored UUID[];
    hopeful UUID[];
    queues TEXT[];
    serial_now BIGINT;
BEGIN
    PERFORM pass_the_gate();
    IF EXISTS (SELECT FROM json_to_recordset(audiences) a (topic TEXT, only_for TEXT, known TEXT)
               WHERE audience_of(a.topic, a.only_for) <> a.known) THEN
        RETURN;
    END IF;
    serial_now := COALESCE((SELECT MAX(serial) + 1 FROM once_revisions), 1);

    WITH given AS (
        SELECT * FROM json_to_recordset(new_events) e (id UUID, shop TEXT, topic TEXT, webhook_id TEXT, subject TEXT,
            received_at BIGINT, body BYTEA, record TEXT, digest UUID, mark UUID, mark_version BIGINT)
    ), marked AS (
        INSERT INTO marks (digest, version) SELECT mark, mark_version FROM given WHERE mark IS NOT NULL ORDER BY mark
        ON CONFLICT (digest) DO UPDATE SET version = excluded.version WHERE marks.version < excluded.version
        RETURNING digest
    ), firsts AS (
        INSERT INTO events (id, shop, topic, webhook_id, subject, received_at, body, record, next_serial)
        SELECT id, shop, topic, webhook_id, subject, received_at, body, record, serial_now FROM given g
        WHERE (mark IS NULL OR mark = ANY (ARRAY(SELECT digest FROM marked)))
          AND NOT EXISTS (SELECT FROM spent_webhooks s WHERE s.digest = g.digest)
        ON CONFLICT DO NOTHING RETURNING id, received_at
    ), listed AS (
        INSERT INTO deliveries (id, event, duplicate, received_at) SELECT id, id, FALSE, received_at FROM firsts
    ), passed_over AS (
        INSERT INTO missed (workflow, event) SELECT * FROM json_to_recordset(misses) m (workflow TEXT, event UUID)
        WHERE event = ANY (ARRAY(SELECT id FROM firsts))
    )
    SELECT ARRAY(SELECT id FROM firsts) INTO stored;

    hopeful := ARRAY(
        SELECT id FROM json_to_recordset(new_runs) g (id UUID, event UUID, has_room BOOLEAN, line TEXT)
        WHERE CASE WHEN has_room AND event = ANY (stored) THEN line IS NULL OR pg_try_advisory_xact_lock(lock_of_line(line)) END);

    RETURN QUERY WITH given AS MATERIALIZED (
        SELECT g.*, g.id = ANY (hopeful)
            AND NOT EXISTS (SELECT FROM runs r WHERE r.workflow = g.workflow AND r.due_at <= g.created_at OFFSET 0)
            AND NOT EXISTS (SELECT FROM turns t WHERE t.kind = 'turn' AND t.line = g.line OFFSET 0) AS goes
        FROM json_to_recordset(new_runs) g (id UUID, workflow TEXT, version BIGINT, event UUID, subject TEXT, shop TEXT,
            created_at BIGINT, only_watched BOOLEAN, line TEXT)
        WHERE g.event = ANY (stored)
    ), made AS (
        INSERT INTO runs (id, workflow, version, event, subject, shop, origin, chain, pass, depth, event_retries,
                          created_at, only_watched, status, owner, claim, started_at, due_at)
        SELECT id, workflow, version, event, subject, shop, 'webhook', id, id, 0, 0, created_at, only_watched,
            CASE WHEN goes THEN 'running' ELSE 'queued' END, CASE WHEN goes THEN engine END, CASE WHEN goes THEN event END,
            CASE WHEN goes THEN created_at END, CASE WHEN NOT goes THEN created_at END
        FROM given RETURNING number, id
    ), to_index AS (
        INSERT INTO unindexed (number, stamp) SELECT number, id FROM made
    ), taken AS (
        INSERT INTO turns (kind, line, run) SELECT 'turn', line, id FROM given WHERE goes AND line IS NOT NULL
    )
    SELECT id, goes, serial_now FROM given;

    -- One job hands a workflow's whole queue to an engine.
    queues := ARRAY(
        SELECT DISTINCT workflow FROM json_to_recordset(new_runs) g (id UUID, workflow TEXT, needs_a_job BOOLEAN)
        WHERE CASE WHEN needs_a_job THEN (SELECT status = 'queued' FROM runs r WHERE r.id = g.id) END);
    PERFORM graphile_worker.add_job('run_due', json_build_object('workflow', queue)) FROM unnest(queues) queue;
END $$;

-- Claims a workflow's due runs, longest due first, and parks those whose turn another has. Returns each that it has
-- dealt with, as that stood before.
CREATE FUNCTION claim_due(engine UUID, new_claim UUID, at BIGINT, late_after BIGINT, of_workflow TEXT, most BIGINT)
RETURNS TABLE (run UUID, status TEXT, due_at BIGINT, started_at BIGINT) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_hashjoin = off SET enable_mergejoin = off
SET enable_bitmapscan = off AS $$
#variable_conflict use_column
DECLARE
    takes_turns BOOLEAN;
    ids UUID[];
    lines TEXT[];
    locked TEXT[];
BEGIN
    PERFORM pg_advisory_xact_lock_shared(gate());
    SELECT one_at_a_time INTO takes_turns FROM workflows WHERE id = of_workflow AND state <> 'paused';
    IF NOT FOUND THEN
        RETURN;
    END IF;
    -- One claim at a time, or a record's later run could get its turn first. Only this function takes that lock.
    PERFORM pg_advisory_xact_lock(hashtextextended(of_workflow, 1));

    SELECT array_agg(id ORDER BY due_at, number), array_agg(line ORDER BY due_at, number) INTO ids, lines FROM (
        SELECT r.id, r.due_at, r.number, CASE WHEN takes_turns AND NOT r.cancel_requested THEN of_workflow || ' ' || COALESCE(
            (SELECT record FROM events WHERE id = r.event),
            (SELECT origin FROM runs WHERE id = r.chain AND origin = 'schedule')) END AS line
        FROM runs r WHERE r.workflow = of_workflow AND r.due_at IS NOT NULL AND r.due_at <= at
        ORDER BY r.due_at, r.number LIMIT most FOR NO KEY UPDATE OF r SKIP LOCKED) due;
    locked := ARRAY(SELECT line FROM (SELECT DISTINCT unnest(lines) AS line OFFSET 0) l
                    WHERE pg_try_advisory_xact_lock(lock_of_line(line)));

    RETURN QUERY WITH due AS MATERIALIZED (
        SELECT d.id, d.line, d.line IS NULL OR COALESCE(
            (SELECT t.run FROM turns t WHERE t.kind = 'turn' AND t.line = d.line
               AND (SELECT ended_at IS NULL FROM runs WHERE id = t.run) LIMIT 1),
            ids[array_position(lines, d.line)]) = d.id AS goes
        FROM unnest(ids, lines) d (id, line) WHERE d.line IS NULL OR d.line = ANY (locked)
    ), taken AS (
        INSERT INTO turns (kind, line, run) SELECT 'turn', line, id FROM due WHERE goes AND line IS NOT NULL
        ON CONFLICT DO NOTHING
    ), parked AS (
        UPDATE runs r SET status = 'queued', awaits = 'turn', awaited = d.line, awaited_since = r.due_at, due_at = NULL
        FROM due d WHERE r.id = d.id AND NOT d.goes
    ), claimed AS (
        UPDATE runs r SET status = 'running', claim = new_claim, owner = engine, due_at = NULL, awaits = NULL, awaited = NULL,
            late_since = COALESCE(late_since, CASE WHEN status = 'queued' AND due_at + late_after <= at
                AND (origin <> 'manual' OR job IS NULL) THEN due_at + late_after END),
            started_at = COALESCE(started_at, at)
        FROM due d WHERE r.id = d.id AND d.goes
    )
    SELECT r.id, r.status, r.due_at, r.started_at FROM due d JOIN runs r ON r.id = d.id;
END $$;

-- Records rows and their tries, and ends the runs that have succeeded with nobody waiting for them. Returns the runs
-- that it has done this for.
CREATE FUNCTION record_batch(engine UUID, given_runs JSON, new_steps JSON, new_tries JSON) RETURNS SETOF UUID LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    going_on UUID[];
    ending UUID[];
    plain UUID[];
BEGIN
    PERFORM pass_the_gate();
    SELECT array_agg(id) FILTER (WHERE ended_at IS NULL), array_agg(id) FILTER (WHERE ended_at IS NOT NULL)
    INTO going_on, ending FROM json_to_recordset(given_runs) g (id UUID, claim UUID, ended_at BIGINT)
    WHERE (SELECT r.status = 'running' AND r.owner = engine AND r.claim = g.claim AND NOT r.only_watched
               AND (g.ended_at IS NULL OR (r.job IS NULL AND r.link = 0)) FROM runs r WHERE r.id = g.id)
      AND (g.ended_at IS NULL OR (SELECT bool_and(kind = 'turn' AND pg_try_advisory_xact_lock(lock_of_line(line)))
                                  FROM turns WHERE run = g.id) IS NOT FALSE);
    ending := ARRAY(SELECT e FROM unnest(ending) e WHERE NOT EXISTS (
        SELECT FROM turns t WHERE t.run = e
        AND EXISTS (SELECT FROM runs WHERE awaits = 'turn' AND awaited = t.line OFFSET 0) OFFSET 0));
    plain := going_on || ending;

    INSERT INTO steps (run, position, step, item, kind, status, reason, summary, error, class, repeatable, applied, doubt,
        undefined, destination, operation, operation_revision, evidence_only, linked_run, started_at, ended_at,
        continues_at, progress, output, sent, items, asks, keys_spent)
    SELECT run, position, step, item, kind, status, reason, summary, error, class, repeatable, applied, doubt,
        undefined, destination, operation, operation_revision, evidence_only, linked_run, started_at, ended_at,
        continues_at, progress, output, sent, items, asks, keys_spent
    FROM json_populate_recordset(NULL::steps, new_steps) WHERE run = ANY (plain)
    ON CONFLICT (run, position) DO UPDATE SET
        (status, reason, summary, error, class, repeatable, applied, doubt, undefined, destination, operation,
         operation_revision, evidence_only, linked_run, started_at, ended_at, continues_at, progress, asks, keys_spent)
        = (excluded.status, excluded.reason, excluded.summary, excluded.error, excluded.class, excluded.repeatable,
           excluded.applied, excluded.doubt, excluded.undefined, excluded.destination, excluded.operation,
           excluded.operation_revision, excluded.evidence_only, excluded.linked_run, excluded.started_at,
           excluded.ended_at, excluded.continues_at, excluded.progress, excluded.asks, excluded.keys_spent),
        output = COALESCE(excluded.output, steps.output), sent = COALESCE(excluded.sent, steps.sent),
        items = COALESCE(excluded.items, steps.items);

    INSERT INTO tries (run, position, number, started_at, ended_at, class, error, why, wait_seconds, set_by_other_side, received)
    SELECT run, position, number, started_at, ended_at, class, error, why, wait_seconds, set_by_other_side, received
    FROM json_populate_recordset(NULL::tries, new_tries) WHERE run = ANY (plain)
    ON CONFLICT (run, position, number) DO UPDATE SET (ended_at, class, error, why, wait_seconds, set_by_other_side)
        = (excluded.ended_at, excluded.class, excluded.error, excluded.why, excluded.wait_seconds, excluded.set_by_other_side),
        received = COALESCE(excluded.received, tries.received);

    IF cardinality(ending) > 0 THEN
        WITH given_up AS (
            DELETE FROM turns WHERE run = ANY (ending)
        ), ended AS (
            UPDATE runs r SET status = 'succeeded', owner = NULL, claim = NULL, supplied = NULL, late_since = NULL,
                ended_at = g.ended_at, time_used = g.time_used, most_tries = g.most_tries, summary = g.summary,
                (succeeded, failed, skipped, carried_over) = (
                    SELECT COUNT(*) FILTER (WHERE status = 'succeeded'), COUNT(*) FILTER (WHERE status = 'failed'),
                           COUNT(*) FILTER (WHERE status = 'skipped'), COUNT(*) FILTER (WHERE status = 'carried_over')
                    FROM steps WHERE run = r.id)
            FROM json_to_recordset(given_runs) g (id UUID, ended_at BIGINT, time_used BIGINT, most_tries BIGINT, summary TEXT)
            WHERE r.id = g.id AND g.id = ANY (ending) RETURNING r.created_at, r.facets
        )
        INSERT INTO untallied (created_at, facets, runs) SELECT created_at, facets, 1 FROM ended;
    END IF;
    RETURN QUERY SELECT unnest(plain);
END $$;
