//! Games between two people, each of whom is known by a secret.

use std::collections::HashSet;

use pawl_games::chess::Chess;
use pawl_games::{Game, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Club;
use crate::discord::News;
use crate::error::{Error, Result, bounded};
use crate::game::{GameSummary, GameView, Order, StoredGame, seated, side_or_lot};
use crate::line::{Colour, playable};
use crate::sitting::Sitting;
use crate::store::{Books, failure};

const MAX_NAME: usize = 40;
const MAX_MESSAGE: usize = 500;
const MAX_NOTE: usize = 10_000;
const MESSAGES_SHOWN: i64 = 200;
const SECRET_BYTES: usize = 16;

/// One of a pair. Only the club makes one, so to hold it is to have been admitted.
#[derive(Clone, Serialize, ToSchema)]
pub struct Member {
    pub(crate) id: i64,
    pub(crate) pair: i64,
    pub(crate) name: String,
    /// The name of the other of the pair.
    pub(crate) other: String,
    /// What ends their link.
    pub(crate) secret: String,
}

/// Two people, as their host sees them.
#[derive(Serialize, ToSchema)]
pub struct Pair {
    id: i64,
    members: Vec<Member>,
    /// Newest first.
    games: Vec<GameSummary>,
}

/// What one of a pair chooses for their next game.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Challenge {
    /// Their own; null to draw lots.
    pub colour: Option<Colour>,
    /// A FEN; empty for the usual start.
    #[serde(default)]
    pub start: String,
}

/// What one of a pair sees.
#[derive(Debug, Serialize, ToSchema)]
pub struct Room {
    /// It grows with each change.
    revision: i64,
    you: String,
    other: String,
    /// Their newest.
    game: Option<GameView>,
    /// The newest messages, oldest first.
    chat: Vec<Message>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Message {
    pub(crate) name: String,
    /// In milliseconds since 1970.
    pub(crate) time: i64,
    pub(crate) text: String,
}

/// All that a pair has played.
#[derive(Debug, Serialize, ToSchema)]
pub struct History {
    /// Newest first.
    games: Vec<GameSummary>,
    /// The asker's, and then the other's.
    statistics: Vec<Statistics>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Statistics {
    pub(crate) name: String,
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) draws: u32,
    pub(crate) moves: u32,
    pub(crate) captures: u32,
    pub(crate) checks: u32,
    pub(crate) mean_millis: Option<f64>,
    pub(crate) fastest_millis: Option<i64>,
    pub(crate) slowest_millis: Option<i64>,
}

/// A game of a pair, with the asker's own note on it.
#[derive(Debug, Serialize, ToSchema)]
pub struct PastGame {
    game: GameView,
    note: String,
}

impl Member {
    /// The id of their pair.
    pub fn pair(&self) -> i64 {
        self.pair
    }

    /// The name of the other in it.
    pub fn other(&self) -> &str {
        &self.other
    }

    fn side_in(&self, game: &StoredGame) -> Side {
        if game.players[0] == self.name { Side::First } else { Side::Second }
    }

    fn own_game(&self, books: &Books, id: i64) -> Result<StoredGame> {
        Some(books.game(id)?)
            .filter(|game| game.pair == Some(self.pair))
            .ok_or(Error::NotFound("game"))
    }

    fn room(&self, books: &Books) -> Result<Room> {
        Ok(Room {
            revision: books.revision(self.pair)?,
            you: self.name.clone(),
            other: self.other.clone(),
            game: books.newest_game(Some(self.pair))?.as_ref().map(StoredGame::view),
            chat: books.chat(self.pair, MESSAGES_SHOWN)?,
        })
    }
}

/// For the host.
impl Club {
    /// Makes a pair, with a secret for each.
    pub fn add_pair(&self, names: &[String; 2]) -> Result<()> {
        let [one, other] = [name(&names[0])?, name(&names[1])?];
        if one.to_lowercase() == other.to_lowercase() {
            return Err(Error::invalid("the two need different names"));
        }
        self.store.write(|books| books.add_pair([(one, secret()?), (other, secret()?)]).map(drop))
    }

    /// Every pair, newest first.
    pub fn pairs(&self) -> Result<Vec<Pair>> {
        self.store.read(|books| {
            let pair = |members: &[Member]| {
                let id = members[0].pair;
                Ok(Pair { id, members: members.to_vec(), games: books.games(Some(id))? })
            };
            books.members()?.chunks(2).map(pair).collect()
        })
    }

    /// Gives a member a new secret. The old one no longer admits anybody.
    pub fn renew_secret(&self, member: i64) -> Result<()> {
        self.store.write(|books| books.set_secret(member, &secret()?))
    }

    /// Whose `secret` it is.
    pub fn admit(&self, secret: &str) -> Result<Option<Member>> {
        self.store.read(|books| books.member(secret))
    }

    /// Fails if `sitting` passes through, or next to, the position of a game between two people.
    pub(crate) fn refuse_help(&self, sitting: &Sitting) -> Result<()> {
        let asked: HashSet<u64> = sitting.positions().map(Chess::key).collect();
        let going = self.store.read(|books| books.games_going_between_people())?;
        match going.iter().find(|game| neighbours(&game.sitting).any(|key| asked.contains(&key))) {
            None => Ok(()),
            Some(StoredGame { players: [white, black], .. }) => Err(Error::Conflict(format!(
                "{white} and {black} are playing this position; the engine helps when their game is over"
            ))),
        }
    }
}

/// For a member.
impl Club {
    /// What they see, unless it is still the revision that they know.
    pub fn room(&self, member: &Member, known: Option<i64>) -> Result<Option<Room>> {
        self.store.read(|books| {
            let is_news = Some(books.revision(member.pair)?) != known;
            is_news.then(|| member.room(books)).transpose()
        })
    }

    /// Begins the pair's next game.
    pub fn challenge_friend(&self, member: &Member, challenge: &Challenge) -> Result<Room> {
        let players = seated(&member.name, side_or_lot(challenge.colour), &member.other);
        let mut game = StoredGame::new(Some(member.pair), players, playable(&challenge.start)?);
        self.change_room(member, |books| {
            books.add_game(&mut game)?;
            Ok(Some(News::of_start(&game)))
        })
    }

    /// Does what they order in that game.
    pub fn order_against_friend(&self, member: &Member, order: &Order) -> Result<Room> {
        self.change_room(member, |books| {
            let mut game = books.newest_game(Some(member.pair))?.ok_or(Error::NotFound("game"))?;
            let side = member.side_in(&game);
            game.obey(side, order)?;
            books.save(&game)?;
            Ok(News::of_action(&game, side, &order.action))
        })
    }

    /// Adds to the pair's chat.
    pub fn say(&self, member: &Member, text: &str) -> Result<Room> {
        match bounded("a message", text, MAX_MESSAGE)? {
            "" => Err(Error::invalid("the message is empty")),
            text => {
                self.change_room(member, |books| books.add_message(member, text).map(|()| None))
            }
        }
    }

    /// The pair's games and statistics.
    pub fn history(&self, member: &Member) -> Result<History> {
        self.store.read(|books| {
            let of = |name| books.statistics(member.pair, name);
            let statistics = vec![of(&member.name)?, of(&member.other)?];
            Ok(History { games: books.games(Some(member.pair))?, statistics })
        })
    }

    /// One of those games.
    pub fn past_game(&self, member: &Member, id: i64) -> Result<PastGame> {
        self.store.read(|books| {
            Ok(PastGame { game: member.own_game(books, id)?.view(), note: books.note(member, id)? })
        })
    }

    /// Replaces their note on it, which the other does not see.
    pub fn set_note(&self, member: &Member, id: i64, text: &str) -> Result<()> {
        let text = bounded("a note", text, MAX_NOTE)?;
        self.store.write(|books| books.set_note(member, member.own_game(books, id)?.id, text))
    }

    /// The news goes out only once the change is stored.
    fn change_room(
        &self,
        member: &Member,
        change: impl FnOnce(&Books) -> Result<Option<News>>,
    ) -> Result<Room> {
        let (news, room) = self.store.write(|books| {
            let news = change(books)?;
            books.touch(member.pair)?;
            Ok((news, member.room(books)?))
        })?;
        if let Some((herald, news)) = self.herald.as_ref().zip(news) {
            herald.announce(member.pair, news);
        }
        Ok(room)
    }
}

/// The keys of the current position, the one before, and those one move on. Every game passes the
/// usual start, so that is no secret.
fn neighbours(sitting: &Sitting) -> impl Iterator<Item = u64> {
    let (game, usual) = (sitting.game(), Chess::default().key());
    let moves = if game.key() == usual { Vec::new() } else { game.legal_moves() };
    let next = moves.into_iter().map(|mv| {
        let mut after = game.clone();
        after.play(mv);
        after.key()
    });
    sitting.positions().rev().take(2).map(Chess::key).chain(next).filter(move |&key| key != usual)
}

fn name(text: &str) -> Result<&str> {
    match bounded("a name", text, MAX_NAME)? {
        "" => Err(Error::invalid("each of the two needs a name")),
        name if name.contains(char::is_control) => {
            Err(Error::invalid("a name is one line of text"))
        }
        name => Ok(name),
    }
}

fn secret() -> Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes).map_err(failure)?;
    Ok(hex::encode(bytes))
}
