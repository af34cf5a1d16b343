use std::io;
use std::path::Path;

/// The result of a command.
pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// Why a command stopped. Each gives one line on standard error and exit status 2.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// An input is bad.
    #[error(transparent)]
    Input(#[from] irlens_input::Error),
    /// The answer could not be written. Errors in reading belong in [`Failure::Input`].
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// Anything else, such as arguments that do not go together.
    #[error("{0}")]
    Other(String),
}

impl Failure {
    /// A failure that says just `message`.
    pub fn other(message: impl ToString) -> Failure {
        Failure::Other(message.to_string())
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Failure {
        Failure::Output(error.into())
    }
}

/// Adds the file's name to the error of a library that saw only bytes.
pub trait InFile<T> {
    /// Names `file` in the error, unless it names one already.
    fn in_file(self, file: impl AsRef<Path>) -> irlens_input::Result<T>;
}

impl<T, E: Into<irlens_input::Error>> InFile<T> for Result<T, E> {
    fn in_file(self, file: impl AsRef<Path>) -> irlens_input::Result<T> {
        self.map_err(|error| error.into().in_file(file))
    }
}
