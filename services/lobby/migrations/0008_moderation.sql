-- What the moderators have done to players. A void stays when its player goes, so that it can be
-- undone.
CREATE TABLE sanctions (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    player_id uuid NOT NULL,
    -- A `trickhall.lobby.v1.SanctionKind`.
    kind smallint NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    until timestamptz,
    reason text NOT NULL,
    match_ids uuid[] NOT NULL DEFAULT '{}',
    moderator text NOT NULL DEFAULT '',
    undone_at timestamptz,
    undo_reason text NOT NULL DEFAULT '',
    undone_by text NOT NULL DEFAULT '',
    -- Voice or table has yet to hear of it, or of its undoing.
    pending boolean NOT NULL DEFAULT false,
    -- Of a rename.
    taken_name text,
    decision_id uuid
);
CREATE INDEX ON sanctions (player_id);
CREATE INDEX ON sanctions (at);

CREATE TABLE decisions (
    -- Made from the request's id, so that a retry finds it.
    id uuid PRIMARY KEY,
    player_id uuid NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    moderator text NOT NULL,
    upheld boolean NOT NULL,
    reports bigint[] NOT NULL,
    flag_ids uuid[] NOT NULL,
    -- Voice has yet to close the reports.
    pending boolean NOT NULL
);
CREATE INDEX ON decisions (player_id);

-- Players with something pending. Whoever sets `taken_at` has the errand until `retry_at`.
CREATE TABLE moderation_errands (
    player_id uuid,
    -- Voice or table.
    service text,
    revision integer NOT NULL DEFAULT 1,
    retry_at timestamptz NOT NULL DEFAULT now(),
    -- Null between tries.
    taken_at timestamptz,
    PRIMARY KEY (player_id, service)
);

-- What each player is told.
CREATE TABLE rulings (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    at timestamptz NOT NULL DEFAULT now(),
    -- A `trickhall.lobby.v1.Ruling`, with its kind alone.
    body bytea NOT NULL,
    seen boolean NOT NULL DEFAULT false,
    -- The void that it tells another player of, and whether table has yet to hear of that.
    void_id uuid,
    held boolean NOT NULL DEFAULT false
);
CREATE INDEX ON rulings (player_id);
CREATE INDEX ON rulings (void_id) WHERE void_id IS NOT NULL;

CREATE TABLE flags (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    -- Made from the kind and all the players.
    id uuid,
    kind smallint NOT NULL,
    -- A `trickhall.lobby.v1.Evidence`, and the matches in it.
    evidence bytea NOT NULL,
    match_ids uuid[] NOT NULL,
    raised_at timestamptz NOT NULL DEFAULT now(),
    -- Null while it is open: the matches that were in evidence when it was decided.
    judged uuid[],
    PRIMARY KEY (player_id, id)
);
CREATE INDEX ON flags (raised_at) WHERE judged IS NULL;

CREATE TABLE former_names (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    name text,
    name_key text NOT NULL,
    until timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, name)
);

-- For the console's plots, in slots of five minutes. Each writer has measures of its own, so none
-- waits for another.
CREATE TABLE activity (
    slot timestamptz,
    measure text,
    amount float8 NOT NULL,
    PRIMARY KEY (slot, measure)
);

-- With `ban_reason`, that of the ban in `sanctions` that ends last.
ALTER TABLE players ADD COLUMN ban_until timestamptz;
CREATE INDEX ON players (ban_until) WHERE ban_until IS NOT NULL;

INSERT INTO sanctions (player_id, kind, reason)
SELECT id, 4, ban_reason FROM players WHERE ban_reason IS NOT NULL;

-- An operator's ban or unban writes to `players` alone, as release 0.1 does. This keeps the
-- sanctions true to it.
CREATE FUNCTION note_ban() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.ban_reason IS NULL THEN
        UPDATE sanctions SET undone_at = now()
        WHERE player_id = NEW.id AND kind = 4 AND undone_at IS NULL
            AND coalesce(until, 'infinity') > now();
    ELSIF EXISTS (
        SELECT FROM sanctions WHERE player_id = NEW.id AND kind = 4 AND undone_at IS NULL
            AND reason = NEW.ban_reason AND until IS NOT DISTINCT FROM NEW.ban_until
    ) THEN
        RETURN NEW;
    ELSE
        UPDATE sanctions SET reason = NEW.ban_reason
        WHERE player_id = NEW.id AND kind = 4 AND undone_at IS NULL AND moderator = '';
        IF NOT FOUND THEN
            INSERT INTO sanctions (player_id, kind, reason) VALUES (NEW.id, 4, NEW.ban_reason);
        END IF;
    END IF;
    NEW.ban_until := NULL;
    RETURN NEW;
END $$;
CREATE TRIGGER note_ban BEFORE UPDATE OF ban_reason ON players
    FOR EACH ROW EXECUTE FUNCTION note_ban();

CREATE FUNCTION note_former_name() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO former_names (player_id, name, name_key) VALUES (OLD.id, OLD.name, OLD.name_key)
    ON CONFLICT (player_id, name) DO UPDATE SET until = now();
    RETURN NULL;
END $$;
CREATE TRIGGER note_former_name AFTER UPDATE OF name ON players FOR EACH ROW
    WHEN (NEW.name <> OLD.name AND OLD.name !~ '^Guest [0-9]{8}$')
    EXECUTE FUNCTION note_former_name();

CREATE FUNCTION forget_sanctions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM sanctions WHERE player_id = OLD.id AND kind <> 5;
    UPDATE sanctions SET reason = '', undo_reason = '' WHERE player_id = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER forget_sanctions AFTER DELETE ON players
    FOR EACH ROW EXECUTE FUNCTION forget_sanctions();

CREATE FUNCTION announce_ruling() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce('rulings', NEW.player_id);
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON rulings
    FOR EACH ROW EXECUTE FUNCTION announce_ruling();
