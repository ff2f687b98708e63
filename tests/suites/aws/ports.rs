//! The AWS forms of the ports, held to the same suite as the embedded ones.

use serde_json::json;
use shopwright_aws_tests::{Fault, Ministack};
use shopwright_protocol::Result;
use shopwright_storage::{Blobs, Expect, Key, Storage, Store, Write, conformance};

#[tokio::test(flavor = "multi_thread")]
async fn the_ports_conform() -> Result<()> {
    let aws = Ministack::start().await;
    let Storage { store, blobs, queue, vault } = aws.storage().await;
    tokio::try_join!(
        conformance::store(&*store),
        conformance::blobs(&*blobs),
        conformance::queue(&*queue),
        conformance::vault(&*vault),
    )?;
    presigned_urls_carry_a_blob(&*blobs).await?;
    commits_outlast_throttling_conflicts_and_lost_replies(&aws, &*store).await?;
    a_newer_format_is_refused_by_name(&aws, &*store).await
}

async fn presigned_urls_carry_a_blob(blobs: &dyn Blobs) -> Result<()> {
    let url = blobs.upload_url("uploads/a", 5).await?.unwrap();
    assert!(url.contains("X-Amz-SignedHeaders=content-length"), "the size is not signed: {url}");
    reqwest::Client::new().put(url).body("image").send().await.unwrap().error_for_status().unwrap();
    assert_eq!(blobs.get("uploads/a").await?.unwrap(), "image");
    Ok(())
}

async fn commits_outlast_throttling_conflicts_and_lost_replies(
    aws: &Ministack,
    store: &dyn Store,
) -> Result<()> {
    let error = |name: &str| Fault::Refuse(json!({"__type": name}));
    let cancelled = |code: &str| {
        let reasons = json!([{"Code": "None"}, {"Code": code}]);
        Fault::Refuse(json!({"__type": "TransactionCanceledException", "CancellationReasons": reasons}))
    };
    let cases = [
        (1, error("ProvisionedThroughputExceededException")),
        (1, error("TransactionConflictException")),
        (1, Fault::LoseReply),
        (2, cancelled("TransactionConflict")),
        (2, cancelled("ThrottlingError")),
        (2, error("TransactionInProgressException")),
        (2, Fault::LoseReply),
    ];
    for (case, (writes, fault)) in cases.into_iter().enumerate() {
        let key = |n: usize| Key::new(format!("fault{case}"), n.to_string());
        aws.wiretap.take_calls();
        aws.wiretap.inject([fault]);
        let writes = (0..writes).map(|n| Write::put(key(n), &n).expect(Expect::Absent));
        assert!(store.commit(writes.collect()).await?, "case {case}");
        assert_eq!(aws.wiretap.calls().len(), 2, "case {case}");
        assert_eq!(store.read(&key(0)).await?, Some(0), "case {case}");
    }

    aws.wiretap.inject([error("AccessDeniedException")]);
    let refusal = store.put(Key::new("fault", "denied"), &1).await.unwrap_err();
    assert!(!refusal.is_transient() && refusal.message.contains("AccessDenied"), "{refusal}");
    Ok(())
}

async fn a_newer_format_is_refused_by_name(aws: &Ministack, store: &dyn Store) -> Result<()> {
    let key = Key::new("future", "record");
    store.put(key.clone(), &1).await?;
    let mut put = aws.wiretap.calls().pop().unwrap().body;
    put["Item"]["format_version"]["N"] = "99".into();
    aws.call("dynamodb", "put-item", put).await;
    assert_eq!(store.get(&key).await.unwrap_err().code, "newer_format");
    Ok(())
}
