//! The tests of the queue as text.

use std::fmt;

use pawl_numbers::{clock, counted, elo, thousands};
use pawl_proto::v1::{Test, TestKind, TestPlayer, TestRating, TestSpec, TestState, TestWorker};
use pawl_rating::Pentanomial;
use pawl_rating::spsa::write_parameters;

use crate::bars::Progress;
use crate::summary::MatchSummary;
use crate::table::table;

const NONE: &str = "-";

/// What `pawl test show` prints.
pub struct TestText<'t>(pub &'t Test);

/// What `pawl test list` prints.
pub fn test_list(tests: &[Test]) -> String {
    if tests.is_empty() {
        return "There are no tests; `pawl test add` adds one.".into();
    }
    let cells = |test: &Test| {
        let note = spec(test).note;
        [test.id.to_string(), state(test), test.title.clone(), standing(test), note]
    };
    table(["id", "state", "test", "result", "note"], tests.iter().map(cells))
}

/// A function that shows each state of a test on a progress bar of its own.
pub fn test_bar() -> impl FnMut(&Test) {
    let mut show = Progress::callback();
    move |test: &Test| {
        let (share, text) = test_progress(test);
        show(share, text);
    }
}

/// How near `test` is to its end, from 0 to 1, and how it stands.
pub(crate) fn test_progress(test: &Test) -> (f64, String) {
    let spec = spec(test);
    let share = match spec.sprt {
        Some(_) => MatchSummary::progress(&spec.rule(), &result(&test.pentanomial)).0,
        None => test.pairs as f64 / all_pairs(&spec) as f64,
    };
    (test.share_generated().unwrap_or(share), standing(test))
}

/// A test on one line of a run's status.
pub(crate) fn test_line(test: &Test) -> String {
    format!("{}, {}: {}; {}", test.id, test.title, state(test), standing(test))
}

fn state(test: &Test) -> String {
    let name = test.state().as_str_name().trim_start_matches("TEST_STATE_").to_lowercase();
    test.verdict.clone().unwrap_or(name)
}

/// Its result so far, and what it waits for.
fn standing(test: &Test) -> String {
    let spec = spec(test);
    let made = test.generated.unwrap_or_default();
    let mut parts = vec![match (spec.datagen, spec.sprt) {
        (Some(asked), _) if asked.games > 0 => {
            format!("{} of {}", thousands(made.games), counted(asked.games, "game"))
        }
        (Some(asked), _) => {
            format!("{} of {}", thousands(made.positions), counted(asked.positions, "position"))
        }
        (None, Some(_)) => counted(test.pairs, "pair"),
        (None, None) => {
            format!("{} of {}", thousands(test.pairs), counted(all_pairs(&spec), "pair"))
        }
    }];
    parts
        .extend(test.elo.zip(test.margin).map(|(it, margin)| format!("{it:+.1} ±{margin:.1} Elo")));
    parts.extend(test.llr.filter(|_| test.pairs > 0).map(|llr| format!("LLR {llr:.2}")));
    parts.extend(test.seconds_left.map(|seconds| format!("about {} left", clock(seconds))));
    if !test.flagged.is_empty() {
        parts.push(format!("{} flagged", counted(test.flagged.len() as u64, "worker")));
    }
    let waits = test.reason.as_ref().filter(|_| test.is_open());
    parts
        .extend(waits.and_then(|why| why.lines().next()).map(|why| format!("waits because {why}")));
    parts.join(", ")
}

impl fmt::Display for TestText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let test = self.0;
        let spec = spec(test);
        writeln!(f, "Test   {}: {}", test.id, test.title)?;
        if !spec.note.is_empty() {
            writeln!(f, "Note   {}", spec.note)?;
        }
        writeln!(f, "State  {}; {}", state(test), standing(test))?;
        if let Some(why) = test.reason.as_ref().filter(|why| !test.is_open() || why.contains('\n'))
        {
            writeln!(f, "Cause  {}", why.replace('\n', "\n       "))?;
        }
        for (label, player) in TestPlayer::labels(&spec.players).iter().zip(&spec.players) {
            writeln!(f, "Player {label}: {}", describe_player(player))?;
        }
        writeln!(f, "Games  {}", describe_games(test, &spec))?;
        writeln!(f, "Queue  {}", describe_place(test, &spec))?;
        if test.elo.is_some() {
            write!(f, "{}", MatchSummary::of(result(&test.pentanomial), &spec.rule()))?;
        }
        if !test.ratings.is_empty() {
            write!(
                f,
                "\n{}",
                table(["player", "rating", "score", "pairs"], test.ratings.iter().map(rating))
            )?;
        }
        write_workers(f, test)?;
        if spec.kind() == TestKind::Tune {
            write!(f, "\n{}", write_parameters(&spec.parameters()))?;
        }
        Ok(())
    }
}

fn describe_player(player: &TestPlayer) -> String {
    let mut parts = Vec::new();
    parts.extend(player.commit.as_ref().map(|it| format!("commit {it:.12} ({})", player.subject)));
    parts.extend(player.bench.map(|bench| format!("bench {bench}")));
    if !player.identity.is_empty() {
        parts.push(format!("{} ({:.12})", player.identity, player.fingerprint));
    }
    match (player.net.as_str(), player.net_name.as_str()) {
        ("", _) => {}
        (id, "") => parts.push(format!("net {id:.12}")),
        (id, name) => parts.push(format!("net {name} ({id:.12})")),
    }
    parts.extend(player.options.iter().map(|(name, value)| format!("{name}={value}")));
    parts.push(match player.nodes {
        0 => player.time_control.clone(),
        nodes => format!("{} a move", counted(nodes, "node")),
    });
    parts.join(", ")
}

fn describe_games(test: &Test, spec: &TestSpec) -> String {
    let mut parts = vec![match (spec.book.as_str(), spec.book_name.as_str()) {
        _ if spec.datagen.is_some_and(|asked| asked.genfens) => {
            "the engine's own openings".to_owned()
        }
        ("", _) => "random openings".to_owned(),
        (id, "") => format!("the run's book ({id:.12})"),
        (id, name) => format!("book {name} ({id:.12})"),
    }];
    parts.push(format!("seed {}", spec.seed()));
    let optional = [
        (u64::from(spec.win_score()), "a win at {} centipawns"),
        (spec.draw_plies().into(), "a draw after {} level plies"),
        (spec.syzygy_pieces.into(), "Syzygy at {} pieces"),
        (spec.time_margin_millis.into(), "a time margin of {} ms"),
        (if has_scaled_clocks(spec) { spec.reference_nps } else { 0 }, "clocks scaled to {} nps"),
        (test.time_losses, "{} out of time"),
        (test.crashes, "{} forfeited otherwise"),
    ];
    let given = optional.into_iter().filter(|&(number, _)| number > 0);
    parts.extend(given.map(|(number, text)| text.replace("{}", &thousands(number))));
    parts.join(", ")
}

fn describe_place(test: &Test, spec: &TestSpec) -> String {
    let mut parts = vec![format!("priority {}", spec.priority), format!("share {}", spec.share)];
    parts.extend(test.follows.map(|id| format!("follows test {id}")));
    match test.next {
        Some(id) => parts.push(format!("test {id} follows at {}", spec.then_time_control)),
        None if test.state() != TestState::Finished && !spec.then_time_control.is_empty() => {
            parts.push(format!("a test at {} follows if it passes", spec.then_time_control));
        }
        None => {}
    }
    parts.join(", ")
}

fn rating(rated: &TestRating) -> [String; 4] {
    let margin =
        if rated.anchor { "(anchor)".to_owned() } else { format!("±{:.0}", rated.margin) };
    [
        rated.name.clone(),
        format!("{:.0} {margin}", rated.rating),
        format!("{:.1}%", 100.0 * rated.score),
        thousands(rated.pairs),
    ]
}

fn write_workers(f: &mut fmt::Formatter<'_>, test: &Test) -> fmt::Result {
    let has_clocks = spec(test).players.iter().any(|player| player.nodes == 0);
    let cells = |worker: &TestWorker| {
        let fault = worker.fault.as_deref().and_then(|fault| fault.split("; its output").next());
        let remark = worker.dropped.then_some("dropped").or(worker.flag.as_deref()).or(fault);
        [
            worker.name.clone(),
            thousands(
                worker.generated.map_or(result(&worker.pentanomial).pairs(), |made| made.games),
            ),
            worker.elo.zip(worker.margin).map_or(NONE.into(), |(it, margin)| elo(it, margin)),
            worker.time_losses.to_string(),
            worker.crashes.to_string(),
            if has_clocks { format!("{}%", worker.clock_percent) } else { NONE.into() },
            remark.unwrap_or_default().to_owned(),
        ]
    };
    if !test.workers.is_empty() {
        let unit = if test.generated.is_some() { "games" } else { "pairs" };
        let titles = ["worker", unit, "Elo", "out of time", "crashes", "clock", ""];
        write!(f, "\n{}", table(titles, test.workers.iter().map(cells)))?;
    }
    match test.flagged.first() {
        Some(name) => writeln!(f, "`pawl test drop {} {name}` drops a worker's pairs.", test.id),
        None => Ok(()),
    }
}

fn has_scaled_clocks(spec: &TestSpec) -> bool {
    !spec.unscaled_clocks && spec.players.iter().any(|player| player.nodes == 0)
}

fn all_pairs(spec: &TestSpec) -> u64 {
    u64::from(spec.max_pairs) * spec.pairings().len() as u64
}

fn spec(test: &Test) -> TestSpec {
    test.spec.clone().unwrap_or_default()
}

fn result(counts: &[u32]) -> Pentanomial {
    Pentanomial(counts.try_into().unwrap_or_default())
}
