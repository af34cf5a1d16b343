//! Running out of memory as an error with exit status 2, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

struct ExitWhenFull;

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

// SAFETY: each method passes its arguments to the system's allocator and returns what that does.
#[allow(unsafe_code, reason = "stable Rust has no other hook for a failed allocation")]
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[expect(clippy::exit, reason = "an allocator can neither unwind nor return an error")]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // The lock is kept, so that only one thread reports. Nothing here allocates.
        let mut messages = std::io::stderr().lock();
        let _ = messages.write_all(b"error: not enough memory for this input\n");
        std::process::exit(2);
    }
    block
}
