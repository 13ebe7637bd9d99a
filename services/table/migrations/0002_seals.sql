-- A sealed match's entry holds its log encrypted with its seal's key. Table gives the key to
-- nobody until the seal is open.
CREATE TABLE seals (
    name text PRIMARY KEY,
    key bytea NOT NULL,
    is_open boolean NOT NULL DEFAULT false
);
