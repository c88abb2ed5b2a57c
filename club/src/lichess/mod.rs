//! A bot on Lichess: it answers challenges, and plays each game on a thread of its own.

mod api;
mod brain;
mod events;
mod game;
mod settings;
#[cfg(test)]
mod tests;
mod turns;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use pawl_alphabeta::Net;
use tracing::{info, warn};

use self::api::Backoff;
pub use self::api::{Account, Error, Lichess};
use self::brain::Brain;
use self::events::{Challenge, Event};
use self::game::Seat;
pub use self::settings::Settings;
use crate::lock;

const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How long an accepted challenge keeps its place, if its game does not start.
const START_PATIENCE: Duration = Duration::from_secs(30);
const MAX_UNANSWERED: usize = 100;
const STOP_POLL: Duration = Duration::from_millis(50);

/// Gives the net for a game that is about to begin, and its name.
pub type NetSource = Box<dyn Fn() -> (Net, String) + Send + Sync>;

struct Bot {
    lichess: Lichess,
    /// Its id.
    account: String,
    settings: Settings,
    threads_per_game: usize,
    nets: NetSource,
    places: Mutex<HashMap<String, Place>>,
    stopping: AtomicBool,
}

#[derive(PartialEq, Eq)]
enum Place {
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
        places: Mutex::default(),
        stopping: AtomicBool::new(false),
    });
    let listening = bot.clone();
    let listener = thread::spawn(move || listening.listen());
    while !listener.is_finished() {
        if stop.load(Relaxed) {
            let is_news = !bot.stopping.swap(true, Relaxed);
            match bot.places_taken() {
                0 => return Ok(()),
                _ if is_news => {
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
        while !self.stopping.load(Relaxed) || self.places_taken() > 0 {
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
        lock(&self.places).retain(|each, place| each != id || *place == Place::Playing);
        let is_busy = self.stopping.load(Relaxed) || self.places_taken() >= self.settings.games;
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
        lock(&self.places).entry(id.clone()).or_insert(Place::AcceptedAt(Instant::now()));
        Ok(())
    }

    fn start(self: &Arc<Self>, id: String) {
        if lock(&self.places).insert(id.clone(), Place::Playing) == Some(Place::Playing) {
            return;
        }
        let bot = self.clone();
        thread::spawn(move || {
            let (net, name) = (bot.nets)();
            info!("Game {id} is played by {name}");
            Seat::new(&bot, &id, Brain::new(&net, bot.threads_per_game)).play();
            lock(&bot.places).remove(&id);
        });
    }

    fn places_taken(&self) -> usize {
        let mut places = lock(&self.places);
        places.retain(
            |_, place| !matches!(place, Place::AcceptedAt(at) if at.elapsed() > START_PATIENCE),
        );
        places.len()
    }
}
