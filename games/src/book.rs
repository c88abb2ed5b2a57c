//! A user's openings, shared out among the purposes.

use std::collections::BTreeMap;

use crate::{Game, Opening, Purpose, Rng};

/// A line is extended until its share could give about this many different openings.
const VARIETY_IN_MATCHES: u64 = 10_000_000;
const VARIETY_IN_SELF_PLAY: u64 = 100_000_000;
const MIN_RANDOM_PLIES: u32 = 2;
const MOVES_IN_A_POSITION: u64 = 20;
/// A share whose lines cannot be extended in this many tries never will be.
const MAX_TRIES: u32 = 1000;

/// Openings whose positions all differ, and in none of which the game is over.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Book {
    /// The lines of each [`Purpose`], which owns them by their hash as it owns random openings.
    pub shares: [Vec<Opening>; 4],
}

impl Book {
    /// Of more lines than this, a sample is kept.
    pub const MAX_LINES: usize = 500_000;

    /// The playable ones among `lines`. Their order makes no difference.
    pub fn of<G: Game>(lines: impl IntoIterator<Item = Opening>) -> Self {
        let mut kept = BTreeMap::new();
        for line in lines {
            if let Ok(game) = line.play_out::<G>()
                && game.conclusion().is_none()
            {
                kept.entry(game.key()).or_insert(line);
            }
            if kept.len() > Self::MAX_LINES {
                kept.pop_last();
            }
        }
        let mut book = Self::default();
        for (key, line) in kept {
            book.shares[Purpose::owner_of(key) as usize].push(line);
        }
        book
    }

    /// The same lines in an order that `seed` fixes, all for one `purpose`.
    pub fn all_for(self, purpose: Purpose, seed: u64) -> Self {
        let mut lines = self.shares.concat();
        let mut book = Self::default();
        Rng::new(seed).shuffle(&mut lines);
        book.shares[purpose as usize] = lines;
        book
    }

    /// How many lines it has.
    pub fn lines(&self) -> usize {
        self.shares.iter().map(Vec::len).sum()
    }

    /// The lines of `purpose`.
    pub fn share(&self, purpose: Purpose) -> &[Opening] {
        &self.shares[purpose as usize]
    }

    /// Line number `place` of the purpose's share. Without one, `seed` picks a line and extends it by
    /// random quiet plies, to a position that the purpose owns. An empty book gives a random opening.
    pub fn opening<G: Game>(&self, purpose: Purpose, place: Option<usize>, seed: u64) -> Opening {
        let line = place.and_then(|place| self.share(purpose).get(place)).cloned();
        line.or_else(|| self.extended::<G>(purpose, seed))
            .unwrap_or_else(|| Opening::random::<G>(purpose, seed))
    }

    fn extended<G: Game>(&self, purpose: Purpose, seed: u64) -> Option<Opening> {
        let own = &self.shares[purpose as usize];
        let roots = [own].into_iter().chain(&self.shares).find(|share| !share.is_empty())?;
        let variety =
            if purpose == Purpose::SelfPlay { VARIETY_IN_SELF_PLAY } else { VARIETY_IN_MATCHES };
        let per_root = variety / roots.len() as u64;
        let plies = (per_root.ilog(MOVES_IN_A_POSITION) + 1).max(MIN_RANDOM_PLIES);
        let mut rng = Rng::new(seed);
        (0..MAX_TRIES).find_map(|_| {
            let mut opening = roots[rng.below(roots.len())].clone();
            let mut game: G = opening.play_out().ok()?;
            for _ in 0..plies {
                let all = game.legal_moves();
                let quiet: Vec<_> = all.iter().copied().filter(|&mv| game.is_quiet(mv)).collect();
                let mv = rng.choose(&quiet).or_else(|| rng.choose(&all))?;
                opening.moves.push(G::encode(mv));
                game.play(mv);
                if game.conclusion().is_some() {
                    return None;
                }
            }
            (Purpose::owner_of(game.key()) == purpose).then_some(opening)
        })
    }
}
