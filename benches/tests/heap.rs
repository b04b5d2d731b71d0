//! The counting allocator. It counts the whole process, so this file has a single test.

use std::hint::black_box;
use std::thread;

use relevancy_benches::heap::Meter;

const BLOCK: usize = 1 << 20;

#[test]
fn counts_every_thread() {
    let work = || {
        (0..10_000).for_each(|_| drop(black_box(Box::new(1))));
        let mut block = black_box(vec![0u8; BLOCK / 2]);
        block.reserve_exact(BLOCK / 2);
        block
    };
    let meter = Meter::start();
    let blocks = [(); 4].map(|()| thread::spawn(work)).map(|thread| thread.join().unwrap());
    // The threads and the test harness allocate a little too.
    assert!((40_008..40_200).contains(&meter.allocations()), "{}", meter.allocations());
    assert!(meter.live_bytes().abs_diff(4 * BLOCK as isize) < 20_000);

    let scales = Meter::start();
    drop(blocks);
    assert!(scales.live_bytes().abs_diff(-4 * BLOCK as isize) < 20_000);
    assert!(meter.live_bytes().abs() < 20_000);
}
