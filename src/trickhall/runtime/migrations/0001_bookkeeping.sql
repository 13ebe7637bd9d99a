-- The runtime's own tables, which every service's schema has.

CREATE TABLE feed_positions (
    name text PRIMARY KEY,
    epoch integer NOT NULL DEFAULT 1,
    sequence bigint NOT NULL DEFAULT 0
);

-- The lobby's latest word on each player whom it ever banned or deleted.
CREATE TABLE player_standings (
    player_id uuid PRIMARY KEY,
    standing text NOT NULL CHECK (standing IN ('good', 'banned', 'deleted')),
    since timestamptz NOT NULL,
    sequence bigint NOT NULL UNIQUE
);

CREATE TABLE audit_trail (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    operator text NOT NULL,
    action text NOT NULL,
    request text NOT NULL,
    only_reads boolean NOT NULL,
    outcome text NOT NULL DEFAULT ''
);
CREATE INDEX audited_changes ON audit_trail (number) WHERE NOT only_reads;
