use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// One run of a binary, from `tests/samples` unless told otherwise.
pub struct Run(Command);

impl Run {
    /// Prepares to run `program`, which is `env!("CARGO_BIN_EXE_e2e-TOOL")`.
    pub fn new(program: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(crate::sample("")).stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        Run(command)
    }

    /// Adds an argument.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Run {
        self.0.arg(argument);
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Run {
        self.0.env(name, value);
        self
    }

    /// Runs from another folder.
    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Run {
        self.0.current_dir(folder);
        self
    }

    /// Gives `bytes` on standard input.
    pub fn stdin(mut self, bytes: &[u8]) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
        self.0.stdin(file);
        self
    }

    /// Runs to the end. Panics if the program does, or is killed.
    #[track_caller]
    pub fn finish(mut self) -> Finished {
        let output = self.0.output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(status) if !stderr.contains("panicked at") => Finished { status, stdout, stderr },
            _ => panic!("{:?} crashed ({}): {stderr}", self.0, output.status),
        }
    }

    /// Expects exit status 0, and gives standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        let finished = self.finish();
        assert_eq!(finished.status, 0, "{}", finished.stderr);
        finished.stdout
    }

    /// Expects exit status 0, and gives the one JSON value on standard output.
    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds()).unwrap()
    }

    /// Expects exit status 2 and one line of error, and gives that line without its `error: `.
    #[track_caller]
    pub fn fails(self) -> String {
        let Finished { status, stderr, .. } = self.finish();
        assert_eq!((status, stderr.lines().count()), (2, 1), "{stderr}");
        stderr.trim_end().strip_prefix("error: ").expect(&stderr).to_owned()
    }

    /// Expects what any input must give: an answer, or exit status 2 and an error that names `file`.
    #[track_caller]
    pub fn answers_or_names(self, file: &str) {
        let Finished { status, stderr, .. } = self.finish();
        let named = stderr.lines().any(|line| line.starts_with("error: ") && line.contains(file));
        assert!(status < 2 || (status == 2 && named), "status {status}: {stderr}");
    }
}

/// What a run printed, and its exit status.
#[derive(Debug, PartialEq, Eq)]
pub struct Finished {
    /// The exit status.
    pub status: i32,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}
