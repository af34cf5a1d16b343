/// Why a picture could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The writer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The picture cannot be made in this format. The text says what to do instead.
    #[error("{0}")]
    Unsuitable(String),
}
