use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Shows on a terminal's standard error that long work is going on.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: OnceLock<u64>,
}

impl Progress {
    /// Runs `work`, which prints nothing, under a spinner that says `doing`.
    pub fn during<T>(doing: &str, work: impl FnOnce(&Progress) -> T) -> T {
        let progress = &Progress::default();
        if !io::stderr().is_terminal() {
            return work(progress);
        }
        std::thread::scope(|scope| {
            // Dropping the sender, as this closure ends, ends the other thread.
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || progress.show(doing, &ended));
            work(progress)
        })
    }

    /// Says how many steps there are, so that a count is shown.
    pub fn expect(&self, total: u64) {
        self.total.get_or_init(|| total);
    }

    /// Counts steps as done.
    pub fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
    }

    fn show(&self, doing: &str, ended: &mpsc::Receiver<()>) {
        let still_working = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        if !still_working(DELAY) {
            return;
        }
        let spinner = ProgressBar::new_spinner().with_style(ProgressStyle::default_spinner());
        while still_working(TICK) {
            let done = self.done.load(Ordering::Relaxed);
            spinner.set_message(match self.total.get() {
                Some(total) => format!("{doing}: {done} of {total}"),
                None => doing.to_owned(),
            });
        }
        spinner.finish_and_clear();
    }
}
