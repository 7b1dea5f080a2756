//! Asks for the memory that comes next while the mitres are worked out, so that it is there in time.

use fearless_simd::Simd;

const CACHE_LINE: usize = 64;
/// Trails that draw little still have all their state, which is then not worth fetching.
const MAX_BYTES_PER_BLOCK: usize = 1024;

/// Memory that is about to be gone through. It is never read here, so any address will do.
#[derive(Clone, Copy)]
pub(crate) struct Upcoming {
    next: *const i8,
    bytes_per_block: usize,
}

impl Upcoming {
    pub(crate) const NONE: Self = Self { next: std::ptr::null(), bytes_per_block: 0 };

    /// So many of its items go with each sample.
    #[inline(always)]
    pub(crate) fn new<T>(items: &[T], per_sample: f32) -> Self {
        let bytes_per_block = (per_sample * (super::kernels::LANES * size_of::<T>()) as f32) as usize;
        Self { next: items.as_ptr().cast(), bytes_per_block: bytes_per_block.min(MAX_BYTES_PER_BLOCK) }
    }

    /// Fetches what goes with one block of samples.
    #[inline(always)]
    pub(super) fn fetch_block<S: Simd>(&mut self, simd: S) {
        for line in 0..self.bytes_per_block.div_ceil(CACHE_LINE) {
            fetch(simd, self.next.wrapping_add(line * CACHE_LINE));
        }
        self.next = self.next.wrapping_add(self.bytes_per_block);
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
