-- Which unexpired tokens the lobby has said to refuse. It takes over from `player_standings`, and
-- under a position of its own, since release 0.1 passes over the entries that it does not know.
CREATE TABLE revocations (
    -- A player, a login, a token or a holder.
    name text PRIMARY KEY,
    reason text NOT NULL,
    at timestamptz NOT NULL,
    -- No token that expires later is meant, so from this time on the row has no effect.
    until timestamptz NOT NULL,
    spares_later_tokens boolean NOT NULL DEFAULT false,
    sequence bigint NOT NULL
);
CREATE INDEX ON revocations (sequence);
CREATE INDEX ON revocations (until) WHERE reason <> 'BANNED';

INSERT INTO revocations (name, reason, at, until, sequence)
SELECT player_id, CASE standing WHEN 'deleted' THEN 'ACCOUNT_DELETED' ELSE 'BANNED' END, since,
    CASE standing WHEN 'banned' THEN 'infinity' WHEN 'good' THEN '-infinity'
        ELSE since + interval '1 day' END,
    sequence
FROM player_standings;

INSERT INTO feed_positions (name, epoch)
SELECT 'revocations', epoch FROM feed_positions WHERE name = 'bans';
