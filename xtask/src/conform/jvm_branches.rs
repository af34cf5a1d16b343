use anyhow::Result;

use super::Suite;

pub fn check(_suite: &mut Suite) -> Result<()> {
    Ok(())
}
