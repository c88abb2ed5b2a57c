//! The files that settings name. A run keeps a copy of each, and its settings name that by its hash,
//! so a coordinator never opens a path that it is sent.

use std::collections::HashSet;
use std::path::Path;

use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_coordinator::policy::{NONE, Policy};
use pawl_data::{Players, read_book};
use pawl_games::Purpose;
use pawl_numbers::thousands;
use pawl_proto::{DataFolder, FileId, encode_book};
use tracing::{info, warn};

use super::choice::Choice;

/// The files that some choices name.
#[derive(Default)]
pub struct Attachments {
    /// Their contents, in the formats that a run keeps.
    pub files: Vec<Vec<u8>>,
    /// A book's path, and its lines for selection, verification and rating.
    book: Option<(String, [usize; 3])>,
}

impl Attachments {
    /// Reads the file of each of `choices` that has a path and is not overridden, and puts its hash there.
    pub(super) fn of(choices: &mut Vec<Choice>, folder: &DataFolder) -> anyhow::Result<Self> {
        let mut attachments = Self::default();
        let mut chosen = HashSet::new();
        choices.reverse();
        choices.retain(|choice| chosen.insert(choice.field));
        choices.reverse();
        let trainer = choices.iter().find(|choice| choice.field == "outside.trainer");
        let has_outside_trainer = match trainer {
            Some(choice) => choice.value.as_str() != Some(NONE),
            None => folder.read_status().is_ok_and(|status| status.trainer.is_some()),
        };
        let mut shape = Vec::new();
        for choice in choices.iter_mut().filter(|choice| choice.is_path) {
            let path = choice.value.as_str().unwrap_or_default();
            let bytes = if choice.field == "book" {
                let book = read_book(Path::new(path))?;
                let shares = [Purpose::Selection, Purpose::Verification, Purpose::Rating];
                attachments.book =
                    Some((path.to_owned(), shares.map(|share| book.share(share).len())));
                encode_book(&book)
            } else {
                let file = folder.net_file(&path.parse()?, has_outside_trainer)?;
                if let Ok(net) = AnyNet::from_bytes(&file) {
                    shape = shape_of(&net);
                    say_which_shape(&net, &chosen);
                }
                file
            };
            choice.value = FileId::of(&bytes).to_string().into();
            choice.is_path = false;
            attachments.files.push(bytes);
        }
        // Whoever starts from a net wants more of its kind, unless they say otherwise.
        for (key, value) in shape.into_iter().filter(|(key, _)| !chosen.contains(key)) {
            choices.push(Choice::read(key, &value).map_err(anyhow::Error::msg)?);
        }
        Ok(attachments)
    }

    /// Warns if the book has fewer lines than the matches of `policy` may need.
    pub fn warn_of_a_small_book(&self, policy: &Policy) {
        let Some((path, shares)) = &self.book else { return };
        let needs = [
            ("selection", policy.gates.selection_pairs),
            ("verification", policy.gates.max_pairs),
            ("rating", policy.rating.pairs),
        ];
        let short =
            needs.into_iter().zip(shares).filter(|&((_, pairs), &lines)| lines < pairs as usize);
        let short: Vec<_> = short
            .map(|((name, pairs), &lines)| {
                format!(
                    "{name} has {} and may need {}",
                    thousands(lines as u64),
                    thousands(pairs.into())
                )
            })
            .collect();
        if !short.is_empty() {
            warn!(
                "The book {path} is too small for matches that share no opening: {}. Its lines are \
                 extended by seeded random plies where they run out",
                short.join(", ")
            );
        }
    }
}

/// A shape that the run had before gives way to its start's, which should not come as a surprise.
fn say_which_shape(start: &AnyNet, chosen: &HashSet<&str>) {
    if let AnyNet::Chess(Net::Nnue(network)) = start
        && !chosen.contains("nnue.width")
    {
        info!(
            "New nets take the shape of the start, {}, unless settings such as nnue.width are given with it",
            network.shape()
        );
    }
}

/// The settings that train more nets like this one.
pub fn shape_of(net: &AnyNet) -> Vec<(&'static str, String)> {
    match net {
        AnyNet::Chess(Net::Texel(_)) => Vec::new(),
        AnyNet::Chess(Net::Nnue(network)) => {
            let shape = network.shape();
            vec![
                ("nnue.width", shape.width.to_string()),
                ("nnue.mirrored", shape.mirrored.to_string()),
                ("nnue.king_buckets", shape.king_buckets.to_string()),
                ("nnue.output_buckets", shape.output_buckets.to_string()),
                ("nnue.activation", format!("{:?}", shape.activation)),
                ("nnue.qa", shape.qa.to_string()),
                ("nnue.qb", shape.qb.to_string()),
                ("nnue.scale", shape.scale.to_string()),
            ]
        }
        AnyNet::Janggi(network) => vec![
            ("game", net.game().to_string()),
            ("mcts.trunk", format!("{:?}", network.shape().trunk())),
            ("mcts.head", format!("{:?}", network.shape().head())),
            ("mcts.blocks", network.shape().blocks().to_string()),
            ("mcts.width", network.shape().width().to_string()),
        ],
    }
}
