//! What is known of positions. All threads share it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Hand;

/// As a proof or disproof number: there can be none.
pub(crate) const NEVER: u32 = u32::MAX;
/// As a number of plies: any.
pub(crate) const UNBOUNDED: u16 = u16::MAX;

const SHARDS: usize = 256;
const FIRST_SLOTS: usize = 16;

/// What is known about a mate within some plies.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Fact {
    /// The proof number: 0 if there is a mate.
    pub(crate) proof: u32,
    /// The disproof number: 0 if there is none.
    pub(crate) disproof: u32,
    /// A proof holds for this many plies or more, and a disproof for this many or fewer.
    pub(crate) plies: u16,
    /// The attacker's. A proof holds for any hand that covers it, and a disproof for any that it covers.
    pub(crate) hand: Hand,
}

impl Fact {
    pub(crate) fn mate(plies: u16, hand: Hand) -> Self {
        Self { proof: 0, disproof: NEVER, plies, hand }
    }

    pub(crate) fn no_mate(plies: u16, hand: Hand) -> Self {
        Self { proof: NEVER, disproof: 0, plies, hand }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.proof != 0 && self.disproof != 0
    }

    fn answers(&self, hand: Hand, plies: u16) -> bool {
        (self.proof == 0 && self.plies <= plies && hand.covers(self.hand))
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
    /// The least at which it was met.
    depth: u16,
}

impl Entry {
    fn fact(&self) -> Fact {
        let [proof, disproof] = self.numbers;
        Fact { proof, disproof, plies: self.plies, hand: self.hand }
    }
}

/// What the table has for a position.
pub(crate) enum Found {
    Settled(Fact),
    /// With the least depth at which it was met.
    Open(Fact, u16),
    /// Floors for its two numbers, from the same board with other hands.
    Nothing([u32; 2]),
}

/// Entries with one key lie in one chain of slots, so that a look-up sees every hand.
struct Shard {
    slots: Vec<Entry>,
    used: usize,
}

/// It starts small, and grows to its limit.
pub(crate) struct Table {
    shards: Vec<Mutex<Shard>>,
    most_slots: usize,
}

impl Table {
    pub(crate) fn new(bytes: usize) -> Self {
        let shard = |_| Mutex::new(Shard { slots: vec![Entry::default(); FIRST_SLOTS], used: 0 });
        let most_slots = (bytes / SHARDS / size_of::<Entry>()).max(FIRST_SLOTS);
        Self { shards: (0..SHARDS).map(shard).collect(), most_slots }
    }

    fn shard(&self, key: u64) -> MutexGuard<'_, Shard> {
        self.shards[key as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Of several proofs it gives the shortest.
    pub(crate) fn find(&self, key: u64, hand: Hand, plies: u16, depth: u16) -> Found {
        let shard = self.shard(key);
        let (mut mate, mut own, mut floors) = (None::<Fact>, None, [1, 1]);
        for entry in
            shard.chain(key).map(|slot| &shard.slots[slot]).filter(|entry| entry.key == key)
        {
            let fact = entry.fact();
            if fact.answers(hand, plies) {
                if fact.disproof == 0 {
                    return Found::Settled(fact);
                }
                mate = Some(mate.filter(|best| best.plies <= fact.plies).unwrap_or(fact));
            } else if fact.is_open() && fact.plies == plies {
                if fact.hand == hand {
                    own = Some(Found::Open(fact, entry.depth));
                } else if entry.depth <= depth && fact.hand.covers(hand) {
                    floors[0] = floors[0].max(fact.proof);
                } else if entry.depth <= depth && hand.covers(fact.hand) {
                    floors[1] = floors[1].max(fact.disproof);
                }
            }
        }
        mate.map(Found::Settled).or(own).unwrap_or(Found::Nothing(floors))
    }

    /// It takes the place of an entry that it makes needless.
    pub(crate) fn store(&self, key: u64, fact: Fact, depth: u16, work: u32) {
        let mut shard = self.shard(key);
        let is_outdated = |entry: &Entry| {
            let old = entry.fact();
            if fact.is_open() {
                old.is_open() && (old.hand, old.plies) == (fact.hand, fact.plies)
            } else {
                fact.answers(old.hand, old.plies)
            }
        };
        let (numbers, Fact { hand, plies, .. }) = ([fact.proof, fact.disproof], fact);
        let mut entry = Entry { key, hand, numbers, work: work.max(1), plies, depth };
        let outdated = shard
            .chain(key)
            .find(|&slot| shard.slots[slot].key == key && is_outdated(&shard.slots[slot]));
        if let Some(slot) = outdated {
            let old = shard.slots[slot];
            (entry.work, entry.depth) = (old.work.saturating_add(work), old.depth.min(depth));
            shard.slots[slot] = entry;
            return;
        }
        if 3 * shard.used >= 2 * shard.slots.len() {
            shard.make_room(self.most_slots);
        }
        shard.insert(entry);
    }

    /// How full it is, in thousandths of what it can hold.
    pub(crate) fn permille(&self) -> usize {
        (1500 * self.shard(0).used / self.most_slots).min(1000)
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

    /// Grows, or at the limit forgets the half that is cheapest to find again.
    fn make_room(&mut self, most_slots: usize) {
        let mut kept: Vec<_> = self.slots.iter().copied().filter(|entry| entry.work != 0).collect();
        if self.slots.len() < most_slots {
            self.slots = vec![Entry::default(); (4 * self.slots.len()).min(most_slots)];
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
    fn a_full_table_stays_within_its_size_and_keeps_what_was_dear() {
        let (table, mut rng) = (Table::new(1 << 20), Rng::new(1));
        let (dear, fact) = (rng.next_u64(), Fact::mate(5, Hand::default()));
        table.store(dear, fact, 0, 1000);
        for _ in 0..200_000 {
            table.store(rng.next_u64(), fact, 0, 1);
        }
        let slots: usize = (0..SHARDS).map(|key| table.shard(key as u64).slots.capacity()).sum();
        assert_eq!(slots * size_of::<Entry>(), 1 << 20);
        assert!(matches!(table.find(dear, Hand([1; 8]), 7, 0), Found::Settled(_)));
        assert!(matches!(table.find(dear, Hand([1; 8]), 3, 0), Found::Nothing(_)));
    }
}
