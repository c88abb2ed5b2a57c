//! What a member does in their room: the game that is going, and the chat.

use pawl_games::Side;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::clock::TimeControl;
use crate::discord::Notification;
use crate::error::{Error, Result, bounded};
use crate::game::{GameCommand, GameView, StoredGame, player_names, side_or_random};
use crate::line::{Colour, playable};
use crate::member::{Member, Message};
use crate::state::Club;
use crate::store::Tables;

const MAX_MESSAGE: usize = 500;
const MESSAGES_SHOWN: i64 = 200;

/// What a member chooses for the next game.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Challenge {
    /// The member's own colour; null for a random one.
    pub(crate) colour: Option<Colour>,
    /// A FEN; empty for the usual start.
    #[serde(default)]
    pub(crate) start: String,
    /// Null for a game without clocks.
    pub(crate) time_control: Option<TimeControl>,
}

/// A room, as one of its members sees it.
#[derive(Debug, Serialize, ToSchema)]
pub struct RoomView {
    /// The revision grows with each change.
    revision: i64,
    you: String,
    other: String,
    /// The newest game.
    game: Option<GameView>,
    /// The newest messages, oldest first.
    chat: Vec<Message>,
}

impl Member {
    fn side_in(&self, game: &StoredGame) -> Side {
        if game.players[0] == self.name { Side::First } else { Side::Second }
    }

    fn view(&self, tables: &Tables) -> Result<RoomView> {
        Ok(RoomView {
            revision: tables.revision(self.room)?,
            you: self.name.clone(),
            other: self.other.clone(),
            game: tables.newest_game(Some(self.room))?.as_ref().map(StoredGame::view),
            chat: tables.chat(self.room, MESSAGES_SHOWN)?,
        })
    }
}

impl Club {
    /// What `member` sees, unless it is still the revision that they know.
    pub fn room_view(&self, member: &Member, known: Option<i64>) -> Result<Option<RoomView>> {
        self.store.read(|tables| {
            let has_changed = Some(tables.revision(member.room)?) != known;
            has_changed.then(|| member.view(tables)).transpose()
        })
    }

    /// Begins the room's next game.
    pub fn challenge_friend(&self, member: &Member, challenge: &Challenge) -> Result<RoomView> {
        let players = player_names(&member.name, side_or_random(challenge.colour), &member.other);
        let mut game = StoredGame::new(Some(member.room), players, playable(&challenge.start)?);
        game.time_control = challenge.time_control.map(TimeControl::checked).transpose()?;
        self.change_room(member, |tables| {
            tables.add_game(&mut game)?;
            Ok(Some(Notification::of_start(&game)))
        })
    }

    /// Applies `member`'s command to the room's newest game.
    pub fn command_against_friend(
        &self,
        member: &Member,
        command: &GameCommand,
    ) -> Result<RoomView> {
        self.change_room(member, |tables| {
            let mut game = tables.newest_game(Some(member.room))?.ok_or(Error::NotFound("game"))?;
            let side = member.side_in(&game);
            let was_over = game.is_over();
            game.apply(side, command)?;
            tables.save(&game)?;
            Ok(Notification::of_action(&game, side, &command.action).filter(|_| !was_over))
        })
    }

    /// Adds to the room's chat.
    pub fn say(&self, member: &Member, text: &str) -> Result<RoomView> {
        match bounded("a message", text, MAX_MESSAGE)? {
            "" => Err(Error::invalid("the message is empty")),
            text => {
                self.change_room(member, |tables| tables.add_message(member, text).map(|()| None))
            }
        }
    }

    /// Applies `change`, and sends its notification only once the change is stored.
    fn change_room(
        &self,
        member: &Member,
        change: impl FnOnce(&Tables) -> Result<Option<Notification>>,
    ) -> Result<RoomView> {
        let (notification, room) = self.store.write(|tables| {
            let notification = change(tables)?;
            tables.touch(member.room)?;
            Ok((notification, member.view(tables)?))
        })?;
        if let Some((notifier, notification)) = self.notifier.as_ref().zip(notification) {
            notifier.announce(member.room, notification);
        }
        Ok(room)
    }
}
