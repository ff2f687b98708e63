//! Keeps glibc from giving each thread a heap of its own, none of which reuses what another has freed.
#![expect(unsafe_code, reason = "`mallopt` has no safe interface")]

use std::thread::available_parallelism;

/// One heap for every two cores, where the default is sixteen.
pub(crate) fn share_heaps() {
    let heaps = available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
    // SAFETY: it only sets a number, and no other thread is allocating yet.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps as libc::c_int) };
}
