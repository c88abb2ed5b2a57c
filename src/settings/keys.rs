//! Every setting's name, and the values that it may have.

use std::ops::RangeInclusive;

use pawl_arena::TimeControl;
use pawl_coordinator::policy::NONE;
use pawl_mcts::net::Shape;
use pawl_nnue::Shape as NnueShape;
use pawl_proto::FileId;
use toml::Value;

use self::Kind::{Clock, Count, Engine, File, KingBuckets, Number, Switch, Word};
use crate::engines::{NAME_RULE, checked_name};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Word(&'static [&'static str]),
    /// A whole number, from the first to the second.
    Count(i64, i64),
    Number(f64, f64),
    /// One of these words, a path, or the hash of a file that the run keeps.
    File(&'static [&'static str]),
    Engine,
    Clock,
    /// True or false.
    Switch,
    KingBuckets,
}

const NODES: Kind = Count(1, 100_000_000);
const PAIRS: Kind = Count(1, 5000);
const POSITIONS: Kind = Count(1000, 50_000_000);
const EPOCHS: Kind = Count(1, 200);
const BATCH: Kind = Count(16, 1 << 20);
const ELO: Kind = Number(-1000.0, 1000.0);
const ERROR_RATE: Kind = Number(0.0001, 0.49);
const GROWTH: Kind = Number(1.0, 10.0);
const MEGABYTES: Kind = Count(0, 1_000_000_000_000);
const SHARE: Kind = Number(0.0, 1.0);
const NET_RATE: Kind = Number(0.000_001, 1.0);
const THRESHOLD: Kind = Count(0, 10_000_000_000);

const fn within(range: &RangeInclusive<i64>) -> Kind {
    Count(*range.start(), *range.end())
}

pub(super) const KEYS: &[(&str, Kind)] = &[
    ("game", Word(&["chess", "janggi"])),
    ("start", File(&["zero", "classical", "builtin"])),
    ("book", File(&[NONE])),
    ("learner", Word(&["auto", "texel", "nnue", "mcts"])),
    ("seed", Count(0, i64::MAX)),
    ("buffer.positions", POSITIONS),
    ("buffer.stale_elo", Number(1.0, 10_000.0)),
    ("selfplay.nodes", NODES),
    ("selfplay.warm_up_positions", THRESHOLD),
    ("selfplay.growth_positions", THRESHOLD),
    ("games.hard_nodes_factor", Count(1, 1000)),
    ("games.table_kib", Count(16, 1 << 20)),
    ("games.max_plies", Count(20, 2000)),
    ("games.win_score", Count(0, 30_000)),
    ("games.draw_plies", Count(0, 2000)),
    ("gates.nodes", NODES),
    ("gates.selection_pairs", PAIRS),
    ("gates.elo0", ELO),
    ("gates.elo1", ELO),
    ("gates.alpha", ERROR_RATE),
    ("gates.beta", ERROR_RATE),
    ("gates.min_pairs", PAIRS),
    ("gates.max_pairs", PAIRS),
    ("gates.growth_positions", THRESHOLD),
    ("rating.nodes", NODES),
    ("rating.pairs", PAIRS),
    ("outside.engine", Engine),
    ("outside.others", Word(&["play", "wait"])),
    ("outside.anchor", Engine),
    ("outside.anchor_nodes", NODES),
    ("outside.anchor_clock", Clock),
    ("outside.anchor_elo", Number(0.0, 10_000.0)),
    ("plateau.data_growth", GROWTH),
    ("plateau.patience", Count(1, 1000)),
    ("plateau.nodes_growth", GROWTH),
    ("plateau.max_nodes", NODES),
    ("jobs.seconds", Number(0.1, 600.0)),
    ("jobs.lease_seconds", Number(2.0, 3600.0)),
    ("jobs.match_share", Number(0.01, 0.75)),
    ("audit.share", SHARE),
    ("audit.newcomer_share", SHARE),
    ("audit.probation", Count(0, 1_000_000)),
    ("audit.promotion_pairs", Count(0, 1_000_000)),
    ("disk.archive_mb", MEGABYTES),
    ("disk.min_free_mb", MEGABYTES),
    ("texel.first_positions", POSITIONS),
    ("texel.fresh_positions", POSITIONS),
    ("texel.window", Count(1000, 5_000_000)),
    ("texel.epochs", EPOCHS),
    ("texel.batch", BATCH),
    ("texel.learning_rate", Number(0.001, 100.0)),
    ("texel.result_weight", SHARE),
    ("texel.outlook_weight", SHARE),
    ("texel.pull", Number(0.0, 1_000_000.0)),
    ("nnue.first_positions", POSITIONS),
    ("nnue.fresh_positions", POSITIONS),
    ("nnue.width", Count(32, 2048)),
    ("nnue.mirrored", Switch),
    ("nnue.king_buckets", KingBuckets),
    ("nnue.output_buckets", within(&NnueShape::OUTPUT_BUCKETS)),
    ("nnue.activation", Word(&["screlu", "crelu"])),
    ("nnue.qa", within(&NnueShape::QUANTISATIONS)),
    ("nnue.qb", within(&NnueShape::QUANTISATIONS)),
    ("nnue.scale", within(&NnueShape::SCALES)),
    ("nnue.grow", Switch),
    ("nnue.epochs", EPOCHS),
    ("nnue.batch", BATCH),
    ("nnue.learning_rate", NET_RATE),
    ("nnue.lr_schedule", Word(&["cosine", "linear", "exponential", "step", "constant"])),
    ("nnue.final_lr_share", Number(0.000_001, 1.0)),
    ("nnue.warmup_steps", Count(0, 1_000_000)),
    ("nnue.settle_steps", Count(1, 1_000_000_000)),
    ("nnue.weight_decay", Number(0.0, 10.0)),
    ("nnue.result_weight", SHARE),
    ("nnue.outlook_weight", SHARE),
    ("nnue.calibrate", Switch),
    ("nnue.wdl_schedule", Word(&["constant", "linear", "cosine"])),
    ("nnue.final_result_weight", SHARE),
    ("nnue.pretrain_positions", Count(0, 50_000_000)),
    ("nnue.pretrain_epochs", EPOCHS),
    ("nnue.pretrain_learning_rate", NET_RATE),
    ("nnue.rehearsal_positions", Count(0, 1_000_000_000)),
    ("nnue.rehearsal_growth", Number(0.0, 10.0)),
    ("nnue.rehearsal_epochs", EPOCHS),
    ("nnue.archive_share", Number(0.01, 1.0)),
    ("mcts.first_positions", POSITIONS),
    ("mcts.fresh_positions", POSITIONS),
    ("mcts.trunk", Word(&["residual", "plain"])),
    ("mcts.head", Word(&["moves", "squares"])),
    ("mcts.blocks", Count(1, Shape::MAX_BLOCKS as i64)),
    ("mcts.width", Count(16, Shape::MAX_WIDTH as i64)),
    ("mcts.record_epochs", Count(0, 200)),
    ("mcts.window", POSITIONS),
    ("mcts.epochs", EPOCHS),
    ("mcts.minutes", Number(0.01, 9.0)),
    ("mcts.batch", Count(16, 16_384)),
    ("mcts.learning_rate", NET_RATE),
    ("mcts.weight_decay", Number(0.0, 10.0)),
    ("mcts.value_weight", Number(0.0, 100.0)),
    ("mcts.result_weight", SHARE),
    ("mcts.outlook_weight", SHARE),
];

/// A value that its key may have.
#[derive(Debug, Clone)]
pub(super) struct Choice {
    pub(super) key: &'static str,
    pub(super) value: Value,
    /// Whether the value is a path, whose file has yet to be read.
    pub(super) is_path: bool,
}

impl Choice {
    /// Reads a name and a value as people type them.
    pub(super) fn read(name: &str, text: &str) -> Result<Self, String> {
        let (key, kind) = find(name).ok_or_else(|| no_such_setting(name))?;
        let typed = text.trim().trim_matches(['"', '\'']);
        let text = typed.to_ascii_lowercase();
        let value = match kind {
            File(words) if words.contains(&text.as_str()) || text.parse::<FileId>().is_ok() => {
                Some(text.clone().into())
            }
            File(_) if !text.is_empty() => {
                return Ok(Self { key, value: typed.into(), is_path: true });
            }
            File(_) => None,
            Engine | Clock if text == NONE => Some(NONE.into()),
            Engine => checked_name(&text).ok().map(Value::from),
            Clock => text.parse::<TimeControl>().ok().map(|clock| clock.to_string().into()),
            Switch => match text.as_str() {
                "true" | "yes" | "on" | "1" => Some(true.into()),
                "false" | "no" | "off" | "0" => Some(false.into()),
                _ => None,
            },
            KingBuckets => {
                let buckets: pawl_nnue::KingBuckets =
                    text.parse().map_err(|why| format!("nnue.{why}"))?;
                Value::try_from(buckets).ok()
            }
            Word(words) => words.contains(&text.as_str()).then(|| text.clone().into()),
            Count(least, most) => {
                count(&text).filter(|n| (least..=most).contains(n)).map(Value::from)
            }
            Number(least, most) => {
                text.parse().ok().filter(|n| (least..=most).contains(n)).map(Value::Float)
            }
        };
        value
            .map(|value| Self { key, value, is_path: false })
            .ok_or_else(|| format!("{key} is {kind}, not {text:.60?}"))
    }
}

pub(crate) fn no_such_setting(name: &str) -> String {
    let guess = nearest(name).map_or(String::new(), |key| format!("did you mean {key}? "));
    format!("there is no setting {name:.60?}; {guess}`pawl config` lists them")
}

/// The key that `name` spells in any case, with `.`, `_` or `-` between its words.
pub(super) fn find(name: &str) -> Option<(&'static str, Kind)> {
    KEYS.iter().copied().find(|(key, _)| spelling(key) == spelling(name))
}

/// The key that `name` may be a slip for.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    const MAX_SLIPS: usize = 2;
    let name = spelling(name);
    let keys = || KEYS.iter().map(|&(key, _)| key);
    let slips = |key: &&str| strsim::damerau_levenshtein(&spelling(key), &name);
    let misspelt = keys().min_by_key(slips).filter(|key| slips(key) <= MAX_SLIPS);
    misspelt.or_else(|| keys().find(|key| spelling(key).ends_with(&format!("_{name}"))))
}

fn spelling(name: &str) -> String {
    let words = name.trim().split(['.', '_', '-']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").chars().take(100).collect::<String>().to_ascii_lowercase()
}

/// A flag's number of positions.
pub(crate) fn positions(text: &str) -> Result<usize, &'static str> {
    let count = count(&text.trim().to_ascii_lowercase())
        .filter(|count| (1000..=1_000_000_000).contains(count));
    count
        .map(|count| count as usize)
        .ok_or("expected from 1,000 to a billion positions, such as 4m")
}

/// `2000000`, `2,000,000`, `2_000_000`, `2e6`, `2000k` or `2m`.
fn count(text: &str) -> Option<i64> {
    let mut groups = text.split([',', '_']).skip(1);
    if groups.any(|group| group.trim_end_matches(['k', 'm']).len() != 3) {
        return None;
    }
    let digits = text.replace([',', '_'], "");
    let scaled = || {
        let number: f64 = digits.replace('k', "e3").replace('m', "e6").parse().ok()?;
        (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
    };
    digits.parse().ok().or_else(scaled)
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Word(words) => write!(f, "one of {}", words.join(", ")),
            File(words) => write!(f, "{} or a file", words.join(", ")),
            Engine => write!(f, "{NONE} or the name of an engine, which is {NAME_RULE}"),
            Clock => write!(f, "{NONE} or a time control such as 10+0.1"),
            Switch => f.write_str("true or false"),
            KingBuckets => f.write_str(pawl_nnue::KingBuckets::RULE),
            Count(least, most) => write!(f, "a whole number from {least} to {most}"),
            Number(least, most) => write!(f, "a number from {least} to {most}"),
        }
    }
}
