use super::*;

struct Input;
struct Inner;
struct Outer;

#[test]
fn a_change_forgets_its_readers_and_nothing_else() {
    let mut memo = Memo::tracking();
    let outer = |memo: &Memo, path: &str, value: u32| {
        let inner = || {
            memo.read::<Input>(path.into());
            value
        };
        memo.get::<Outer, _>(path.into(), Upkeep::Kept, || {
            memo.get::<Inner, _>(path.into(), Upkeep::Kept, inner)
        })
    };
    assert_eq!([outer(&memo, "a", 1), outer(&memo, "b", 1)], [1, 1]);
    memo.changed::<Input>("a".into());
    assert_eq!([outer(&memo, "a", 2), outer(&memo, "b", 2)], [2, 1]);
}

#[test]
fn a_change_reaches_past_a_value_that_was_shed_and_swept() {
    let mut memo = Memo::tracking();
    let inner = |memo: &Memo, value: u32| {
        memo.get::<Inner, _>("a".into(), Upkeep::Bulky, || {
            memo.read::<Input>("a".into());
            value
        })
    };
    let outer =
        |memo: &Memo, value| memo.get::<Outer, _>("a".into(), Upkeep::Kept, || inner(memo, value));
    assert_eq!(outer(&memo, 1), 1);
    memo.shed();
    assert_eq!([inner(&memo, 2), outer(&memo, 2)], [2, 1]);
    memo.shed();
    (0..SWEEP_INTERVAL).for_each(|_| memo.edited::<Input>("b".into()));
    memo.changed::<Input>("a".into());
    assert_eq!(outer(&memo, 3), 3);
}

#[test]
#[should_panic(expected = "Outer of a needs itself")]
fn a_circle_is_reported() {
    let memo = Memo::default();
    let outer_again = || memo.get::<Outer, _>("a".into(), Upkeep::Kept, || 0);
    memo.get::<Outer, _>("a".into(), Upkeep::Kept, || {
        memo.get::<Inner, _>("a".into(), Upkeep::Kept, outer_again)
    });
}

#[test]
fn a_circle_through_two_threads_stops_one_of_them() {
    let (memo, both_begun) = (Memo::default(), std::sync::Barrier::new(2));
    let ask = |own: &str, other: &str| {
        memo.get::<Outer, _>(own.into(), Upkeep::Kept, || {
            both_begun.wait();
            memo.get::<Outer, _>(other.into(), Upkeep::Kept, || 0)
        })
    };
    let failed = thread::scope(|scope| {
        [scope.spawn(|| ask("a", "b")), scope.spawn(|| ask("b", "a"))].map(|it| it.join().is_err())
    });
    assert_ne!(failed[0], failed[1]);
}

#[test]
fn edits_leave_no_notes_behind_and_other_values_keep_theirs() {
    let mut memo = Memo::tracking();
    let value = |memo: &Memo, path: &str, value: u32| {
        let compute = || {
            memo.read::<Input>(path.into());
            memo.read::<Input>(format!("half-typed-{value}").as_str().into());
            value
        };
        memo.get::<Inner, _>(path.into(), Upkeep::Kept, compute)
    };
    value(&memo, "other", 0);
    for edit in 1..=5 * SWEEP_INTERVAL as u32 {
        assert_eq!(value(&memo, "open", edit), edit);
        memo.edited::<Input>("open".into());
    }
    assert_eq!(memo.readers.as_ref().map(DashMap::len), Some(2));
    assert_eq!(value(&memo, "other", 1), 0);
    memo.changed::<Input>("other".into());
    assert_eq!(value(&memo, "other", 1), 1);
}
