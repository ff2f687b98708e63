mod images;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    process::ExitCode,
};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, Receipt, Result, Status, text};
use shopwright_storefront::catalog::import::{MAX_FILE_BYTES, NamedPhoto, Problem};

use self::images::Images;
use super::InProject;
use crate::{
    Options,
    client::Client,
    output::{WRONG_CALL, exit_code, printable},
    progress,
};

/// A request to a Lambda holds 6 MB, in base64. A larger file goes to a deployed stack as an upload.
const MAX_BODY_BYTES_ON_AWS: usize = 4 << 20;

/// Add products from Shopify's or WooCommerce's export or your own sheet, and photos of them
#[derive(clap::Args)]
pub(crate) struct Import {
    #[command(flatten)]
    target: InProject,
    /// A CSV or xlsx file, photos, and folders of photos. A photo is named in the sheet, or after a SKU or a product
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Read the sheet and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Also give the products that the shop has the file's text, prices and stock, once you approve
    #[arg(long)]
    update: bool,
    /// Leave the images that the sheet links to at their addresses, instead of copying them
    #[arg(long)]
    link_images: bool,
}

impl Import {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let (pictures, sheets): (Vec<_>, Vec<_>) =
            self.paths.iter().partition(|path| path.is_dir() || images::is_photo(path));
        let sheet = match sheets.as_slice() {
            [sheet] => Some(read(sheet)?),
            [] if !self.dry_run => None,
            _ => {
                return Err(Error::invalid(WRONG_CALL, "This takes one sheet of products.")
                    .hint("Name one CSV or xlsx file."));
            }
        };
        let photos = images::find(&pictures)?;
        options.with_client(async |client: &Client| self.send(client, sheet, photos, options).await).await
    }

    async fn send(
        &self,
        client: &Client,
        sheet: Option<Vec<u8>>,
        photos: Vec<PathBuf>,
        options: &Options,
    ) -> Result<ExitCode> {
        let (mut report, status) = match sheet {
            Some(sheet) => self.send_sheet(client, sheet, options).await?,
            None => {
                (json!({"products": [], "photos": [], "problems": [], "notes": []}), Some(Status::Answered))
            }
        };
        let problems: Vec<Problem> =
            serde_json::from_value(report["problems"].clone()).context("reading the answer")?;
        let named: Vec<NamedPhoto> =
            serde_json::from_value(report["photos"].clone()).context("reading the answer")?;
        let mut findings: Vec<String> =
            problems.iter().map(|problem| format!("left out: {problem}")).collect();

        let mut images = Images::new(client, &self.target.project);
        let copies =
            !self.link_images && each(&report["products"]).any(|product| product["images"] != json!([]));
        if matches!(status, Some(Status::Committed | Status::Answered)) {
            images.add(photos, &named).await?;
            if copies {
                images.copy().await?;
            }
        } else if status == Some(Status::NeedsInput) && (copies || !photos.is_empty()) {
            images.left_out.push("the images. Once you have accepted, import again without --update.".into());
        }
        findings.extend(images.left_out.iter().map(|photo| format!("left out: {photo}")));
        let is_whole = findings.is_empty();
        findings.extend(images.notes.iter().cloned());
        let words = match status {
            None => {
                findings.extend(each(&report["notes"]).filter_map(Value::as_str).map(String::from));
                summary(&report, problems.len())
            }
            Some(_) if images.stored > 0 => format!("Stored {}.", text::count(images.stored, "image")),
            Some(_) => String::new(),
        };
        for line in findings.iter().filter(|_| !options.json) {
            eprintln!("{}", printable(line));
        }
        report["images"] =
            json!({"stored": images.stored, "left_out": images.left_out, "notes": images.notes});
        options.output().data(&report, words);
        Ok(exit_code(
            is_whole && !matches!(status, Some(Status::Failed | Status::Rejected | Status::Cancelled)),
        ))
    }

    /// What the server read, and how its run ended if it started one.
    async fn send_sheet(
        &self,
        client: &Client,
        file: Vec<u8>,
        options: &Options,
    ) -> Result<(Value, Option<Status>)> {
        let project = &self.target.project;
        let request = client.request(Method::POST, &["projects", project, "import"]);
        let request = request.query(&[("dry_run", self.dry_run), ("update", self.update)]);
        let request = if options.url.is_some() && file.len() > MAX_BODY_BYTES_ON_AWS {
            request.query(&[("file", client.upload(project, "products.csv", file).await?)])
        } else {
            request.body(file)
        };
        let mut report: Value = client.fetch(request).await?;
        let Some(run) = report["run"].as_str() else { return Ok((report, None)) };
        let following = client.request(Method::GET, &["runs", run, "stream"]);
        let receipt: Receipt = progress::watch(client, following, options.output()).await?;
        report["receipt"] = json!(receipt);
        Ok((report, Some(receipt.status)))
    }
}

/// One byte over the limit is enough for a file to be refused.
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|cause| unreadable(path, &cause))?;
    Ok(bytes)
}

fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    Error::invalid(WRONG_CALL, format_args!("{} cannot be read: {cause}", path.display()))
        .hint("Give the path of a CSV or xlsx file, a photo, or a folder of photos.")
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn summary(report: &Value, left_out: usize) -> String {
    let variants = each(&report["products"]).flat_map(|product| each(&product["variants"]));
    format!(
        "Read {} with {}, and left out {}. Nothing was changed.",
        text::count(each(&report["products"]).count(), "product"),
        text::count(variants.count(), "variant"),
        text::count(left_out, "row")
    )
}
