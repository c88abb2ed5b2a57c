//! A person's game against the engine, which thinks on a thread of its own.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use pawl_alphabeta::{Engine, Finding, Limits, Net, Signals, Simd, Skill};
use pawl_games::{Rng, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::game::{GameView, Order, StoredGame, now, seated, side_or_lot};
use crate::line::{Colour, playable};
use crate::thinking::{TABLE_BYTES, Thinking, move_time};
use crate::{Club, lock};

/// What the records call the person.
const PERSON: &str = "You";

/// What a person chooses for a game against the engine.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Terms {
    /// The person's; null to draw lots.
    colour: Option<Colour>,
    /// The engine's time for a move.
    millis: u32,
    /// From 0 to 20; null for full strength, which is 20.
    skill: Option<u8>,
    /// A FEN; empty for the usual start.
    #[serde(default)]
    start: String,
}

/// The newest game against the engine.
#[derive(Debug, Serialize, ToSchema)]
pub struct Play {
    game: GameView,
    you: Colour,
    /// About the move that the engine is looking for, or else its last.
    thinking: Option<Thinking>,
}

pub(crate) struct Opponent {
    pub(crate) side: Side,
    pub(crate) time: Duration,
    pub(crate) skill: Skill,
    pub(crate) net: Net,
}

/// The engine's search for one move.
pub(crate) struct Thought {
    game: i64,
    /// Of the game, when the search began.
    revision: i64,
    plies: usize,
    signals: Signals,
    latest: Mutex<Option<Thinking>>,
    /// Why its move could not be stored.
    failure: Mutex<Option<Error>>,
}

impl Club {
    /// Begins a game against `net`, which people know as `name`. One that was going stays unfinished.
    pub fn challenge_engine(self: &Arc<Self>, terms: &Terms, name: &str, net: Net) -> Result<Play> {
        let start = playable(&terms.start)?;
        let person = side_or_lot(terms.colour);
        let skill = terms.skill.map_or(Skill::FULL, Skill::new);
        if terms.skill.is_some_and(|level| level != skill.level()) {
            return Err(Error::Invalid(format!("the skill is from 0 to {}", Skill::FULL.level())));
        }
        let name = match skill {
            Skill::FULL => name.to_owned(),
            _ => format!("{name}, skill {}", skill.level()),
        };
        let opponent = Opponent { side: !person, time: move_time(terms.millis)?, skill, net };
        let mut game = StoredGame::new(None, seated(PERSON, person, &name), start);
        self.refuse_help(&game.sitting)?;
        self.store.write(|books| {
            books.add_game(&mut game)?;
            books.set_opponent(game.id, &opponent)
        })?;
        self.play()?.ok_or(Error::NotFound("game"))
    }

    /// Does what the person orders in that game.
    pub fn order_against_engine(self: &Arc<Self>, order: &Order) -> Result<Play> {
        self.store.write(|books| {
            let mut game = books.newest_game(None)?.ok_or(Error::NotFound("game"))?;
            game.obey(!books.opponent_side()?, order)?;
            books.save(&game)
        })?;
        self.play()?.ok_or(Error::NotFound("game"))
    }

    /// That game, if there has been one. If the engine is to move, it thinks, also after a restart.
    pub fn play(self: &Arc<Self>) -> Result<Option<Play>> {
        let mut current = lock(&self.opponent);
        if let Some(failure) = current.as_ref().and_then(|thought| lock(&thought.failure).take()) {
            *current = None;
            return Err(failure);
        }
        self.store.read(|books| {
            let Some(game) = books.newest_game(None)? else { return Ok(None) };
            let side = books.opponent_side()?;
            let view = game.view();
            let is_due = game.waits_for(side);
            if let Some(outdated) = current.take_if(|thought| !thought.is_about(&game)) {
                outdated.signals.stop();
            }
            if is_due && current.is_none() {
                *current = Some(self.think(game, books.opponent()?));
            }
            let thinking = current.as_ref().and_then(|thought| lock(&thought.latest).clone());
            Ok(Some(Play { game: view, you: (!side).into(), thinking }))
        })
    }

    fn think(self: &Arc<Self>, mut game: StoredGame, opponent: Opponent) -> Arc<Thought> {
        let thought = Arc::new(Thought {
            game: game.id,
            revision: game.revision,
            plies: game.sitting.moves().len(),
            signals: Signals::default(),
            latest: Mutex::default(),
            failure: Mutex::default(),
        });
        let club = self.clone();
        let own = thought.clone();
        std::thread::spawn(move || {
            let core = club.cores.seize();
            game.turn_began = now();
            game.play(opponent.choose(&game, &own));
            drop(core);
            let stored = club.store.write(|books| match books.newest_game(None)? {
                Some(newest) if (newest.id, newest.revision) == (own.game, own.revision) => {
                    books.save(&game)
                }
                _ => Ok(()),
            });
            *lock(&own.failure) = stored.err();
        });
        thought
    }
}

impl Thought {
    /// Whether nothing has happened in `game` since the search began, or only its move.
    fn is_about(&self, game: &StoredGame) -> bool {
        let now = (game.revision, game.sitting.moves().len());
        let before_its_move = (self.revision, self.plies);
        let after_its_move = (self.revision + 1, self.plies + 1);
        game.id == self.game && (now == before_its_move || now == after_its_move)
    }
}

impl Opponent {
    fn choose(&self, game: &StoredGame, thought: &Thought) -> cozy_chess::Move {
        let game = game.sitting.game();
        let mut limits = Limits::time(self.time);
        self.skill.restrict(&mut limits);
        let show = |finding: &Finding, line| {
            let shown = Thinking::of(game.board(), finding, std::slice::from_ref(&line));
            *lock(&thought.latest) = Some(shown);
        };
        let mut report = |finding: &Finding| show(finding, finding.lines()[0].clone());
        let finding = Engine::new(&self.net, TABLE_BYTES, Simd::best())
            .analyse(game, &limits, &thought.signals, Some(&mut report))
            .expect("the game has not ended");
        let chosen = self.skill.choose(&finding, &mut Rng::new(now().unsigned_abs()));
        show(&finding, chosen.clone());
        chosen.first
    }
}
