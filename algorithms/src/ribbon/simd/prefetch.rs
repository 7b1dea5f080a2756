//! Asks for the memory that comes next while other work is done, so that it is there in time.

use fearless_simd::Simd;

const CACHE_LINE: usize = 64;
/// Trails that draw little still have all their state, which is then not worth fetching.
const MAX_BYTES_PER_SAMPLE: usize = 128;

/// Memory that is about to be gone through. It is never read here, so any address will do.
#[derive(Clone, Copy)]
pub(crate) struct Upcoming {
    next: *const i8,
    bytes_per_sample: usize,
}

impl Upcoming {
    pub(crate) const NONE: Self = Self { next: std::ptr::null(), bytes_per_sample: 0 };

    /// So many of its items go with each sample.
    #[inline(always)]
    pub(crate) fn new<T>(items: &[T], per_sample: f32) -> Self {
        let bytes_per_sample = (per_sample * size_of::<T>() as f32 + 0.99) as usize;
        Self { next: items.as_ptr().cast(), bytes_per_sample: bytes_per_sample.min(MAX_BYTES_PER_SAMPLE) }
    }

    /// Fetches what goes with so many samples.
    #[inline(always)]
    pub(super) fn fetch<S: Simd>(&mut self, simd: S, samples: usize) {
        let bytes = samples * self.bytes_per_sample;
        for line in 0..bytes.div_ceil(CACHE_LINE) {
            fetch(simd, self.next.wrapping_add(line * CACHE_LINE));
        }
        self.next = self.next.wrapping_add(bytes);
    }
}

/// Fetches so many items. How many lines it asks for hangs on their count alone, so that the loop is predicted.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, first: *const T, count: usize) {
    let bytes = count * size_of::<T>();
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        fetch(simd, first.cast::<i8>().wrapping_add(line * CACHE_LINE));
    }
    if bytes > 0 {
        fetch(simd, first.cast::<i8>().wrapping_add(bytes - 1));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch<S: Simd>(simd: S, address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = simd.level().as_sse2() {
        prefetch(sse2, address);
    }
}

/// Other CPUs are left to their own prefetchers.
#[cfg(not(target_arch = "x86_64"))]
fn fetch<S: Simd>(_: S, _: *const i8) {}
