-- The first release keeps its tables and its position in the log, and may go on counting there by
-- its own rules. These are filled from the log's first entry, under a position of their own, so
-- neither release can spoil the other's figures. Only `hidden_players` is shared.

-- One person's part in one ended match, and what it changed for them. The other tables can be
-- worked out again from this one, which is how a match is voided.
CREATE TABLE plays_v2 (
    -- The match's entry in table's log.
    sequence bigint NOT NULL,
    seat smallint NOT NULL,
    player_id uuid NOT NULL,
    match_id uuid NOT NULL,
    -- The game's number times ten, plus the seats.
    ladder smallint NOT NULL,
    ended_at timestamptz NOT NULL,
    policy smallint NOT NULL,
    place smallint NOT NULL,
    -- A plays.Part.
    part smallint NOT NULL,
    -- This, `experience_limit`, `void_reason` and `rating_limit` hold the API's enums.
    unrated smallint NOT NULL,
    experience_due integer NOT NULL,
    experience_limit smallint NOT NULL,
    void_reason smallint NOT NULL,
    -- These five are zero, and `form_before` is null, unless the match is rated.
    rating_before integer NOT NULL,
    rating_after integer NOT NULL,
    rating_limit smallint NOT NULL,
    matches_needed smallint NOT NULL,
    opponents_needed smallint NOT NULL,
    experience_gained integer NOT NULL,
    experience_after integer NOT NULL,
    tally json NOT NULL,
    achievements json NOT NULL,
    form_before json NOT NULL,
    PRIMARY KEY (sequence, seat)
);
CREATE INDEX plays_v2_of_player ON plays_v2 (player_id, sequence);
CREATE INDEX plays_v2_of_match ON plays_v2 (match_id);

-- Experience, statistics and achievements. Half of each page is kept free for updates in place.
CREATE TABLE careers_v2 (
    player_id uuid PRIMARY KEY,
    career jsonb NOT NULL
) WITH (fillfactor = 50);

-- A player on one ladder. `season` and `week` are the first days of the latest ones played in.
CREATE TABLE standings_v2 (
    player_id uuid NOT NULL,
    ladder smallint NOT NULL,
    listed boolean NOT NULL,
    matches integer NOT NULL,
    wins integer NOT NULL,
    season date NOT NULL,
    season_matches integer NOT NULL,
    season_wins integer NOT NULL,
    week date NOT NULL,
    week_matches integer NOT NULL,
    week_wins integer NOT NULL,
    rating integer NOT NULL,
    -- A form.Form.
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    from_newcomers float8 NOT NULL,
    new_until bigint NOT NULL,
    matches_played smallint NOT NULL,
    people_played smallint NOT NULL,
    matches_needed smallint NOT NULL,
    opponents_needed smallint NOT NULL,
    qualified boolean GENERATED ALWAYS AS (matches_needed = 0 AND opponents_needed = 0) STORED,
    PRIMARY KEY (player_id, ladder)
);
-- The rating is negated so that one row comparison finds a place in a list. The all-time list is
-- a merge of the seasons'.
CREATE INDEX season_list_v2 ON standings_v2 (ladder, season, qualified, (-rating), player_id)
    WHERE listed;
CREATE INDEX week_list_v2 ON standings_v2 (ladder, week, qualified, (-rating), player_id)
    WHERE listed;

-- When each ladder's first rated match ended, in Unix time.
CREATE TABLE openings (
    ladder smallint PRIMARY KEY,
    opened_at bigint NOT NULL
);

-- A form.Rivalry. One that is as it began has no row.
CREATE TABLE rivalries (
    player_id uuid NOT NULL,
    ladder smallint NOT NULL,
    opponent_id uuid NOT NULL,
    taken float8 NOT NULL,
    run smallint NOT NULL,
    played boolean NOT NULL,
    met boolean NOT NULL,
    counted smallint NOT NULL,
    PRIMARY KEY (player_id, ladder, opponent_id)
);

-- How many qualified players hold each rating, by their latest season and week. A rank is a sum
-- over these few rows, however many players there are. `period` is a trickhall.ranking.v1.Period.
-- The unqualified, and everyone for all time, are counted in one row, under a rating of 0.
CREATE TABLE rating_counts_v2 (
    ladder smallint NOT NULL,
    period smallint NOT NULL,
    began date NOT NULL,
    qualified boolean NOT NULL,
    rating integer NOT NULL,
    players integer NOT NULL,
    PRIMARY KEY (ladder, period, began, qualified, rating)
) WITH (fillfactor = 50);

-- The settings pin an index plan, however small the tables look.
CREATE FUNCTION count_ratings_v2() RETURNS trigger LANGUAGE plpgsql
    SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    MERGE INTO rating_counts_v2 AS counted USING (
        SELECT ladder, period, began, list.qualified,
               CASE WHEN list.qualified THEN rating ELSE 0 END AS rating,
               count(*) * TG_ARGV[0]::integer AS players
        FROM changed, LATERAL (
            VALUES (1, date 'epoch', false), (2, season, qualified), (3, week, qualified)
        ) AS list (period, began, qualified)
        WHERE listed GROUP BY 1, 2, 3, 4, 5
    ) AS more
    ON (counted.ladder, counted.period, counted.began, counted.qualified, counted.rating)
     = (more.ladder, more.period, more.began, more.qualified, more.rating)
    WHEN NOT MATCHED THEN
        INSERT (ladder, period, began, qualified, rating, players)
        VALUES (more.ladder, more.period, more.began, more.qualified, more.rating, more.players)
    WHEN MATCHED AND counted.players + more.players = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET players = counted.players + more.players;
    RETURN NULL;
END $$;
CREATE TRIGGER inserted AFTER INSERT ON standings_v2 REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION count_ratings_v2('1');
CREATE TRIGGER updated_new AFTER UPDATE ON standings_v2 REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION count_ratings_v2('1');
CREATE TRIGGER updated_old AFTER UPDATE ON standings_v2 REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION count_ratings_v2('-1');
CREATE TRIGGER deleted AFTER DELETE ON standings_v2 REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION count_ratings_v2('-1');

-- Whichever release hears of a ban or a deletion, it takes effect in the tables of both. Of a
-- deleted player, only what rated the others is kept.
CREATE FUNCTION hide_players() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    shown boolean := TG_OP = 'DELETE';
    players uuid[] := ARRAY(SELECT player_id FROM changed);
    gone uuid[] := ARRAY(SELECT player_id FROM changed WHERE deleted);
BEGIN
    UPDATE standings_v2 SET listed = shown WHERE player_id = ANY(players);
    DELETE FROM careers_v2 WHERE player_id = ANY(gone);
    DELETE FROM plays_v2 WHERE player_id = ANY(gone) AND unrated <> 0;
    UPDATE plays_v2 SET tally = '{}', achievements = '[]',
        experience_due = 0, experience_gained = 0, experience_after = 0
    WHERE player_id = ANY(gone);

    UPDATE standings SET listed = shown WHERE player_id = ANY(players);
    DELETE FROM careers WHERE player_id = ANY(gone);
    DELETE FROM plays WHERE player_id = ANY(gone) AND unrated <> 0;
    UPDATE plays SET tally = '{}', achievements = '{}', experience_gained = 0, experience_after = 0
    WHERE player_id = ANY(gone);
    RETURN NULL;
END $$;
CREATE TRIGGER inserted AFTER INSERT ON hidden_players REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION hide_players();
CREATE TRIGGER updated AFTER UPDATE ON hidden_players REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION hide_players();
CREATE TRIGGER deleted AFTER DELETE ON hidden_players REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION hide_players();
