//! Checking a test before it joins the queue. What only a worker can know, such as whether an engine
//! has an option, ends the test once that worker tries it.

use pawl_games::GameKind;
use pawl_numbers::thousands;
use pawl_proto::v1::{TestKind, TestPlayer, TestSpec};
use pawl_rating::spsa::Parameter;

use super::one_line;

const MAX_PLAYERS: usize = 32;
const MAX_PARAMETERS: usize = 1000;
const MAX_OPTIONS: usize = 1000;
const MAX_NODES: u64 = 10_000_000_000;
const MAX_SHARE: u32 = 100_000;
const MAX_RATING: f64 = 10_000.0;
const MAX_NOTE_CHARS: usize = 1000;
const MAX_WORD_CHARS: usize = 200;
const SYZYGY_PIECES: std::ops::RangeInclusive<u32> = 3..=7;
/// Scripts in JavaScript cannot read a larger number.
const MAX_SEED: u64 = 1 << 53;

/// The spec with its names made fit to show, or what is wrong with it.
pub(super) fn checked(mut spec: TestSpec, game: GameKind) -> Result<TestSpec, String> {
    if spec.kind() == TestKind::Unspecified {
        spec.set_kind(TestKind::Match);
    }
    spec.book_name = one_line(&spec.book_name);
    for player in &mut spec.players {
        check_player(player).map_err(|why| format!("{:.80}: {why}", one_line(&player.name)))?;
        for text in [&mut player.name, &mut player.net_name, &mut player.subject] {
            *text = one_line(text);
        }
    }
    check_kind(&spec)?;
    check_rule(&spec)?;
    check_note(&spec.note)?;
    check_share(spec.share.max(1))?;
    let has_genfens = spec.datagen.is_some_and(|it| it.genfens);
    let has_chess960 = spec.datagen.is_some_and(|it| it.chess960_share + it.dfrc_share > 0.0);
    let needs_chess =
        has_genfens || has_chess960 || !spec.book.is_empty() || spec.syzygy_pieces > 0;
    if needs_chess && game != GameKind::Chess {
        Err(format!(
            "genfens, books, Chess960 and tablebases are for chess, and the run is of {game}"
        ))
    } else if spec.syzygy_pieces > 0 && !SYZYGY_PIECES.contains(&spec.syzygy_pieces) {
        Err("Syzygy tables have from 3 to 7 pieces".into())
    } else if spec.seed() > MAX_SEED {
        Err(format!("a seed is at most {MAX_SEED}"))
    } else {
        Ok(spec)
    }
}

pub(super) fn check_share(share: u32) -> Result<(), String> {
    let is_sound = (1..=MAX_SHARE).contains(&share);
    is_sound.then_some(()).ok_or(format!("a share is from 1 to {}", thousands(MAX_SHARE.into())))
}

pub(super) fn check_note(note: &str) -> Result<(), String> {
    let is_sound = note.chars().count() <= MAX_NOTE_CHARS && !note.contains(char::is_control);
    is_sound
        .then_some(())
        .ok_or(format!("a note is one line of at most {MAX_NOTE_CHARS} characters"))
}

pub(super) fn is_commit(text: &str) -> bool {
    [40, 64].contains(&text.len()) && text.chars().all(|c| c.is_ascii_hexdigit())
}

fn check_kind(spec: &TestSpec) -> Result<(), String> {
    let players = spec.players.len();
    match spec.kind() {
        kind if (kind == TestKind::Datagen) != spec.datagen.is_some() => {
            Err("data generation, and no other test, says how much data it is to make".into())
        }
        TestKind::Tune => check_tune(spec),
        _ if !spec.params.is_empty() => Err("only a tune has parameters".into()),
        TestKind::Datagen => check_datagen(spec),
        TestKind::Match if players != 2 => Err("a match has two players".into()),
        _ if !(2..=MAX_PLAYERS).contains(&players) => {
            Err(format!("a gauntlet or a round robin has from 2 to {MAX_PLAYERS} players"))
        }
        _ => Ok(()),
    }
}

fn check_datagen(spec: &TestSpec) -> Result<(), String> {
    let datagen = spec.datagen.unwrap_or_default();
    match &spec.players[..] {
        [player] if datagen.genfens && player.engine.is_empty() => {
            Err("only an outside engine has genfens".into())
        }
        [_] => datagen.check(),
        _ => Err("data generation has one player".into()),
    }
}

fn check_tune(spec: &TestSpec) -> Result<(), String> {
    let [player] = &spec.players[..] else { return Err("a tune has one player".into()) };
    if player.engine.is_empty() {
        return Err("a tune sets UCI options, so its player is uci:NAME or git:NAME@REF".into());
    } else if !(1..=MAX_PARAMETERS).contains(&spec.params.len()) {
        return Err(format!("a tune has from 1 to {MAX_PARAMETERS} parameters"));
    }
    let mut names: Vec<_> = player.options.keys().map(|name| name.to_lowercase()).collect();
    for tuned in &spec.params {
        check_word(&tuned.name)?;
        Parameter { value: tuned.start, ..tuned.into() }.check()?;
        if names.contains(&tuned.name.to_lowercase()) {
            return Err(format!(
                "{} is given twice among the parameters and the options",
                tuned.name
            ));
        }
        names.push(tuned.name.to_lowercase());
    }
    Ok(())
}

fn check_rule(spec: &TestSpec) -> Result<(), String> {
    spec.rule().check()?;
    TestSpec { sprt: spec.then_sprt, ..TestSpec::default() }.rule().check()?;
    check_word(&spec.then_time_control)?;
    if !(1..=TestSpec::MAX_PAIRS).contains(&spec.max_pairs) {
        Err(format!("a test has from 1 to {} pairs", thousands(TestSpec::MAX_PAIRS.into())))
    } else if spec.sprt.is_some() && spec.kind() != TestKind::Match {
        Err("only a match can have an SPRT".into())
    } else if spec.sprt.is_none() && !spec.then_time_control.is_empty() {
        Err("a second test follows only an SPRT that passes, and this test has none".into())
    } else if spec.then_sprt.is_some() && spec.then_time_control.is_empty() {
        Err("the second test has bounds, and needs a time control too".into())
    } else {
        Ok(())
    }
}

fn check_player(player: &TestPlayer) -> Result<(), String> {
    let options = player.options.iter().flat_map(|(name, value)| [name, value]);
    let words = [
        &player.engine,
        &player.git_ref,
        &player.time_control,
        &player.fingerprint,
        &player.identity,
    ];
    words.into_iter().chain(options).try_for_each(|word| check_word(word))?;
    let is_pawls = player.engine.is_empty();
    let fault = if is_pawls && (player.net.is_empty() || player.is_from_git()) {
        "a player needs a net or an engine".to_owned()
    } else if is_pawls && !player.options.is_empty() {
        "UCI options are for uci: and git: players".to_owned()
    } else if player.options.len() > MAX_OPTIONS {
        format!("a player has at most {MAX_OPTIONS} options")
    } else if (player.nodes > 0) != player.time_control.is_empty() {
        "a player has either nodes or a time control".to_owned()
    } else if player.nodes > MAX_NODES {
        format!("a move has at most {} nodes", thousands(MAX_NODES))
    } else if player.rating.is_some_and(|rating| !(-MAX_RATING..=MAX_RATING).contains(&rating)) {
        format!("a rating is within ±{MAX_RATING}")
    } else if player.commit.as_deref().is_some_and(|commit| !is_commit(commit)) {
        "its commit is not a full hash".to_owned()
    } else {
        return Ok(());
    };
    Err(fault)
}

fn check_word(word: &str) -> Result<(), String> {
    let is_sound = word.chars().count() <= MAX_WORD_CHARS && !word.contains(char::is_control);
    let why = || format!("{word:.40?} is not one line of at most {MAX_WORD_CHARS} characters");
    is_sound.then_some(()).ok_or_else(why)
}
