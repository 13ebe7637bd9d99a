-- A row of `sessions` is a login. Its `id` is a secret of the device, since a refresh token that
-- begins with it can end the login. Tokens, the feed and the list of devices carry `login_id`.
ALTER TABLE sessions
    -- Derived, so that it comes out the same when an older backup is migrated again.
    ADD COLUMN login_id uuid NOT NULL UNIQUE
        GENERATED ALWAYS AS (encode(substr(sha256(uuid_send(id)), 1, 16), 'hex')::uuid) STORED,
    ADD COLUMN device_name text NOT NULL DEFAULT '',
    -- With `token_hash` and `previous_token_hash`, which tokens work; see accounts/lineage.py.
    ADD COLUMN generation bigint NOT NULL DEFAULT 0,
    ADD COLUMN root_check bytea,
    -- The last proof of a way in, and the call that gave it.
    ADD COLUMN proved_at timestamptz,
    ADD COLUMN proved_by bytea;

-- The name that goes with a password. Without a row, the display name does.
CREATE TABLE sign_in_names (
    player_id uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    name text NOT NULL,
    name_key text NOT NULL UNIQUE
);

-- A trigger, so that it holds for a password that the last release sets, too.
CREATE FUNCTION keep_sign_in_name() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.password_hash IS NULL THEN
        DELETE FROM sign_in_names WHERE player_id = NEW.id;
    ELSE
        INSERT INTO sign_in_names VALUES (NEW.id, NEW.name, NEW.name_key) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_sign_in_name AFTER UPDATE OF password_hash ON players
    FOR EACH ROW EXECUTE FUNCTION keep_sign_in_name();

INSERT INTO sign_in_names SELECT id, name, name_key FROM players WHERE password_hash IS NOT NULL;

-- Passkeys, and users of OpenID Connect providers. Passwords and Game Center are in `players`.
CREATE TABLE ways_in (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    -- A provider and its id for the user, or a passkey's domain and credential id.
    issuer text NOT NULL,
    subject text NOT NULL,
    name text NOT NULL,
    -- Only a passkey has one.
    public_key bytea,
    sign_count bigint NOT NULL DEFAULT 0,
    added_at timestamptz NOT NULL DEFAULT now(),
    used_at timestamptz,
    UNIQUE (issuer, subject)
);
CREATE INDEX ON ways_in (player_id);

-- Everyone but guests.
CREATE VIEW secured_players AS
    SELECT id FROM players
    WHERE password_hash IS NOT NULL OR game_center_id IS NOT NULL
        OR EXISTS (SELECT FROM ways_in WHERE player_id = players.id);

-- Whether a player has a way in that works, given the issuers that the server accepts today.
CREATE FUNCTION can_sign_in(player uuid, issuers text[]) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT password_hash IS NOT NULL
        OR game_center_id IS NOT NULL AND 'game-center' = ANY(issuers)
        OR EXISTS (SELECT FROM ways_in WHERE player_id = player AND issuer = ANY(issuers))
    FROM players WHERE id = player
$$;

-- Codes that work once.
CREATE TABLE codes (
    hash bytea PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('link', 'recovery', 'reset')),
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    -- A link code ends with the login that made it.
    login_id uuid REFERENCES sessions (login_id) ON DELETE CASCADE,
    expires_at timestamptz NOT NULL DEFAULT 'infinity',
    -- A client has said that the player has this recovery code, whose answer might have been lost.
    saved boolean NOT NULL DEFAULT false,
    UNIQUE NULLS NOT DISTINCT (player_id, kind, login_id)
);
CREATE INDEX ON codes (login_id) WHERE login_id IS NOT NULL;

-- Passkeys' challenges and visits to providers that are under way, by the hash of their secret.
CREATE TABLE ceremonies (
    hash bytea PRIMARY KEY,
    purpose text NOT NULL,
    -- Who a provider said that the visitor is.
    subject text,
    expires_at timestamptz NOT NULL
);
