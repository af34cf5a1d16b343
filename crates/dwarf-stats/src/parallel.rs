//! Spreading work over threads, where there is enough of it.

use std::error::Error;
use std::sync::LazyLock;

use rayon::prelude::*;

/// With less input than this, starting threads costs more than they save.
const WORTH_THREADS_BYTES: usize = 2 << 20;
/// Results wait for the rest of their batch, so this bounds the memory that they hold.
const BATCH_PER_THREAD: usize = 32;

/// rayon panics if it must start threads and cannot, as under a memory limit. Its error has a
/// source only then, and none if the program has set up the pool already.
static HAS_THREADS: LazyLock<bool> = LazyLock::new(|| {
    let started = rayon::ThreadPoolBuilder::new().build_global();
    started.err().is_none_or(|error| error.source().is_none())
});

pub(crate) fn worth_threads(input_bytes: usize) -> bool {
    input_bytes >= WORTH_THREADS_BYTES && *HAS_THREADS
}

/// Maps `items` through `work`, and yields the results in order on any number of threads.
pub(crate) fn map_in_order<'a, T: Sync, R: Send + 'a>(
    items: &'a [T],
    input_bytes: usize,
    work: impl Fn(&T) -> R + Sync + 'a,
) -> impl Iterator<Item = R> + 'a {
    let parallel = worth_threads(input_bytes) && items.len() > 1;
    let batch_size = if parallel { BATCH_PER_THREAD * rayon::current_num_threads() } else { 1 };
    items.chunks(batch_size).flat_map(move |batch| match batch {
        [item] => vec![work(item)],
        _ => batch.par_iter().with_max_len(1).map(&work).collect(),
    })
}
