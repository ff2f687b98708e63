//! Visits a site as a search engine would: from its home page and its sitemap, along its own links.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use futures::future::join_all;
use shopwright_gate::has_error_digest;
use shopwright_protocol::{Context, ErrorKind, Fault, Result, SiteFinding};
use shopwright_services::fetch::{Fetched, Fetcher};
use url::Url;

use super::page::{Page, sitemap_entries};

const MAX_PAGES: usize = 150;
/// A catalog's pages share one template, so a few of each kind stand for the rest.
const MAX_PAGES_PER_FOLDER: usize = 20;
const MAX_IMAGES: usize = 100;
const AT_ONCE: usize = 4;
const HEAVY_PAGE_BYTES: usize = 1 << 20;
const HEAVY_IMAGE_BYTES: usize = 1 << 20;
const MAX_PAGE_BYTES: usize = 16 << 20;
/// A visit to these can sign someone in, or act.
const KEPT_OUT: [&str; 3] = ["admin", "api", "auth"];

pub(super) struct Survey {
    /// The paths that answered as pages.
    pub(super) pages: BTreeSet<String>,
    /// Errors first, then by page.
    pub(super) findings: Vec<SiteFinding>,
}

struct Crawl<'a> {
    fetcher: &'a Fetcher,
    root: Url,
    slow: Duration,
    queue: VecDeque<String>,
    /// Each path that was queued, and the first page that links to it.
    referrers: BTreeMap<String, Option<String>>,
    /// Each image, and the first page that shows it.
    images: BTreeMap<String, String>,
    missing: Vec<String>,
    survey: Survey,
}

/// `fixed_pages` may be ones that nothing links to.
pub(super) async fn crawl(
    fetcher: &Fetcher,
    url: &str,
    fixed_pages: Vec<String>,
    slow: Duration,
) -> Result<Survey> {
    let mut crawl = Crawl {
        fetcher,
        root: Url::parse(url).context("reading the site's address")?,
        slow,
        queue: VecDeque::new(),
        referrers: BTreeMap::new(),
        images: BTreeMap::new(),
        missing: Vec::new(),
        survey: Survey { pages: BTreeSet::new(), findings: Vec::new() },
    };
    crawl.enqueue("/".into(), Some("/"));
    fixed_pages.into_iter().for_each(|path| crawl.enqueue(path, None));
    crawl.read_site_files().await;
    crawl.visit_pages().await;
    crawl.check_images().await;
    Ok(crawl.finish())
}

impl Crawl<'_> {
    async fn fetch(&self, path: &str, max_bytes: usize) -> Result<Fetched> {
        self.fetcher.visit(&format!("{}{path}", self.root.origin().ascii_serialization()), max_bytes).await
    }

    fn report(&mut self, finding: SiteFinding) {
        self.survey.findings.push(finding);
    }

    fn enqueue(&mut self, path: String, referrer: Option<&str>) {
        if let Some(known) = self.referrers.get_mut(&path) {
            *known = known.take().or(referrer.map(String::from));
            return;
        }
        let folder = path
            .trim_end_matches('/')
            .rsplit_once('/')
            .map(|(folder, _)| format!("{folder}/"))
            .filter(|it| it != "/");
        let siblings =
            folder.map_or(0, |folder| self.referrers.keys().filter(|it| it.starts_with(&folder)).count());
        let is_kept_out = path.split('/').nth(1).is_some_and(|first| KEPT_OUT.contains(&first));
        if !is_kept_out && siblings < MAX_PAGES_PER_FOLDER && self.referrers.len() < MAX_PAGES {
            self.referrers.insert(path.clone(), referrer.map(String::from));
            self.queue.push_back(path);
        }
    }

    async fn read_site_files(&mut self) {
        let (robots, sitemap) = tokio::join!(
            self.fetch("/robots.txt", MAX_PAGE_BYTES),
            self.fetch("/sitemap.xml", MAX_PAGE_BYTES)
        );
        // A catch-all route answers for a missing file with a page.
        let served = |file: Result<Fetched>| {
            file.ok().filter(|file| file.is_success() && file.media_type() != "text/html")
        };
        if served(robots).is_none() {
            self.report(SiteFinding::new("/robots.txt", Fault::NoRobots, "is missing"));
        }
        let Some(sitemap) = served(sitemap) else {
            return self.report(SiteFinding::new("/sitemap.xml", Fault::NoSitemap, "is missing"));
        };
        // A draft's sitemap gives the published address, so only the paths count.
        for entry in sitemap_entries(&String::from_utf8_lossy(&sitemap.body)) {
            if let Ok(url) = Url::parse(&entry) {
                self.enqueue(url.path().to_owned(), Some("/sitemap.xml"));
            }
        }
    }

    async fn visit_pages(&mut self) {
        while !self.queue.is_empty() {
            let paths: Vec<String> = self.queue.drain(..self.queue.len().min(AT_ONCE)).collect();
            let answers = join_all(paths.iter().map(|path| self.fetch(path, MAX_PAGE_BYTES))).await;
            for (path, answer) in paths.into_iter().zip(answers) {
                match answer {
                    Ok(page) if page.url.origin() == self.root.origin() => self.examine(path, page).await,
                    // It leads to another site, or to a download.
                    Ok(_) => {}
                    Err(error) if error.kind == ErrorKind::TooLarge => {}
                    Err(_) => self.report(SiteFinding::new(&path, Fault::RenderError, "gives no answer")),
                }
            }
        }
    }

    async fn examine(&mut self, path: String, fetched: Fetched) {
        let html = String::from_utf8_lossy(&fetched.body);
        // Once a page has begun to stream, its status can no longer tell of a failure.
        if matches!(fetched.status, 404 | 410) || html.contains("NEXT_HTTP_ERROR_FALLBACK;404") {
            return self.missing.push(path);
        }
        if fetched.status >= 500 || has_error_digest(&html) {
            return self.report(SiteFinding::new(&path, Fault::RenderError, "throws an error as it renders"));
        }
        let path = fetched.url.path().to_owned();
        if !fetched.is_success()
            || fetched.media_type() != "text/html"
            || !self.survey.pages.insert(path.clone())
        {
            return;
        }
        let page = Page::read(&path, &html);
        self.survey.findings.extend(page.findings);
        if html.len() > HEAVY_PAGE_BYTES {
            self.report(SiteFinding::new(
                &path,
                Fault::HeavyPage,
                format_args!("is {} KB of HTML", html.len() >> 10),
            ));
        }
        if let Some(took) = self.slowness(&path, fetched.elapsed).await {
            let message = format!("takes {:.1} seconds to answer", took.as_secs_f32());
            self.report(SiteFinding::new(&path, Fault::SlowPage, message));
        }
        let origin = self.root.origin();
        let own = |address: &str| fetched.url.join(address).ok().filter(|url| url.origin() == origin);
        for link in page.links.iter().filter_map(|link| own(link)) {
            self.enqueue(link.path().to_owned(), Some(&path));
        }
        for image in page.images.iter().filter_map(|image| own(image)) {
            self.images.entry(image[url::Position::BeforePath..].to_owned()).or_insert_with(|| path.clone());
        }
    }

    /// A page's first visit also loads its code, so a slow one is timed again, alone.
    async fn slowness(&self, path: &str, first: Duration) -> Option<Duration> {
        if first <= self.slow {
            return None;
        }
        Some(self.fetch(path, MAX_PAGE_BYTES).await.ok()?.elapsed).filter(|again| *again > self.slow)
    }

    async fn check_images(&mut self) {
        let images: Vec<_> = std::mem::take(&mut self.images).into_iter().take(MAX_IMAGES).collect();
        for batch in images.chunks(AT_ONCE) {
            let answers = join_all(batch.iter().map(|(image, _)| self.fetch(image, HEAVY_IMAGE_BYTES))).await;
            for ((image, page), answer) in batch.iter().zip(answers) {
                let (fault, trouble) = match answer {
                    Ok(fetched) if fetched.is_success() => continue,
                    Err(error) if error.kind == ErrorKind::TooLarge => (Fault::HeavyImage, "is over 1 MB"),
                    _ => (Fault::BrokenImage, "does not load"),
                };
                self.report(
                    SiteFinding::new(page, fault, format_args!("shows {image}, which {trouble}"))
                        .about(image),
                );
            }
        }
    }

    fn finish(mut self) -> Survey {
        for path in std::mem::take(&mut self.missing) {
            if let Some(referrer) = self.referrers.remove(&path).flatten() {
                let message = format!("links to {path}, which does not exist");
                self.report(SiteFinding::new(&referrer, Fault::BrokenLink, message).about(&path));
            }
        }
        // A fault in the header or the footer is one fault, however many pages show it.
        let mut subjects = BTreeSet::new();
        let findings = &mut self.survey.findings;
        findings.retain(|finding| {
            finding.subject.is_none() || subjects.insert((finding.fault, finding.subject.clone()))
        });
        findings.sort();
        self.survey
    }
}
