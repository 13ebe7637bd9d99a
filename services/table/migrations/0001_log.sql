-- Who may write. A replica holds a lease while it keeps renewing it, and owns the shards that
-- name its epoch. An epoch is never used twice.
CREATE TABLE leases (
    epoch bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    replica text NOT NULL,
    -- False while the replica is stopping, or cut off from the others.
    wants_shards boolean NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE shards (
    shard integer PRIMARY KEY,
    epoch bigint REFERENCES leases ON DELETE SET NULL
);
INSERT INTO shards SELECT generate_series(0, 255);

CREATE FUNCTION shard_of(match_id uuid) RETURNS integer
    LANGUAGE sql IMMUTABLE RETURN get_byte(uuid_send(match_id), 15);

-- Gives shards that are the giver's, or nobody's, to other leases. This and the functions below
-- are single statements, so a replica that freezes never holds a lock.
CREATE FUNCTION assign_shards(giver bigint, given integer[], takers bigint[])
    RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- Two replicas giving to each other would deadlock on their leases.
    LOCK TABLE shards IN SHARE ROW EXCLUSIVE MODE;
    -- Waits for the giver's writes in flight, so that the next owner reads them.
    PERFORM FROM leases WHERE epoch = giver FOR UPDATE;
    UPDATE shards SET epoch = gift.taker
    FROM unnest(given, takers) AS gift (shard, taker)
    WHERE shards.shard = gift.shard AND coalesce(shards.epoch, giver) = giver
      AND EXISTS (SELECT FROM leases WHERE epoch = gift.taker FOR KEY SHARE SKIP LOCKED);
END $$;

-- Every match ever started. `sequence` names its entry once it has ended.
CREATE TABLE matches (
    match_id uuid PRIMARY KEY,
    has_clock boolean NOT NULL,
    sequence bigint,
    voided boolean NOT NULL DEFAULT false
);
CREATE INDEX open_matches ON matches (shard_of(match_id)) WHERE sequence IS NULL;

-- The log of each match in progress: one trickhall.events.v1.Commit a row.
CREATE TABLE commits (
    match_id uuid NOT NULL,
    version integer NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (match_id, version)
);

-- What projections follow: a trickhall.events.v1.LogEntry without its sequence and log, and for
-- an ended match its whole log, as a deflated PackedLog.
CREATE TABLE entries (
    sequence bigint PRIMARY KEY,
    body bytea NOT NULL,
    log bytea
);
ALTER TABLE entries ALTER log SET STORAGE EXTERNAL;

-- Numbers come from this row and not from a SEQUENCE. Its lock is held until the commit, so they
-- have no gaps and become visible in order: a reader cannot pass an entry that commits late.
CREATE TABLE log_head (
    epoch integer NOT NULL,
    sequence bigint NOT NULL
);
INSERT INTO log_head VALUES (1, 0);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'the log is never rewritten';
END $$;
CREATE TRIGGER immutable BEFORE UPDATE ON commits EXECUTE FUNCTION refuse_change();
CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON entries EXECUTE FUNCTION refuse_change();

-- Stores each commit that is its match's next one, if the writer owns the match, and returns the
-- ids of the matches written. The settings pin an index plan, however small the tables look.
CREATE FUNCTION append_commits(writer bigint, match_ids uuid[], versions integer[], bodies bytea[])
    RETURNS uuid[] LANGUAGE plpgsql
    SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    written uuid[];
BEGIN
    -- Ending a lease or handing its shards over waits for this lock, so a new owner finds all
    -- that the old one will ever write.
    PERFORM FROM leases WHERE epoch = writer FOR KEY SHARE;
    WITH inserted AS (
        INSERT INTO commits
        SELECT * FROM unnest(match_ids, versions, bodies) AS new (match_id, version, body)
        WHERE (SELECT epoch FROM shards WHERE shard = shard_of(new.match_id)) = writer
          AND (SELECT true FROM commits
               WHERE match_id = new.match_id AND version = new.version - 1)
        ON CONFLICT DO NOTHING
        RETURNING match_id
    )
    SELECT coalesce(array_agg(match_id), '{}') INTO written FROM inserted;
    RETURN written;
END $$;

CREATE FUNCTION append_entry(body bytea, log bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    number bigint;
BEGIN
    UPDATE log_head SET sequence = sequence + 1 RETURNING sequence INTO number;
    INSERT INTO entries VALUES (number, body, log);
    RETURN number;
END $$;

-- Stores a match's last commit like any other, then replaces its rows with one entry.
CREATE FUNCTION end_match(writer bigint, id uuid, last_version integer, body bytea, log bytea)
    RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    entry bigint;
BEGIN
    -- A retry must wait here for a first try that is still running. Waiting on the commit's key
    -- would not do: the first try deletes that row, so the retry would go in too.
    PERFORM FROM matches WHERE match_id = id FOR UPDATE;
    IF append_commits(writer, ARRAY[id], ARRAY[last_version], ARRAY[''::bytea]) = '{}' THEN
        RETURN false;
    END IF;
    DELETE FROM commits WHERE match_id = id;
    entry := append_entry(body, log);
    UPDATE matches SET sequence = entry WHERE match_id = id;
    RETURN true;
END $$;
