-- An invitation that is sent again is news again.
ALTER TABLE invitations ADD COLUMN sent_at timestamptz NOT NULL DEFAULT now();

-- What `other_id` did about a player, until the player has seen it. `kind` is a NoticeKind.
CREATE TABLE notices (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    other_id uuid REFERENCES players ON DELETE CASCADE,
    kind smallint,
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    room_id uuid,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, other_id, kind)
);
CREATE INDEX ON notices (other_id);

CREATE FUNCTION announce_news() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'notices' THEN
        PERFORM announce('invitations', coalesce(NEW.player_id, OLD.player_id));
    WHEN 'invitations' THEN
        PERFORM announce('invitations', NEW.sender_id, OLD.sender_id);
    WHEN 'presence' THEN
        -- Not as "room", which would wake every program that waits in one.
        PERFORM announce('attendance', id) FROM rooms
        WHERE people @> ARRAY[coalesce(NEW.player_id, OLD.player_id)];
    END CASE;
    RETURN NULL;
END $$;

CREATE TRIGGER announce_news AFTER INSERT OR UPDATE OR DELETE ON notices
    FOR EACH ROW EXECUTE FUNCTION announce_news();
CREATE TRIGGER announce_news AFTER INSERT OR UPDATE OR DELETE ON invitations
    FOR EACH ROW EXECUTE FUNCTION announce_news();
CREATE TRIGGER announce_news AFTER INSERT OR DELETE ON presence
    FOR EACH ROW EXECUTE FUNCTION announce_news();
