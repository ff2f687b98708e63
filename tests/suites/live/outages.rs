//! Netlify fails at one request of a deploy, for each request in turn.

use std::future::ready;

use futures::{StreamExt, future::join_all, stream};
use shopwright_standins::{HttpFault, netlify::Netlify};

use crate::Hosted;

/// Says whether the deploy made that many requests.
async fn netlify_fails_at(request: usize, fault: HttpFault) -> bool {
    let hosted = Hosted::live().await;
    let commit = hosted.push("README.md", "A second version.");
    hosted.netlify.faults.fail_after(request, fault);
    let receipt = hosted.deploy().await;
    let (was_reached, context) =
        (hosted.netlify.faults.mend(), format!("{fault:?} at request {request}: {receipt:#?}"));

    let is_said_to_be_live = receipt.deploy.as_ref().is_some_and(|deploy| deploy.succeeded());
    assert_eq!(hosted.site().await["live"]["commit"] == commit, is_said_to_be_live, "{context}");
    if fault == HttpFault::Revoked && was_reached {
        assert!(receipt.text.contains("connect netlify") && hosted.builds() <= 2, "{context}");
    } else {
        let published = hosted.netlify.account().published.clone();
        assert!(is_said_to_be_live && hosted.builds() == 2, "{context}");
        assert_eq!(published.as_deref(), Some("deploy-2"), "{context}");
    }
    assert!(!context.contains(Netlify::TOKEN));
    was_reached
}

#[tokio::test(flavor = "multi_thread")]
async fn whichever_request_to_netlify_fails_one_deploy_is_made_and_the_receipt_is_true() {
    let at_each_request = |fault| {
        let deploys = stream::iter(0..).map(move |request| netlify_fails_at(request, fault));
        // These take a minute to notice or to wait out, so all of them are waited for at once.
        let is_slow = matches!(fault, HttpFault::Hang | HttpFault::Status(429));
        deploys.buffered(if is_slow { 16 } else { 2 }).take_while(|reached| ready(*reached)).count()
    };
    let requests = join_all(HttpFault::ALL.map(at_each_request)).await;
    assert!(requests.iter().all(|requests| *requests > 4), "a deploy makes more requests than {requests:?}");
}
