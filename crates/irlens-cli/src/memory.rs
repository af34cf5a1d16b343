//! Running out of memory as an error with exit status 2, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::OsString;
use std::io::Write;
use std::sync::OnceLock;

use irlens_report::escape;

/// What the command was asked, which names its inputs. It is made while there is still memory.
static REQUEST: OnceLock<String> = OnceLock::new();

pub(crate) fn remember_request(arguments: &[OsString]) {
    let words: Vec<_> = arguments.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    REQUEST.get_or_init(|| escape::controls(&words.join(" ")).into_owned());
}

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
        let request = REQUEST.get().map_or("", String::as_str);
        let _ = writeln!(messages, "error: not enough memory for `{request}`");
        std::process::exit(2);
    }
    block
}
