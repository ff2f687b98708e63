//! MCP over stdio, as a relay to the server's `/mcp`. The home is held only while a request is being
//! answered, so an editor that keeps this open does not keep `serve` from starting.

use std::process::ExitCode;

use futures::{StreamExt, stream};
use reqwest::{Method, header::ACCEPT};
use serde_json::{Value, json};
use shopwright_protocol::Result;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{
    Options,
    client::Client,
    output::{print, text},
};

const PARSE_ERROR: i32 = -32700;
const SERVER_ERROR: i32 = -32000;

/// Speak the Model Context Protocol on stdin and stdout, for an outside assistant
#[derive(clap::Args)]
pub(crate) struct Mcp;

impl Mcp {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let lines = stream::unfold(BufReader::new(tokio::io::stdin()).lines(), async |mut lines| {
            Some((lines.next_line().await.ok()??, lines))
        });
        lines.for_each_concurrent(None, async |line| answer(&line, options).await).await;
        Ok(ExitCode::SUCCESS)
    }
}

async fn answer(line: &str, options: &Options) {
    let message: Value = match serde_json::from_str(line) {
        Ok(message) => message,
        Err(_) if line.trim().is_empty() => return,
        Err(fault) => return refuse(&Value::Null, PARSE_ERROR, &fault.to_string()),
    };
    // With no session, there is nothing for a notification to change.
    let Some(id) = message.get("id") else { return };
    let relayed = options.with_client(async |client| {
        let answer = relay(client, &message).await?;
        print(format_args!("{answer}\n"));
        // This process may be the one that drives the run, so it stays until that has ended.
        let receipt = &answer["result"]["structuredContent"];
        if receipt["status"] == "running"
            && let Ok(stream) =
                client.send(client.request(Method::GET, &["runs", text(&receipt["run"]), "stream"])).await
        {
            _ = stream.bytes().await;
        }
        Ok(())
    });
    if let Err(error) = relayed.await {
        refuse(id, SERVER_ERROR, &error.to_string());
    }
}

async fn relay(client: &Client, message: &Value) -> Result<Value> {
    let mut request = client.mcp().header(ACCEPT, "application/json, text/event-stream").json(message);
    // Over HTTP, the protocol wants these parts of a message repeated as headers.
    let repeated = [
        ("mcp-protocol-version", &message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"]),
        ("mcp-method", &message["method"]),
        ("mcp-name", &message["params"]["name"]),
    ];
    for (header, value) in repeated {
        if let Some(value) = value.as_str() {
            request = request.header(header, value);
        }
    }
    client.fetch(request).await
}

fn refuse(id: &Value, code: i32, message: &str) {
    print(format_args!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
    ));
}
