CREATE TABLE players (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    name_key text NOT NULL CONSTRAINT name_is_unique UNIQUE,
    avatar smallint NOT NULL,
    password_hash text,
    game_center_id text CONSTRAINT game_center_is_unique UNIQUE,
    -- Not null while the player is banned.
    ban_reason text,
    -- Made by an operator, as for a load test.
    unlimited boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    id uuid PRIMARY KEY,
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    salt bytea NOT NULL,
    token_hash bytea NOT NULL,
    previous_token_hash bytea,
    signed_in_at timestamptz NOT NULL DEFAULT now(),
    refreshed_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sessions (player_id);

CREATE TABLE accounts_feed (
    sequence bigint PRIMARY KEY,
    entry bytea NOT NULL
);
-- Writers take turns at this one row, so the sequence has no gaps and follows commit order.
CREATE TABLE accounts_feed_head (
    epoch integer NOT NULL,
    sequence bigint NOT NULL
);
INSERT INTO accounts_feed_head VALUES (1, 0);

-- Matches in progress. A row is stored before table is asked, and goes when the match ends.
CREATE TABLE matches (
    id uuid PRIMARY KEY,
    setup bytea NOT NULL,
    people uuid[] NOT NULL,
    room_id uuid,
    request_key bytea UNIQUE,
    -- For a staged match, the rest of the `StartMatchRequest`.
    staging bytea,
    started boolean NOT NULL DEFAULT false,
    -- Until it has started: when any replica may ask table again.
    retry_at timestamptz NOT NULL DEFAULT now() + interval '2 seconds'
);
CREATE INDEX ON matches USING gin (people) WITH (fastupdate = off);
CREATE INDEX ON matches (retry_at) WHERE NOT started;
CREATE INDEX ON matches (room_id) WHERE room_id IS NOT NULL;

-- For a few minutes, so that its players can go on talking.
CREATE TABLE ended_matches (
    id uuid PRIMARY KEY,
    people uuid[] NOT NULL,
    room_id uuid,
    ended_at timestamptz NOT NULL DEFAULT now()
);

-- A room is one row, replaced only if its version is still the one that was read.
CREATE TABLE rooms (
    id uuid PRIMARY KEY,
    code text NOT NULL UNIQUE,
    request_key bytea UNIQUE,
    opener uuid NOT NULL,
    version integer NOT NULL DEFAULT 1,
    touched_at timestamptz NOT NULL DEFAULT now(),
    host uuid NOT NULL,
    game smallint NOT NULL,
    rules bytea NOT NULL,
    settings bytea NOT NULL,
    public boolean NOT NULL,
    -- Strangers may have come in then, and be here still.
    was_public boolean NOT NULL DEFAULT false,
    -- By seat: a person or null, and a bot's level or 0.
    people uuid[] NOT NULL,
    bots smallint[] NOT NULL,
    -- By seat: when its person came into the room.
    arrivals timestamptz[] NOT NULL DEFAULT ARRAY[now()],
    ready uuid[] NOT NULL,
    kicked uuid[] NOT NULL,
    round integer NOT NULL,
    match_id uuid
);
CREATE INDEX ON rooms USING gin (people) WITH (fastupdate = off);
CREATE INDEX ON rooms (id) WHERE public;

-- One row a player, so nobody waits twice or is seated twice.
CREATE TABLE tickets (
    player_id uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    request_key bytea,
    rules bytea NOT NULL,
    partner_id uuid,
    rating integer NOT NULL,
    accepts_bots boolean NOT NULL,
    -- The transaction that set the four above, by which a pass knows that they have not changed.
    written_by xid8 NOT NULL DEFAULT pg_current_xact_id(),
    queued_at timestamptz NOT NULL DEFAULT now(),
    -- The player's last call about it, and the last time that they were seen online.
    asked_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now(),
    met_full_server boolean NOT NULL DEFAULT false,
    match_id uuid REFERENCES matches ON DELETE CASCADE
);
CREATE INDEX ON tickets (match_id) WHERE match_id IS NOT NULL;
CREATE INDEX ON tickets (partner_id) WHERE partner_id IS NOT NULL;

-- What one player wants of another. Two who both want to be friends are friends.
CREATE TABLE contacts (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    other_id uuid REFERENCES players ON DELETE CASCADE,
    blocks boolean NOT NULL,
    PRIMARY KEY (player_id, other_id)
);
CREATE INDEX ON contacts (other_id);

CREATE VIEW friends AS
    SELECT mine.player_id, mine.other_id
    FROM contacts mine
    JOIN contacts theirs ON (theirs.player_id, theirs.other_id) = (mine.other_id, mine.player_id)
    WHERE NOT mine.blocks AND NOT theirs.blocks;

CREATE VIEW kept_apart AS
    SELECT player_id, other_id FROM contacts WHERE blocks
    UNION ALL
    SELECT other_id, player_id FROM contacts WHERE blocks;

CREATE TABLE invitations (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    room_id uuid REFERENCES rooms ON DELETE CASCADE,
    sender_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player_id, room_id)
);
CREATE INDEX ON invitations (room_id);
CREATE INDEX ON invitations (sender_id);

-- Who has a stream open, and where. A dead replica's players go offline with it.
CREATE TABLE replicas (
    id uuid PRIMARY KEY,
    alive_until timestamptz NOT NULL
);
CREATE TABLE presence (
    player_id uuid,
    replica_id uuid REFERENCES replicas ON DELETE CASCADE,
    PRIMARY KEY (player_id, replica_id)
);

-- Every replica listens for topics such as "room:ID", and its streams then read afresh. Sent by
-- triggers, a topic is announced exactly when its change commits.
CREATE FUNCTION announce(subject text, VARIADIC ids uuid[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('trickhall_lobby', subject || ':' || id) FROM unnest(ids) id
    WHERE id IS NOT NULL;
END $$;

CREATE FUNCTION announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    changed record := coalesce(NEW, OLD);
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'tickets' THEN
        PERFORM announce('queue', changed.player_id, NEW.partner_id, OLD.partner_id),
            announce('invitations', NEW.partner_id, OLD.partner_id);
        IF changed.partner_id IS NOT NULL THEN
            PERFORM announce('invitations', changed.player_id);
        END IF;
    WHEN 'invitations' THEN
        PERFORM announce('invitations', changed.player_id);
    WHEN 'contacts' THEN
        PERFORM announce(subject, changed.player_id, changed.other_id)
        FROM unnest('{contacts,invitations,queue}'::text[]) subject;
    WHEN 'presence' THEN
        PERFORM announce('contacts', other_id), announce('queue', other_id)
        FROM friends WHERE player_id = changed.player_id;
    WHEN 'players' THEN
        PERFORM announce('account', changed.id);
        PERFORM announce('contacts', other_id) FROM contacts WHERE player_id = changed.id;
        PERFORM announce('contacts', player_id) FROM contacts WHERE other_id = changed.id;
    END CASE;
    RETURN NULL;
END $$;

-- Rooms and matches change far more often than the rest, so they take the short way.
CREATE FUNCTION announce_room() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('trickhall_lobby', 'room:' || OLD.id);
    IF (NEW.people, NEW.rules, NEW.kicked) <> (OLD.people, OLD.rules, OLD.kicked) THEN
        PERFORM announce('invitations', player_id) FROM invitations WHERE room_id = OLD.id;
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION announce_match() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('trickhall_lobby', 'room:' || coalesce(OLD.room_id, OLD.id));
    PERFORM pg_notify('trickhall_lobby', 'matches:' || unnest(OLD.people));
    RETURN NULL;
END $$;

CREATE TRIGGER announce AFTER UPDATE OF version OR DELETE ON rooms
    FOR EACH ROW EXECUTE FUNCTION announce_room();
CREATE TRIGGER announce AFTER UPDATE OF started OR DELETE ON matches
    FOR EACH ROW EXECUTE FUNCTION announce_match();
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF rules, match_id OR DELETE ON tickets
    FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON invitations
    FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON contacts
    FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER INSERT OR DELETE ON presence
    FOR EACH ROW EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce AFTER UPDATE OF name, avatar, ban_reason OR DELETE ON players
    FOR EACH ROW EXECUTE FUNCTION announce_change();
