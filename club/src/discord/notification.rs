//! The notifications about a game between two people.

use cozy_chess::{Board, Square};
use pawl_games::chess::{numbered, write_move};
use pawl_games::{Outcome, Side};

use crate::game::{Action, StoredGame};
use crate::line::Verdict;

pub(crate) struct Notification {
    /// The message, in Discord's Markdown.
    pub(super) text: String,
    pub(super) board: Board,
    pub(super) moved: Vec<Square>,
}

impl Notification {
    pub(crate) fn of_start(game: &StoredGame) -> Self {
        let [white, black] = [Side::First, Side::Second].map(|side| name(game, side));
        Self::new(game, format!("{white} has White in a new game against {black}."))
    }

    /// The notification that `side` has just done `action`, if that is worth one.
    pub(crate) fn of_action(game: &StoredGame, side: Side, action: &Action) -> Option<Self> {
        if game.is_lost_on_time() {
            let late = name(game, game.session.game().board().side_to_move().into());
            return Some(Self::new(game, format!("{late} ran out of time.")));
        }
        let event = match action {
            Action::Move { .. } => {
                let (before, mv) = game.session.moves().next_back()?;
                format!("played {}", numbered(before.board(), [mv]))
            }
            Action::TakeBack => "took a move back".to_owned(),
            Action::Resign => "resigned".to_owned(),
            Action::OfferDraw if !game.is_over() => "offers a draw".to_owned(),
            Action::OfferDraw | Action::AcceptDraw => "accepted a draw".to_owned(),
            Action::DeclineDraw | Action::CheckClock => return None,
        };
        Some(Self::new(game, format!("{} {event}.", name(game, side))))
    }

    fn new(game: &StoredGame, event: String) -> Self {
        let board = game.session.game().board().clone();
        let state = match game.session.conclusion().map(|end| (end.outcome, Verdict::from(end))) {
            None => format!("{} is to move.", name(game, board.side_to_move().into())),
            Some((Outcome::Win(side), how)) => {
                format!("{} wins by {}.", name(game, side), how.ending)
            }
            Some((_, how)) => format!("It is a draw by {}.", how.ending),
        };
        // In coordinates, castling ends where the king does.
        let last = game.session.moves().next_back();
        let uci = last.map_or(String::new(), |(before, mv)| write_move(before.board(), mv, false));
        let moved =
            [0..2, 2..4].into_iter().filter_map(|part| uci.get(part)?.parse().ok()).collect();
        Self { text: format!("{event} {state}"), board, moved }
    }
}

/// The player's name in bold, escaped so that Discord takes none of it for markup.
fn name(game: &StoredGame, side: Side) -> String {
    let escaped = game.players[side as usize].chars().flat_map(|letter| {
        letter.is_ascii_punctuation().then_some('\\').into_iter().chain([letter])
    });
    format!("**{}**", String::from_iter(escaped))
}
