-- The keys of the seals that table has been found to have opened, so that their matches can be read
-- while table is away.
CREATE TABLE seal_keys (
    seal text PRIMARY KEY,
    key bytea NOT NULL
);
