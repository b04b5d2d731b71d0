//! The range test of one page against one view, with each instruction set.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use relevancy_grid::test_page;
use relevancy_index::lanes::{InstructionSet, LANES};
use relevancy_index::{Blueprint, Index, Limits, Object, View, default_class};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    // A leave margin takes a second comparison.
    for (name, margin) in [("test_page", 0.0), ("test_page_with_margin", 500.0)] {
        let mut index = Index::new(vec![default_class("Prop", 15_000.0)], Limits::default(), 2);
        let page = index.store_mut().open(0, Some(0), margin);
        for lane in 0..LANES {
            let new = Object::new(index.class_id(0)).at([1_000.0 * lane as f32, 0.0, 0.0]);
            let object = index.reserve(&Blueprint::of(new)).unwrap();
            index.commit(object, page);
        }
        let view = View::at([0.0; 3]);
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(LANES as u64));
        for set in InstructionSet::available() {
            let test = || test_page(set, black_box(&index.store()[page]), black_box(&view));
            assert_eq!(test().inner, 0xffff, "half of the page is in range");
            group.bench_function(set.name(), |bencher| bencher.iter(test));
        }
    }
    criterion.final_summary();
}
