//! Both servers are on loopback. The fetcher is told to trust one, which then plays the public internet.

use std::{
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use axum::{
    Router,
    body::Body,
    extract::RawQuery,
    response::{Html, Redirect},
    routing::get,
};
use shopwright_services::fetch::{Fetcher, Resolver};
use shopwright_standins::Server;

struct Names {
    public: SocketAddr,
    private: SocketAddr,
    lookups: AtomicUsize,
}

#[async_trait]
impl Resolver for Names {
    async fn lookup(&self, host: &str) -> io::Result<Vec<SocketAddr>> {
        Ok(match host {
            "public.test" => vec![self.public],
            "private.test" => vec![self.private],
            "both.test" => vec![self.public, self.private],
            "fickle.test" if self.lookups.fetch_add(1, Ordering::SeqCst) == 0 => vec![self.public],
            "fickle.test" => vec![self.private],
            _ => Vec::new(),
        })
    }
}

struct Network {
    fetcher: Fetcher,
    private: Server,
    intrusions: Arc<AtomicUsize>,
    _public: Server,
}

async fn network() -> Network {
    let endless = || futures::stream::repeat_with(|| io::Result::Ok(vec![b'x'; 1000]));
    let site = Router::new()
        .route("/", get(async || ([("connection", "close")], Html("hello"))))
        .route("/to", get(async |RawQuery(to): RawQuery| Redirect::temporary(&to.unwrap())))
        .route("/loop", get(async || Redirect::temporary("/loop")))
        .route("/endless", get(async move || Body::from_stream(endless())))
        .route("/stalled", get(async || Body::from_stream(futures::stream::pending::<io::Result<String>>())));
    let public = Server::start(site).await;
    let intrusions = Arc::new(AtomicUsize::new(0));
    let counter = intrusions.clone();
    let private = Router::new().fallback(async move || counter.fetch_add(1, Ordering::SeqCst).to_string());
    let private = Server::start(private).await;
    let names = Names { public: public.address, private: private.address, lookups: AtomicUsize::new(0) };
    let trusted = public.address;
    let fetcher = Fetcher::default().with_resolver(names).trusting(move |address| address == trusted);
    Network { fetcher, private, intrusions, _public: public }
}

#[tokio::test]
async fn a_public_page_is_fetched_through_its_redirects() {
    let network = network().await;
    let page = network.fetcher.get(" http://public.test/to?/ ", 100).await.unwrap();
    assert_eq!((page.url.as_str(), page.media_type().as_str()), ("http://public.test/", "text/html"));
    assert_eq!(page.body, "hello");
    assert_eq!(network.fetcher.visit("http://public.test/missing", 100).await.unwrap().status, 404);
    assert!(
        network.fetcher.get("http://public.test/missing", 100).await.unwrap_err().message.contains("404")
    );
}

#[tokio::test]
async fn a_private_address_is_never_dialled() {
    let network = network().await;
    let port = network.private.address.port();
    let spellings = ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]
        .map(|host| format!("http://{host}:{port}/"));
    for url in spellings.iter().map(String::as_str).chain(["http://private.test/", "http://both.test/"]) {
        assert_eq!(network.fetcher.ensure_public(url).await.unwrap_err().code, "private_address", "{url}");
        for url in [url.to_owned(), format!("http://public.test/to?{url}")] {
            assert_eq!(network.fetcher.get(&url, 100).await.unwrap_err().code, "private_address", "{url}");
        }
    }
    assert_eq!(network.fetcher.get("http://fickle.test/", 100).await.unwrap().body, "hello");
    assert_eq!(network.fetcher.get("http://fickle.test/", 100).await.unwrap_err().code, "private_address");
    let by_default = Fetcher::default().get(&format!("http://localhost:{port}/"), 100).await;
    assert_eq!(by_default.unwrap_err().code, "private_address");
    assert_eq!(network.intrusions.load(Ordering::SeqCst), 0);
}

#[tokio::test]
async fn size_time_and_redirects_are_capped() {
    let network = network().await;
    let failure = async |url: &str, max_bytes| network.fetcher.get(url, max_bytes).await.unwrap_err();
    assert_eq!(failure("http://public.test/", 4).await.code, "fetch_too_large");
    assert_eq!(failure("http://public.test/endless", 50_000).await.code, "fetch_too_large");
    assert!(failure("http://public.test/loop", 100).await.message.contains("redirects"));
    assert_eq!(failure("nowhere.test", 100).await.code, "unknown_host");
    for url in [
        "",
        "ftp://public.test/",
        "http://public.test/to?ftp://public.test/",
        "http://a:hunter2@public.test/",
    ] {
        let error = failure(url, 100).await;
        assert!(error.code == "bad_url" && !error.message.contains("hunter2"), "{url}: {error}");
    }
    let impatient = network.fetcher.clone().with_timeout(Duration::from_millis(100));
    assert!(impatient.get("http://public.test/stalled", 100).await.unwrap_err().message.contains("too long"));
}
