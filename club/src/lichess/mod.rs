//! A bot on Lichess: it answers challenges, and plays each game on a thread of its own.

mod api;
mod engine;
mod events;
mod game;
mod settings;
#[cfg(test)]
mod tests;
mod turns;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pawl_alphabeta::Net;
use tracing::{info, warn};

use self::api::Backoff;
pub use self::api::{Account, Error, Lichess};
use self::engine::PonderingEngine;
use self::events::{Challenge, Event};
use self::game::BotGame;
pub use self::settings::Settings;

const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How long an accepted challenge keeps its slot, if its game does not start.
const START_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_UNANSWERED: usize = 100;
const STOP_POLL: Duration = Duration::from_millis(50);

/// Gives the net for a game that is about to begin, and its name.
pub type NetSource = Box<dyn Fn() -> (Net, String) + Send + Sync>;

struct Bot {
    lichess: Lichess,
    /// The id of the bot's account.
    account: String,
    settings: Settings,
    threads_per_game: usize,
    nets: NetSource,
    slots: Mutex<HashMap<String, Slot>>,
    stopping: AtomicBool,
}

#[derive(PartialEq, Eq)]
enum Slot {
    AcceptedAt(Instant),
    Playing,
}

/// Plays on `threads` in all. Once `stop` is raised it declines challenges, and returns when its
/// games have ended.
pub fn play(
    lichess: Lichess,
    settings: Settings,
    threads: usize,
    nets: NetSource,
    stop: &AtomicBool,
) -> Result<(), Error> {
    let account = lichess.account()?;
    if !account.is_bot() {
        return Err(Error::NoBot(account.username));
    }
    info!("{} is waiting for challenges. Ctrl-C stops.", account.username);
    let bot = Arc::new(Bot {
        lichess,
        account: account.id,
        threads_per_game: threads / settings.games.max(1),
        settings,
        nets,
        slots: Mutex::default(),
        stopping: AtomicBool::new(false),
    });
    let listening = bot.clone();
    let listener = thread::spawn(move || listening.listen());
    while !listener.is_finished() {
        if stop.load(Relaxed) {
            let is_first = !bot.stopping.swap(true, Relaxed);
            match bot.slots_taken() {
                0 => return Ok(()),
                _ if is_first => {
                    info!("Finishing the games that are going. Ctrl-C again leaves them.")
                }
                _ => {}
            }
        }
        thread::sleep(STOP_POLL);
    }
    listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Bot {
    /// A new stream begins with the games and challenges that are open, so nothing is missed.
    fn listen(self: &Arc<Self>) -> Result<(), Error> {
        // An answer may have to wait for a minute, and the start of a game must not wait behind it.
        let (challenges, unanswered) = sync_channel::<Challenge>(MAX_UNANSWERED);
        let bot = self.clone();
        thread::spawn(move || {
            for challenge in unanswered {
                bot.answer(&challenge)
                    .unwrap_or_else(|error| warn!("A challenge is lost: {error}"));
            }
        });
        let mut backoff = Backoff::up_to(LONGEST_PAUSE);
        while !self.stopping.load(Relaxed) || self.slots_taken() > 0 {
            let opened = Instant::now();
            match self.lichess.stream("stream/event") {
                Ok(events) => {
                    events.flatten().for_each(|event| self.handle(event, &challenges));
                    warn!(
                        "Lichess's stream has ended; reconnecting. Is the token in use elsewhere?"
                    );
                }
                Err(error @ Error::OutOfReach(_)) => warn!("{error}; trying again"),
                Err(error) => return Err(error),
            }
            if opened.elapsed() > LONGEST_PAUSE {
                backoff.reset();
            }
            backoff.wait();
        }
        Ok(())
    }

    fn handle(self: &Arc<Self>, event: Event, challenges: &SyncSender<Challenge>) {
        match event {
            Event::Challenge { challenge } => {
                let is_own = challenge.challenger.as_ref().is_some_and(|by| by.id == self.account);
                if !is_own && challenges.try_send(challenge).is_err() {
                    warn!("A challenge is lost: {MAX_UNANSWERED} others wait for their answers");
                }
            }
            Event::GameStart { game } => self.start(game.game_id),
            _ => {}
        }
    }

    fn answer(&self, challenge: &Challenge) -> Result<(), Error> {
        let id = &challenge.id;
        let name = challenge.challenger.as_ref().map_or("Anonymous", |by| &by.name).escape_debug();
        let decline = |reason| {
            info!("Declining {name}'s challenge: {reason}");
            self.lichess.post(&format!("challenge/{id}/decline"), &[("reason", reason)])
        };
        self.slots.lock().retain(|each, slot| each != id || *slot == Slot::Playing);
        let is_busy = self.stopping.load(Relaxed) || self.slots_taken() >= self.settings.games;
        if let Some(reason) = self.settings.objection(challenge).or(is_busy.then_some("later")) {
            return decline(reason);
        }
        info!("Accepting {name}'s challenge");
        match self.lichess.post(&format!("challenge/{id}/accept"), &[]) {
            Err(limit @ Error::Limited(_)) => {
                warn!("The challenge cannot be accepted, since {limit}");
                return decline("later");
            }
            accepted => accepted?,
        }
        self.slots.lock().entry(id.clone()).or_insert(Slot::AcceptedAt(Instant::now()));
        Ok(())
    }

    fn start(self: &Arc<Self>, id: String) {
        if self.slots.lock().insert(id.clone(), Slot::Playing) == Some(Slot::Playing) {
            return;
        }
        let bot = self.clone();
        thread::spawn(move || {
            let (net, name) = (bot.nets)();
            info!("Game {id} is played by {name}");
            let engine = PonderingEngine::new(&net, bot.threads_per_game);
            BotGame::new(&bot.lichess, &bot.account, &bot.settings, &id, engine).play();
            bot.slots.lock().remove(&id);
        });
    }

    fn slots_taken(&self) -> usize {
        let mut slots = self.slots.lock();
        slots.retain(
            |_, slot| !matches!(slot, Slot::AcceptedAt(at) if at.elapsed() > START_TIMEOUT),
        );
        slots.len()
    }
}
