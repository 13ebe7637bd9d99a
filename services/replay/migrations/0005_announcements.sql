-- What other programs are told, in the order in which they are told it. Rows are added under a lock
-- on the table, so numbers become visible in order. A rebuild of the archive leaves them alone, and
-- cursors stay good. `event` is such as 'match.ended'.
CREATE TABLE announcements (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    event text NOT NULL,
    at timestamptz NOT NULL,
    match_id uuid,
    -- An `Announcement`'s own part, for what is not read from the archive.
    body bytea,
    -- A match that ended under a closed seal, and that seal until its opening is announced.
    was_sealed boolean NOT NULL DEFAULT false,
    awaits text
);
CREATE INDEX ON announcements (awaits, number) WHERE awaits IS NOT NULL;
CREATE INDEX ON announcements (event, at) WHERE match_id IS NULL;

CREATE TABLE webhooks (
    id uuid PRIMARY KEY,
    url text NOT NULL UNIQUE,
    secret text NOT NULL,
    events text[] NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    -- The announcements up to this one have been made deliveries, or passed over.
    position bigint NOT NULL,
    -- A replica is posting to it, or it is resting after rounds in which nothing got through.
    left_until timestamptz NOT NULL DEFAULT now(),
    failed_rounds integer NOT NULL DEFAULT 0
);

-- Messages that a webhook has yet to accept. One with no `due_at` has been given up.
CREATE TABLE deliveries (
    webhook_id uuid REFERENCES webhooks ON DELETE CASCADE,
    number bigint REFERENCES announcements,
    due_at timestamptz DEFAULT now(),
    attempts integer NOT NULL DEFAULT 0,
    failed_at timestamptz,
    cause text,
    PRIMARY KEY (webhook_id, number)
);

CREATE INDEX voided_matches ON matches (sequence) WHERE voided;
