//! `Builder` as a call to the builder Lambda, with each project as a tenant of its own.

pub mod wire;

use async_trait::async_trait;
use aws_config::{SdkConfig, timeout::TimeoutConfig};
use aws_sdk_lambda::{
    Client,
    config::StalledStreamProtectionConfig,
    primitives::Blob,
    types::InvokeWithResponseStreamResponseEvent::{InvokeComplete, PayloadChunk},
};
use shopwright_gate::{Builder, Candidate, Install, Layer, Progress, accept_install};
use shopwright_protocol::{Check, Content, Context, Error, FileChanges, Result, Tree};
use shopwright_storage::Blobs;

use self::wire::{CacheUrls, Order, Report, Task};
use crate::{S3Blobs, failure::failure};

/// Project code runs in the builder, so its answer is bounded like any other input. Lockfiles are the bulk.
const MAX_ANSWER_BYTES: usize = 32 * 1024 * 1024;

pub struct LambdaBuilder {
    client: Client,
    function: String,
    blobs: S3Blobs,
}

impl LambdaBuilder {
    pub fn new(config: &SdkConfig, function: String, blobs: S3Blobs) -> Self {
        // A build is silent for as long as it takes. The builder's own timeout bounds it.
        let config = aws_sdk_lambda::config::Builder::from(config)
            .timeout_config(TimeoutConfig::builder().disable_read_timeout().build())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        Self { client: Client::from_conf(config.build()), function, blobs }
    }

    async fn cache_urls(
        &self,
        layer: Layer,
        Candidate { project, tree, .. }: &Candidate,
    ) -> Result<CacheUrls> {
        let name = format!("builds/{project}/{layer:?}-{}.tar.zst", layer.key(tree));
        Ok(CacheUrls {
            get: self.blobs.presign_get(&name).await?,
            put: self.blobs.presign_put(&name, None).await?,
        })
    }

    async fn order(&self, project: &str, tree: &Tree, task: Task, progress: Progress<'_>) -> Result<Report> {
        let packed = Content::from(tree.pack()?);
        let name = format!("builds/{project}/tree-{}", packed.blob_sha());
        self.blobs.put(&name, packed.0).await?;
        let order =
            Order { project: project.to_owned(), tree_url: self.blobs.presign_get(&name).await?, task };

        let invoke = (self.client.invoke_with_response_stream().function_name(&self.function))
            .tenant_id(project)
            .payload(Blob::new(serde_json::to_vec(&order).context("writing the builder's order")?));
        let mut answer = invoke.send().await.map_err(|error| failure("Invoke", &error))?;
        let mut lines = Lines::default();
        while let Some(event) = answer.event_stream.recv().await.map_err(|error| died(&error.to_string()))? {
            match event {
                PayloadChunk(chunk) => {
                    for report in lines.push(chunk.payload().map_or(&[], Blob::as_ref))? {
                        match report {
                            Report::Progress(check) => progress(check),
                            Report::Failed(error) => return Err(error),
                            // The builder goes on to save its caches, and nobody need wait for that.
                            result => return Ok(result),
                        }
                    }
                }
                InvokeComplete(end) => return Err(died(end.error_code().unwrap_or("no reason given"))),
                _ => {}
            }
        }
        Err(died("the connection closed"))
    }
}

#[async_trait]
impl Builder for LambdaBuilder {
    async fn verify(&self, candidate: Candidate, progress: Progress<'_>) -> Result<Vec<Check>> {
        let task = Task::Verify {
            dependencies: self.cache_urls(Layer::Dependencies, &candidate).await?,
            build: self.cache_urls(Layer::Build, &candidate).await?,
            changed: candidate.changed,
        };
        match self.order(&candidate.project, &candidate.tree, task, progress).await? {
            Report::Verified(checks) if !checks.is_empty() => Ok(checks),
            _ => Err(died("it reported no checks")),
        }
    }

    async fn install(&self, Install { project, tree, packages, dev }: Install) -> Result<FileChanges> {
        match self.order(&project, &tree, Task::Install { packages, dev }, &drop).await? {
            Report::Installed(changes) => accept_install(&tree, &changes).map(|()| changes),
            _ => Err(died("it reported no lockfile")),
        }
    }
}

fn died(reason: &str) -> Error {
    Error::unavailable("builder_died", format!("The builder stopped before it had a result: {reason}."))
        .hint("If this keeps happening, the build may need more memory or time than the stack allows.")
}

/// Reports, from chunks that may end anywhere.
#[derive(Default)]
struct Lines {
    partial: Vec<u8>,
    total: usize,
}

impl Lines {
    fn push(&mut self, chunk: &[u8]) -> Result<Vec<Report>> {
        self.total += chunk.len();
        if self.total > MAX_ANSWER_BYTES {
            let message = format!("The builder's answer is longer than {MAX_ANSWER_BYTES} bytes.");
            return Err(Error::too_large("builder_answer_too_large", message));
        }
        let mut reports = Vec::new();
        for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
            self.partial.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                // The first line is no report, but the HTTP prelude that the runtime gives every stream.
                reports.extend(serde_json::from_slice::<Report>(&std::mem::take(&mut self.partial)));
            }
        }
        Ok(reports)
    }
}

#[cfg(test)]
mod tests {
    use shopwright_protocol::CheckName;

    use super::*;

    #[test]
    fn reports_survive_any_split_of_the_stream() {
        let reports = [
            Report::Progress(Check::running(CheckName::Build)),
            Report::Verified(vec![Check::skipped(CheckName::Render, "né\nhere")]),
        ];
        let lines: String =
            reports.iter().map(|report| serde_json::json!(report).to_string() + "\n").collect();
        let stream = format!("{{\"statusCode\":200}}\0\0\0\0\0\0\0\0\n{lines}");
        for size in 1..=stream.len() {
            let mut lines = Lines::default();
            let read = stream.as_bytes().chunks(size).flat_map(|chunk| lines.push(chunk).unwrap());
            assert_eq!(Vec::from_iter(read), reports);
        }
    }
}
