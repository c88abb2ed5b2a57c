//! Futile drops and other solutions, which composers care about.

use pawl_games::chess::read_fen;
use pawl_games::shogi::{Shogi, write_move};
use pawl_mate::{
    ChessProblem, Options, Problem, ShogiProblem, ShogiRules, Solution, Verdict, solve,
};

fn solved<P: Problem>(problem: &P, change: impl FnOnce(&mut Options)) -> Solution<P::Move> {
    let mut options = Options::default();
    options.hash_mb = 16;
    options.nodes = Some(2_000_000);
    change(&mut options);
    solve(problem, &options, &|| false, &mut |_| {})
}

fn shogi(sfen: &str) -> ShogiProblem {
    ShogiProblem::new(Shogi::from_sfen(sfen).unwrap(), ShogiRules::default())
}

/// The mate's plies if every drop counts, and if futile ones do not.
fn lengths(sfen: &str) -> [usize; 2] {
    [false, true].map(|skips| {
        match solved(&shogi(sfen), |options| options.skip_futile_drops = skips).verdict {
            Verdict::Mate(mate) if mate.is_shortest => {
                assert_eq!(usize::from(mate.plies), mate.line.len());
                mate.line.len()
            }
            other => panic!("{sfen}: {other:?}"),
        }
    })
}

#[test]
fn drops_that_are_only_taken_do_not_count() {
    // The rook checks from 9a, and takes whatever comes between. The knight guards it on 2a.
    assert_eq!(lengths("8k/7pp/6N2/9/9/9/9/9/R8 b 2g 1"), [5, 1]);
}

#[test]
fn a_drop_counts_if_the_mate_needs_the_piece() {
    // R-9a+ G*2a +Rx2a Kx2a G*2b mates with the gold that was interposed.
    assert_eq!(lengths("8k/9/7G1/6S1P/9/9/9/9/R8 b g 1"), [5, 5]);
}

#[test]
fn other_solutions_are_found_at_any_move() {
    let problem = shogi("7l1/8k/9/8P/9/9/9/9/9 b R2G 1");
    let solution = solved(&problem, |options| options.other_solutions = true);
    let Verdict::Mate(mate) = &solution.verdict else { panic!() };
    let mut plies = Vec::new();
    for other in &solution.other_solutions {
        let Verdict::Mate(its) = &other.verdict else { continue };
        assert!(its.line[0] == other.mv && other.mv != mate.line[other.ply]);
        let line = [&mate.line[..other.ply], &its.line].concat();
        let end = line.iter().fold(problem.clone(), |problem, &mv| problem.after(mv));
        assert!(end.is_mated(), "{:?}", line.into_iter().map(write_move).collect::<Vec<_>>());
        plies.push(other.ply);
    }
    assert!(plies.contains(&2), "{plies:?}");

    let sound =
        solved(&shogi("4k4/9/4P4/9/9/9/9/9/9 b G 1"), |options| options.other_solutions = true);
    assert!(sound.other_solutions.is_empty());
}

#[test]
fn in_chess_only_a_mate_that_is_as_quick_is_another_solution() {
    let problem = ChessProblem::new(read_fen("7k/8/6K1/8/8/8/8/RR6 w").unwrap(), false);
    let solution = solved(&problem, |options| options.other_solutions = true);
    let [other] = &solution.other_solutions[..] else { panic!("{solution:?}") };
    assert!(["a1a8", "b1b8"].contains(&&*other.mv.to_string()));
}
