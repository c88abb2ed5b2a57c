//! A player whose moves and scores are known.

use cozy_chess::Move;
use pawl_arena::{Choice, Forfeit, Player, Turn};
use pawl_games::chess::Chess;

struct Scripted(std::str::SplitWhitespace<'static>);

/// Each word is a move, perhaps with a score, as in `e2e4:30`. After the last, it crashes.
pub(crate) fn scripted(script: &'static str) -> Box<dyn Player<Chess>> {
    Box::new(Scripted(script.split_whitespace()))
}

impl Player<Chess> for Scripted {
    fn name(&self) -> &str {
        "script"
    }

    fn new_game(&mut self, _: &Chess) -> Result<(), Forfeit> {
        Ok(())
    }

    fn choose(&mut self, _: &Turn<Chess>) -> Result<Choice<Move>, Forfeit> {
        let word = self.0.next().ok_or_else(|| Forfeit::Abandonment("it crashed".into()))?;
        let (mv, score) = word.split_once(':').unwrap_or((word, ""));
        Ok(Choice { mv: mv.parse().unwrap(), score: score.parse().ok(), proven: false })
    }
}
