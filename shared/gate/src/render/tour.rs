//! One application's render check: its pages in turn, and what went wrong on each.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    time::Duration,
};

use futures::{StreamExt, stream};
use shopwright_protocol::text;

use super::{
    routes::{Route, Routes},
    visitor::Visitor,
};
use crate::{Process, report};

const AT_ONCE: usize = 4;
const MAX_PAGES: usize = 80;
/// A catch-all route is often many pages in one, as a shop's admin is.
const MAX_EXAMPLES_OF_CATCH_ALL: usize = 16;
const MAX_EXPLAINED: usize = 8;
const MAX_CAUSE_BYTES: usize = 800;
/// The log comes by another pipe than the response, so it can be a moment behind.
const LOG_DELAY: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) errors: Vec<String>,
    pub(super) notes: Vec<String>,
}

pub(super) struct Tour<'a> {
    routes: &'a Routes,
    visitor: &'a Visitor,
    links: BTreeSet<String>,
    visited: BTreeMap<String, &'a Route>,
    symptoms: BTreeMap<String, String>,
    left_out: BTreeSet<String>,
}

impl<'a> Tour<'a> {
    pub(super) fn new(routes: &'a Routes, visitor: &'a Visitor) -> Self {
        let links = routes.prerendered.iter().cloned().collect();
        Self {
            routes,
            visitor,
            links,
            visited: BTreeMap::new(),
            symptoms: BTreeMap::new(),
            left_out: BTreeSet::new(),
        }
    }

    /// Loads the pages that need no parameter, and then those to which the loaded ones link.
    pub(super) async fn follow_links(&mut self) {
        let wanted = self.routes.to_load();
        let mut next: Vec<_> =
            wanted.iter().filter_map(|route| Some((route.plain_address()?.into(), *route))).collect();
        loop {
            self.load(next).await;
            next = wanted.iter().flat_map(|route| self.examples_of(route)).collect();
            if next.is_empty() {
                return;
            }
        }
    }

    /// Loads the changed pages that nothing links to, with made-up parameters. A 404 is a fine answer.
    pub(super) async fn guess_the_rest(&mut self) {
        self.load(self.unreached().map(|route| (route.guess(), route)).collect()).await;
    }

    fn unreached(&self) -> impl Iterator<Item = &'a Route> {
        let is_reached = |route: &Route| self.visited.values().any(|it| it.pattern == route.pattern);
        self.routes.all.iter().filter(move |route| route.changed && !is_reached(route))
    }

    fn examples_of(&self, route: &'a Route) -> Vec<(String, &'a Route)> {
        let wanted = if route.changed && route.takes_any_depth() { MAX_EXAMPLES_OF_CATCH_ALL } else { 1 };
        let loaded = self.visited.values().filter(|it| **it == route).count();
        let is_example = |link: &&String| {
            let is_another_page = self.routes.all.iter().any(|other| other.plain_address() == Some(link));
            let is_new = !self.visited.contains_key(*link) && !self.left_out.contains(*link);
            route.has_parameters() && route.matches(link) && is_new && !is_another_page
        };
        self.links
            .iter()
            .filter(is_example)
            .take(wanted.saturating_sub(loaded))
            .map(|link| (link.clone(), route))
            .collect()
    }

    async fn load(&mut self, mut pages: Vec<(String, &'a Route)>) {
        pages.sort_by_key(|(_, route)| !route.changed);
        let mut addresses = Vec::new();
        for (address, route) in pages {
            if self.visited.len() >= MAX_PAGES {
                self.left_out.insert(address);
            } else if !self.visited.contains_key(&address) {
                self.visited.insert(address.clone(), route);
                addresses.push(address);
            }
        }
        let visitor = self.visitor;
        let visits =
            stream::iter(addresses).map(|address| async move { (visitor.visit(&address).await, address) });
        for (visit, address) in visits.buffer_unordered(AT_ONCE).collect::<Vec<_>>().await {
            self.links.extend(visit.links);
            self.symptoms.extend(visit.symptom.map(|symptom| (address, symptom)));
        }
    }

    /// Loads each failed page again by itself, so that what the server logs meanwhile is its cause.
    pub(super) async fn findings(self, server: &Process, project: &Path) -> Findings {
        let mut findings = Findings::default();
        let mut causes = BTreeSet::new();
        for (address, symptom) in &self.symptoms {
            if findings.errors.len() == MAX_EXPLAINED {
                findings.errors.push("More pages failed.".into());
                break;
            }
            let printed = server.printed();
            if !symptom.contains("minute") && self.visitor.visit(address).await.symptom.is_some() {
                tokio::time::timeout(LOG_DELAY, server.wait_for_since(printed, "Error")).await.ok();
            }
            let log = server.output_since(printed);
            if report::wanted_the_network(&log) {
                findings.notes.push(format!("{address} was not checked: it needs the network."));
                continue;
            }
            let source = self.visited[address].source.as_ref().map(|source| format!(" ({source})"));
            let cause = match text::head(report::clean(&log, project).trim(), MAX_CAUSE_BYTES) {
                "" => ".".into(),
                cause if causes.insert(cause.to_owned()) => format!(":\n{cause}"),
                _ => ", as above.".into(),
            };
            findings.errors.push(format!("{address}{} {symptom}{cause}", source.unwrap_or_default()));
        }
        let unreached: Vec<&str> =
            self.unreached().map(|route| route.pattern.as_str()).take(MAX_EXPLAINED).collect();
        if !self.left_out.is_empty() {
            findings.notes.push(format!("Only the first {MAX_PAGES} pages were loaded."));
        } else if !unreached.is_empty() {
            findings
                .notes
                .push(format!("Not loaded, since nothing links to them: {}.", unreached.join(", ")));
        }
        findings
    }
}
