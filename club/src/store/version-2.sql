-- What version 2 of the club's store adds to version 1.

-- A game's time control. Both are null for a game without clocks.
ALTER TABLE games ADD COLUMN base_millis INTEGER;
ALTER TABLE games ADD COLUMN increment_millis INTEGER;

-- The game between two people that a review was made for, at the request of one of them.
ALTER TABLE reviews ADD COLUMN game INTEGER REFERENCES games;
