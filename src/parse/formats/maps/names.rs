//! Selects layers and levels by name.

use std::collections::HashMap;

use super::MapError;

/// The name of a layer or level, and of the groups or the world that contain it.
#[derive(Clone, Debug)]
pub(super) struct QualifiedName {
    pub(super) name: String,
    /// `group/name`.
    pub(super) path: String,
}

impl QualifiedName {
    pub(super) fn new(parent_path: &str, name: &str) -> Result<Self, MapError> {
        let separator = if parent_path.is_empty() { "" } else { "/" };
        let path = format!("{parent_path}{separator}{name}");
        check_name_length(&path)?;
        Ok(Self { name: name.into(), path })
    }
}

/// A group's name is copied to each of its layers, and a template's to each of its objects, so
/// memory is linear in the file's size only if names are short.
pub(super) fn check_name_length(name: &str) -> Result<(), MapError> {
    if name.len() > 1024 {
        return Err(MapError::from_field("name", name, "at most 1024 bytes long"));
    }
    Ok(())
}

/// For each of `names`, the shortest spelling that is unique: `name`, `group/name` or `name#2`.
pub(super) fn list_unique_names(names: &[&QualifiedName]) -> Vec<String> {
    let mut match_counts: HashMap<&str, usize> = HashMap::new();
    for QualifiedName { name, path } in names {
        *match_counts.entry(name).or_default() += 1;
        *match_counts.entry(path).or_default() += usize::from(path != name);
    }
    let mut ordinals: HashMap<&str, usize> = HashMap::new();
    let mut unique_names = Vec::new();
    for QualifiedName { name, path } in names {
        let ordinal = ordinals.entry(name).or_default();
        *ordinal += 1;
        let unique = [name, path].into_iter().find(|text| match_counts[text.as_str()] == 1);
        unique_names.push(unique.cloned().unwrap_or_else(|| format!("{name}#{ordinal}")));
    }
    unique_names
}

/// The index of the one entry in `names` that `requested` selects. `kind` is `layer` or `level`.
pub(super) fn find_by_name(
    kind: &'static str,
    names: &[&QualifiedName],
    requested: &str,
) -> Result<usize, MapError> {
    let unique_names = list_unique_names(names);
    let is_match = |&index: &usize| {
        [&names[index].name, &names[index].path, &unique_names[index]]
            .iter()
            .any(|name| *name == requested)
    };
    let matches: Vec<usize> = (0..names.len()).filter(is_match).collect();
    let name = requested.into();
    match matches[..] {
        [index] => Ok(index),
        [] if names.is_empty() => Err(MapError::NothingToSelect { kind }),
        [] => Err(MapError::UnknownName { kind, name, names: unique_names }),
        _ => {
            let names = matches.iter().map(|&index| unique_names[index].clone()).collect();
            Err(MapError::AmbiguousName { kind, name, names })
        }
    }
}
