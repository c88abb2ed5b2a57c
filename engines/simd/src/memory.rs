//! Memory for large hash tables, whose probes land anywhere and so miss the caches.

use aligned_vec::{AVec, RuntimeAlign, TryReserveError};

const CACHE_LINE_BYTES: usize = 64;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// The slots of a hash table. They start on a huge page, if they fill one.
pub type Slots<T> = AVec<T, RuntimeAlign>;

/// `count` slots with their default value, unless there is no memory for them.
pub fn empty_slots<T: Default>(count: usize) -> Result<Slots<T>, TryReserveError> {
    let is_huge = count.saturating_mul(size_of::<T>()) >= HUGE_PAGE_BYTES;
    let mut slots = AVec::new(if is_huge { HUGE_PAGE_BYTES } else { CACHE_LINE_BYTES });
    slots.try_reserve_exact(count)?;
    #[cfg(target_os = "linux")]
    if is_huge {
        ask_for_huge_pages(&mut slots);
    }
    for _ in 0..count {
        slots.push(T::default());
    }
    Ok(slots)
}

/// With small pages most probes also miss the TLB. The advice must come before the memory is first
/// written.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(slots: &mut Slots<T>) {
    let bytes = slots.capacity() * size_of::<T>();
    // SAFETY: the range is the vector's allocation, and this advice changes none of its contents.
    unsafe { libc::madvise(slots.as_mut_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
}
