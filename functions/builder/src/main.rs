//! The Lambda that runs project code. Its role can do nothing but log, and its environment is one project's.

mod seed;
mod transfer;

use std::{convert::Infallible, env, path::PathBuf, sync::Arc, time::Instant};

use futures::{
    Stream, StreamExt,
    channel::mpsc::{UnboundedSender, unbounded},
    stream,
};
use lambda_runtime::{LambdaEvent, service_fn, streaming::Response};
use shopwright_aws::wire::{CacheUrls, Order, Report, Task};
use shopwright_gate::{Builder, Candidate, Install, Lambda, Layer, LocalBuilder};
use shopwright_protocol::{Context, Result};
use tracing::Instrument;

use crate::{
    seed::Seed,
    transfer::{Found, Transfer},
};

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    shopwright_aws::init_logs();
    let seed = Seed(folder("SHOPWRIGHT_SEED")?);
    // Unset while the image is being built.
    let megabytes =
        env::var("AWS_LAMBDA_FUNCTION_MEMORY_SIZE").map_or(Ok(3008), |size| size.parse::<u64>())?;
    let lambda = Lambda { packages: seed.packages(), memory_bytes: megabytes << 20 };
    let builder = LocalBuilder::unconfined(folder("SHOPWRIGHT_CACHE")?, lambda);
    if env::args().nth(1).as_deref() == Some("seed") {
        return Ok(seed.make(&builder).await?);
    }
    seed.lend_programs(builder.toolchain().cache())?;
    let workshop = Arc::new(Workshop { builder, seed, http: reqwest::Client::new() });
    let handler = async |event: LambdaEvent<Order>| {
        Ok::<_, Infallible>(Response::from(workshop.clone().answer(event.payload)))
    };
    lambda_runtime::run(service_fn(handler)).await
}

fn folder(variable: &str) -> Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).context(format_args!("the builder's image must set {variable}"))
}

struct Workshop {
    builder: LocalBuilder,
    seed: Seed,
    http: reqwest::Client,
}

impl Workshop {
    /// One report a line. The stream, and with it the invocation, lasts until the work is done.
    fn answer(self: Arc<Self>, order: Order) -> impl Stream<Item = Result<String, Infallible>> + Unpin {
        let (sender, reports) = unbounded();
        let span = tracing::info_span!("build", project = order.project);
        let work = async move {
            let reporter = Reporter(sender);
            if let Err(error) = self.work(order, &reporter).await {
                tracing::warn!(%error, "the gate could not run");
                reporter.send(Report::Failed(error));
            }
        };
        tokio::spawn(work.instrument(span));
        // The empty line parts the reports from the runtime's prelude.
        stream::iter([String::new()]).chain(reports).map(|line| Ok(line + "\n"))
    }

    async fn work(&self, Order { project, tree_url, task }: Order, reporter: &Reporter) -> Result<()> {
        let tree = transfer::tree(&self.http, &tree_url).await?;
        match task {
            Task::Verify { changed, dependencies, build } => {
                self.verify(Candidate { project, tree, changed }, dependencies, build, reporter).await
            }
            Task::Install { packages, dev } => {
                let changes = self.builder.install(Install { project, tree, packages, dev }).await?;
                reporter.send(Report::Installed(changes));
                Ok(())
            }
        }
    }

    async fn verify(
        &self,
        candidate: Candidate,
        dependencies: CacheUrls,
        build: CacheUrls,
        reporter: &Reporter,
    ) -> Result<()> {
        let transfer = |layer, urls| Transfer { workshop: self, candidate: &candidate, layer, urls };
        let (dependencies, build) =
            (transfer(Layer::Dependencies, dependencies), transfer(Layer::Build, build));
        let began = Instant::now();
        let found = tokio::join!(dependencies.restore(), build.restore());
        let restore_ms = began.elapsed().as_millis() as u64;

        let progress = |check| reporter.send(Report::Progress(check));
        reporter.send(Report::Verified(self.builder.verify(candidate.clone(), &progress).await?));
        tracing::info!(restore_ms, total_ms = began.elapsed().as_millis() as u64, "verified");

        if found.0 == Found::Nowhere {
            dependencies.save().await;
        }
        // Once for each environment keeps the stored cache fresh, without delaying every repair round.
        if found.1 != Found::Here {
            build.save().await;
        }
        Ok(())
    }
}

struct Reporter(UnboundedSender<String>);

impl Reporter {
    fn send(&self, report: Report) {
        // If nobody listens any more, the work still warms the caches.
        let _ = self.0.unbounded_send(serde_json::json!(report).to_string());
    }
}
