//! A buffer that starts on a cache line, so that no whole vector of it lies across two.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// The most lanes of any CPU. Vector code may go on to the end of such a block.
pub(crate) const MAX_LANES: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; MAX_LANES]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Aligned<T> {
    lines: Vec<CacheLine>,
    items: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    /// At least so many zeros.
    pub(crate) fn zeroed(count: usize) -> Self {
        let lines = (count * size_of::<T>()).div_ceil(size_of::<CacheLine>());
        Self { lines: vec![CacheLine::zeroed(); lines], items: PhantomData }
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::must_cast_slice(&self.lines)
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::must_cast_slice_mut(&mut self.lines)
    }
}
