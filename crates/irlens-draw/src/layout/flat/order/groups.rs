//! Finding the columns that belong together, and so gain nothing by moving one at a time.

use super::Web;

const NONE: usize = usize::MAX;
/// The most columns in a group of the finest partition.
const FIRST_LIMIT: usize = 4;
/// Larger groups cost more to move than they are likely to gain.
const LARGEST_GROUP: usize = 400;

/// Ever coarser partitions of the columns. In each, every group has joined the neighbour to which
/// it is most closely tied. Groups that are as in the partition before are left out.
pub(super) fn coarsen(web: &Web, random: &mut fastrand::Rng) -> Vec<Vec<Vec<usize>>> {
    let count = web.ties.len();
    let mut groups: Vec<Vec<usize>> = (0..count).map(|column| vec![column]).collect();
    let mut levels = Vec::new();
    let mut limit = FIRST_LIMIT;
    while limit <= LARGEST_GROUP.min(count / 2).max(FIRST_LIMIT) {
        random.shuffle(&mut groups);
        let grown;
        (groups, grown) = join_neighbours(web, &groups, limit);
        levels.push(
            groups
                .iter()
                .zip(grown)
                .filter(|(_, grown)| *grown)
                .map(|(group, _)| group.clone())
                .collect(),
        );
        limit *= 3;
    }
    levels
}

/// The next partition, and which of its groups have grown.
fn join_neighbours(web: &Web, groups: &[Vec<usize>], limit: usize) -> (Vec<Vec<usize>>, Vec<bool>) {
    let ties =
        |group: usize| groups[group].iter().flat_map(|&column| web.ties[column].iter().flatten());
    let mut group_of = vec![0; web.ties.len()];
    for (index, group) in groups.iter().enumerate() {
        group.iter().for_each(|&column| group_of[column] = index);
    }
    let volumes: Vec<f32> =
        (0..groups.len()).map(|group| ties(group).map(|tie| tie.weight as f32).sum()).collect();

    let (mut joined, mut grown): (Vec<Vec<usize>>, Vec<bool>) = (Vec::new(), Vec::new());
    let mut home = vec![NONE; groups.len()];
    let mut pull = vec![0.0; groups.len()];
    for (group, members) in groups.iter().enumerate() {
        if home[group] != NONE {
            continue;
        }
        ties(group).for_each(|tie| pull[group_of[tie.column as usize]] += tie.weight as f32);
        let mut closest = (0.0, NONE);
        for other in ties(group).map(|tie| group_of[tie.column as usize]) {
            let closeness = std::mem::take(&mut pull[other]) / volumes[other].sqrt();
            let size = joined.get(home[other]).unwrap_or(&groups[other]).len();
            if other != group && size + members.len() <= limit && closeness > closest.0 {
                closest = (closeness, other);
            }
        }
        let partner = if closest.1 == NONE { group } else { closest.1 };
        if home[partner] == NONE {
            home[partner] = joined.len();
            joined.push(groups[partner].clone());
            grown.push(false);
        }
        if partner != group {
            home[group] = home[partner];
            joined[home[group]].extend(members);
            grown[home[group]] = true;
        }
    }
    (joined, grown)
}
