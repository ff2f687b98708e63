//! Links and images have to lead somewhere, and somewhere safe.

use shopwright_protocol::Tree;

use super::sections;
use crate::{routes, spec::Problems};

/// Checks `addresses`, each with its field, against the site as it will be.
pub(super) fn check<'a>(
    tree: &Tree,
    addresses: impl IntoIterator<Item = (String, &'a str)>,
    problems: &mut Problems,
) {
    for (field, address) in addresses {
        let problem =
            if field.ends_with("image") { image_problem(tree, address) } else { link_problem(tree, address) };
        if let Some(problem) = problem {
            problems.add(field, problem);
        }
    }
}

pub(super) fn is_web_address(address: &str) -> bool {
    let has_scheme = address.starts_with("https://") || address.starts_with("http://");
    has_scheme && url::Url::parse(address).is_ok()
}

fn image_problem(tree: &Tree, address: &str) -> Option<String> {
    let is_own = address.starts_with('/') && tree.contains(&format!("public{address}"));
    (!is_own && !is_web_address(address)).then(|| {
        "use an address from upload_image or a file in public/, or leave it out to get a drawing".into()
    })
}

fn link_problem(tree: &Tree, address: &str) -> Option<String> {
    if is_web_address(address) || address.starts_with("mailto:") || address.starts_with("tel:") {
        return None;
    }
    let (page, anchor) = address.split_once('#').unwrap_or((address, ""));
    let path = page.split('?').next().unwrap_or_default();
    if !address.starts_with(['/', '#']) || address.starts_with("//") || path.contains(['\\', '[']) {
        return Some("start it with /, #, https://, mailto: or tel:".into());
    }
    if !routes::is_served(tree, path) {
        let pages: Vec<_> = routes::public_pages(tree).map(|(_, path)| path).collect();
        return Some(format!("there is no page {path}; add it, or link to one of {}", pages.join(" ")));
    }
    (!anchor.is_empty() && !tree.contains(&sections::file(anchor)))
        .then(|| format!("no section has the id `{anchor}`; give it to the one that you mean"))
}
