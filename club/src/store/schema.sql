-- Version 1 of the club's store. Times are milliseconds, since 1970 where they are dates. A side is
-- 0 for White and 1 for Black.

-- Where two people play each other.
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY,
    -- It grows with each change to the room's game or chat.
    revision INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    room INTEGER NOT NULL REFERENCES rooms,
    name TEXT NOT NULL,
    secret TEXT NOT NULL UNIQUE,
    UNIQUE (room, name)
) STRICT;

CREATE TABLE chat (
    id INTEGER PRIMARY KEY,
    member INTEGER NOT NULL REFERENCES members,
    time INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    -- Null against the engine.
    room INTEGER REFERENCES rooms,
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    start TEXT NOT NULL,
    began INTEGER NOT NULL,
    turn_began INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    -- 1-0, 0-1 or ½-½, and why; both are null while the game is going.
    result TEXT,
    ending TEXT,
    -- The side that offers a draw.
    draw_offer INTEGER,
    white_takebacks INTEGER NOT NULL DEFAULT 0,
    black_takebacks INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX games_of_a_room ON games (room);
CREATE UNIQUE INDEX one_game_going ON games (room) WHERE room IS NOT NULL AND result IS NULL;

CREATE TABLE moves (
    game INTEGER NOT NULL REFERENCES games,
    -- From 1.
    ply INTEGER NOT NULL,
    side INTEGER NOT NULL,
    uci TEXT NOT NULL,
    san TEXT NOT NULL,
    -- The position after it.
    fen TEXT NOT NULL,
    millis INTEGER NOT NULL,
    PRIMARY KEY (game, ply)
) STRICT, WITHOUT ROWID;

CREATE TABLE notes (
    game INTEGER NOT NULL REFERENCES games,
    member INTEGER NOT NULL REFERENCES members,
    text TEXT NOT NULL,
    PRIMARY KEY (game, member)
) STRICT;

-- The engine of the newest game against it. The net is a copy, so the game outlives its run.
CREATE TABLE opponent (
    game INTEGER PRIMARY KEY REFERENCES games,
    side INTEGER NOT NULL,
    millis INTEGER NOT NULL,
    skill INTEGER NOT NULL,
    net BLOB NOT NULL
) STRICT;

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    start TEXT NOT NULL,
    -- In coordinates, with spaces between.
    moves TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    millis INTEGER NOT NULL,
    failure TEXT
) STRICT;

-- The reviewer's view of the position after so many plies.
CREATE TABLE opinions (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    ply INTEGER NOT NULL,
    -- In centipawns for White, or ±(32,000 − plies) for a mate.
    score INTEGER NOT NULL,
    best TEXT,
    -- Of the move that led here.
    class TEXT,
    PRIMARY KEY (review, ply)
) STRICT, WITHOUT ROWID;
