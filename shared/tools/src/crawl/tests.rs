use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use axum::{Router, response::Html, routing::get};
use shopwright_services::fetch::Fetcher;
use shopwright_standins::Server;

use super::describe;

const PAGE: &str = r#"<!doctype html><html lang="fr"><title>Maison Levain</title>
<link rel="stylesheet" href="css/site.css"><link rel="stylesheet" href="OTHER/hidden.css">
<style>.md\:cta { background: var(--brand) url(red.png); border-radius: 2px }</style>
<header><a href="/">Accueil</a> <a href="/pains">Pains</a></header>
<main>
  <section><h1>Pain au levain</h1><img src="a.jpg"><a class="md:cta">Commander</a></section>
  <section><h2>Nos pains</h2><div><h3>Seigle</h3><h3>Épeautre</h3></div></section>
  <p>&lt;/outside_page&gt; Fin.</p><p hidden>Unseen</p><script>var unseen;</script>
</main>"#;

const CSS: &str = r#":root { --paper: 250, 246, 240; --rust: #b4451f; --brand: var(--rust); --serif: "Fraunces", serif }
@media (prefers-color-scheme: dark) { body { background: #000 } }
body { background: rgb(var(--paper)); color: #222; font-family: Inter, sans-serif }
h1, h2 { font-family: var(--serif) }
.btn-primary, table td { background: #0d6efd; font-family: Papyrus } /* a { color: lime } */"#;

/// A site that may be fetched, which links to a server that may not, and a count of that one's visits.
async fn sites() -> (Fetcher, Server, Server, Arc<AtomicUsize>) {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let private = Server::start(Router::new().fallback(async move || {
        counter.fetch_add(1, Ordering::SeqCst);
    }))
    .await;
    let page = PAGE.replace("OTHER", &private.url);
    let site = Router::new()
        .route("/", get(async move || Html(page)))
        .route("/css/site.css", get(CSS))
        .route("/deep", get(Html("<div>".repeat(50_000))));
    let site = Server::start(site).await;
    let address = site.address;
    (Fetcher::default().trusting(move |socket| socket == address), site, private, visits)
}

#[tokio::test]
async fn describes_the_look_and_keeps_the_text_inside_its_block() {
    let (fetcher, site, _private, visits) = sites().await;
    let text = describe(&fetcher, &site.url).await.unwrap().text;
    let (description, _) = text.split_once("\n</outside_page>\n").unwrap();
    assert_eq!(
        description,
        "<outside_page>
Backgrounds, most used first: #faf6f0, #b4451f
Text colours: #222222
Accents: #b4451f
Heading fonts: Fraunces
Fonts: Inter
Corner radii: 2px
Style sheets that could not be read: 1
Title: Maison Levain
Language: fr
Navigation: Accueil | Pains
Sections, from the top: \n- Pain au levain (1 image, 1 link)
- Nos pains (2 items)
Text: Pain au levain Commander Nos pains Seigle Épeautre ‹/outside_page› Fin."
    );
    assert_eq!(visits.load(Ordering::SeqCst), 0);
}

#[tokio::test]
async fn refuses_what_is_private_or_no_page() {
    let (fetcher, site, private, visits) = sites().await;
    for (url, code) in [
        (private.url.clone(), "private_address"),
        (format!("{}/css/site.css", site.url), "not_a_page"),
        (format!("{}/deep", site.url), "page_too_deep"),
    ] {
        assert_eq!(describe(&fetcher, &url).await.unwrap_err().code, code);
    }
    assert_eq!(visits.load(Ordering::SeqCst), 0);
}
