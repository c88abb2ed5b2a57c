//! A run's curves as a TensorBoard event file, with the generation as the step.
//!
//! TensorBoard follows only a file that grows. So a rating is written once, when its matches have
//! ended, though later games go on refining it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use pawl_proto::v1::{Generation, Status};
use prost::Message;

const RATING: &str = "elo/rating";
/// A record's length and that length's check, and after the message its own check.
const HEAD_BYTES: usize = 12;
const CHECK_BYTES: usize = 4;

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

/// Adds what the run's file in `folder` lacks. Ratings from generation `unrated` on are not final yet.
pub(super) fn extend(folder: &Path, status: &Status, unrated: u32) -> io::Result<()> {
    let folder = folder.join(&status.run);
    fs::create_dir_all(&folder)?;
    let path = folder.join("events.out.tfevents.0.pawl");
    let mut file =
        File::options().create(true).truncate(false).read(true).write(true).open(path)?;
    let written = read_whole_events(&mut file)?;
    let last_step = |of_ratings: bool| {
        let is_rating =
            |event: &Event| event.summary.iter().flat_map(|s| &s.values).any(|v| v.tag == RATING);
        written.iter().rfind(|event| is_rating(event) == of_ratings).map_or(0, |event| event.step)
            as usize
    };

    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let began = now - status.generations.last().map_or(0, |last| last.seconds) as f64;
    let event = |generation: &Generation, scalars: &[(&str, Option<f64>)]| {
        let scalar = |&(tag, value): &(&str, Option<f64>)| {
            Some(Scalar { tag: tag.into(), value: Some(value? as f32) })
        };
        let summary = Some(Summary { values: scalars.iter().filter_map(scalar).collect() });
        Event {
            wall_time: began + generation.seconds as f64,
            step: generation.number.into(),
            file_version: None,
            summary,
        }
    };
    let version =
        Event { wall_time: began, file_version: Some("brain.Event:2".into()), ..Event::default() };
    let verdicts =
        status.generations.iter().skip(last_step(false)).map(|g| event(g, &at_verdict(g)));
    let ratings = status.generations.iter().skip(last_step(true)).filter_map(|generation| {
        let rating = generation.rating.filter(|_| generation.number < unrated)?;
        Some(event(generation, &[(RATING, Some(rating.elo)), ("elo/margin", Some(rating.margin))]))
    });
    let events = written.is_empty().then_some(version).into_iter().chain(verdicts).chain(ratings);
    file.write_all(&events.flat_map(|event| record(&event)).collect::<Vec<_>>())
}

fn at_verdict(generation: &Generation) -> [(&'static str, Option<f64>); 11] {
    let last = generation.training.as_ref().and_then(|training| training.epochs.last());
    [
        ("gates/selection_elo", generation.selection.as_ref().map(|gate| gate.elo)),
        ("gates/verification_elo", generation.verification.as_ref().map(|gate| gate.elo)),
        ("gates/promoted", Some(u8::from(generation.promoted).into())),
        ("loss/train", generation.train_loss),
        ("loss/holdout", generation.holdout_loss),
        ("loss/quantised", generation.quantised_loss),
        ("loss/policy", last.and_then(|epoch| epoch.policy_loss)),
        ("loss/value", last.and_then(|epoch| epoch.value_loss)),
        ("policy/accuracy", generation.accuracy),
        ("selfplay/games", Some(generation.games as f64)),
        ("selfplay/nodes", Some(generation.nodes as f64)),
    ]
}

/// Reads the complete events, cuts off whatever a crash has left after them, and seeks to the end.
fn read_whole_events(file: &mut File) -> io::Result<Vec<Event>> {
    let mut bytes = Vec::new();
    let mut events = Vec::new();
    let mut end = 0;
    file.read_to_end(&mut bytes)?;
    let first_of = |rest: &[u8]| {
        let length = u64::from_le_bytes(*rest.first_chunk()?) as usize;
        let event = Event::decode(rest.get(HEAD_BYTES..)?.get(..length)?).ok()?;
        rest.starts_with(&record(&event)).then_some((event, HEAD_BYTES + length + CHECK_BYTES))
    };
    while let Some((event, length)) = first_of(&bytes[end..]) {
        events.push(event);
        end += length;
    }
    file.set_len(end as u64)?;
    file.seek(io::SeekFrom::End(0))?;
    Ok(events)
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

#[cfg(test)]
mod tests {
    use pawl_proto::v1::Rating;

    use super::*;

    /// The bytes are those that the `tensorboard` package's own writer gives for this event.
    #[test]
    fn a_record_is_what_tensorboard_writes() {
        let scalar = Scalar { tag: "elo/rating".into(), value: Some(12.5) };
        let summary = Some(Summary { values: vec![scalar] });
        let event = Event { wall_time: 1.5, step: 7, file_version: None, summary };
        let written: String = record(&event).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(
            written,
            "200000000000000029eda95009000000000000f83f10072a130a110a0a656c6f2f726174696e6715000048417de1a7ba"
        );
    }

    #[test]
    fn each_verdict_and_rating_is_written_once_even_after_a_torn_write() {
        let folder = tempfile::tempdir().unwrap();
        let generation = |number| Generation {
            number,
            rating: Some(Rating::default()),
            ..Generation::default()
        };
        let status = Status {
            run: "run".into(),
            generations: [1, 2].map(generation).into(),
            ..Status::default()
        };
        let path = folder.path().join("run/events.out.tfevents.0.pawl");
        let open = || File::options().read(true).write(true).open(&path).unwrap();
        extend(folder.path(), &status, 2).unwrap();
        open().set_len(open().metadata().unwrap().len() - 3).unwrap();
        for _ in 0..2 {
            extend(folder.path(), &status, 3).unwrap();
        }
        let steps: Vec<_> =
            read_whole_events(&mut open()).unwrap().iter().map(|event| event.step).collect();
        assert_eq!(steps, [0, 1, 2, 1, 2]);
    }
}
