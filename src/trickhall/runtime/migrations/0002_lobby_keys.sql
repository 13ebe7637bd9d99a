-- The lobby's latest word on which keys may sign for players: a ListKeysResponse.
CREATE TABLE lobby_keys (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    listing bytea NOT NULL
);
INSERT INTO lobby_keys (listing) VALUES ('');
