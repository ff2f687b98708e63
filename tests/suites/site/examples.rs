//! The example sites under axe and Lighthouse. Performance needs a quiet machine, so this runs on request:
//!
//! `cargo test -p shopwright-tests --test site every_example -- --ignored --nocapture`
//!
//! `EXAMPLES=shop,blog` picks some, `LIGHTHOUSE=0` leaves Lighthouse out, and `SCREENSHOTS=folder` saves pictures.

use std::{env, fs};

use serde_json::Value;
use shopwright_storefront::{SiteType, catalog::slug, profile};

use crate::{browser::Served, names_in, repository, screenshots, site_from};

const LEAST_SCORE: u8 = 95;

#[tokio::test]
#[ignore = "takes minutes, and measures speed"]
async fn every_example_scores_95_and_has_no_serious_fault() {
    let picked = env::var("EXAMPLES").ok();
    let mut faults = Vec::new();
    for name in names_in("examples") {
        let spec = fs::read(repository(&format!("examples/{name}.json"))).unwrap();
        if picked.as_ref().is_some_and(|picked| !picked.split(',').any(|one| one == name)) {
            continue;
        }
        let spec: Value = serde_json::from_slice(&spec).unwrap();
        let tree = site_from(spec.clone());
        let mut arguments = vec!["/".to_owned()];
        arguments.extend(match profile(&tree).unwrap().site_type {
            SiteType::Shop => {
                let product = slug(spec["products"][0]["name"].as_str().unwrap());
                vec!["/shop".into(), format!("/products/{product}")]
            }
            SiteType::Booking => vec!["/book".into()],
            SiteType::Blog => vec!["/blog".into()],
            SiteType::Portfolio => vec!["/contact".into()],
        });
        arguments.extend(screenshots(&name));
        arguments.extend((env::var("LIGHTHOUSE").as_deref() != Ok("0")).then(|| "--lighthouse".to_owned()));

        let pages = Served::start(&tree).await.inspect(&arguments).await;
        for page in pages {
            println!("{name} {}: {:?}", page.path, page.scores);
            let low = page.scores.iter().filter(|(_, score)| **score < LEAST_SCORE);
            let low = low.map(|(category, score)| format!("{category} is {score}"));
            faults.extend(
                page.faults.iter().cloned().chain(low).map(|fault| format!("{name} {}: {fault}", page.path)),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
