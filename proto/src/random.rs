//! The operating system's randomness, for secrets and ids. Games use a seeded generator instead.

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random numbers");
    bytes
}

/// `N` unguessable bytes in hex, for a token or an id.
pub fn random_hex<const N: usize>() -> String {
    hex::encode(random_bytes::<N>())
}

/// An unguessable number.
pub fn random_u64() -> u64 {
    u64::from_le_bytes(random_bytes())
}
