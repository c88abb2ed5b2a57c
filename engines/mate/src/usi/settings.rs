//! The options, under the names that KomoringHeights has for those that it shares.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::output::Output;
use crate::{Options, ScoreCalculation, ShogiRules};

const HASH_MB: RangeInclusive<u64> = 1..=Options::MAX_HASH_MB as u64;
const THREADS: RangeInclusive<u64> = 1..=Options::MAX_THREADS as u64;
const MULTI_PV: RangeInclusive<u64> = 1..=Options::MAX_MULTI_PV as u64;
const NODES: RangeInclusive<u64> = 0..=i64::MAX as u64;
const INTERVAL_MILLIS: RangeInclusive<u64> = 0..=1_000_000;

#[derive(Clone)]
pub(super) struct Settings {
    pub(super) options: Options,
    pub(super) rules: ShogiRules,
    pub(super) score: ScoreCalculation,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            options: Options::default(),
            rules: ShogiRules::default(),
            score: ScoreCalculation::Ponanza,
        }
    }
}

pub(super) fn declarations() -> impl Iterator<Item = String> {
    let Settings { options, rules, score } = Settings::default();
    let spin = |name, default: usize, range: RangeInclusive<u64>| {
        format!("{name} type spin default {default} min {} max {}", range.start(), range.end())
    };
    let lines = [
        spin("USI_Hash", options.hash_mb, HASH_MB),
        spin("Threads", options.threads, THREADS),
        spin("MultiPV", options.multi_pv, MULTI_PV),
        spin("NodesLimit", 0, NODES),
        spin(
            "PvInterval",
            options.interval.unwrap_or_default().as_millis() as usize,
            INTERVAL_MILLIS,
        ),
        format!("GenerateAllLegalMoves type check default {}", rules.all_legal_moves),
        format!("RootIsAndNodeIfChecked type check default {}", rules.checked_root_defends),
        format!(
            "ScoreCalculation type combo default {score:?} var None var Dn var MinusPn var Ponanza"
        ),
        format!(
            "PostSearchLevel type combo default {:?} var None var UpperBound var MinLength",
            options.post_search
        ),
        format!("SkipFutileDrops type check default {}", options.skip_futile_drops),
        "WriteDebugLog type string default <empty>".into(),
    ];
    lines.into_iter().map(|line| format!("option name {line}"))
}

impl Settings {
    /// `text` is what follows `setoption`. A bad value changes nothing.
    pub(super) fn set(&mut self, text: &str, output: &Output) -> Result<(), String> {
        let text = text.trim().strip_prefix("name").ok_or("setoption needs a name")?;
        let (name, value) = text.split_once(" value").unwrap_or((text, ""));
        let name = name.trim();
        let value = value.trim();
        self.assign(&name.to_ascii_lowercase(), value, output)
            .map_err(|why| format!("{name:.40?} is not set: {why}"))
    }

    fn assign(&mut self, name: &str, value: &str, output: &Output) -> Result<(), String> {
        let number = |range: RangeInclusive<u64>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("it must be from {} to {}", range.start(), range.end()))
        };
        let unless_zero = |range| number(range).map(|number| (number > 0).then_some(number));
        let truth = || value.to_ascii_lowercase().parse().map_err(|_| "it must be true or false");
        let Self { options, rules, score } = self;
        match name {
            "usi_hash" => options.hash_mb = number(HASH_MB)? as usize,
            "threads" => options.threads = number(THREADS)? as usize,
            "multipv" => options.multi_pv = number(MULTI_PV)? as usize,
            "nodeslimit" => options.nodes = unless_zero(NODES)?,
            "pvinterval" => {
                options.interval = unless_zero(INTERVAL_MILLIS)?.map(Duration::from_millis)
            }
            "generatealllegalmoves" => rules.all_legal_moves = truth()?,
            "rootisandnodeifchecked" => rules.checked_root_defends = truth()?,
            "skipfutiledrops" => options.skip_futile_drops = truth()?,
            "scorecalculation" => *score = value.parse()?,
            "postsearchlevel" => options.post_search = value.parse()?,
            "writedebuglog" => {
                output
                    .log_to(if value == "<empty>" { "" } else { value })
                    .map_err(|why| why.to_string())?;
            }
            // GUIs send it to every engine.
            "usi_ponder" => {}
            _ => return Err("there is no such option".into()),
        }
        Ok(())
    }
}
