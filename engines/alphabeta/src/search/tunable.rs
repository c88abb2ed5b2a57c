//! Declares the constants of `params`. In a normal build each is a `const fn`, and costs nothing.
//! With the feature `tune` each reads a variable, which a UCI option of the same name sets.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Each entry is `name = value, min..=max, step;`. The step is SPSA's `c_end`.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $min:literal..=$max:literal, $step:literal;)*) => {
        $(
            const _: () = assert!($min <= $value && $value <= $max && 0 < $step);

            $(#[$doc])*
            #[cfg(not(feature = "tune"))]
            #[inline(always)]
            pub(super) const fn $name() -> i32 {
                $value
            }

            $(#[$doc])*
            #[cfg(feature = "tune")]
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                TUNABLES[Index::$name as usize].get()
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types, reason = "the variants are named after the functions")]
        enum Index {
            $($name,)*
        }

        #[cfg(feature = "tune")]
        pub(crate) static TUNABLES: [super::tunable::Tunable; [$($value),*].len()] =
            [$(super::tunable::Tunable::new(stringify!($name), $value, $min, $max, $step),)*];
    };
}

pub(super) use tunables;

/// A constant of the search that can be changed. All engines of a process share its value.
#[cfg(feature = "tune")]
pub(crate) struct Tunable {
    pub(crate) name: &'static str,
    pub(crate) default: i32,
    pub(crate) min: i32,
    pub(crate) max: i32,
    pub(crate) step: i32,
    value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub(super) const fn new(
        name: &'static str,
        default: i32,
        min: i32,
        max: i32,
        step: i32,
    ) -> Self {
        Self { name, default, min, max, step, value: AtomicI32::new(default) }
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> i32 {
        self.value.load(Relaxed)
    }

    pub(crate) fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}
