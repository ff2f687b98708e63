//! Each kind of fault is caught by its check, in words that say where it is.

use shopwright_gate::{Builder, Candidate, LocalBuilder};
use shopwright_protocol::CheckStatus;
use shopwright_tests::cache;

use crate::{TYPE_ERROR, Verdict, both, project, toolchain};

const WITH_GOOGLE_FONT: &str = r#"import { Inter } from "next/font/google";
const inter = Inter({ subsets: ["latin"] });
export default function Page() {
  return <h1 className={inter.className}>Mugs</h1>;
}"#;
const THROWS_WHEN_ASKED_FOR: &str = r#"export const dynamic = "force-dynamic";
export default async function Page() {
  await new Promise((done) => setTimeout(done, 50));
  throw new Error("out of mugs");
}"#;
const LOADING: &str = "export default function Loading() {\n  return <p>Wait</p>;\n}";
const IGNORES_A_BAD_QUERY: &str = r#"import { createClient } from "@supabase/supabase-js";
export const dynamic = "force-dynamic";
export default async function Page() {
  const database = createClient(process.env.SUPABASE_URL!, process.env.SUPABASE_SECRET_KEY!);
  const { data } = await database.from("notes").select("title");
  return <p>{data?.length}</p>;
}"#;

#[tokio::test]
async fn both_sandboxes_pass_a_sound_project_and_fail_a_type_error() {
    for sandbox in both().await {
        let builder = LocalBuilder::in_sandbox(toolchain(), sandbox);
        // Its migration is from the time when tables needed no grant.
        let notes = IGNORES_A_BAD_QUERY.replace("title", "text");
        let sound = project(&[("src/app/page.tsx", WITH_GOOGLE_FONT), ("src/app/notes/page.tsx", &notes)]);
        Verdict::on(&builder, "gate-sound", sound).await.is_green();
        let mistyped = project(&[("src/price.ts", TYPE_ERROR)]);
        Verdict::on(&builder, "gate-sound", mistyped).await.fails("types", &["src/price.ts:1:14", "twelve"]);
    }
}

#[tokio::test]
async fn what_does_not_build_is_red() {
    let builder = LocalBuilder::new(cache());
    let verdict = async |files| Verdict::on(&builder, "gate-build", project(files)).await;
    verdict(&[("src/app/page.tsx", "export { default } from './gone';")]).await.fails("build", &["./gone"]);

    let manifest = project(&[]).text("package.json").unwrap().replace("next build", "true");
    verdict(&[("package.json", &manifest)]).await.fails("build", &["must run `next build`"]);
}

#[tokio::test]
async fn what_builds_but_fails_a_visitor_is_red() {
    let files = [
        ("src/app/late/page.tsx", THROWS_WHEN_ASKED_FOR),
        // With this the page answers 200.
        ("src/app/late/loading.tsx", LOADING),
        ("src/app/notes/page.tsx", IGNORES_A_BAD_QUERY),
    ];
    let verdict = Verdict::on(&LocalBuilder::new(cache()), "gate-render", project(&files)).await;
    verdict
        .fails("render", &["/late (src/app/late/page.tsx) threw", "out of mugs", "title", "does not exist"]);
}

#[tokio::test]
async fn a_migration_is_blamed_only_for_what_it_broke() {
    const NEW: &str = "supabase/migrations/2_new.sql";
    let builder = LocalBuilder::new(cache());
    let dumped = "set session_replication_role = replica; insert into mugs values ('Blue');";
    for (migration, seed, expected) in [
        ("select 1", dumped, CheckStatus::Passed),
        ("drop table mugs", dumped, CheckStatus::Failed),
        ("select 1", "insert into cups values (1)", CheckStatus::Skipped),
        ("create extension postgis", dumped, CheckStatus::Skipped),
    ] {
        let old = ("supabase/migrations/1_mugs.sql", "create table mugs (name text)");
        let tree = project(&[old, (NEW, migration), ("supabase/seed.sql", seed)]);
        let candidate = Candidate { project: "gate-blame".into(), tree, changed: vec![NEW.into()] };
        let render = builder.verify(candidate, &drop).await.unwrap().pop().unwrap();
        assert_eq!(render.status, expected, "{migration}; {seed}: {render:#?}");
    }
}
