//! What one check leaves for the next makes it quicker, and never changes its verdict.

use shopwright_gate::LocalBuilder;
use shopwright_tests::cache;

use crate::{Verdict, project};

/// With this the gate takes the project for one of ours, and overlaps its checks.
const OURS: (&str, &str) = ("shopwright.json", "{}");
const NOTES: &str = "create table notes (text text); grant all on notes to service_role;
create function started() returns text language sql as 'select pg_postmaster_start_time()::text';
grant execute on function started to service_role;";

fn page(body: &str) -> String {
    format!(
        r#"import {{ createClient }} from "@supabase/supabase-js";
export const dynamic = "force-dynamic";
export default async function Page() {{
  const database = createClient(process.env.SUPABASE_URL!, process.env.SUPABASE_SECRET_KEY!);
  {body}
  return <p>Notes</p>;
}}"#
    )
}

#[tokio::test]
async fn a_database_serves_again_only_while_it_is_as_new() {
    let builder = LocalBuilder::new(cache());
    let check = async |migration: &str, body: &str| {
        let files = [OURS, ("supabase/migrations/1_notes.sql", migration), ("src/app/page.tsx", &page(body))];
        Verdict::on(&builder, "gate-spare", project(&files)).await
    };
    // A page's error is the only way to hear from it.
    let tell = r#"const notes = await database.from("notes").select();
  throw new Error(`[${notes.data?.length} notes since ${(await database.rpc("started")).data}]`);"#;
    let told = async |migration: &str| {
        let errors = check(migration, tell).await.0.pop().unwrap().errors;
        assert_eq!(errors.len(), 1, "{errors:#?}");
        errors[0].split(['[', ']']).nth(1).unwrap().to_owned()
    };

    let first = told(NOTES).await;
    assert!(first.starts_with("0 notes since 2"), "{first}");
    check(NOTES, r#"await database.from("notes").select("title");"#).await.fails("render", &["title"]);
    assert_eq!(told(NOTES).await, first);

    check(NOTES, r#"await database.from("notes").insert({ text: "Left over" });"#).await.is_green();
    let after_a_write = told(NOTES).await;
    assert!(after_a_write.starts_with("0 notes") && after_a_write != first, "{after_a_write}");
    assert!(told(&format!("{NOTES} insert into notes values ('Seeded');")).await.starts_with("1 notes"));
}

#[tokio::test]
async fn types_are_judged_on_the_routes_of_the_change() {
    let builder = LocalBuilder::new(cache());
    let check = async |files: &[(&str, &str)]| {
        Verdict::on(&builder, "gate-routes", project(&[&[OURS], files].concat())).await
    };
    let naming = ("src/mug.ts", r#"export type Mug = PageProps<"/mugs/[name]">;"#);
    let route = ("src/app/mugs/[name]/page.tsx", crate::PAGE);
    check(&[]).await.is_green();
    check(&[("src/price.ts", crate::TYPE_ERROR)]).await.fails("types", &["src/price.ts"]);
    check(&[naming, route]).await.is_green();
    check(&[naming]).await.fails("types", &["src/mug.ts"]);
}
