-- Each season in which the log has an entry, by its first day. `state` is a seasons.State.
CREATE TABLE seasons (
    season date PRIMARY KEY,
    state smallint NOT NULL
);

-- The season's lists as they stood at its close. Those who were banned or deleted by then have a
-- row with no position, since the lobby's feed may yet say otherwise.
CREATE TABLE final_places (
    player_id uuid NOT NULL,
    season date NOT NULL,
    ladder smallint NOT NULL,
    rating integer NOT NULL,
    matches integer NOT NULL,
    wins integer NOT NULL,
    qualified boolean NOT NULL,
    -- From 1, without gaps.
    position integer,
    -- Zero for none.
    rank integer NOT NULL,
    PRIMARY KEY (player_id, season, ladder)
);
-- Partial, so that no plan takes it to find one player in a season that it has no statistics of.
CREATE INDEX final_list ON final_places (season, ladder, position) WHERE position IS NOT NULL;

CREATE TABLE final_lists (
    ladder smallint NOT NULL,
    season date NOT NULL,
    total_players integer NOT NULL,
    ranked_players integer NOT NULL,
    PRIMARY KEY (ladder, season)
);

-- Finds the few whose badge is in doubt: 1 is VOID_REASON_UNFAIR_PLAY.
CREATE INDEX plays_v2_unfair ON plays_v2 (player_id) WHERE void_reason = 1;

-- Every ban, lifted ban and deletion, from which follows who was on the lists at any moment.
CREATE TABLE hidings (
    player_id uuid NOT NULL,
    for_good boolean NOT NULL,
    at timestamptz NOT NULL,
    hidden boolean NOT NULL,
    PRIMARY KEY (player_id, for_good, at, hidden)
);

-- Results that were counted without these tables are counted again, as after a restore.
UPDATE feed_positions SET epoch = 0 WHERE name = 'results v2';
