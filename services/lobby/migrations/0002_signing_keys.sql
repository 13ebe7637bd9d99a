-- The keys that operators have had the lobby make. It is empty until the first rotation, which also
-- adds a row with the id '' for the tokens that a folder's key signs itself.
CREATE TABLE signing_keys (
    id text PRIMARY KEY,
    -- A private key derives from its salt and the folder's key, so no backup holds one.
    folder_key_id text,
    salt bytea,
    request_key bytea UNIQUE,
    made_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- NULL for the newest.
    honoured_until timestamptz
);
