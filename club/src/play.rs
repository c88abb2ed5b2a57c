//! A person's game against the engine, which thinks on a thread of its own.

use std::sync::Arc;

use pawl_alphabeta::{Net, Skill};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::clock::TimeControl;
use crate::error::{Error, Result};
use crate::game::{
    GameCommand, GameSummary, GameView, StoredGame, now, player_names, side_or_random,
};
use crate::line::{Colour, playable};
use crate::opponent::{MoveSearch, Opponent};
use crate::state::Club;
use crate::thinking::{Thinking, move_time};

/// What the records call the person.
const PERSON: &str = "You";

/// What a person chooses for a game against the engine.
#[derive(Debug, Deserialize, ToSchema)]
#[schema(as = Terms)]
pub struct GameConfig {
    /// The person's colour; null for a random one.
    colour: Option<Colour>,
    /// The engine's time for a move.
    millis: u32,
    /// The skill level, from 0 to 20; null for full strength, which is 20.
    skill: Option<u8>,
    /// A FEN; empty for the usual start.
    #[serde(default)]
    start: String,
    /// Null for a game without clocks. With them, `millis` is the most that the engine takes.
    time_control: Option<TimeControl>,
}

/// The newest game against the engine.
#[derive(Debug, Serialize, ToSchema)]
pub struct Play {
    game: GameView,
    you: Colour,
    /// The engine's running search, or else its last one.
    thinking: Option<Thinking>,
}

impl Club {
    /// Begins a game against `net`, which is shown as `name`. A game in progress stays unfinished.
    pub fn challenge_engine(
        self: &Arc<Self>,
        config: &GameConfig,
        name: &str,
        net: Net,
    ) -> Result<Play> {
        let start = playable(&config.start)?;
        let person = side_or_random(config.colour);
        let skill = config.skill.map_or(Skill::FULL, Skill::new);
        if config.skill.is_some_and(|level| level != skill.level()) {
            return Err(Error::Invalid(format!("the skill is from 0 to {}", Skill::FULL.level())));
        }
        let name = match skill {
            Skill::FULL => name.to_owned(),
            _ => format!("{name}, skill {}", skill.level()),
        };
        let opponent = Opponent { side: !person, time: move_time(config.millis)?, skill, net };
        let mut game = StoredGame::new(None, player_names(PERSON, person, &name), start);
        game.time_control = config.time_control.map(TimeControl::checked).transpose()?;
        self.check_fair_play(&game.session)?;
        self.store.write(|tables| {
            tables.add_game(&mut game)?;
            tables.set_opponent(game.id, &opponent)
        })?;
        self.play()?.ok_or(Error::NotFound("game"))
    }

    /// Applies the person's command to the newest game against the engine.
    pub fn command_against_engine(self: &Arc<Self>, command: &GameCommand) -> Result<Play> {
        self.store.write(|tables| {
            let mut game = tables.newest_game(None)?.ok_or(Error::NotFound("game"))?;
            game.apply(!tables.opponent_side()?, command)?;
            tables.save(&game)
        })?;
        self.play()?.ok_or(Error::NotFound("game"))
    }

    /// The newest game against the engine, if there has been one. If the engine is to move, this
    /// starts its search, also after a restart.
    pub fn play(self: &Arc<Self>) -> Result<Option<Play>> {
        let mut current = self.opponent.lock();
        if let Some(failure) = current.as_ref().and_then(|search| search.failure.lock().take()) {
            *current = None;
            return Err(failure);
        }
        self.store.read(|tables| {
            let Some(game) = tables.newest_game(None)? else { return Ok(None) };
            let side = tables.opponent_side()?;
            let view = game.view();
            let is_due = game.waits_for(side);
            if let Some(outdated) = current.take_if(|search| !search.is_about(&game)) {
                outdated.signals.stop();
            }
            if is_due && current.is_none() {
                *current = Some(self.start_search(game, tables.opponent()?));
            }
            let thinking = current.as_ref().and_then(|search| search.latest.lock().clone());
            Ok(Some(Play { game: view, you: (!side).into(), thinking }))
        })
    }

    /// Any stored game.
    pub fn game(&self, id: i64) -> Result<GameView> {
        self.store.read(|tables| Ok(tables.game(id)?.view()))
    }

    /// The games against the engine, newest first.
    pub fn games_against_engine(&self) -> Result<Vec<GameSummary>> {
        self.store.read(|tables| tables.games(None))
    }

    fn start_search(self: &Arc<Self>, mut game: StoredGame, opponent: Opponent) -> Arc<MoveSearch> {
        let search = Arc::new(MoveSearch::new(&game));
        let club = self.clone();
        let own = search.clone();
        std::thread::spawn(move || {
            let core = club.cores.seize();
            game.turn_began = now();
            game.play(opponent.choose(&game, &own));
            drop(core);
            let stored = club.store.write(|tables| match tables.newest_game(None)? {
                Some(newest) if (newest.id, newest.revision) == (own.game, own.revision) => {
                    tables.save(&game)
                }
                _ => Ok(()),
            });
            *own.failure.lock() = stored.err();
        });
        search
    }
}
