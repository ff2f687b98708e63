//! Supabase's Management API fails at one request of a migration's run, for each request in turn.

use futures::future::join_all;
use shopwright_protocol::Status;
use shopwright_standins::HttpFault;
use shopwright_tests::{Form, Supabase};

use crate::project::{Project, history, new_table};

/// Says whether the run made that many requests.
async fn fails_at((project, supabase): &(Project, Supabase), request: usize, fault: HttpFault) -> bool {
    let table = format!("notes_{request}");
    supabase.faults.fail_after(request, fault);
    let receipt = project.call("run_migration", new_table(&table)).await;
    let (was_reached, context) =
        (supabase.faults.mend(), format!("{fault:?} at request {request}: {receipt:#?}"));

    if fault == HttpFault::Revoked && was_reached {
        assert_eq!(
            receipt.error.as_ref().map(|error| error.code.as_str()),
            Some("database_denied"),
            "{context}"
        );
    } else {
        assert_eq!(receipt.status, Status::Committed, "{context}");
        assert_eq!(supabase.sql.value(&format!("select count(*) from {table}")).await, "1", "{context}");
    }
    assert_eq!(history(&supabase.sql).await, project.migrations(), "{context}");
    assert!(!context.contains(Supabase::TOKEN));
    was_reached
}

/// Gives the number of requests that a run makes.
async fn at_each_request(fault: HttpFault) -> usize {
    let connected = Project::connected(Form::Management).await;
    let mut request = 0;
    while fails_at(&connected, request, fault).await {
        request += 1;
    }
    request
}

#[tokio::test(flavor = "multi_thread")]
async fn whichever_request_fails_a_migration_is_applied_once_with_its_commit_or_not_at_all() {
    let faults = HttpFault::ALL.into_iter().filter(|fault| *fault != HttpFault::Hang);
    let requests = join_all(faults.map(at_each_request)).await;
    assert!(requests.iter().all(|requests| *requests > 4), "a run makes more requests than {requests:?}");

    // A hang takes a minute to notice, so each has a project of its own, and all are waited for at once.
    let hang =
        async |request| fails_at(&Project::connected(Form::Management).await, request, HttpFault::Hang).await;
    let were_reached = join_all((0..requests[0]).map(hang)).await;
    assert!(were_reached.iter().all(|was_reached| *was_reached), "{were_reached:?}");
}
