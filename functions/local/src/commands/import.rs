use std::{path::PathBuf, process::ExitCode};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, Result, text};
use shopwright_storefront::catalog::import::{MAX_FILE_BYTES, Problem};

use super::InProject;
use crate::{
    Options,
    client::Client,
    output::{WRONG_CALL, exit_code, exit_code_of, printable},
    progress,
};

/// A request to a Lambda holds 6 MB, in base64. A larger file goes to a deployed stack as an upload.
const MAX_BODY_BYTES_ON_AWS: usize = 4 << 20;

/// Add products from a CSV or xlsx file: Shopify's or WooCommerce's export, or your own sheet
#[derive(clap::Args)]
pub(crate) struct Import {
    #[command(flatten)]
    target: InProject,
    file: PathBuf,
    /// Read the file and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Also give the products that the shop has the file's text, prices and stock, once you approve
    #[arg(long)]
    update: bool,
}

impl Import {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let file = self.read()?;
        options.with_client(async |client: &Client| self.send(client, file, options).await).await
    }

    fn read(&self) -> Result<Vec<u8>> {
        let unreadable = |cause| {
            Error::invalid(WRONG_CALL, format_args!("{} cannot be read: {cause}", self.file.display()))
                .hint("Give the path of a CSV or xlsx file.")
        };
        // One byte over the limit is enough for the server to refuse it.
        let mut file = std::io::Read::take(
            std::fs::File::open(&self.file).map_err(unreadable)?,
            MAX_FILE_BYTES as u64 + 1,
        );
        let mut bytes = Vec::new();
        std::io::copy(&mut file, &mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    async fn send(&self, client: &Client, file: Vec<u8>, options: &Options) -> Result<ExitCode> {
        let project = &self.target.project;
        let request = client.request(Method::POST, &["projects", project, "import"]);
        let request = request.query(&[("dry_run", self.dry_run), ("update", self.update)]);
        let request = if options.url.is_some() && file.len() > MAX_BODY_BYTES_ON_AWS {
            request.query(&[("file", client.upload(project, file).await?)])
        } else {
            request.body(file)
        };
        let mut read: Value = client.fetch(request).await?;
        let problems: Vec<Problem> =
            serde_json::from_value(read["problems"].clone()).context("reading the answer")?;

        let Some(run) = read["run"].as_str() else {
            show_findings(&problems, &read, options);
            options.output().data(&read, dry_run_summary(&read, problems.len()));
            return Ok(exit_code(problems.is_empty()));
        };
        let following = client.request(Method::GET, &["runs", run, "stream"]);
        let receipt = progress::watch(client, following, options.output()).await?;
        show_findings(&problems, &read, options);
        read["receipt"] = json!(receipt);
        options.output().data(&read, "");
        Ok(if problems.is_empty() { exit_code_of(&receipt) } else { ExitCode::FAILURE })
    }
}

fn show_findings(problems: &[Problem], read: &Value, options: &Options) {
    let notes = read["notes"].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned);
    let lines = problems.iter().map(|problem| format!("left out: {problem}")).chain(notes);
    for line in lines.filter(|_| !options.output().json) {
        eprintln!("{}", printable(&line));
    }
}

fn dry_run_summary(read: &Value, left_out: usize) -> String {
    let products = read["products"].as_array().map_or(&[][..], Vec::as_slice);
    let variants = products.iter().filter_map(|product| product["variants"].as_array()).map(Vec::len).sum();
    format!(
        "Read {} with {}, and left out {}. Nothing was changed.",
        text::count(products.len(), "product"),
        text::count(variants, "variant"),
        text::count(left_out, "row")
    )
}
