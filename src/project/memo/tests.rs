use std::collections::BTreeMap;
use std::sync::Barrier;

use super::changes::{MAX_CONDITIONS, SWEEP_INTERVAL};
use super::*;

struct Input;
struct Inner;
struct Outer;

struct Db {
    memo: Memo<Self>,
    inputs: BTreeMap<String, usize>,
    /// The type of each value that was computed, in order.
    computed: Mutex<Vec<TypeId>>,
}

impl Db {
    fn new() -> Self {
        Self { memo: Memo::tracking(), inputs: BTreeMap::new(), computed: Mutex::default() }
    }

    fn input(&self, name: &str) -> usize {
        self.memo.read::<Input>(name.into());
        self.inputs.get(name).copied().unwrap_or_default()
    }

    fn set(&mut self, name: &str, value: usize) {
        self.inputs.insert(name.to_owned(), value);
        self.memo.edited::<Input>(name.into());
    }

    fn get<Name: 'static, Key: QueryKey + ?Sized>(
        &self,
        key: &Key,
        (upkeep, cutoff): (Upkeep, Cutoff<usize>),
        compute: fn(&Self, &Key) -> usize,
    ) -> usize {
        self.memo.get::<Name, _, _>(self, key, Recipe { compute, upkeep, cutoff }).0
    }

    fn note<Name: 'static>(&self) {
        self.computed.lock().unwrap().push(TypeId::of::<Name>());
    }

    fn count<Name: 'static>(&self) -> usize {
        self.computed.lock().unwrap().iter().filter(|it| **it == TypeId::of::<Name>()).count()
    }

    /// The last digit of an input, with a cutoff.
    fn digit(&self, name: &str) -> usize {
        self.get::<Inner, Utf8Path>(name.into(), CUTOFF, |db, name| db.input(name.as_str()) % 10)
    }
}

const KEPT: (Upkeep, Cutoff<usize>) = (Upkeep::Kept, None);
const BULKY: (Upkeep, Cutoff<usize>) = (Upkeep::Bulky, None);
const CUTOFF: (Upkeep, Cutoff<usize>) = (Upkeep::Kept, Some(PartialEq::eq));

#[test]
fn a_change_reaches_its_readers_and_stops_at_a_value_that_is_the_same() {
    let mut db = Db::new();
    let double = |db: &Db, name: &str| {
        db.get::<Outer, Utf8Path>(name.into(), (Upkeep::Renewed, None), |db, name| {
            db.note::<Outer>();
            2 * db.digit(name.as_str())
        })
    };
    assert_eq!([double(&db, "a"), double(&db, "b"), db.count::<Outer>()], [0, 0, 2]);
    db.set("a", 10);
    assert_eq!(db.memo.take_outdated(), [(TypeId::of::<Outer>(), "a".into())]);
    assert_eq!([double(&db, "a"), double(&db, "b"), db.count::<Outer>()], [0, 0, 2]);
    db.set("a", 11);
    assert_eq!([double(&db, "a"), double(&db, "b"), db.count::<Outer>()], [2, 0, 3]);
}

#[test]
fn keys_with_one_hash_keep_their_own_values() {
    #[derive(Clone, Debug, PartialEq, Eq)]
    struct Clashing(usize);
    impl std::hash::Hash for Clashing {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    let db = Db::new();
    let get = |number| db.get::<Outer, _>(&Clashing(number), KEPT, |_, key| key.0);
    assert_eq!([1, 2, 1].map(get), [1, 2, 1]);
}

#[test]
fn a_value_with_many_conditions_is_computed_again() {
    let mut db = Db::new();
    let sum = |db: &Db| {
        db.get::<Outer, _>(&(), KEPT, |db, ()| {
            db.note::<Outer>();
            (0..=MAX_CONDITIONS).map(|name| db.digit(&name.to_string())).sum()
        })
    };
    sum(&db);
    (0..=MAX_CONDITIONS).for_each(|name| db.set(&name.to_string(), 10));
    assert_eq!([sum(&db), db.count::<Outer>()], [0, 2]);
}

/// Each value reads one input or none, and then earlier values, which depend on what it has read.
#[test]
fn any_graph_gives_what_computing_everything_would() {
    fn formula(
        db: &Db,
        (seed, index): (u64, usize),
        get: fn(&Db, &(u64, usize)) -> usize,
    ) -> usize {
        let mut random = fastrand::Rng::with_seed(seed * 1000 + index as u64);
        let reads_input = index < 4 || random.u8(..4) == 0;
        let mut value = if reads_input { db.input(&random.u8(..6).to_string()) } else { 0 };
        for _ in 0..random.usize(1..4).min(index) {
            value += get(db, &(seed, (random.usize(..index) + value % 2) % index));
        }
        value % 3
    }
    fn remembered(db: &Db, key: &(u64, usize)) -> usize {
        let kinds = [KEPT, KEPT, BULKY, CUTOFF, CUTOFF, (Upkeep::Bulky, CUTOFF.1)];
        let kind = kinds[fastrand::Rng::with_seed(key.0 + 77 * key.1 as u64).usize(..kinds.len())];
        db.get::<Outer, _>(key, kind, |db, key| formula(db, *key, remembered))
    }
    fn plain(db: &Db, key: &(u64, usize)) -> usize {
        formula(db, *key, plain)
    }
    for seed in 0..60 {
        let (mut db, mut random) = (Db::new(), fastrand::Rng::with_seed(seed));
        for step in 0..400 {
            match random.u8(..20) {
                0 => db.memo.evict(),
                1 => db.memo.edits_since_sweep = SWEEP_INTERVAL,
                2..9 => db.set(&random.u8(..6).to_string(), random.usize(..6)),
                _ => {
                    let key = (seed, random.usize(..24));
                    assert_eq!(remembered(&db, &key), plain(&db, &key), "seed {seed}, step {step}");
                }
            }
        }
    }
}

#[test]
fn a_change_reaches_past_a_value_that_was_evicted_and_swept() {
    let mut db = Db::new();
    let outer = |db: &Db| {
        db.get::<Outer, _>(&(), KEPT, |db, ()| {
            db.get::<Inner, _>(&(), BULKY, |db, ()| db.input("a"))
        })
    };
    assert_eq!(outer(&db), 0);
    db.memo.evict();
    (0..SWEEP_INTERVAL).for_each(|_| db.set("b", 1));
    db.set("a", 3);
    assert_eq!(outer(&db), 3);
}

#[test]
#[should_panic(expected = "Outer of 1 needs itself")]
fn a_circle_is_reported() {
    fn other(db: &Db, key: &usize) -> usize {
        db.get::<Outer, _>(&(1 - key), KEPT, other)
    }
    other(&Db::new(), &0);
}

#[test]
fn a_circle_through_two_threads_stops_one_of_them() {
    static BOTH_BEGUN: Barrier = Barrier::new(2);
    let db = Db::new();
    let ask = |own: usize| {
        db.get::<Outer, _>(&own, KEPT, |db, own| {
            BOTH_BEGUN.wait();
            db.get::<Outer, _>(&(1 - own), KEPT, |_, _| 0)
        })
    };
    let failed = std::thread::scope(|scope| {
        [scope.spawn(|| ask(0)), scope.spawn(|| ask(1))].map(|it| it.join().is_err())
    });
    assert_ne!(failed[0], failed[1]);
}

#[test]
fn edits_leave_no_notes_behind_and_other_values_keep_theirs() {
    let mut db = Db::new();
    let value = |db: &Db, name: &str| {
        db.get::<Inner, Utf8Path>(name.into(), KEPT, |db, name| {
            let value = db.input(name.as_str());
            value + db.input(&format!("half-typed-{value}"))
        })
    };
    let id = db.memo.file_id("given out".into());
    value(&db, "other");
    for edit in 1..=5 * SWEEP_INTERVAL {
        assert_eq!(value(&db, "open"), edit - 1);
        db.set("open", edit);
    }
    assert_eq!(db.memo.readers.as_ref().map(DashMap::len), Some(2));
    assert_eq!((db.memo.interner.len(), db.memo.file_id("given out".into())), (3, id));
    db.set("other", 1);
    assert_eq!(value(&db, "other"), 1);
}
