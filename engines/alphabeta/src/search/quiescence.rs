//! Quiescence search: at the end of each line, captures are played out until the position can be
//! evaluated.

use super::node::{Best, NodeType};
use super::picker::{MovePicker, Pick};
use super::tt::TtEntry;
use super::window::{Bound, Window};
use super::{Search, Searched};
use crate::position::{Position, Threats};
use crate::score::Score;

impl Search<'_> {
    /// The better of the stand-pat score and the captures that pass SEE. In check there is no
    /// standing pat, and every move is tried until one escapes mate.
    pub(super) fn quiescence(
        &mut self,
        position: &Position,
        window: Window,
        node_type: NodeType,
    ) -> Searched {
        self.simd.run(
            #[inline(always)]
            || self.quiescence_node(position, window, node_type),
        )
    }

    #[inline(always)]
    fn quiescence_node(
        &mut self,
        position: &Position,
        mut window: Window,
        node_type: NodeType,
    ) -> Searched {
        if let Some(score) = self.final_score(position) {
            return Ok(score);
        }
        let static_eval = (!position.is_check()).then(|| self.evaluate(position));
        let entry = self.tt.probe(position.key(), self.ply);
        if let Some(entry) =
            entry.filter(|entry| node_type != NodeType::Pv && entry.causes_cutoff(window))
        {
            return Ok(entry.score);
        }

        let mut best = Best { score: Score::mated_at(self.ply), mv: None };
        if let Some(static_eval) = static_eval {
            let trusted = entry.filter(|entry| !entry.score.is_decisive());
            best.score = trusted.map_or(static_eval, |entry| entry.refine(static_eval));
            if best.score >= window.beta {
                return Ok(best.score);
            }
            window.alpha = window.alpha.max(best.score);
        }

        let tt_move = entry.and_then(|entry| entry.best_move);
        let mut picker = MovePicker::all(position, tt_move, None, self.context(Threats::default()));
        while best.score < window.beta {
            if !best.score.is_loss() {
                picker.keep_only_good_noisy();
            }
            let Some(Pick { mv, .. }) = picker.next(self.history) else { break };
            let score = -self.after_move(
                position,
                mv,
                #[inline(always)]
                |search, child| search.quiescence(child, -window, node_type),
            )?;
            best.score = best.score.max(score);
            if score > window.alpha {
                window.alpha = score;
                best.mv = Some(mv);
            }
        }

        let bound = if best.score >= window.beta { Bound::Lower } else { Bound::Upper };
        let entry = TtEntry { best_move: best.mv, score: best.score, bound, depth: 0 };
        self.tt.store(position.key(), self.ply, entry);
        Ok(best.score)
    }
}
