//! How many findings of each rule were useful on projects that the rules had not seen.
//!
//! `precision.tsv` has three rounds. `first` is as it was labelled. `kept` is those of its findings
//! that the corrected readers still give, and decides which forms fall a level. `second` is of other
//! projects, and is only published.

use std::sync::LazyLock;

pub struct Count {
    pub round: &'static str,
    pub rule: &'static str,
    /// What `Report::form` calls it, or else its evidence.
    pub form: &'static str,
    pub level: &'static str,
    pub useful: usize,
    pub useless: usize,
    pub untrue: usize,
}

pub static COUNTS: LazyLock<Vec<Count>> = LazyLock::new(|| {
    let read = |line: &'static str| {
        let fields: Vec<_> = line.split('\t').collect();
        let [round, rule, form, level, useful, useless, untrue] = fields[..] else { return None };
        let (useful, useless, untrue) =
            (useful.parse().ok()?, useless.parse().ok()?, untrue.parse().ok()?);
        Some(Count { round, rule, form, level, useful, useless, untrue })
    };
    let rows = include_str!("precision.tsv").lines().skip(1);
    rows.map(|line| read(line).expect("a row of seven fields")).collect()
});

impl Count {
    /// Whether it is under nine in ten. One miss alone may be chance.
    pub fn falls_short(&self) -> bool {
        let misses = self.useless + self.untrue;
        self.round == "kept" && self.level != "hint" && misses > 1 && self.useful < 9 * misses
    }
}

pub fn falls_short(rule: &str, form: &str) -> bool {
    COUNTS.iter().any(|count| count.falls_short() && count.rule == rule && count.form == form)
}
