//! Every way in which a call ends without a reply.

use std::time::Duration;

use serde_json::json;
use shopwright_models::Delta;
use shopwright_protocol::{Error, Message, Usage};
use tokio::sync::Notify;

use crate::provider::{APIS, KEY, Provider, hello, request, sse};

const JSON: &str = "content-type: application/json";
const IMPATIENT: &[(&str, &str)] = &[("SHOPWRIGHT_MODEL_STALL_SECONDS", "0.05")];

async fn refusal(status: u16, header: &str, body: &str) -> Error {
    let provider = Provider::start("chat").await;
    let failure =
        provider.call(async |exchange| exchange.answer(status, header, body).await).await.0.unwrap_err();
    assert_eq!(failure.usage, Usage::default());
    failure.error
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_never_the_key() {
    let echo = format!(r#"{{"error":{{"message":"bad header: Bearer {KEY}"}}}}"#);
    for (status, body, code, transient) in [
        (401, &*echo, "model_key_rejected", false),
        (400, &echo, "model_refused_request", false),
        (
            400,
            r#"[{"error":{"code":400,"message":"Please pass a valid API key"}}]"#,
            "model_key_rejected",
            false,
        ),
        (402, "", "model_no_credit", false),
        (429, r#"{"error":{"code":"insufficient_quota","message":"no"}}"#, "model_no_credit", false),
        (429, r#"{"error":{"message":"slow down"}}"#, "model_rate_limited", true),
        (400, r#"{"error":{"message":"prompt is too long"}}"#, "model_input_too_long", false),
        (404, "<html>Not found</html>", "model_not_found", false),
        (200, "{}", "model_not_streaming", false),
        (408, "", "model_unavailable", true),
        (
            529,
            r#"{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}"#,
            "model_unavailable",
            true,
        ),
    ] {
        let error = refusal(status, JSON, body).await;
        assert_eq!((&*error.code, error.is_transient()), (code, transient), "{status} {body}");
        assert!(!error.hint.is_empty() && !error.to_string().contains(KEY), "{error}");
    }
    assert!(refusal(401, JSON, "").await.hint.contains("SHOPWRIGHT_MODEL_KEY"));
}

#[tokio::test]
async fn the_provider_says_whether_and_when_to_try_again() {
    assert_eq!(refusal(429, "retry-after: 7", "").await.retry_after, Some(7));
    assert_eq!(refusal(429, "retry-after-ms: 1200\r\nretry-after: 60", "").await.retry_after, Some(2));
    assert_eq!(refusal(503, "retry-after: Wed, 21 Oct 2015 07:28:00 GMT", "").await.retry_after, Some(0));
    assert!(!refusal(500, "x-should-retry: false", "").await.is_transient());
    assert!(refusal(400, "x-should-retry: true", "").await.is_transient());
}

#[tokio::test]
async fn a_stream_that_ends_early_is_worth_another_try_and_has_a_cost() {
    for api in APIS {
        let provider = Provider::start(api).await;
        let (start, _) = hello(api);
        let ended = provider.replay(&start, usize::MAX).await;
        let dropped = provider
            .call(async |mut exchange| {
                exchange.begin().await;
                exchange.send(&format!("{start}data: {{\"half"), usize::MAX).await;
            })
            .await;
        for (outcome, shown) in [ended, dropped] {
            let failure = outcome.unwrap_err();
            assert_eq!((&*failure.error.code, &*shown), ("model_stream_cut", "Hello"), "{api}");
            assert!(failure.error.is_transient() && failure.usage.input > 0 && failure.usage.output > 0);
        }
    }
}

#[tokio::test]
async fn an_error_inside_a_stream_is_a_failure() {
    for (api, event) in [
        ("anthropic", json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}})),
        ("responses", json!({"type": "error", "code": "server_error", "message": "Busy"})),
        ("responses", json!({"type": "response.failed", "response": {"error": {"message": "Busy"}}})),
        ("chat", json!({"error": {"code": 502, "message": "Busy"}, "choices": [{"finish_reason": "error"}]})),
    ] {
        let (start, end) = hello(api);
        let error =
            Provider::start(api).await.replay(&(start + &sse(&[event]) + &end), 9).await.0.unwrap_err().error;
        assert!(error.is_transient() && error.message.contains("Busy"), "{api}: {error}");
    }
}

#[tokio::test]
async fn silence_is_a_stall_only_after_the_first_word() {
    for api in APIS {
        let provider = Provider::with(api, IMPATIENT).await;
        let (outcome, shown) = provider
            .call(async |mut exchange| {
                exchange.begin().await;
                exchange.send(": thinking\n\ndata: {\"type\":\"ping\"}\n\n", usize::MAX).await;
                tokio::time::sleep(Duration::from_millis(200)).await;
                exchange.send(&hello(api).0, usize::MAX).await;
                exchange.hung_up().await;
            })
            .await;
        let error = outcome.unwrap_err().error;
        assert_eq!((&*error.code, error.is_transient(), &*shown), ("model_stalled", true, "Hello"), "{api}");
    }
}

#[tokio::test]
async fn an_endless_event_is_refused() {
    let event = format!("data: {}", "x".repeat(10 << 20));
    let failure = Provider::start("chat").await.replay(&event, 1 << 16).await.0.unwrap_err();
    assert_eq!(failure.error.code, "model_reply_too_large");
}

#[tokio::test]
async fn dropping_a_call_closes_its_connection() {
    let provider = Provider::start("chat").await;
    let heard = Notify::new();
    let mut on_delta = |_: Delta<'_>| heard.notify_one();
    let messages = [Message::user("Hi")];
    let call_until_heard = async {
        tokio::select! {
            outcome = provider.model.stream(request(&messages), &mut on_delta) => panic!("{outcome:?}"),
            () = heard.notified() => {}
        }
    };
    let serve = async {
        let mut exchange = provider.accept().await;
        exchange.begin().await;
        exchange.send(&hello("chat").0, usize::MAX).await;
        tokio::time::timeout(Duration::from_secs(30), exchange.hung_up()).await.unwrap();
    };
    tokio::join!(call_until_heard, serve);
}

#[tokio::test]
async fn a_connection_that_closes_at_once_is_replaced_once() {
    let provider = Provider::start("chat").await;
    let (start, end) = hello("chat");
    let answer_the_second = async |first| {
        drop(first);
        provider.accept().await.stream(&(start + &end), usize::MAX).await;
    };
    assert_eq!(provider.call(answer_the_second).await.0.unwrap().text(), "Hello");

    let answer_neither = async |first| {
        drop(first);
        drop(provider.accept().await);
    };
    let error = provider.call(answer_neither).await.0.unwrap_err().error;
    assert_eq!((&*error.code, error.is_transient()), ("model_unreachable", true));
    assert!(error.message.contains("http://127.0.0.1:") && !error.message.contains("/v1"), "{error}");
}
