use serde_json::json;
use shopwright_protocol::{File, Mode, Tree};

use crate::testing::Session;

const PAGE: &str = "export const title = \"Mugs\";\nexport const price = 12;\n";
const WRITE: &str = "create_or_update_file";

fn project() -> Session {
    Session::on([
        ("package.json", "{}"),
        (".env.local", "TOKEN=hunter2"),
        (".npmrc", "//registry.example/:_authToken=hunter3"),
        ("app/page.tsx", PAGE),
        ("app/[slug]/page.tsx", "export {};\n"),
        ("supabase/migrations/1_first.sql", "select 1;"),
    ])
}

async fn having_read(path: &str) -> Session {
    let mut session = project();
    session.call("read_file", json!({"path": path})).await;
    session
}

#[tokio::test]
async fn two_edits_of_one_file_in_a_turn_both_land_in_order() {
    let mut session = having_read("app/page.tsx").await;
    let edit = |old, new| ("edit_file", json!({"path": "app/page.tsx", "old": old, "new": new}));
    let read = ("read_file", json!({"path": "app/page.tsx"}));
    let outcomes =
        session.turn(&[edit("Mugs", "Cups"), edit("12", "14"), edit("Cups", "Tea cups"), read]).await;
    let edited = "export const title = \"Tea cups\";\nexport const price = 14;\n";
    assert_eq!(session.tree().text("app/page.tsx"), Some(edited));
    assert!(outcomes[3].text.ends_with(edited));
}

#[tokio::test]
async fn overwriting_takes_a_whole_read_of_the_current_version() {
    let mut session = project();
    let write = json!({"path": "app/page.tsx", "content": "export {};\n"});
    let line = |offset| ("read_file", json!({"path": "app/page.tsx", "offset": offset, "limit": 1}));
    assert_eq!(session.refusal(WRITE, write.clone()).await, "unread");
    session.turn(&[line(2)]).await;
    assert_eq!(session.refusal(WRITE, write.clone()).await, "unread");

    session.turn(&[line(1), line(2)]).await;
    let original = session.base.clone();
    session.base.write("app/page.tsx", "export const theirs = 1;\n");
    assert_eq!(session.refusal(WRITE, write.clone()).await, "stale");
    session.base = original;
    assert!(session.call(WRITE, write).await.changes_the_draft());
}

#[tokio::test]
async fn only_a_program_may_pass_a_sha_in_place_of_a_read() {
    let mut session = project();
    let sha = File::regular(PAGE).content.blob_sha();
    let write = |sha: &str| json!({"path": "app/page.tsx", "content": "export {};\n", "sha": sha});
    assert_eq!(session.refusal(WRITE, write(&sha)).await, "unread");
    session.direct = true;
    assert_eq!(session.refusal(WRITE, write("0000")).await, "stale");
    assert!(session.call(WRITE, write(&sha)).await.changes_the_draft());
}

#[tokio::test]
async fn undoing_a_change_leaves_nothing_staged() {
    let mut session = having_read("app/page.tsx").await;
    let edit = |old, new| ("edit_file", json!({"path": "app/page.tsx", "old": old, "new": new}));
    let create = (WRITE, json!({"path": "a.txt", "content": ""}));
    session
        .turn(&[edit("12", "14"), create, edit("14", "12"), ("delete_file", json!({"path": "a.txt"}))])
        .await;
    assert!(session.draft.is_empty(), "{:?}", session.draft);
}

#[tokio::test]
async fn broken_arguments_write_nothing_and_say_what_to_do() {
    let mut session = project();
    let cut = session.call(WRITE, json!(r#"{"path":"a.ts","content":"the whole fi"#)).await;
    assert!(cut.text.contains("cut off") && cut.text.contains("Send less") && session.draft.is_empty());
    assert_eq!(session.refusal(WRITE, json!("{path: X}")).await, "not_json");
    assert_eq!(session.refusal(WRITE, json!({"path": "a.ts"})).await, "bad_arguments");
    assert_eq!(session.refusal("rm", json!({})).await, "no_such_tool");
}

#[tokio::test]
async fn a_placeholder_in_place_of_code_is_refused_although_it_would_build() {
    let sections = "      <section>Text</section>\n".repeat(200);
    let page = |body: &str| {
        format!("export default function Page() {{\n  return (\n    <main>\n{body}    </main>\n  );\n}}\n")
    };
    let mut session = project();
    session.base.write("app/page.tsx", page(&sections));
    session.call("read_file", json!({"path": "app/page.tsx"})).await;
    let lazy = page("      <h1>New</h1>\n      {/* other sections as before */}\n");
    assert_eq!(session.refusal(WRITE, json!({"path": "app/page.tsx", "content": lazy})).await, "rules");
}

#[tokio::test]
async fn protected_paths_cannot_be_changed() {
    let mut session = having_read("supabase/migrations/1_first.sql").await;
    for (path, code) in [
        ("../outside.ts", "bad_path"),
        (".git/hooks/pre-push", "bad_path"),
        (".env", "protected_path"),
        (".env.local", "unreadable"),
        ("package-lock.json", "protected_path"),
        ("node_modules/next/index.js", "protected_path"),
        ("app", "protected_path"),
        ("app/page.tsx/inside.ts", "protected_path"),
        ("supabase/migrations/1_first.sql", "protected_path"),
    ] {
        assert_eq!(session.refusal(WRITE, json!({"path": path, "content": ""})).await, code, "{path}");
    }
    for path in [".env.local", "supabase/migrations/1_first.sql"] {
        assert_eq!(session.refusal("delete_file", json!({"path": path})).await, "protected_path");
    }
}

#[tokio::test]
async fn secrets_cannot_be_read_listed_or_found() {
    let mut session = project();
    assert_eq!(session.refusal("read_file", json!({"path": ".env.local"})).await, "unreadable");
    assert!(!session.call("list_files", json!({})).await.text.contains(".env"));
    assert_eq!(session.call("search_code", json!({"pattern": "hunter"})).await.text, "No matches.");
}

#[tokio::test]
async fn globs_mean_what_a_next_developer_means() {
    let mut session = project();
    for glob in ["app/[slug]/*.tsx", "app/[slug]", "./app/*/page.tsx"] {
        assert_eq!(
            session.call("list_files", json!({"glob": glob})).await.text,
            "app/[slug]/page.tsx\n",
            "{glob}"
        );
    }
    let found = session.call("search_code", json!({"pattern": "(?i)MUGS\";$", "glob": "*.{ts,tsx}"})).await;
    assert_eq!(found.text, "app/page.tsx:1: export const title = \"Mugs\";\n");
}

#[tokio::test]
async fn paging_reaches_every_file_of_a_large_repository() {
    let tree: Tree = (0..3000).map(|n| (format!("src/components/file-{n}.ts"), File::regular("x"))).collect();
    let (mut session, mut listed) = (Session::on(tree.clone()), Vec::new());
    loop {
        let page = session.call("list_files", json!({"offset": listed.len()})).await.text;
        listed.extend(page.lines().filter(|line| !line.starts_with('[')).map(String::from));
        if !page.ends_with(&format!("offset {}.]", listed.len())) {
            break;
        }
    }
    assert!(listed.iter().eq(tree.paths()));
}

#[tokio::test]
async fn a_read_that_the_budget_cuts_says_how_to_go_on_and_does_not_count_as_whole() {
    let long = "a line of text\n".repeat(1000);
    let mut session = Session::on([("package.json", "{}"), ("a.md", &long), ("b.md", &long)]);
    session.room = 20_000;
    let outcomes = session.turn(&["a.md", "b.md"].map(|path| ("read_file", json!({"path": path})))).await;
    assert!(outcomes[0].text.ends_with(&long) && outcomes[1].text.contains("Read on with offset"));
    assert!(outcomes.iter().map(|outcome| outcome.text.len()).sum::<usize>() <= 20_000);
    assert_eq!(session.refusal(WRITE, json!({"path": "b.md", "content": "short"})).await, "unread");
}

#[tokio::test]
async fn an_empty_repository_is_scaffolded_first_and_only_once() {
    let mut session = Session::on([("README.md", "Mine")]);
    assert_eq!(session.refusal(WRITE, json!({"path": "app/page.tsx", "content": PAGE})).await, "no_project");
    let outcome = session.call("scaffold_next_project", json!({})).await;
    assert_eq!(outcome.error, None);
    assert!(session.tree().contains("package-lock.json") && session.tree().text("README.md") == Some("Mine"));
    assert!(session.call("scaffold_next_project", json!({})).await.text.starts_with("Skipped"));
}

#[tokio::test]
async fn a_reading_mode_refuses_a_writing_tool() {
    let mut session = project();
    session.mode = Mode::Ask;
    assert_eq!(session.refusal("delete_file", json!({"path": "app/page.tsx"})).await, "no_such_tool");
}
