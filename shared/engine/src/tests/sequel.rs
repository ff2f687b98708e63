//! What follows a commit.

use super::*;

fn asking_for(follow_up: FollowUp) -> Vec<Outcome> {
    vec![Outcome { follow_up: Some(follow_up), ..Outcome::saying("scheduled") }]
}

fn findings(pages: std::ops::Range<u32>) -> Vec<SiteFinding> {
    pages.map(|page| SiteFinding::new(&format!("/{page}"), Fault::NoTitle, "has no title")).collect()
}

impl Run {
    fn errand(&mut self) -> Errand {
        match self.step() {
            Step::Follow { errand, .. } => errand,
            step => panic!("no errand: {step:?}"),
        }
    }

    fn scan(&mut self, findings: Vec<SiteFinding>, fix: Option<&str>) -> &mut Self {
        assert_eq!(self.errand().follow_up, FollowUp::Scan);
        let fixes = fix.map(|text| ("b.ts".into(), Some(text.into()))).into_iter().collect();
        self.add(Entry::Followed(Followed::Scanned(ScanPass { pages: 1, findings, fixes })))
    }
}

#[test]
fn mechanical_fixes_come_first_and_share_one_commit_with_the_models() {
    let mut run = Run::new();
    run.turn("", asking_for(FollowUp::Scan)).turn("Scanning.", vec![]);
    run.scan(findings(0..3), Some("mechanical")).judge(&[]).scan(findings(1..3), None);
    run.turn("", write("by the model")).turn("One is yours.", vec![]).judge(&[]);
    assert_eq!(run.errand().files.len(), 2);
    run.scan(findings(2..3), None).turn("I can do no more.", vec![]).judge(&[]).ship();

    let receipt = run.finish();
    let report = receipt.scan.unwrap();
    assert_eq!((report.fixed, report.remaining), (findings(0..2), findings(2..3)));
    assert_eq!((receipt.status, receipt.stop), (Status::Committed, Some(Stop::Natural)));
}

#[test]
fn a_scan_ends_at_its_cap() {
    let mut run = Run::new();
    run.turn("", asking_for(FollowUp::Scan)).turn("Scanning.", vec![]);
    for pass in 0..7 {
        run.scan(findings(pass..20), Some(&pass.to_string())).judge(&[]);
    }
    let receipt = run.scan(findings(7..20), Some("one more")).ship().finish();
    assert!(receipt.text.contains("max iterations reached"), "{}", receipt.text);
    assert_eq!(receipt.scan.unwrap().iterations, 8);
}

#[test]
fn red_fixes_are_dropped_and_the_commit_before_them_stands() {
    let mut run = Run::with(Mode::Build, Limits { repair_rounds: 0, ..Limits::default() });
    run.turn("", [write("asked for"), asking_for(FollowUp::Scan)].concat()).turn("Done.", vec![]);
    run.judge(&[]).ship().scan(findings(0..1), Some("red")).judge(&["b.ts is wrong"]);
    let receipt = run.turn("That one is yours.", vec![]).finish();

    assert_eq!((receipt.status, receipt.commit.as_deref()), (Status::Committed, Some("abc")));
    assert!(receipt.text.contains("b.ts is wrong") && !receipt.checks.iter().any(Check::failed));
    assert_eq!(receipt.scan.unwrap().fixed, []);
}

#[test]
fn stop_between_a_commit_and_its_deploy_keeps_the_commit_in_the_receipt() {
    let mut run = Run::new();
    let deploy = || asking_for(FollowUp::Deploy { anyway: false });
    run.turn("", [write("new"), deploy()].concat()).turn("Done.", vec![]).judge(&[]).ship();
    assert!(run.state.can_be_stopped());
    let receipt = run.add(Entry::Cancelled).finish();
    assert_eq!((receipt.status, receipt.deploy), (Status::Committed, None));

    let mut run = Run::new();
    run.turn("", deploy()).turn("Done.", vec![]).errand();
    assert!(!run.state.can_be_stopped(), "a deploy that has begun is seen through");
}
