-- A table gets a row when someone first speaks there. Its messages, signals and changes to its call
-- take their numbers from that row, whose lock is held until the commit: they have no gaps and
-- become visible in order, so a replica can tell from one number whether it has missed anything.
CREATE TABLE tables (
    table_id uuid PRIMARY KEY,
    last_number integer NOT NULL DEFAULT 1,
    used_on date NOT NULL DEFAULT current_date
);
CREATE INDEX ON tables (used_on);

CREATE FUNCTION next_number(id uuid) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    number integer;
BEGIN
    INSERT INTO tables VALUES (id) ON CONFLICT (table_id)
    DO UPDATE SET last_number = tables.last_number + 1, used_on = current_date
    RETURNING last_number INTO number;
    RETURN number;
END $$;

CREATE TABLE messages (
    table_id uuid NOT NULL,
    number integer NOT NULL,
    sender_id uuid NOT NULL,
    sent_at timestamptz NOT NULL,
    typed text,
    -- What the table is shown, where the word filter changed it.
    filtered text,
    phrase smallint,
    emote smallint,
    request_id text,
    PRIMARY KEY (table_id, number),
    UNIQUE (sender_id, request_id)
);
CREATE INDEX ON messages (sender_id, sent_at);
CREATE INDEX ON messages (sent_at);

-- What the lobby and the operators have said of a player. Most players have no row.
CREATE TABLE standings (
    player_id uuid PRIMARY KEY,
    -- The revision at which this row, or one of the player's blocks, last changed.
    revision bigint NOT NULL,
    deleted boolean NOT NULL DEFAULT false,
    banned boolean NOT NULL DEFAULT false,
    chat_ban_reason text,
    chat_ban_until timestamptz
);
CREATE INDEX ON standings (revision);

CREATE TABLE blocks (
    blocker_id uuid NOT NULL,
    blocked_id uuid NOT NULL,
    PRIMARY KEY (blocker_id, blocked_id)
);
CREATE INDEX ON blocks (blocked_id);

CREATE TABLE words (word text PRIMARY KEY);

-- Counts changes to standings, blocks and words, so that replicas read only what is new.
CREATE TABLE revisions (
    latest bigint NOT NULL,
    of_words bigint NOT NULL
);
INSERT INTO revisions VALUES (0, 0);

-- Stores a message, or finds the one that its request id made before. Gives neither if the sender
-- is gone, or has sent `most` messages within `span`; `wait` then says for how many seconds.
CREATE FUNCTION say(
    id uuid, sender uuid, request text, typed text, filtered text, phrase smallint, emote smallint,
    most integer, span interval, OUT message messages, OUT wait float8
) LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    -- A sender's calls take turns, so that retries and floods are counted exactly.
    PERFORM pg_advisory_xact_lock(hashtextextended('trickhall_voice' || sender, 0));
    SELECT * INTO message FROM messages WHERE sender_id = sender AND request_id = request;
    IF FOUND OR EXISTS (SELECT FROM standings WHERE player_id = sender AND deleted) THEN
        RETURN;
    END IF;
    SELECT extract(epoch FROM sent_at + span - now()) INTO wait FROM messages
    WHERE sender_id = sender AND sent_at > now() - span
    ORDER BY sent_at DESC OFFSET most - 1 LIMIT 1;
    IF NOT FOUND THEN
        INSERT INTO messages
        VALUES (id, next_number(id), sender, now(), typed, filtered, phrase, emote, request)
        RETURNING * INTO message;
    END IF;
END $$;

-- Who is in each call. The replica that holds a peer's stream keeps `seen_at` fresh.
CREATE TABLE peers (
    table_id uuid NOT NULL,
    player_id uuid NOT NULL,
    session_id text NOT NULL,
    peer_id integer NOT NULL,
    muted boolean NOT NULL,
    -- The row stays a while, so that a late reconnect does not bring them back.
    has_left boolean NOT NULL DEFAULT false,
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (table_id, player_id)
);

-- Kept for a few minutes, for a peer that is reconnecting.
CREATE TABLE signals (
    table_id uuid NOT NULL,
    number integer NOT NULL,
    from_peer_id integer NOT NULL,
    to_peer_id integer NOT NULL,
    -- A trickhall.voice.v1.Signal.
    body bytea NOT NULL,
    request_id text,
    sent_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (table_id, number),
    UNIQUE (table_id, from_peer_id, request_id)
);

CREATE TABLE reports (
    report integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    made_at timestamptz NOT NULL DEFAULT now(),
    reporter_id uuid NOT NULL,
    player_id uuid NOT NULL,
    table_id uuid,
    reason smallint NOT NULL,
    comment text NOT NULL,
    closed boolean NOT NULL DEFAULT false,
    request_id text,
    UNIQUE (reporter_id, request_id)
);
CREATE INDEX ON reports (player_id);
CREATE INDEX ON reports (made_at);

-- Copies, which outlast the chat that they were taken from.
CREATE TABLE reported_messages (
    report integer NOT NULL REFERENCES reports ON DELETE CASCADE,
    LIKE messages,
    PRIMARY KEY (report, number)
);
CREATE INDEX ON reported_messages (sender_id);
