//! The transposition table (TT), which all threads share.

use parking_lot::{Mutex, MutexGuard};
use pawl_simd::memory::{Slots, empty_slots};

use crate::Hand;

/// The proof or disproof number of something that is impossible.
pub(crate) const INFINITE: u32 = u32::MAX;
/// The number of plies that stands for no bound.
pub(crate) const UNBOUNDED: u16 = u16::MAX;

/// More shards make threads wait less for one another, and fewer fill huge pages sooner.
const SHARDS_PER_THREAD: usize = 16;
const FIRST_SLOTS: usize = 16;

/// What is known about a mate within some plies.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ProofState {
    /// The proof number: 0 if there is a mate.
    pub(crate) proof: u32,
    /// The disproof number: 0 if there is none.
    pub(crate) disproof: u32,
    /// A proof holds for this many plies or more, and a disproof for this many or fewer.
    pub(crate) plies: u16,
    /// The attacker's hand. A proof holds for any hand that covers it, and a disproof for any that
    /// it covers.
    pub(crate) hand: Hand,
}

impl ProofState {
    pub(crate) fn mate(plies: u16, hand: Hand) -> Self {
        Self { proof: 0, disproof: INFINITE, plies, hand }
    }

    pub(crate) fn no_mate(plies: u16, hand: Hand) -> Self {
        Self { proof: INFINITE, disproof: 0, plies, hand }
    }

    pub(crate) fn is_mate(&self) -> bool {
        self.proof == 0
    }

    pub(crate) fn is_open(&self) -> bool {
        self.proof != 0 && self.disproof != 0
    }

    fn answers(&self, hand: Hand, plies: u16) -> bool {
        (self.is_mate() && self.plies <= plies && hand.covers(self.hand))
            || (self.disproof == 0 && self.plies >= plies && self.hand.covers(hand))
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    hand: Hand,
    numbers: [u32; 2],
    /// The nodes that it cost. 0 marks a free slot.
    work: u32,
    plies: u16,
    /// The least depth at which it was met.
    depth: u16,
}

impl Entry {
    fn state(&self) -> ProofState {
        let [proof, disproof] = self.numbers;
        ProofState { proof, disproof, plies: self.plies, hand: self.hand }
    }
}

/// What the table has for a position.
pub(crate) enum Probe {
    Settled(ProofState),
    /// It is not settled. The number is the least depth at which it was met.
    Open(ProofState, u16),
    /// Floors for its two numbers, from the same board with other hands.
    Nothing([u32; 2]),
}

/// Entries with one key lie in one chain of slots, so that a look-up sees every hand.
struct Shard {
    slots: Slots<Entry>,
    used: usize,
    /// It grows no further than this.
    max_slots: usize,
}

/// It starts small, and grows to its limit.
pub(crate) struct TranspositionTable {
    /// Their number is a power of two.
    shards: Vec<Mutex<Shard>>,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize, threads: usize) -> Self {
        let count = SHARDS_PER_THREAD * threads.next_power_of_two();
        let max_slots = (bytes / count / size_of::<Entry>()).max(FIRST_SLOTS);
        let shard = |_| {
            let slots = empty_slots(FIRST_SLOTS).expect("there is memory for a few entries");
            Mutex::new(Shard { slots, used: 0, max_slots })
        };
        Self { shards: (0..count).map(shard).collect() }
    }

    fn shard(&self, key: u64) -> MutexGuard<'_, Shard> {
        self.shards[key as usize & (self.shards.len() - 1)].lock()
    }

    /// Looks a position up. Of several proofs it gives the shortest.
    pub(crate) fn find(&self, key: u64, hand: Hand, plies: u16, depth: u16) -> Probe {
        let shard = self.shard(key);
        let mut mate = None::<ProofState>;
        let mut own = None;
        let mut floors = [1, 1];
        for entry in
            shard.chain(key).map(|slot| &shard.slots[slot]).filter(|entry| entry.key == key)
        {
            let state = entry.state();
            if state.answers(hand, plies) {
                if state.disproof == 0 {
                    return Probe::Settled(state);
                }
                mate = Some(mate.filter(|best| best.plies <= state.plies).unwrap_or(state));
            } else if state.is_open() && state.plies == plies {
                if state.hand == hand {
                    own = Some(Probe::Open(state, entry.depth));
                } else if entry.depth <= depth && state.hand.covers(hand) {
                    floors[0] = floors[0].max(state.proof);
                } else if entry.depth <= depth && hand.covers(state.hand) {
                    floors[1] = floors[1].max(state.disproof);
                }
            }
        }
        mate.map(Probe::Settled).or(own).unwrap_or(Probe::Nothing(floors))
    }

    /// Stores `state`, in place of an entry that it supersedes if there is one.
    pub(crate) fn store(&self, key: u64, state: ProofState, depth: u16, work: u32) {
        let mut shard = self.shard(key);
        let is_outdated = |entry: &Entry| {
            let old = entry.state();
            if state.is_open() {
                old.is_open() && (old.hand, old.plies) == (state.hand, state.plies)
            } else {
                state.answers(old.hand, old.plies)
            }
        };
        let numbers = [state.proof, state.disproof];
        let ProofState { hand, plies, .. } = state;
        let mut entry = Entry { key, hand, numbers, work: work.max(1), plies, depth };
        let outdated = shard
            .chain(key)
            .find(|&slot| shard.slots[slot].key == key && is_outdated(&shard.slots[slot]));
        if let Some(slot) = outdated {
            let old = shard.slots[slot];
            entry.work = old.work.saturating_add(work);
            entry.depth = old.depth.min(depth);
            shard.slots[slot] = entry;
            return;
        }
        if shard.is_full() {
            shard.make_room();
        }
        shard.insert(entry);
    }

    /// How full it is, in thousandths of what it can hold.
    pub(crate) fn permille(&self) -> usize {
        let shard = self.shard(0);
        (1500 * shard.used / shard.max_slots).min(1000)
    }
}

impl Shard {
    fn slots_from(&self, key: u64) -> impl Iterator<Item = usize> + use<> {
        let home = (((key >> 32) * self.slots.len() as u64) >> 32) as usize;
        (home..self.slots.len()).chain(0..home)
    }

    fn chain(&self, key: u64) -> impl Iterator<Item = usize> {
        self.slots_from(key).take_while(|&slot| self.slots[slot].work != 0)
    }

    fn insert(&mut self, entry: Entry) {
        let free = self.slots_from(entry.key).find(|&slot| self.slots[slot].work == 0);
        self.slots[free.expect("a third of the slots are free")] = entry;
        self.used += 1;
    }

    /// Chains lengthen as it fills, so while it may grow, it does so early.
    fn is_full(&self) -> bool {
        let slots = self.slots.len();
        self.used >= if slots < self.max_slots { slots / 2 } else { 2 * slots / 3 }
    }

    /// Grows, or else forgets the half that is cheapest to find again.
    fn make_room(&mut self) {
        let mut kept: Vec<_> = self.slots.iter().copied().filter(|entry| entry.work != 0).collect();
        let count = (4 * self.slots.len()).min(self.max_slots);
        if count > self.slots.len()
            && let Ok(slots) = empty_slots(count)
        {
            self.slots = slots;
        } else {
            let half = kept.len() / 2;
            kept.select_nth_unstable_by_key(half, |entry| std::cmp::Reverse(entry.work));
            kept.truncate(half);
            self.slots.fill(Entry::default());
        }
        self.used = 0;
        kept.into_iter().for_each(|entry| self.insert(entry));
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;

    use super::*;

    #[test]
    fn a_full_tt_stays_within_its_size_and_keeps_what_was_expensive() {
        let tt = TranspositionTable::new(1 << 20, 3);
        let mut rng = Rng::new(1);
        let expensive = rng.next_u64();
        let state = ProofState::mate(5, Hand::default());
        tt.store(expensive, state, 0, 1000);
        for _ in 0..200_000 {
            tt.store(rng.next_u64(), state, 0, 1);
        }
        let slots: usize = tt.shards.iter().map(|shard| shard.lock().slots.capacity()).sum();
        assert_eq!(slots * size_of::<Entry>(), 1 << 20);
        assert!(matches!(tt.find(expensive, Hand([1; 8]), 7, 0), Probe::Settled(_)));
        assert!(matches!(tt.find(expensive, Hand([1; 8]), 3, 0), Probe::Nothing(_)));
    }
}
