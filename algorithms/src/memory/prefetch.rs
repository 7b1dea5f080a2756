//! Asks for the memory that comes next while other work is done, so that it is there in time.

const CACHE_LINE: usize = 64;
/// A loop over trails asks for the memory of the one that is so many further on.
pub(crate) const AHEAD: usize = 4;

/// Fetches so many items. They are never read here, so any address will do.
///
/// How many lines it asks for hangs on their count alone, so that the loop is predicted.
#[inline(always)]
pub(crate) fn prefetch<T>(first: *const T, count: usize) {
    let bytes = count * size_of::<T>();
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        fetch(first.cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
    if bytes > 0 {
        fetch(first.cast::<i8>().wrapping_add(bytes - 1));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        prefetch(sse2, address);
    }
}

/// Other CPUs are left to their own prefetchers.
#[cfg(not(target_arch = "x86_64"))]
fn fetch(_: *const i8) {}
