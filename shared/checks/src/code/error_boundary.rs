//! An error boundary is what a visitor sees when the database is down or badly configured. If it loads
//! the database's client, directly or through other files, it fails for the same reason as the page.

use std::collections::{HashSet, VecDeque};

use shopwright_protocol::Tree;

use super::{
    Finding, Rule, file_stem,
    imports::{Resolver, is_in_package},
    line_number, outline,
};

const DATABASE_CLIENTS: &[&str] = &[
    "@libsql/client",
    "@neondatabase/serverless",
    "@planetscale/database",
    "@prisma/client",
    "@supabase",
    "@vercel/postgres",
    "better-sqlite3",
    "drizzle-orm",
    "kysely",
    "mongodb",
    "mongoose",
    "mysql2",
    "pg",
    "postgres",
];

pub(super) fn check(before: &Tree, after: &Tree, changed: &[&str]) -> Vec<Finding> {
    if !changed.iter().any(|path| outline::is_script(path) || path.ends_with("config.json")) {
        return Vec::new();
    }
    let (mut earlier, mut now) = (Graph::new(before), Graph::new(after));
    let finding = |boundary: &str| {
        let chain = now.chain_to_database(boundary)?;
        if earlier.chain_to_database(boundary).is_some() {
            return None;
        }
        let culprit = chain.iter().find(|link| changed.contains(&link.path.as_str())).or(chain.first())?;
        let files: Vec<&str> = chain.iter().map(|link| link.path.as_str()).collect();
        let message = format!(
            "The error boundary {boundary} would load the database ({} → {}), so it would fail along with \
             the page. Remove the import of `{}`, or use `import type` if only types are needed.",
            files.join(" → "),
            chain.last()?.specifier,
            culprit.specifier,
        );
        Some(Finding { path: culprit.path.clone(), line: culprit.line, rule: Rule::ErrorBoundary, message })
    };
    after.paths().filter(|path| is_boundary(path)).filter_map(finding).collect()
}

/// The App Router's `error` and `global-error`, which must be client components.
pub(super) fn is_app_router_boundary(path: &str) -> bool {
    matches!(file_stem(path), "error" | "global-error")
        && path.split('/').any(|folder| folder == "app")
        && [".tsx", ".jsx", ".js"].iter().any(|extension| path.ends_with(extension))
}

fn is_boundary(path: &str) -> bool {
    is_app_router_boundary(path)
        || (matches!(file_stem(path), "_error" | "error-boundary" | "ErrorBoundary")
            && outline::is_script(path))
}

/// One import on the way from a boundary to the database.
#[derive(Clone)]
struct Link {
    path: String,
    line: usize,
    specifier: String,
}

/// Parses only the files that a boundary reaches.
struct Graph<'a> {
    tree: &'a Tree,
    resolver: Resolver<'a>,
    /// Files known not to reach the database, so that boundaries share the work.
    clean: HashSet<String>,
}

impl<'a> Graph<'a> {
    fn new(tree: &'a Tree) -> Self {
        Self { tree, resolver: Resolver::new(tree), clean: HashSet::new() }
    }

    /// The shortest chain of imports from `boundary` to a database client.
    fn chain_to_database(&mut self, boundary: &str) -> Option<Vec<Link>> {
        let mut seen = HashSet::from([boundary.to_owned()]);
        let mut queue = VecDeque::from([(boundary.to_owned(), Vec::new())]);
        while let Some((path, chain)) = queue.pop_front() {
            let Some(text) = self.tree.text(&path) else { continue };
            // The browser gets only a reference to a server action, not its imports.
            let Some(outline) = outline::read(&path, text).filter(|it| !it.has_directive("use server"))
            else {
                continue;
            };
            for import in outline.imports {
                let target = self.resolver.resolve(&path, &import.specifier);
                let is_client =
                    DATABASE_CLIENTS.iter().any(|client| is_in_package(&import.specifier, client));
                let line = line_number(text, import.offset);
                let link = Link { path: path.clone(), line, specifier: import.specifier };
                let longer = || chain.iter().cloned().chain([link]).collect::<Vec<_>>();
                match target {
                    None if is_client => return Some(longer()),
                    Some(file) if !self.clean.contains(&file) && seen.insert(file.clone()) => {
                        queue.push_back((file, longer()));
                    }
                    _ => {}
                }
            }
        }
        self.clean.extend(seen);
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project() -> Tree {
        Tree::from([
            ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#),
            ("app/(shop)/error.tsx", "'use client';\nimport { Header } from '@/components';"),
            ("components/index.ts", "export * from './header';"),
            ("components/header.tsx", "import '.';"),
            ("lib/db.ts", "import { createClient } from '@supabase/supabase-js';"),
            ("lib/report.ts", "'use server';\nimport { db } from './db';"),
        ])
    }

    fn with_header(before: &Tree, header: &str) -> Vec<Finding> {
        let mut after = before.clone();
        after.write("components/header.tsx", header);
        check(before, &after, &["components/header.tsx"])
    }

    #[test]
    fn blames_the_changed_file_and_shows_the_chain() {
        for import in ["import { db } from '@/lib/db';", "import('../lib/db');", "require('../lib/db');"] {
            let findings = with_header(&project(), &format!("\n\n{import}"));
            assert_eq!((findings[0].path.as_str(), findings[0].line), ("components/header.tsx", 3));
            assert!(findings[0].message.contains(
                "app/(shop)/error.tsx → components/index.ts → components/header.tsx → lib/db.ts → \
                 @supabase/supabase-js"
            ));
        }
    }

    #[test]
    fn types_and_server_actions_load_nothing() {
        for header in [
            "import type { Row } from '@/lib/db';",
            "import { type Row } from '@/lib/db';",
            "export type { Row } from '@/lib/db';",
            "import { report } from '@/lib/report';",
        ] {
            assert_eq!(with_header(&project(), header), []);
        }
    }

    #[test]
    fn a_boundary_that_already_loaded_the_database_is_not_this_change() {
        let mut before = project();
        before.write("components/header.tsx", "import '@/lib/db';");
        assert_eq!(with_header(&before, "import '@/lib/db'; export const height = 4;"), []);
    }
}
