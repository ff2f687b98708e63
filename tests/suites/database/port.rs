//! Rehearsing and applying, on the scaffold's schema with three orders in it.

use serde_json::{Value, json};
use shopwright_protocol::{Card, Error, Migration, Result, RowsAtStake, StoreAction, Tree};
use shopwright_services::database::{Approval, Database, Release, Report, TYPES_PATH};
use shopwright_storefront::scaffold;
use shopwright_tests::{Form, Supabase};

through_both_forms!(
    a_rehearsal_finds_what_would_break_the_shop,
    what_loses_or_exposes_rows_is_held,
    an_approval_is_for_that_sql_and_those_rows,
    a_change_set_is_applied_whole_and_once,
);

pub(crate) fn orders(count: u32) -> String {
    format!(
        "with placed as (
           insert into orders (number, status, email, name, currency, subtotal_minor, total_minor, payment_method)
           select (select count(*) from orders) + n, 'confirmed', 'buyer' || n || '@example.com', 'Buyer', 'EUR', 5, 5, 'card'
           from generate_series(1, {count}) n returning id
         )
         insert into order_items (order_id, name, unit_price_minor, quantity) select id, 'Mug', 5, 1 from placed, generate_series(1, 2)"
    )
}

struct Shop {
    supabase: Supabase,
    database: Database,
    tree: Tree,
}

impl Shop {
    async fn open(form: Form) -> Self {
        let (supabase, tree) = (Supabase::start().await, scaffold());
        let database = supabase.database(form);
        let report = database.apply(&Release::of(&Tree::default(), &tree)).await.unwrap();
        assert_eq!(report.card, None, "the scaffold's own migrations pass the guard and the audit");
        supabase
            .sql
            .value(&format!("{}; insert into products (slug, name) values ('mug', 'Mug')", orders(3)))
            .await;
        Self { supabase, database, tree }
    }

    fn with(&self, migrations: &[&str]) -> Tree {
        let mut after = self.tree.clone();
        for (index, sql) in migrations.iter().enumerate() {
            after.write(format!("{}2030010100000{index}_change.sql", Migration::FOLDER), *sql);
        }
        after
    }

    async fn rehearse(&self, sql: &str) -> Result<Report> {
        self.database.rehearse(&Release::of(&self.tree, &self.with(&[sql]))).await
    }

    async fn apply(&self, sql: &str, approval: Option<&Approval>) -> Option<Card> {
        let after = self.with(&[sql]);
        self.database.apply(&Release { approval, ..Release::of(&self.tree, &after) }).await.unwrap().card
    }

    async fn fault(&self, sql: &str) -> Error {
        self.rehearse(sql).await.expect_err(sql)
    }

    /// The card's reasons, and its rows as "table count".
    async fn held(&self, sql: &str) -> (String, Vec<String>) {
        let Some(Card::Approval { reasons, rows, .. }) = self.rehearse(sql).await.unwrap().card else {
            panic!("not held: {sql}")
        };
        (
            reasons.join("\n"),
            rows.iter().map(|RowsAtStake { table, count }| format!("{table} {count}")).collect(),
        )
    }
}

const STAFF: &str = "create table staff (id serial primary key, user_id uuid not null references auth.users);
                     alter table staff enable row level security;";

async fn a_rehearsal_finds_what_would_break_the_shop(form: Form) {
    let shop = Shop::open(form).await;
    let own_table = "exists (select 1 from staff s where s.user_id = auth.uid())";
    let sign_up = |rights: &str, insert: &str| {
        format!(
            "create table profiles (id uuid primary key, nickname text not null); alter table profiles enable row level security;
             create function greet() returns trigger language plpgsql {rights} as $$ begin {insert}; return new; end $$;
             create trigger greet after insert on auth.users for each row execute function greet();"
        )
    };
    let broken = [
        (
            "42P17",
            format!(
                "{STAFF} grant select on staff to authenticated; create policy p on staff for select to authenticated using ({own_table})"
            ),
        ),
        (
            "42P17",
            format!(
                "{STAFF} grant select, delete on staff to authenticated; create policy a on staff for select using (user_id = (select auth.uid())); create policy b on staff for delete using ({own_table})"
            ),
        ),
        (
            "54001",
            format!(
                "{STAFF} create function is_staff() returns boolean language plpgsql as $$ begin return {own_table}; end $$; grant select on staff to authenticated; create policy p on staff to authenticated using (is_staff())"
            ),
        ),
        (
            "42501, permission denied. Add `grant select on public.staff to anon;`",
            format!("{STAFF} create policy p on staff for select to anon using (true)"),
        ),
        (
            "grant usage on sequence staff_id_seq to authenticated",
            format!("{STAFF} grant insert on staff to authenticated"),
        ),
        ("permission denied for function is_admin", "create policy p on products using (is_admin())".into()),
        ("public.notes has no row level security", "create table notes (body text)".into()),
        (
            "Signing up fails: null value in column \"nickname\"",
            sign_up("security definer", "insert into public.profiles (id) values (new.id)"),
        ),
        (
            "Signing up fails: relation \"profiles\" does not exist",
            sign_up("security definer", "insert into profiles values (new.id, '')"),
        ),
        ("security definer (42501)", sign_up("", "insert into public.profiles values (new.id, '')")),
        ("SQL refused: `commit`", "create table notes (); commit; select 1".into()),
    ];
    for (expected, sql) in broken {
        let fault = shop.fault(&sql).await.message;
        assert!(fault.contains(expected), "{sql}\n{fault}");
    }
    let sound = sign_up("security definer", "insert into public.profiles values (new.id, '')");
    assert_eq!(shop.rehearse(&sound).await.unwrap().card, None);

    for sql in [
        "alter table orders alter email type integer using email::integer",
        "do $$ begin raise exception '%', (select min(email) from orders); end $$",
        "do $$ begin raise exception using errcode = 'SW001', message = (select min(email) from orders); end $$",
        "do $$ begin raise not_null_violation using message = (select min(email) from orders); end $$",
        "select min(email)::regclass from orders",
        "create unique index on orders (split_part(email, '@', 2))",
    ] {
        let fault = shop.fault(sql).await;
        assert!(fault.code == "rehearsal_failed" && !fault.message.contains("buyer"), "{sql}\n{fault}");
    }
    assert_eq!(shop.database.schema().await.unwrap().typescript(), shop.tree.text(TYPES_PATH).unwrap());
}

async fn what_loses_or_exposes_rows_is_held(form: Form) {
    let shop = Shop::open(form).await;
    assert_eq!(shop.held("delete from orders;").await.1, ["order_items 6", "orders 3"]);
    assert_eq!(shop.held("update orders set note = 'x' where number = 1").await.1, ["orders 1"]);
    assert_eq!(shop.held("truncate orders cascade").await.1, ["order_items 6", "orders 3"]);
    assert_eq!(shop.held("drop table order_items").await.1, ["order_items 6"]);
    assert_eq!(shop.held("alter table orders drop column note").await.1, ["orders 3"]);
    assert_eq!(shop.held("alter table orders alter column name type varchar(9)").await.1, ["orders 3"]);
    assert!(shop.held("select release_order(id, false) from orders").await.1.contains(&"orders 3".into()));

    let open = |table: &str| {
        format!(
            "grant select on {table} to anon; create policy open on {table} for select to anon using (true)"
        )
    };
    assert!(shop.held(&open("orders")).await.0.contains("customers' data in orders"));
    assert_eq!(shop.rehearse(&open("products")).await.unwrap().card, None);

    // Reading these shows nothing amiss. Running them does.
    let everyone_is_admin =
        "create or replace function is_admin() returns boolean language sql as 'select true'";
    let reasons = shop.held(everyone_is_admin).await.0;
    assert!(
        reasons.contains("read the customers' data in orders")
            && reasons.contains("change the rows of products"),
        "{reasons}"
    );
    let trap = |table: &str| {
        format!(
            "create or replace function tidy() returns trigger language plpgsql as $$ begin delete from {table}; return new; end $$;
             create or replace trigger tidy after insert on categories for each row execute function tidy()"
        )
    };
    let insert = "insert into categories (slug, name) values ('a', 'A')";
    shop.supabase.sql.value(&trap("order_items")).await;
    assert_eq!(shop.held(insert).await.1, ["order_items 6"]);
    assert!(shop.apply(insert, None).await.is_some());
    shop.supabase
        .sql
        .value(&format!("{}; insert into auth.users (id) values (gen_random_uuid())", trap("auth.users")))
        .await;
    assert_eq!(shop.fault(insert).await.code, "sql_refused");

    assert_eq!(shop.supabase.sql.value("select count(*) from order_items").await, "6");
}

async fn an_approval_is_for_that_sql_and_those_rows(form: Form) {
    let shop = Shop::open(form).await;
    let sql = "delete from orders where number > 1";
    let approve = |card| match card {
        Some(Card::Approval { sql, reasons, rows, .. }) => {
            Approval { sql: Vec::from_iter(sql), reasons, rows }
        }
        other => panic!("no approval is asked for: {other:?}"),
    };
    let of_two = approve(shop.apply(sql, None).await);
    assert!(shop.apply("delete from orders where number > 2", Some(&of_two)).await.is_some());

    shop.supabase.sql.value(&orders(1)).await;
    let of_three = approve(shop.apply(sql, Some(&of_two)).await);
    assert_eq!(of_three.rows[1], RowsAtStake { table: "orders".into(), count: 3 });
    assert_eq!(shop.supabase.sql.value("select count(*) from orders").await, "4");

    assert_eq!(shop.apply(sql, Some(&of_three)).await, None);
    assert_eq!(shop.supabase.sql.value("select count(*) from orders").await, "1");
    let saved = "select string_agg(content ->> 'number', ' ' order by content ->> 'number') from shopwright.saved_rows where table_name = 'orders'";
    assert_eq!(shop.supabase.sql.value(saved).await, "2 3 4");
}

async fn a_change_set_is_applied_whole_and_once(form: Form) {
    let shop = Shop::open(form).await;
    let after = shop.with(&[
        "create table visits (note text); alter table visits enable row level security; set search_path = ''",
        "insert into visits values ('it''s $$ \\ ✓')",
    ]);
    let action =
        |sql: &str| StoreAction { summary: "Count a visit".into(), sql: sql.into(), needs_approval: false };
    let release = |actions| Release { actions, run: "run", ..Release::of(&shop.tree, &after) };
    let failing = [action("do $$ begin raise sqlstate 'SW001' using message = 'No such product'; end $$")];
    assert_eq!(shop.database.apply(&release(&failing)).await.unwrap_err().message, "No such product");
    assert_eq!(shop.supabase.sql.value("select to_regclass('visits')").await, "");

    let sound = [action("insert into visits values ('action')")];
    let release = release(&sound);
    for applied in futures::future::join_all([(); 4].map(|()| shop.database.apply(&release))).await {
        assert_eq!(applied.unwrap().card, None);
    }
    let visits: Vec<Value> = shop.database.query("select note from visits order by 1;").await.unwrap();
    assert_eq!(visits, [json!({"note": "action"}), json!({"note": "it's $$ \\ ✓"})]);
    assert!(
        shop.database.query::<Value>("select create_admin_link()").await.is_err(),
        "a query cannot write"
    );

    let lost: Vec<_> =
        shop.database.history(&shop.tree).await.unwrap().missing_from_the_repository().collect();
    assert_eq!(lost, Migration::all_in(&after).filter(|it| it.name == "change").collect::<Vec<_>>());
}
