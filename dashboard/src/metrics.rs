//! `/metrics`: the status, as Prometheus reads it.

use std::fmt;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use pawl_proto::v1::{Status, Worker};
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, text};
use prometheus_client::metrics::MetricType::{self, Counter, Gauge};
use prometheus_client::registry::Registry;

use crate::app::App;
use crate::feed::Latest;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) async fn metrics(State(app): State<App>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, CONTENT_TYPE)], exposition(app.feed.borrow().clone()))
}

fn exposition(latest: Latest) -> String {
    let mut registry = Registry::with_prefix("pawl");
    let mut text = String::new();
    registry.register_collector(Box::new(Reading(latest)));
    text::encode(&mut text, &registry).expect("a string takes any text");
    text
}

#[derive(Debug)]
struct Reading(Latest);

/// A metric's type, name and help, and its values, each with its labels.
struct Metric(MetricType, &'static str, &'static str, Vec<Sample>);
type Sample = (Vec<(&'static str, String)>, f64);

impl Collector for Reading {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let up = Metric(Gauge, "up", "Whether the coordinator answers", flag(self.0.is_some()));
        let others = self.0.iter().flat_map(|current| metrics_of(&current.status));
        for Metric(kind, name, help, samples) in others.chain([up]) {
            let mut metric = encoder.encode_descriptor(name, help, None, kind)?;
            for (labels, value) in samples {
                let mut sample = metric.encode_family(&labels)?;
                match kind {
                    Counter => sample.encode_counter::<Vec<(&str, &str)>, _, u64>(&value, None)?,
                    _ => sample.encode_gauge(&value)?,
                }
            }
        }
        Ok(())
    }
}

fn metrics_of(status: &Status) -> Vec<Metric> {
    let buffer = status.buffer.unwrap_or_default();
    let generations = &status.generations;
    let champion = status.champion.as_ref().map_or(0, |champion| champion.generation);
    let rating = generations.iter().find(|g| g.number == champion).and_then(|g| g.rating);
    let newest = generations.iter().rfind(|generation| generation.train_loss.is_some());
    let promotions = generations.iter().filter(|generation| generation.promoted).count();
    let stage = status.activity.as_ref().map(|now| now.stage()).unwrap_or_default().as_str_name();
    let stage = stage.trim_start_matches("STAGE_").to_lowercase();
    let info = vec![("run", status.run.clone()), ("game", status.game.clone()), ("stage", stage)];
    let each_worker = |value: fn(&Worker) -> u64| {
        let sample =
            |worker: &Worker| (vec![("worker", worker.name.clone())], value(worker) as f64);
        status.workers.iter().map(sample).collect()
    };
    let train = newest.and_then(|generation| generation.train_loss);
    let holdout = newest.and_then(|generation| generation.holdout_loss);
    vec![
        Metric(Gauge, "run", "The current run, and its stage", vec![(info, 1.0)]),
        Metric(Counter, "games", "Games that have entered the buffer", count(status.games)),
        Metric(Counter, "positions", "Their quiet positions", count(status.positions)),
        Metric(Counter, "generations", "Candidates decided", count(generations.len() as u64)),
        Metric(Counter, "promotions", "Candidates promoted", count(promotions as u64)),
        Metric(Gauge, "champion_generation", "The champion's number", count(champion.into())),
        Metric(Gauge, "champion_elo", "Its rating over generation 0", some(rating.map(|r| r.elo))),
        Metric(Gauge, "champion_elo_margin", "The 95% margin", some(rating.map(|r| r.margin))),
        Metric(Gauge, "train_loss", "The last candidate's training loss", some(train)),
        Metric(Gauge, "holdout_loss", "The last candidate's holdout loss", some(holdout)),
        Metric(Gauge, "buffer_positions", "Positions in the buffer", count(buffer.positions)),
        Metric(Gauge, "archive_bytes", "The size of all runs' games", count(status.archive_bytes)),
        Metric(Gauge, "damaged_files", "Files found damaged", count(status.damage.len() as u64)),
        Metric(Counter, "worker_games", "Games accepted from a worker", each_worker(|w| w.games)),
        Metric(
            Gauge,
            "worker_threads",
            "A worker's threads, while it is connected",
            each_worker(|worker| if worker.connected { worker.threads.into() } else { 0 }),
        ),
        Metric(
            Gauge,
            "worker_quarantined",
            "Whether a worker is quarantined",
            each_worker(|worker| worker.quarantine.is_some().into()),
        ),
    ]
}

fn some(value: Option<f64>) -> Vec<Sample> {
    value.map(|value| (Vec::new(), value)).into_iter().collect()
}

fn count(value: u64) -> Vec<Sample> {
    some(Some(value as f64))
}

fn flag(value: bool) -> Vec<Sample> {
    count(value.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feed::Current;

    #[test]
    fn a_workers_name_stays_inside_its_label() {
        let name = r#"a"} 9 \"#.to_owned();
        let workers = vec![Worker { name, games: 7, ..Worker::default() }];
        let text = exposition(Some(Current::of(Status { workers, games: 5, ..Status::default() })));
        assert!(text.contains(r#"pawl_worker_games_total{worker="a\"} 9 \\"} 7"#), "{text}");
        assert!(
            exposition(None)
                .lines()
                .any(|line| line.starts_with("pawl_up") && line.ends_with(" 0.0"))
        );
    }
}
