//! The gate against real sandboxes, real package managers and real builds.

mod carry_over;
mod isolation;
mod sandbox;
mod verdicts;
mod workspaces;

use shopwright_gate::{Builder, Candidate, LocalBuilder, Sandbox, Toolchain};
use shopwright_protocol::{Check, CheckStatus, Tree};
use shopwright_tests::cache;

const LAYOUT: &str = "export default function Layout({ children }: { children: React.ReactNode }) {
  return <html><body>{children}</body></html>;
}";
const PAGE: &str = "export default function Page() {\n  return <h1>Mugs</h1>;\n}";
const TYPE_ERROR: &str = "export const price: number = \"twelve\";";

fn toolchain() -> Toolchain {
    Toolchain::new(cache())
}

async fn both() -> [Sandbox; 2] {
    let toolchain = toolchain();
    let named = async |name| Sandbox::named(&toolchain, name).await.unwrap();
    [named("bubblewrap").await, named("landlock").await]
}

/// Someone's own project under `src/`. It has the scaffold's dependencies, which are installed only once.
fn project(files: &[(&str, &str)]) -> Tree {
    let (scaffold, mut tree) = (shopwright_storefront::scaffold(), Tree::default());
    for path in ["package.json", "package-lock.json", "tsconfig.json"] {
        tree.write(path, scaffold.text(path).unwrap().to_owned());
    }
    let pages = [("src/app/layout.tsx", LAYOUT), ("src/app/page.tsx", PAGE)];
    let database = [("supabase/migrations/1_notes.sql", "create table notes (text text);")];
    for (path, text) in pages.iter().chain(&database).chain(files) {
        tree.write(*path, (*text).to_owned());
    }
    tree
}

/// The verdicts of build, types and render.
struct Verdict(Vec<Check>);

impl Verdict {
    async fn on(builder: &LocalBuilder, project: &str, tree: Tree) -> Self {
        let candidate =
            Candidate { project: project.into(), tree: tree.without_secrets(), changed: Vec::new() };
        Self(builder.verify(candidate, &drop).await.unwrap())
    }

    #[track_caller]
    fn is_green(&self) {
        assert!(self.0.iter().all(|check| check.status == CheckStatus::Passed), "{:#?}", self.0);
    }

    #[track_caller]
    fn fails(&self, name: &str, words: &[&str]) {
        let check = self.0.iter().find(|check| check.name.to_string() == name).unwrap();
        let errors = check.errors.join("\n");
        assert!(check.failed() && words.iter().all(|word| errors.contains(word)), "{:#?}", self.0);
    }
}
