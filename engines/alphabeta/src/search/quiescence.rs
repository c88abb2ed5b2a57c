//! The end of each line: captures are played out until the position can be evaluated.

use super::node::{Best, Kind, Window};
use super::picker::{Pick, Picker};
use super::table::{Bound, Entry};
use super::{Search, Searched};
use crate::Score;
use crate::position::{Position, Threats};

impl Search<'_> {
    /// The better of standing still and the captures that lose no material. In check there is no
    /// standing still, and every move is tried until one escapes mate.
    pub(super) fn quiesce(&mut self, position: &Position, window: Window, kind: Kind) -> Searched {
        self.simd.run(
            #[inline(always)]
            || self.quiesce_node(position, window, kind),
        )
    }

    #[inline(always)]
    fn quiesce_node(&mut self, position: &Position, mut window: Window, kind: Kind) -> Searched {
        if let Some(score) = self.final_score(position) {
            return Ok(score);
        }
        let evaluation = (!position.is_check()).then(|| self.evaluate(position));
        let entry = self.table.probe(position.key(), self.ply);
        if let Some(entry) = entry.filter(|entry| kind != Kind::Pv && entry.settles(window)) {
            return Ok(entry.score);
        }

        let mut best = Best { score: Score::mated_at(self.ply), mv: None };
        if let Some(evaluation) = evaluation {
            let trusted = entry.filter(|entry| !entry.score.is_decisive());
            best.score = trusted.map_or(evaluation, |entry| entry.refine(evaluation));
            if best.score >= window.beta {
                return Ok(best.score);
            }
            window.alpha = window.alpha.max(best.score);
        }

        let table_move = entry.and_then(|entry| entry.best_move);
        let mut picker = Picker::all(position, table_move, None, self.context(Threats::default()));
        while best.score < window.beta {
            if !best.score.is_loss() {
                picker.keep_only_good_noisy();
            }
            let Some(Pick { mv, .. }) = picker.next(self.history) else { break };
            let score = -self.after_move(
                position,
                mv,
                #[inline(always)]
                |search, child| search.quiesce(child, -window, kind),
            )?;
            best.score = best.score.max(score);
            if score > window.alpha {
                window.alpha = score;
                best.mv = Some(mv);
            }
        }

        let bound = if best.score >= window.beta { Bound::Lower } else { Bound::Upper };
        let entry = Entry { best_move: best.mv, score: best.score, bound, depth: 0 };
        self.table.store(position.key(), self.ply, entry);
        Ok(best.score)
    }
}
