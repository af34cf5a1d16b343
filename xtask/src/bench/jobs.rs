//! One tool's jobs: finding their inputs and peers, and the table of results.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use irlens_report::{Cell, Column, Table};

use super::Options;
use super::measure::measure;
use crate::workspace::{Tool, root};

pub struct Bench<'a> {
    binary: PathBuf,
    corpus: PathBuf,
    scratch: PathBuf,
    options: &'a Options,
    table: Table,
}

/// Another program doing the same job. It has no command if it is not installed.
pub struct Peer {
    pub label: String,
    pub command: Option<Command>,
}

impl<'a> Bench<'a> {
    pub fn new(tool: Tool, binary: PathBuf, options: &'a Options) -> Result<Bench<'a>> {
        let corpus = options.corpus.join(tool.folder()).canonicalize()?;
        let scratch = root().join("target/bench").join(tool.folder());
        std::fs::create_dir_all(&scratch)?;
        let ours = ["CPU ms", "wall ms", "MB"].map(Column::right);
        let theirs = ["its CPU ms", "its MB", "times faster"].map(Column::right);
        let columns = [Column::left("job")].into_iter().chain(ours).chain([Column::left("peer")]);
        Ok(Bench { binary, corpus, scratch, options, table: Table::new(columns.chain(theirs)) })
    }

    /// The path of a file in the tool's corpus.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.corpus.join(name)
    }

    /// A path in the folder where jobs run. What is put there stays for the next run.
    pub fn scratch(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.join(name)
    }

    /// A corpus file, unpacked into the scratch folder so that no job is timed unpacking it.
    pub fn unpacked(&self, name: &str) -> Result<PathBuf> {
        let plain = self.scratch(Path::new(name).file_stem().unwrap_or_default());
        if !plain.exists() {
            let mut packed = irlens_input::Stream::open(self.path(name))?;
            std::io::copy(&mut packed, &mut std::fs::File::create(&plain)?)?;
        }
        Ok(plain)
    }

    /// What `--with NAME=PATH` says.
    pub fn setting(&self, name: &str) -> Option<PathBuf> {
        let mut settings = self.options.with.iter();
        let path = settings.find_map(|setting| setting.strip_prefix(name)?.strip_prefix('='))?;
        std::path::absolute(path).ok()
    }

    /// A program named by `--with`, or on `PATH`, where Debian puts LLVM's version after its name.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let versioned = (14..=30).rev().map(|version| format!("{name}-{version}"));
        let mut names = versioned.chain([name.to_owned()]);
        self.setting(name).or_else(|| names.find_map(|name| which::which(name).ok()))
    }

    /// Our tool, ready to run in the scratch folder.
    pub fn ours(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments).current_dir(&self.scratch);
        command
    }

    /// A peer, ready to run in the scratch folder. The first word of `label` is the program.
    pub fn peer(
        &self,
        label: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Peer {
        let command = self.program(label.split(' ').next().unwrap_or(label)).map(|program| {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(&self.scratch);
            command
        });
        Peer { label: label.to_owned(), command }
    }

    /// Whether `--job` selects this job. Ask before making a costly input.
    pub fn wants(&self, job: &str) -> bool {
        job.contains(&self.options.job)
    }

    /// Times a job, and each peer beside it.
    pub fn job(
        &mut self,
        job: &str,
        mut ours: Command,
        peers: impl IntoIterator<Item = Peer>,
    ) -> Result<()> {
        if !self.wants(job) {
            return Ok(());
        }
        eprintln!("timing {job}");
        let cost = measure(&mut ours)?;
        let mut row = vec![
            job.into(),
            milliseconds(cost.cpu),
            milliseconds(cost.wall),
            megabytes(cost.peak_bytes),
        ];
        let mut peers = peers.into_iter().peekable();
        if peers.peek().is_none() {
            self.table.row(row.drain(..));
        }
        for Peer { label, command } in peers {
            match command.map(|mut command| measure(&mut command)).transpose()? {
                Some(theirs) => row.extend([
                    label.into(),
                    milliseconds(theirs.cpu),
                    megabytes(theirs.peak_bytes),
                    Cell::decimal(theirs.cpu.div_duration_f64(cost.cpu), 1),
                ]),
                None => row.push(format!("{label}: missing").into()),
            }
            self.table.row(std::mem::replace(&mut row, vec![Cell::default(); 4]));
        }
        Ok(())
    }

    /// Lists a job that cannot run, with what it `needs`, such as `--with libjvm=PATH`.
    pub fn skip(&mut self, job: &str, needs: &str) {
        if self.wants(job) {
            self.table.row([format!("{job}: needs {needs}").into()]);
        }
    }

    pub fn into_table(self) -> Table {
        self.table
    }
}

fn milliseconds(time: Duration) -> Cell {
    let milliseconds = time.as_secs_f64() * 1e3;
    if milliseconds < 10.0 {
        Cell::decimal(milliseconds, 1)
    } else {
        Cell::number(milliseconds.round() as u64)
    }
}

fn megabytes(bytes: u64) -> Cell {
    Cell::number(bytes.div_ceil(1_000_000))
}
