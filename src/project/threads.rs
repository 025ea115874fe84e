//! Parallel work inside a query.

/// Fewer items than this are not worth a thread.
const MIN_SHARE: usize = 16;

/// The results of `work` for each item, in order. It starts threads of its own: a thread that waits
/// in rayon's pool takes up other work, which may need the very query that it is answering.
pub fn map<Item: Sync, T: Send>(items: &[Item], work: impl Fn(&Item) -> T + Sync) -> Vec<T> {
    let size = items.len().div_ceil(rayon::current_num_threads()).max(MIN_SHARE);
    let (own, rest) = items.split_at(size.min(items.len()));
    let of_share = |share: &[Item]| Vec::from_iter(share.iter().map(&work));
    std::thread::scope(|scope| {
        let threads: Vec<_> = rest.chunks(size).map(|it| scope.spawn(|| of_share(it))).collect();
        let mut results = of_share(own);
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        }
        results
    })
}
