//! Reports on a run as it goes: a line for each verdict, and bars for what is under way.

use std::collections::HashSet;
use std::sync::Arc;

use indicatif::ProgressBar;
use pawl_numbers::{counted, thousands};
use pawl_proto::v1::{Generation, Stage, Status, Worker};
use tokio::sync::watch;
use tracing::{info, warn};

use crate::queue::test_progress;
use crate::{bars, phrases};

struct Reporter {
    last: Arc<Status>,
    activity: bars::Progress,
    totals: ProgressBar,
}

/// Reports each change of `status`, and returns once the coordinator has stopped.
pub async fn report_progress(mut status: watch::Receiver<Arc<Status>>) {
    let last = status.borrow_and_update().clone();
    let activity = bars::Progress::new("");
    let totals = bars::line();
    let mut reporter = Reporter { last, activity, totals };
    if let Some(now) = reporter.last.activity.as_ref().filter(|now| now.stage() == Stage::Paused) {
        warn!("The run is {}", now.description);
    }
    reporter.show_progress();
    while status.changed().await.is_ok() {
        let now = status.borrow_and_update().clone();
        reporter.log_changes(&now);
        reporter.last = now;
        reporter.show_progress();
    }
}

impl Reporter {
    fn log_changes(&self, now: &Status) {
        if now.run != self.last.run {
            return info!("Run {} takes over; run {} is kept", now.run, self.last.run);
        }
        phrases::news(&self.last, now).for_each(|event| info!("{event}"));
        if let Some(why) = hold(now).filter(|_| hold(&self.last).is_none()) {
            warn!("The run is {why}");
        }
        for (index, generation) in now.generations.iter().enumerate() {
            let earlier = self.last.generations.get(index);
            if earlier.is_none() {
                info!("{}", verdict(generation));
            }
            if earlier.is_none_or(|earlier| earlier.rating.is_none())
                && let Some(line) = rating(generation, now)
            {
                info!("{line}");
            }
        }
        if let Some(why) = &now.plateau
            && now.generations.len() > self.last.generations.len()
        {
            info!("Plateau: {why}");
        }
        if let Some(advice) =
            now.growth_advice.as_ref().filter(|_| self.last.growth_advice.is_none())
        {
            info!("{advice}");
        }
        for Worker { name, threads, simd, .. } in only_in(now, &self.last) {
            info!("Worker {name} joined (threads: {threads}, SIMD: {simd})");
        }
        for Worker { name, .. } in only_in(&self.last, now) {
            info!("Worker {name} has left; any jobs that it held go to others");
        }
    }

    fn show_progress(&mut self) {
        let activity = self.last.activity.clone().unwrap_or_default();
        if activity.stage() == Stage::NotTraining {
            return self.show_tests();
        }
        let subject = phrases::subject(&activity);
        let progress = phrases::progress(&activity);
        let share = activity.done as f64 / activity.total.max(1) as f64;
        self.activity.show(share, format!("{subject}: {progress}"));
        let champion = phrases::champion(&self.last);
        let games = thousands(self.last.games);
        self.totals.set_message(format!("Champion: {champion}; {games} games"));
    }

    /// A run that does not train shows the first of its tests that is being played.
    fn show_tests(&mut self) {
        let open: Vec<_> = self.last.tests.iter().filter(|test| test.is_open()).collect();
        match open.iter().min_by_key(|test| test.reason.is_some()) {
            Some(test) => {
                let (share, text) = test_progress(test);
                self.activity.show(share, format!("Test {}: {text}", test.id));
            }
            None => self.activity.show(0.0, "No test is open; `pawl test add` adds one".into()),
        }
        self.totals.set_message(counted(open.len() as u64, "open test"));
    }
}

fn connected(status: &Status) -> impl Iterator<Item = &Worker> {
    status.workers.iter().filter(|worker| worker.connected && worker.threads > 0)
}

/// The workers that are connected in `status` and not in `other`.
fn only_in<'s>(status: &'s Status, other: &'s Status) -> impl Iterator<Item = &'s Worker> {
    let names: HashSet<&str> = connected(other).map(|worker| &*worker.name).collect();
    connected(status).filter(move |worker| !names.contains(&*worker.name))
}

/// Why the run waits, if that is not the admin's doing.
fn hold(status: &Status) -> Option<&str> {
    let activity = status.activity.as_ref().filter(|now| now.stage() == Stage::Paused)?;
    (!status.paused).then_some(&activity.description)
}

/// Each match refits all the ratings, so an earlier line's figure is no base for this one's.
fn rating(generation: &Generation, status: &Status) -> Option<String> {
    let Generation { number, parent, .. } = generation;
    let rating = generation.rating?;
    let beaten = status.generations.iter().find(|earlier| earlier.number == *parent);
    let comparison = beaten.and_then(|beaten| beaten.rating).map_or(String::new(), |its| {
        format!("; the same fit gives generation {parent} {:+.0}", its.elo)
    });
    let elo = pawl_numbers::elo(rating.elo, rating.margin);
    Some(format!("Generation {number} is rated {elo} Elo over generation 0, so far{comparison}"))
}

fn verdict(generation: &Generation) -> String {
    let outcome = if generation.promoted { "is promoted" } else { "is rejected" };
    let Generation { number, kind, reason, .. } = generation;
    let losses = [
        ("training", generation.train_loss),
        ("holdout", generation.holdout_loss),
        ("quantised", generation.quantised_loss),
    ];
    let losses: Vec<String> =
        losses.iter().filter_map(|(name, loss)| Some(format!("{:.5} {name}", (*loss)?))).collect();
    let losses = match generation.training.as_ref().filter(|_| !losses.is_empty()) {
        Some(training) => {
            let positions = thousands(training.train_positions);
            format!("; from {positions} positions, loss {}", losses.join(", "))
        }
        None => String::new(),
    };
    let origin = generation
        .submitted
        .as_ref()
        .map_or(String::new(), |name| format!(", submitted as {name}"));
    let accuracy = generation.accuracy.map_or(String::new(), phrases::accuracy);
    format!("Generation {number} ({kind}{origin}) {outcome}: it {reason}{losses}{accuracy}")
}

#[cfg(test)]
mod tests {
    use pawl_proto::v1::Rating;

    use super::*;

    #[test]
    fn a_new_rating_is_told_beside_the_beaten_champions_of_the_same_fit() {
        let rated = |number, elo| Generation {
            number,
            parent: number - 1,
            rating: Some(Rating { elo, margin: 250.0 }),
            ..Generation::default()
        };
        let generations = vec![rated(1, 900.0), rated(2, 1056.0)];
        let status = Status { generations, ..Status::default() };
        let told = |index: usize| rating(&status.generations[index], &status).unwrap();
        assert!(told(0).ends_with("+900 ±250 Elo over generation 0, so far"));
        assert!(told(1).ends_with("; the same fit gives generation 1 +900"));
    }
}
