//! The specs of the generator's property test, through the whole gate.

use std::ops::Range;

use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};

use crate::{arbitrary, assert_passes_the_gate, site_from};

async fn check(picked: Range<usize>) {
    let (specs, mut runner) = (arbitrary::spec(), TestRunner::deterministic());
    let drawn: Vec<_> = (0..picked.end).map(|_| specs.new_tree(&mut runner).unwrap().current()).collect();
    for spec in &drawn[picked] {
        println!("{spec}");
        assert_passes_the_gate(site_from(spec.clone())).await;
    }
}

#[tokio::test]
async fn a_random_spec_passes_the_whole_gate() {
    check(0..1).await;
}

#[tokio::test]
#[ignore = "takes minutes"]
async fn nine_more_random_specs_pass_the_whole_gate() {
    check(1..10).await;
}
