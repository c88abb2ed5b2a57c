//! Choosing vector instructions at run time.
//!
//! A kernel is written once, as plain loops, and [`Simd::run`] has the compiler vectorise a copy
//! of it for each instruction set. So a portable build runs at the speed of the CPU that it finds,
//! and integer kernels give the same result on every path by construction. The crate knows
//! nothing of the engines whose kernels it runs. It also allocates their hash tables.

#[doc(hidden)]
pub mod memory;

use std::fmt;
use std::str::FromStr;

/// An instruction set that this CPU is known to have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Simd(Path);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Path {
    /// What every CPU of the build's target has: SSE2 on x86-64, NEON on 64-bit ARM.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Simd {
    /// Every path that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        let paths = [
            (Path::Baseline, true),
            #[cfg(target_arch = "x86_64")]
            (Path::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Path::Avx512, x86::has_avx512()),
        ];
        paths.into_iter().filter_map(|(path, present)| present.then_some(Self(path))).collect()
    }

    /// The fastest path that this CPU can run.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self(Path::Baseline))
    }

    /// How many `f32` one of its registers holds.
    pub fn lanes(self) -> usize {
        4 << self.0 as usize
    }

    /// Runs `kernel` with this instruction set. Only code that is inlined gets it, so mark the
    /// closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        match self.0 {
            Path::Baseline => baseline(kernel),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `available` makes this path, after `has_avx2` found its features.
            Path::Avx2 => unsafe { x86::avx2(kernel) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `available` makes this path, after `has_avx512` found its features.
            Path::Avx512 => unsafe { x86::avx512(kernel) },
        }
    }
}

/// A function of its own, so that callers do not carry a copy that they rarely run.
#[inline(never)]
fn baseline<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    pub(super) fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    pub(super) fn has_avx512() -> bool {
        has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
    }

    #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
    pub(super) fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[target_feature(enable = "avx512f,avx512bw,avx2,fma,bmi1,bmi2,popcnt")]
    pub(super) fn avx512<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Path::Baseline if cfg!(target_feature = "neon") => "neon",
            Path::Baseline => "fallback",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Path::Avx512 => "avx512",
        })
    }
}

/// A SIMD path that is unknown, or that this CPU lacks.
#[derive(Debug, thiserror::Error)]
#[error("this CPU has no SIMD path {asked:?}; it has {present}")]
pub struct SimdError {
    asked: String,
    present: String,
}

impl FromStr for Simd {
    type Err = SimdError;

    fn from_str(name: &str) -> Result<Self, SimdError> {
        let paths = Self::available();
        let named = paths.iter().find(|path| path.to_string().eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| SimdError {
            asked: name.to_owned(),
            present: paths.iter().map(Self::to_string).collect::<Vec<_>>().join(", "),
        })
    }
}
