//! Quiescence search: at the end of each line, captures are played out until the position can be
//! evaluated.

use super::node::{Best, NodeType};
use super::picker::MovePicker;
use super::see::{self, see_ge};
use super::tt::TtEntry;
use super::window::{Bound, Window};
use super::{Search, Searched, params};
use crate::position::{Move, Position, Threats};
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
        let ply = self.ply();
        let static_eval =
            (!position.is_check()).then(|| self.evaluate(position, self.correction(position)));
        // The TT would rarely overturn such a lead, and waiting for it is a large part of a leaf's time.
        if let Some(static_eval) = static_eval
            && static_eval - params::quiescence_lazy_margin() >= window.beta
        {
            return Ok(soften(static_eval, window.beta));
        }
        let entry = self.tt.probe(position.tt_key(), ply);
        if let Some(entry) =
            entry.filter(|entry| node_type != NodeType::Pv && entry.causes_cutoff(window))
        {
            return Ok(entry.score);
        }

        let mut best = Best { score: Score::mated_at(ply), mv: None };
        if let Some(static_eval) = static_eval {
            let trusted = entry.filter(|entry| !entry.score.is_decisive());
            best.score = trusted.map_or(static_eval, |entry| entry.refine(static_eval));
            if best.score >= window.beta {
                return Ok(soften(best.score, window.beta));
            }
            window.alpha = window.alpha.max(best.score);
        }

        let tt_move = entry.and_then(|entry| entry.best_move);
        let context = self.context(Threats::default());
        let mut picker = MovePicker::all(position, tt_move, None, &context);
        let mut count = 0;
        while best.score < window.beta {
            let may_prune = !best.score.is_loss();
            if may_prune {
                picker.keep_only_good_noisy();
            }
            let Some(pick) = picker.next(self.history) else { break };
            if may_prune && count >= params::quiescence_max_moves() {
                break;
            }
            if let Some(static_eval) = static_eval
                && let Some(bound) = futile_bound(position, pick.mv, static_eval, window.alpha)
            {
                best.score = best.score.max(bound);
                continue;
            }
            count += 1;
            let score = -self.after_move(
                position,
                pick,
                #[inline(always)]
                |search, child| search.quiescence(child, -window, node_type),
            )?;
            best.score = best.score.max(score);
            if score > window.alpha {
                window.alpha = score;
                best.mv = Some(pick.mv);
            }
        }

        let (score, bound) = if best.score >= window.beta {
            (soften(best.score, window.beta), Bound::Lower)
        } else {
            (best.score, Bound::Upper)
        };
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let entry = TtEntry { best_move: best.mv, score, bound, depth: 0, was_pv };
        self.tt.store(position.tt_key(), ply, entry);
        Ok(score)
    }
}

/// Futility pruning: the most that a capture could score, if that does not beat `alpha`.
#[inline(always)]
fn futile_bound(position: &Position, mv: Move, static_eval: Score, alpha: Score) -> Option<Score> {
    let after_trade = static_eval + params::quiescence_futility_margin();
    if after_trade > alpha || mv.promotes() || after_trade.is_decisive() {
        return None;
    }
    let after_win = after_trade + see::value(position.victim(mv));
    if after_win <= alpha && !after_win.is_decisive() {
        return Some(after_win);
    }
    (!see_ge(position, mv, 1)).then_some(after_trade)
}

/// So shallow a search overstates its lead over beta, so `score` is moved towards that.
#[inline(always)]
fn soften(score: Score, beta: Score) -> Score {
    if score.is_decisive() | beta.is_decisive() {
        return score;
    }
    score.towards(beta, params::quiescence_beta_weight())
}
