//! Multi-release jars: which version of a class a JVM loads.

use rustc_hash::FxHashMap;

/// The first release that looks in `META-INF/versions`.
const FIRST_VERSIONED: u32 = 9;

/// The release that an entry is for, and the name of the base entry that it replaces.
pub(super) fn split(name: &str) -> (Option<u32>, &str) {
    let versioned = name.strip_prefix("META-INF/versions/").and_then(|rest| {
        let (release, base) = rest.split_once('/')?;
        Some((Some(release.parse().ok()?), base))
    });
    versioned.unwrap_or((None, name))
}

/// Whether the main section of a manifest says `Multi-Release: true`.
pub(super) fn is_declared(manifest: &[u8]) -> bool {
    let unfolded = String::from_utf8_lossy(manifest).replace("\r\n", "\n").replace("\n ", "");
    let mut main_section = unfolded.lines().take_while(|line| !line.is_empty());
    main_section.any(|line| line.trim_end().eq_ignore_ascii_case("Multi-Release: true"))
}

/// Keeps the newest version of each member up to `release`; with none, only the base members.
pub(super) fn select<T>(members: &mut Vec<(String, T)>, release: Option<u32>) {
    let loadable = FIRST_VERSIONED..=release.unwrap_or(0);
    let mut newest: FxHashMap<String, Option<u32>> = FxHashMap::default();
    for (name, _) in members.iter() {
        if let (Some(version), base) = split(name)
            && loadable.contains(&version)
        {
            let best = newest.entry(base.to_owned()).or_default();
            *best = Some(version).max(*best);
        }
    }
    members.retain(|(name, _)| {
        let (version, base) = split(name);
        version == newest.get(base).copied().flatten()
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_loadable_version_wins() {
        let names =
            ["A", "META-INF/versions/11/A", "META-INF/versions/17/A", "META-INF/versions/17/B"];
        let kept = |release| {
            let mut members: Vec<_> = names.iter().map(|name| name.to_string()).zip(0..).collect();
            select(&mut members, release);
            members.into_iter().map(|(_, index)| index).collect::<Vec<_>>()
        };
        assert_eq!([None, Some(8), Some(16)].map(kept), [[0], [0], [1]]);
        assert_eq!(kept(Some(21)), [2, 3]);
    }

    #[test]
    fn only_the_main_section_declares() {
        assert!(is_declared(b"Manifest-Version: 1.0\r\nmulti-rel\r\n ease: TRUE\r\n"));
        assert!(!is_declared(b"Manifest-Version: 1.0\n\nName: a\nMulti-Release: true\n"));
    }
}
