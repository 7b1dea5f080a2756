//! Memory in which JavaScript can put a call's arguments.

/// So many zeroed words.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_alloc(words: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; words].into_boxed_slice()).cast()
}

/// # Safety
/// `first` came from `trailbench_alloc` with this many words, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trailbench_dealloc(first: *mut u64, words: usize) {
    // SAFETY: the caller hands back the very box that `trailbench_alloc` gave up.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(first, words)) });
}
