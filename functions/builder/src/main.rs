//! The Lambda that runs project code. Its role can do nothing but log, and its environment is one project's.

mod transfer;

use std::{convert::Infallible, env, path::PathBuf, sync::Arc};

use futures::{
    Stream, StreamExt,
    channel::mpsc::{UnboundedSender, unbounded},
    stream,
};
use lambda_runtime::{LambdaEvent, service_fn, streaming::Response};
use shopwright_aws::wire::{CacheUrls, Order, Report, Task};
use shopwright_gate::{Builder, Candidate, Install, Layer, LocalBuilder};
use shopwright_protocol::Result;
use tracing::Instrument;

use crate::transfer::{Found, Transfer};

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    shopwright_aws::init_logs();
    // Next's build cache works only at the path where it was made, so every environment uses the same.
    let cache = env::var_os("SHOPWRIGHT_CACHE").map_or_else(|| "/tmp/shopwright".into(), PathBuf::from);
    let workshop =
        Arc::new(Workshop { builder: LocalBuilder::unconfined(cache), http: reqwest::Client::new() });
    let handler = async |event: LambdaEvent<Order>| {
        Ok::<_, Infallible>(Response::from(workshop.clone().answer(event.payload)))
    };
    lambda_runtime::run(service_fn(handler)).await
}

struct Workshop {
    builder: LocalBuilder,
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
        let found = tokio::join!(dependencies.restore(), build.restore());

        let progress = |check| reporter.send(Report::Progress(check));
        reporter.send(Report::Verified(self.builder.verify(candidate.clone(), &progress).await?));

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
