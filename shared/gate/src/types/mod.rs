//! Runs an application's own TypeScript compiler.

mod declarations;

use std::sync::LazyLock;

use regex::Regex;
use shopwright_protocol::{Result, Tree, text};

pub(crate) use self::declarations::Declarations;
use crate::{
    Job,
    layout::Package,
    report::{self, pattern},
    sandbox::Ending,
    workspace::{Workspace, short_hash},
};

const MAX_ERRORS: usize = 20;
const MAX_ERROR_BYTES: usize = 900;
const MAX_SOURCE_LINE_BYTES: usize = 200;
/// TypeScript 7's `tsc` only starts Node to find its native program, which takes as long as a check.
const COMPILER: &str = r#"
for native in node_modules/@typescript/typescript-*/lib/tsc; do
  [ -x "$native" ] && [ -e node_modules/typescript/lib/getExePath.js ] && exec "$native" $NATIVE_OPTIONS "$@"
done
exec tsc "$@""#;
/// As `next build` calls it.
const OPTIONS: &str = "--project tsconfig.json --noEmit --declarationMap false --emitDeclarationOnly false";

static LOCATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+?)\((\d+),(\d+)\): error "));
/// Syntax errors and missing modules, which the bundler reports too.
static ALSO_BREAKS_BUILD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bTS(1\d{3}|17\d{3}|2307|2882):"));

/// Next writes a `tsconfig.json` as it builds if there is any TypeScript.
pub(crate) fn applies_to(workspace: &Workspace, application: &Package) -> bool {
    workspace.read(&application.path("tsconfig.json")).is_some()
}

/// Each error has its place, the compiler's words and the line itself.
pub(crate) async fn check(workspace: &Workspace, tree: &Tree, application: &Package) -> Result<Vec<String>> {
    run(workspace, tree, application, workspace.job(application, COMPILER)).await
}

/// A [`check`] that sees the declarations which were [kept](Declarations::keep), whatever a build does to its own.
pub(crate) async fn check_on_kept(
    workspace: &Workspace,
    tree: &Tree,
    application: &Package,
) -> Result<Vec<String>> {
    run(
        workspace,
        tree,
        application,
        Declarations::show_kept(workspace, workspace.job(application, COMPILER)),
    )
    .await
}

async fn run(workspace: &Workspace, tree: &Tree, application: &Package, job: Job) -> Result<Vec<String>> {
    let memory = workspace.inside(&format!("state/types/{}.tsbuildinfo", short_hash(&application.dir)));
    let job = job.arg("tsc").args(OPTIONS.split(' '));
    let job = job.args(["--pretty", "false", "--incremental", "--tsBuildInfoFile"]).arg(memory);
    // The native compiler is Go, and would spend a third of its short life collecting garbage.
    let job = job.env("GOGC", "400").env("GOMEMLIMIT", "2GiB");
    // On a shop, its threads only repeat each other's work, and take cores from the bundler.
    let job = job.env("NATIVE_OPTIONS", if tree.is_on_scaffold() { "--singleThreaded" } else { "" });
    let outcome = workspace.machine.sandbox.run(job).await?;
    if outcome.succeeded() {
        return Ok(Vec::new());
    }
    let project = workspace.inside("project");
    let errors = parse(&report::clean(&outcome.output, &project), tree, application);
    let was_stopped = outcome.ending != Ending::Failure;
    Ok(if errors.is_empty() || was_stopped { vec![report::failure(&outcome, &project)] } else { errors })
}

pub(crate) fn bundler_will_report(errors: &[String]) -> bool {
    errors.iter().any(|error| ALSO_BREAKS_BUILD.is_match(error))
}

fn parse(output: &str, tree: &Tree, application: &Package) -> Vec<String> {
    let lines: Vec<&str> = output.lines().collect();
    let diagnostics =
        lines.chunk_by(|_, next| next.starts_with(' ')).filter(|lines| lines[0].contains("error TS"));
    let mut errors: Vec<String> =
        diagnostics.map(|lines| describe(&lines.join("\n"), tree, application)).collect();
    if errors.len() > MAX_ERRORS {
        let more = errors.split_off(MAX_ERRORS).len();
        errors.push(format!("… and {}.", text::count(more, "more error")));
    }
    errors
}

fn describe(diagnostic: &str, tree: &Tree, application: &Package) -> String {
    let diagnostic = text::head(diagnostic, MAX_ERROR_BYTES);
    let Some((place, [file, line, column])) = LOCATED.captures(diagnostic).map(|found| found.extract())
    else {
        return format!("{}: {diagnostic}", application.path("tsconfig.json"));
    };
    let path = application.path(file);
    let source =
        line.parse::<usize>().ok().and_then(|line| tree.text(&path)?.lines().nth(line.checked_sub(1)?));
    let quoted = source.map(|source| format!("\n> {}", text::head(source.trim(), MAX_SOURCE_LINE_BYTES)));
    format!("{path}:{line}:{column}: {}{}", &diagnostic[place.len()..], quoted.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_carry_their_repository_path_and_their_line() {
        let tree = Tree::from([("web/app/(site)/page.tsx", "one\n  const n: number = name;\n")]);
        let application = Package { dir: "web/".into(), manifest: serde_json::Value::Null };
        let output =
            "app/(site)/page.tsx(2,9): error TS2322: Not assignable.\n  Because.\nerror TS5083: No file.";
        let errors = parse(output, &tree, &application);
        assert_eq!(
            errors,
            [
                "web/app/(site)/page.tsx:2:9: TS2322: Not assignable.\n  Because.\n> const n: number = name;",
                "web/tsconfig.json: error TS5083: No file."
            ]
        );
        assert!(!bundler_will_report(&errors));

        let many: String =
            (1..=25).map(|line| format!("a.ts({line},1): error TS2307: No module.\n")).collect();
        let errors = parse(&many, &tree, &application);
        assert_eq!(errors[MAX_ERRORS..], ["… and 5 more errors."]);
        assert!(bundler_will_report(&errors));
    }
}
