//! A run's curves as TensorBoard event files, with the generation as the step.
//!
//! Later games refine earlier ratings, so the whole history is written afresh each time, to a file
//! that replaces the last. TensorBoard drops what it has read once the steps start again.

use std::fs;
use std::time::UNIX_EPOCH;

use pawl_proto::v1::{Generation, Status};
use prost::Message;

use crate::Error;
use crate::storage::Files;

/// TensorFlow's messages, with only the fields that scalars need.
#[derive(Message)]
struct Event {
    #[prost(double, tag = 1)]
    wall_time: f64,
    #[prost(int64, tag = 2)]
    step: i64,
    #[prost(string, optional, tag = 3)]
    file_version: Option<String>,
    #[prost(message, optional, tag = 5)]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = 1)]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = 1)]
    tag: String,
    #[prost(float, optional, tag = 2)]
    value: Option<f32>,
}

pub(super) fn publish(files: &Files, status: &Status) -> Result<(), Error> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default();
    let began = now.as_secs_f64() - status.generations.last().map_or(0, |last| last.seconds) as f64;
    // Only in version 1 does a step that goes back replace what came after it.
    let version =
        Event { wall_time: began, file_version: Some("brain.Event:1".into()), ..Event::default() };
    let events = status.generations.iter().map(|generation| Event {
        wall_time: began + generation.seconds as f64,
        step: generation.number.into(),
        file_version: None,
        summary: Some(Summary { values: scalars(generation) }),
    });
    let bytes: Vec<u8> =
        [version].into_iter().chain(events).flat_map(|event| record(&event)).collect();

    let folder = files.folder.path().join("tensorboard").join(&status.run);
    let path = folder.join(format!(
        "events.out.tfevents.{}.{:09}.pawl",
        now.as_secs(),
        now.subsec_nanos()
    ));
    files.publish(&path, &bytes)?;
    for old in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if old != path && old.extension().is_some_and(|extension| extension == "pawl") {
            fs::remove_file(old).ok();
        }
    }
    Ok(())
}

fn scalars(generation: &Generation) -> Vec<Scalar> {
    let all = [
        ("elo/rating", generation.rating.map(|rating| rating.elo)),
        ("elo/margin", generation.rating.map(|rating| rating.margin)),
        ("gates/selection_elo", generation.selection.as_ref().map(|gate| gate.elo)),
        ("gates/verification_elo", generation.verification.as_ref().map(|gate| gate.elo)),
        ("gates/promoted", Some(u8::from(generation.promoted).into())),
        ("loss/train", generation.train_loss),
        ("loss/holdout", generation.holdout_loss),
        ("loss/quantised", generation.quantised_loss),
        ("selfplay/games", Some(generation.games as f64)),
        ("selfplay/nodes", Some(generation.nodes as f64)),
    ];
    let scalar = |(tag, value): (&str, Option<f64>)| {
        Some(Scalar { tag: tag.into(), value: Some(value? as f32) })
    };
    all.into_iter().filter_map(scalar).collect()
}

/// A TFRecord: the length and the message, each followed by its masked CRC-32C.
fn record(event: &Event) -> Vec<u8> {
    let check = |bytes: &[u8]| {
        crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
    };
    let message = event.encode_to_vec();
    let length = (message.len() as u64).to_le_bytes();
    [&length[..], &check(&length), &message, &check(&message)].concat()
}
