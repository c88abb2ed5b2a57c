//! What a member does in their room: the game that is going, and the chat.

use pawl_games::Side;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Member;
use crate::Club;
use crate::discord::News;
use crate::error::{Error, Result, bounded};
use crate::game::{GameView, Order, StoredGame, seated, side_or_lot};
use crate::line::{Colour, playable};
use crate::store::Books;

const MAX_MESSAGE: usize = 500;
const MESSAGES_SHOWN: i64 = 200;

/// What a member chooses for the next game.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Challenge {
    /// Their own; null to draw lots.
    pub(crate) colour: Option<Colour>,
    /// A FEN; empty for the usual start.
    #[serde(default)]
    pub(crate) start: String,
}

/// A room, as one of its members sees it.
#[derive(Debug, Serialize, ToSchema)]
pub struct RoomView {
    /// It grows with each change.
    revision: i64,
    you: String,
    other: String,
    /// The newest.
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

impl Member {
    fn side_in(&self, game: &StoredGame) -> Side {
        if game.players[0] == self.name { Side::First } else { Side::Second }
    }

    fn view(&self, books: &Books) -> Result<RoomView> {
        Ok(RoomView {
            revision: books.revision(self.room)?,
            you: self.name.clone(),
            other: self.other.clone(),
            game: books.newest_game(Some(self.room))?.as_ref().map(StoredGame::view),
            chat: books.chat(self.room, MESSAGES_SHOWN)?,
        })
    }
}

impl Club {
    /// What `member` sees, unless it is still the revision that they know.
    pub fn room_view(&self, member: &Member, known: Option<i64>) -> Result<Option<RoomView>> {
        self.store.read(|books| {
            let is_news = Some(books.revision(member.room)?) != known;
            is_news.then(|| member.view(books)).transpose()
        })
    }

    /// Begins the room's next game.
    pub fn challenge_friend(&self, member: &Member, challenge: &Challenge) -> Result<RoomView> {
        let players = seated(&member.name, side_or_lot(challenge.colour), &member.other);
        let mut game = StoredGame::new(Some(member.room), players, playable(&challenge.start)?);
        self.change_room(member, |books| {
            books.add_game(&mut game)?;
            Ok(Some(News::of_start(&game)))
        })
    }

    /// Does what they order in that game.
    pub fn order_against_friend(&self, member: &Member, order: &Order) -> Result<RoomView> {
        self.change_room(member, |books| {
            let mut game = books.newest_game(Some(member.room))?.ok_or(Error::NotFound("game"))?;
            let side = member.side_in(&game);
            game.obey(side, order)?;
            books.save(&game)?;
            Ok(News::of_action(&game, side, &order.action))
        })
    }

    /// Adds to the room's chat.
    pub fn say(&self, member: &Member, text: &str) -> Result<RoomView> {
        match bounded("a message", text, MAX_MESSAGE)? {
            "" => Err(Error::invalid("the message is empty")),
            text => {
                self.change_room(member, |books| books.add_message(member, text).map(|()| None))
            }
        }
    }

    /// The news goes out only once the change is stored.
    fn change_room(
        &self,
        member: &Member,
        change: impl FnOnce(&Books) -> Result<Option<News>>,
    ) -> Result<RoomView> {
        let (news, room) = self.store.write(|books| {
            let news = change(books)?;
            books.touch(member.room)?;
            Ok((news, member.view(books)?))
        })?;
        if let Some((herald, news)) = self.herald.as_ref().zip(news) {
            herald.announce(member.room, news);
        }
        Ok(room)
    }
}
