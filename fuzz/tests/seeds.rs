//! Each target on its seeds, and on seeded changes to them.

use std::fs;

use pawl_games::Rng;

const CHANGES: usize = 100;

#[test]
fn no_target_finds_a_fault_near_its_seeds() {
    for (name, target) in pawl_fuzz::TARGETS {
        let seeds: Vec<_> = fs::read_dir(format!("seeds/{name}")).unwrap().collect();
        assert!(!seeds.is_empty(), "{name}");
        for seed in seeds {
            let seed = fs::read(seed.unwrap().path()).unwrap();
            let mut rng = Rng::new(1);
            target(&seed);
            for _ in 0..CHANGES {
                let mut input = seed.clone();
                let place = rng.below(seed.len());
                match rng.below(3) {
                    0 => input[place] = rng.next_u64() as u8,
                    1 => input.insert(place, seed[rng.below(seed.len())]),
                    _ => input.truncate(place),
                }
                target(&input);
            }
        }
    }
}
