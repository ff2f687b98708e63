//! Attachments, inline and uploaded.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{DynamicImage, ImageFormat};
use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Status;
use shopwright_tests::{Api, Rig};

use super::{CHAT, error, last_request, message, send, shop};

const TEN_MB: usize = 10 << 20;

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    DynamicImage::new_rgb8(width, height).write_to(Cursor::new(&mut bytes), ImageFormat::Png).unwrap();
    bytes
}

fn inline(bytes: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn with_images(urls: &[String]) -> Value {
    let mut request = message("Hi", json!({"tier": "simple"}));
    let files = urls
        .iter()
        .map(|url| json!({"type": "file", "mediaType": "image/png", "filename": "logo [1].png", "url": url}));
    request["messages"][0]["parts"].as_array_mut().unwrap().extend(files);
    request
}

/// The widths of the images in the model's latest request.
fn widths(rig: &Rig) -> Vec<u32> {
    let request = last_request(rig);
    let parts = request["messages"].as_array().unwrap().last().unwrap()["content"].as_array().unwrap();
    let encoded = parts.iter().filter_map(|part| part["image_url"]["url"].as_str()?.split_once(','));
    encoded
        .map(|(_, data)| image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap()).unwrap().width())
        .collect()
}

#[tokio::test]
async fn images_are_scaled_and_keep_their_thread_on_the_vision_model() {
    let rig = shop(&[("SHOPWRIGHT_VISION_MODEL", "eyes")]).await;
    let five = [4000, 2, 3, 4, 5].map(|width| inline(&png(width, 4)));
    assert_eq!(send(&rig, &with_images(&five)).await.status, Status::Answered);
    assert_eq!(widths(&rig), [1568, 2, 3, 4, 5]);
    for (thread, model) in [("main", "eyes"), ("another", "small")] {
        send(&rig, &message("Hi", json!({"id": thread, "tier": "simple"}))).await;
        assert_eq!(last_request(&rig)["model"], model);
    }
}

#[tokio::test]
async fn a_bad_attachment_is_an_error_and_never_dropped() {
    let rig = shop(&[]).await;
    for (urls, status, code) in [
        (vec![inline(&png(1, 1)); 6], 400, "too_many_images"),
        (vec![inline(b"<svg/>")], 400, "bad_image"),
        (vec!["data:image/png;base64,!".into()], 400, "bad_image"),
        (vec![inline(&vec![0; TEN_MB + 1])], 413, "image_too_large"),
        (vec![format!("{}/healthz", rig.url)], 404, "no_such_attachment"),
        (vec!["attachment:../snapshots".into()], 404, "no_such_attachment"),
    ] {
        assert_eq!(error(&rig, CHAT, with_images(&urls)).await, (status, code.into()));
    }
    assert!(rig.model.requests().is_empty());
}

#[tokio::test]
async fn ten_megabytes_go_through_an_upload_and_stay_in_their_project() {
    let rig = shop(&[]).await;
    let mut file = png(64, 4);
    file.resize(TEN_MB, 0);
    assert_eq!(
        error(&rig, "/v1/projects/shop/uploads", json!({"size": TEN_MB + 1})).await,
        (413, "image_too_large".into())
    );
    rig.post("/v1/projects/shop/uploads", json!({"size": 5 * TEN_MB, "name": "Products.CSV"})).await;
    let too_long = json!({"size": 5 * TEN_MB + 1, "name": "products.csv"});
    assert_eq!(error(&rig, "/v1/projects/shop/uploads", too_long).await.0, 413);
    let upload = rig.post("/v1/projects/shop/uploads", json!({"size": TEN_MB})).await;
    let [target, url] = ["upload_url", "url"].map(|name| upload[name].as_str().unwrap().to_owned());
    let request = with_images(std::slice::from_ref(&url));

    let stranger = Api::new(&rig.url, "no key");
    let put = async |path: &str, bytes: &[u8]| {
        stranger.request(Method::PUT, path).body(bytes.to_vec()).send().await.unwrap().status()
    };
    assert_eq!(put("/v1/uploads/guessed", b"x").await, 404);
    assert_eq!(error(&rig, CHAT, request.clone()).await.1, "no_such_attachment");
    if target.starts_with('/') {
        assert_eq!(put(&target, &file[..99]).await, 400);
        assert_eq!(put(&target, &file).await, 200);
    } else {
        reqwest::Client::new()
            .put(&target)
            .body(file.clone())
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap();
    }

    send(&rig, &request).await;
    assert_eq!(
        (widths(&rig), rig.model.heard("user")),
        (vec![64], vec![format!("Hi\n\n![logo 1.png]({url})")])
    );
    let original = rig
        .request(Method::GET, &url.replace("attachment:", "/v1/projects/shop/attachments/"))
        .send()
        .await
        .unwrap();
    assert!(original.headers()["content-type"] == "image/png" && original.bytes().await.unwrap() == file);

    rig.project("other", &[]).await;
    assert_eq!(error(&rig, "/v1/projects/other/chat", request).await.1, "no_such_attachment");
}
