//! The solver against brute force.

use std::collections::HashMap;

use pawl_games::Rng;
use pawl_games::chess::read_fen;
use pawl_games::shogi::Shogi;
use pawl_mate::{
    ChessProblem, Options, PostSearch, Problem, ShogiProblem, ShogiRules, Solution, Verdict, solve,
};

fn successors<P: Problem>(problem: &P) -> Vec<(P::Move, P)> {
    let mut all = Vec::new();
    problem.any_successor(false, |mv, after| {
        all.push((mv, after.clone()));
        false
    });
    all
}

/// It remembers only exact positions, and knows nothing of repetition.
#[derive(Default)]
struct BruteForce(HashMap<(u64, [u8; 8], u16), bool>);

impl BruteForce {
    fn mates<P: Problem>(&mut self, problem: &P, plies: u16) -> bool {
        if problem.is_mated() || plies == 0 {
            return problem.is_mated();
        }
        let key = (problem.key(), problem.hands()[0].0, plies);
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let children = successors(problem);
        let mut each = children.iter().map(|(_, after)| self.mates(after, plies - 1));
        let mates = match problem.is_attackers_turn() {
            true => each.any(|mates| mates),
            false => !children.is_empty() && each.all(|mates| mates),
        };
        self.0.insert(key, mates);
        mates
    }

    fn shortest<P: Problem>(&mut self, problem: &P, most: u16) -> Option<u16> {
        (0..=most).find(|&plies| self.mates(problem, plies))
    }
}

fn solved<P: Problem>(problem: &P, change: impl FnOnce(&mut Options)) -> Solution<P::Move> {
    let mut options = Options::default();
    options.hash_mb = 4;
    options.nodes = Some(100_000);
    change(&mut options);
    solve(problem, &options, &|| false, &mut |_| {})
}

/// Gives the verdict's kind: 0 for a mate, 1 for none, 2 for unknown.
fn compare<P: Problem>(
    problem: &P,
    horizon: u16,
    name: &str,
    change: impl FnOnce(&mut Options),
) -> usize {
    let mut brute = BruteForce::default();
    let shortest = brute.shortest(problem, horizon);
    let mate = match solved(problem, change).verdict {
        Verdict::Mate(mate) => mate,
        Verdict::NoMate => {
            assert_eq!(shortest, None, "{name}");
            return 1;
        }
        Verdict::Unknown => return 2,
    };
    assert!(mate.plies >= shortest.unwrap_or(horizon + 1), "{name}");
    assert!(!mate.is_shortest || shortest.is_none_or(|plies| plies == mate.plies), "{name}");
    let mut position = problem.clone();
    let mut left = mate.plies;
    for &mv in &mate.line {
        if mate.is_shortest && left <= horizon {
            assert_eq!(brute.shortest(&position, horizon), Some(left), "{name}");
        }
        position = successors(&position).into_iter().find(|(each, _)| *each == mv).expect(name).1;
        left -= 1;
    }
    assert!(position.is_mated() && (left == 0 || !mate.is_shortest), "{name}");
    0
}

/// Ranks of `files` squares, with `pieces` strewn over the `crowded` top right corner.
fn scattered(files: usize, crowded: usize, pieces: &[&str], rng: &mut Rng) -> String {
    let mut squares = vec![vec!["1"; files]; files];
    for (index, piece) in pieces.iter().enumerate().rev() {
        let reach = if index == 0 { 2 } else { crowded };
        squares[rng.below(reach)][files - 1 - rng.below(reach)] = piece;
    }
    let rank = |rank: &Vec<&str>| {
        (2..=9)
            .rev()
            .fold(rank.concat(), |text, gap| text.replace(&"1".repeat(gap), &gap.to_string()))
    };
    squares.iter().map(rank).collect::<Vec<_>>().join("/")
}

fn some<'a>(count: usize, from: &'a str, rng: &mut Rng) -> Vec<&'a str> {
    let all: Vec<_> = from.split(' ').collect();
    (0..count).map(|_| all[rng.below(all.len())]).collect()
}

fn random_tsume(rng: &mut Rng) -> (String, ShogiProblem) {
    loop {
        let pieces =
            [vec!["k"], some(3, "P L N S G B R +B +R +P", rng), some(2, "p l n s g b", rng)];
        let hands = [some(2, "P L N S G B R", rng), some(1 + rng.below(3), "p l n s g", rng)];
        let sfen =
            format!("{} b {}", scattered(9, 5, &pieces.concat(), rng), hands.concat().concat());
        if let Ok(shogi) = Shogi::from_sfen(&sfen) {
            return (sfen, ShogiProblem::new(shogi, ShogiRules::default()));
        }
    }
}

fn tsume(sfen: &str) -> ShogiProblem {
    ShogiProblem::new(Shogi::from_sfen(sfen).unwrap(), ShogiRules::default())
}

#[test]
fn tsume_problems_get_the_verdict_of_brute_force_with_any_table_and_threads() {
    let mut rng = Rng::new(1);
    let mut kinds = [0; 3];
    for round in 0..300 {
        let (sfen, problem) = random_tsume(&mut rng);
        kinds[compare(&problem, 7, &sfen, |options| {
            options.hash_mb = [0, 4][round % 2];
            options.threads = 1 + round / 2 % 2;
        })] += 1;
    }
    assert!(kinds[0] > 60 && kinds[1] > 15, "{kinds:?}");
}

#[test]
fn chess_problems_get_the_verdict_of_brute_force() {
    let mut rng = Rng::new(1);
    let mut kinds = [0; 3];
    while kinds.iter().sum::<usize>() < 150 {
        let pieces =
            [vec!["k", "K"], some(3, "P N B R Q", &mut rng), some(2, "p p n b r", &mut rng)];
        let fen = format!("{} w - -", scattered(8, 6, &pieces.concat(), &mut rng));
        if let Ok(board) = read_fen(&fen) {
            let problem = ChessProblem::new(board, rng.below(2) == 0);
            kinds[compare(&problem, 5, &fen, |_| {})] += 1;
        }
    }
    assert!(kinds[0] > 40 && kinds[1] > 15, "{kinds:?}");
}

#[test]
fn checks_only_has_every_check_of_chess() {
    for fen in [
        "5k2/8/8/8/8/8/8/4K2R w K -",
        "8/8/8/R2pP2k/8/8/8/4K3 w - d6",
        "8/2P1k3/8/8/4N3/8/8/K3R3 w - -",
    ] {
        let all = successors(&ChessProblem::new(read_fen(fen).unwrap(), false));
        let checks = all.iter().filter(|(_, after)| !after.board().checkers().is_empty());
        assert_eq!(
            successors(&ChessProblem::new(read_fen(fen).unwrap(), true)).len(),
            checks.count()
        );
    }
}

#[test]
fn a_line_is_walked_with_the_position_before_each_move() {
    let problem = ChessProblem::new(read_fen("k7/8/2K5/8/8/8/8/7R w - - 0 1").unwrap(), false);
    let line = ["c6b6", "a8b8"].map(|mv| mv.parse().unwrap());
    let steps: Vec<_> =
        problem.along(&line).map(|(before, mv)| format!("{} {mv}", before.board())).collect();
    assert_eq!(steps, ["k7/8/2K5/8/8/8/8/7R w - - 0 1 c6b6", "k7/8/1K6/8/8/8/8/7R b - - 1 1 a8b8"]);
}

#[test]
fn endless_checks_are_no_mate() {
    let problem = tsume("4k4/9/9/9/9/9/9/9/+R8 b -");
    assert_eq!(
        solved(&problem, |options| options.nodes = Some(20_000_000)).verdict,
        Verdict::NoMate
    );
    let problem = ChessProblem::new(read_fen("7k/8/8/8/8/8/8/KR6 w - -").unwrap(), true);
    assert_eq!(
        solved(&problem, |options| options.nodes = Some(20_000_000)).verdict,
        Verdict::NoMate
    );
}

#[test]
fn a_dropped_pawn_may_not_mate_and_futile_drops_count() {
    let length = |sfen| match solved(&tsume(sfen), |options| options.plies = Some(3)).verdict {
        Verdict::Mate(mate) => Some(mate.plies),
        _ => None,
    };
    assert_eq!(length("7nk/9/7G1/9/9/9/9/9/9 b L"), Some(1));
    assert_ne!(length("7nk/9/7G1/9/9/9/9/9/9 b P"), Some(1));
    assert_eq!(length("8k/9/8K/9/9/9/9/9/R8 b -"), Some(1));
    assert_ne!(length("8k/9/8K/9/9/9/9/9/R8 b g"), Some(1));
}

#[test]
fn the_owner_of_the_only_king_defends() {
    let Verdict::Mate(mate) = solved(&tsume("4k4/4P4/4G4/9/9/9/9/9/9 w G"), |_| {}).verdict else {
        panic!()
    };
    assert_eq!(mate.plies, 2);
}

#[test]
fn other_first_moves_are_judged_after_the_best_and_do_not_change_it() {
    let problem = ChessProblem::new(read_fen("7k/8/6K1/8/8/8/8/RR6 w - -").unwrap(), true);
    let alone = solved(&problem, |_| {});
    let with_others = solved(&problem, |options| options.multi_pv = 9);
    assert_eq!(alone.verdict, with_others.verdict);
    assert_eq!(with_others.others.len(), 2);
    assert!(matches!(&with_others.others[0].1, Verdict::Mate(mate) if mate.plies == 1));
}

#[test]
fn an_upper_bound_comes_with_a_line_of_its_length() {
    let mut rng = Rng::new(2);
    let mut mates = 0;
    for _ in 0..300 {
        let (sfen, problem) = random_tsume(&mut rng);
        let solution = solved(&problem, |options| options.post_search = PostSearch::UpperBound);
        if let (Verdict::Mate(mate), ..100_000) = (solution.verdict, solution.nodes) {
            assert_eq!(mate.line.len(), usize::from(mate.plies), "{sfen}");
            mates += 1;
        }
    }
    assert!(mates > 60);
}
