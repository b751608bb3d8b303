//! Counts the verdicts of `check`, in total and for each value of a record key.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use maze_bfs::check::{UnreadableReason, Verdict};
use maze_bfs::parse::{Origin, escape_control_characters};

use crate::message;

#[derive(Default)]
struct Counts {
    optimal: usize,
    longer: usize,
    invalid: usize,
    unreadable: BTreeMap<UnreadableReason, usize>,
    errors: usize,
}

impl Counts {
    fn add(&mut self, verdict: Option<Verdict>) {
        *match verdict {
            Some(Verdict::Optimal { .. }) => &mut self.optimal,
            Some(Verdict::Longer { .. }) => &mut self.longer,
            Some(Verdict::Invalid { .. }) => &mut self.invalid,
            Some(Verdict::Unreadable { reason }) => self.unreadable.entry(reason).or_default(),
            None => &mut self.errors,
        } += 1;
    }

    fn unreadable_count(&self) -> usize {
        self.unreadable.values().sum()
    }

    fn total(&self) -> usize {
        self.optimal + self.longer + self.invalid + self.unreadable_count() + self.errors
    }

    fn format_verdicts(&self) -> String {
        let Self { optimal, longer, invalid, errors, .. } = *self;
        let (total, unreadable) = (self.total(), self.unreadable_count());
        let suffix = if errors > 0 { format!(", {errors} error") } else { String::new() };
        format!(
            "{total} graded: {optimal} optimal, {longer} longer, {invalid} invalid, {unreadable} unreadable{suffix}"
        )
    }

    /// Returns a line that keeps failures to parse from being mistaken for a low score.
    fn format_unreadable_reasons(&self) -> Option<String> {
        let reasons: Vec<String> = self
            .unreadable
            .iter()
            .map(|(reason, count)| format!("{count} {}", reason.name()))
            .collect();
        let percentage = self.to_percentage(self.unreadable_count());
        (self.unreadable_count() > 1).then(|| {
            format!(
                "{percentage:.1}% unreadable, and so neither right nor wrong: {}",
                reasons.join(", ")
            )
        })
    }

    fn to_percentage(&self, count: usize) -> f64 {
        100.0 * count as f64 / self.total() as f64
    }
}

#[derive(Default)]
struct Tally {
    total: Counts,
    /// By the value of the grouping key. A record without it is under the empty string.
    groups: BTreeMap<String, Counts>,
}

pub(super) struct Summary<'a> {
    group_key: Option<&'a str>,
    tally: Mutex<Tally>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(group_key: Option<&'a str>) -> Self {
        Self { group_key, tally: Mutex::default() }
    }

    /// Counts one item. `verdict` is `None` for an error.
    pub(super) fn add(&self, verdict: Option<Verdict>, origin: &Origin<'_>) {
        let group = self.group_key.map(|key| {
            let json = origin.record.get(key).map_or("", |value| value.get());
            serde_json::from_str(json).unwrap_or_else(|_| json.to_owned())
        });
        let mut tally = self.tally.lock().unwrap_or_else(PoisonError::into_inner);
        tally.total.add(verdict);
        if let Some(group) = group {
            tally.groups.entry(group).or_default().add(verdict);
        }
    }

    /// Prints a line for each group, numbers first, and then the total.
    pub(super) fn print(self) {
        let Tally { total, groups } =
            self.tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        if total.total() == total.errors && total.errors < 2 {
            return;
        }
        let mut groups = Vec::from_iter(groups);
        let to_number = |value: &str| value.parse().unwrap_or(f64::INFINITY);
        groups.sort_by(|(left, _), (right, _)| to_number(left).total_cmp(&to_number(right)));
        let key = self.group_key.unwrap_or_default();
        for (value, counts) in groups {
            let name =
                if value.is_empty() { format!("no {key}") } else { format!("{key} {value}") };
            let (name, percentage) =
                (escape_control_characters(&name), counts.to_percentage(counts.optimal));
            message::print_to_stderr(&format!(
                "{name}: {percentage:.1}% optimal; {}",
                counts.format_verdicts()
            ));
        }
        if let Some(line) = total.format_unreadable_reasons() {
            message::print_to_stderr(&line);
        }
        message::print_to_stderr(&total.format_verdicts());
    }
}
