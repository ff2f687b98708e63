//! Input that nests or expands without end is refused by name, and the real server lives on.

use std::io::{Cursor, Write};

use axum::{Router, response::Html};
use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Status;
use shopwright_standins::{Owner, Server};
use shopwright_tests::{Api, Cli, ScriptedModel, figures::peak_mebibytes};
use zip::{ZipWriter, write::SimpleFileOptions};

fn nested(open: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + &close.repeat(depth)
}

/// A few hundred kilobytes that unpack to 210 MB.
fn swelling_workbook() -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("xl/workbook.xml", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    zip.write_all(&vec![b' '; 21 << 20]).unwrap();
    (1..10).for_each(|copy| {
        zip.deep_copy_file("xl/workbook.xml", &format!("xl/worksheets/sheet{copy}.xml")).unwrap()
    });
    zip.finish().unwrap().into_inner()
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_nests_or_swells_takes_the_server_down() {
    let page = Html(format!("<title>Deep</title>{}", nested("<div>", "</div>", 200_000)));
    let page = Server::start(Router::new().fallback(async move || page)).await;
    let model = ScriptedModel::start().await;
    let mut variables = model.variables();
    variables.push(("SHOPWRIGHT_TRUSTED_HOSTS".into(), page.address.to_string()));
    let cli = Cli::new(variables);
    let server = cli.serve().await;
    let api = &server.api;
    let repository = api.post("/v1/projects", json!({"name": "shop"})).await["repo"].take();
    let scaffold = shopwright_storefront::scaffold();
    let files: Vec<_> = scaffold.iter().filter_map(|(path, file)| Some((path, file.text()?))).collect();
    Owner::clone_of(repository.as_str().unwrap().as_ref()).push(&files);

    let write =
        |path: &str, content: String| ("create_or_update_file", json!({"path": path, "content": content}));
    let svg = format!(r#"<svg viewBox="0 0 1 1">{}</svg>"#, nested("<g>", "</g>", 14_000));
    for (tool, arguments) in [
        write("a.ts", format!("export const a = {};", nested("[", "]", 400_000))),
        write("a.tsx", format!("export const a = {};", nested("<b>", "</b>", 100_000))),
        write("a.json", nested("[", "]", 400_000)),
        ("run_migration", json!({"name": "deep", "sql": format!("select {}", nested("(", ")", 40_000))})),
        ("run_migration", json!({"name": "long", "sql": format!("select 1{}", "+1".repeat(40_000))})),
        ("generate_image_assets", json!({"assets": [{"name": "deep", "svg": svg}]})),
        ("crawl_website", json!({"url": page.url})),
    ] {
        let receipt = api.tool("shop", tool, arguments).await.receipt;
        let is_refused = matches!(receipt.status, Status::Failed | Status::Rejected | Status::Refused);
        let names_the_cause =
            ["deep", "nest", "recursion", "long"].iter().any(|word| receipt.text.contains(word));
        assert!(is_refused && names_the_cause, "{tool}: {:?} {}", receipt.status, receipt.text);
    }

    let refusal = async |path: &str, body: Vec<u8>| {
        let request = api.request(Method::POST, &format!("/v1/projects/shop/{path}"));
        let response = request.header("content-type", "application/json").body(body).send().await.unwrap();
        assert!(response.status().is_client_error(), "{path}: {}", response.status());
        response.json::<Value>().await.unwrap()["error"]["message"].to_string()
    };
    let deep_message = format!(
        r#"{{"id": "a", "messages": [{{"role": "user", "parts": [{{"a": {}}}]}}]}}"#,
        nested("[", "]", 400_000)
    );
    assert!(refusal("chat", deep_message.into()).await.contains("recursion"));
    assert!(refusal("import", swelling_workbook()).await.contains("200 MB"));

    // Its header claims 65,535 pixels each way.
    let gif =
        b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\xff\xff\xff\xff\0\x02\x02\x44\x01\0;";
    let mut message = Api::message("Use this");
    message["messages"][0]["parts"][0] =
        json!({"type": "file", "url": format!("data:image/gif;base64,{}", BASE64_STANDARD.encode(gif))});
    assert!(refusal("chat", message.to_string().into()).await.contains("pixels"));

    assert_eq!(api.get("/healthz").await["ok"], true);
    assert!(peak_mebibytes(&server) < 500.0, "{} MiB", peak_mebibytes(&server));
}
