use std::path::Path;
use std::process::Command;

use irlens_cli::Console;

/// Says where a file that the user did not name has gone, and on a terminal opens it.
pub fn offer(file: &Path, console: &mut Console) {
    if console.is_terminal() {
        console.note(format_args!("wrote {}", file.display()));
        let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
        // With no desktop there is nothing to open it with, and the note is enough.
        let _ = Command::new(opener).arg(Path::new(".").join(file)).status();
    }
}
