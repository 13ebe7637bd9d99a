-- The match that held it when its player asked to leave. If that is withdrawn, it goes too.
ALTER TABLE tickets ADD COLUMN leaving uuid;
