use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{Guard, Verdict, judge};

/// One migration a line, under headings that give the verdict.
const EXAMPLES: &str = include_str!("examples.sql");

fn examples() -> Vec<(Verdict, &'static str)> {
    let mut verdict = Verdict::Allow;
    let mut examples = Vec::new();
    for line in EXAMPLES.lines().filter(|line| !line.is_empty()) {
        match line {
            "-- allow" => verdict = Verdict::Allow,
            "-- approve" => verdict = Verdict::Approve,
            "-- refuse" => verdict = Verdict::Refuse,
            sql => examples.push((verdict, sql)),
        }
    }
    examples
}

#[test]
fn every_example_gets_its_verdict() {
    let wrong: Vec<_> = examples()
        .into_iter()
        .map(|(expected, sql)| (expected, sql, judge(sql)))
        .filter(|(expected, sql, got)| {
            // An example with a slip in it would be refused too, and prove nothing.
            let has_slip =
                got.reasons.iter().any(|reason| reason.does.contains("not parse")) && !sql.contains("oops");
            got.verdict() != *expected || has_slip
        })
        .map(|(expected, sql, got)| {
            format!("{sql}\n  is not {expected:?}: {:?}", got.reasons.first().map(|it| &it.does))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_refusal_names_the_statement_and_its_line() {
    let error = judge("select 1;\n\n-- tidy up\ndrop schema public cascade;").unless_refused().unwrap_err();
    assert_eq!(
        error.message,
        "SQL refused: `drop schema public cascade` (line 4) drops everything in a database or a schema."
    );
}

#[test]
fn renames_and_required_columns_wait_only_while_a_deploy_is_live() {
    for sql in [
        "alter table products rename to goods",
        "alter table products rename column name to title",
        "alter table products add column brand text not null",
        "alter table products alter column brand set not null",
    ] {
        assert_eq!(judge(sql).verdict(), Verdict::Allow, "{sql}");
        assert_eq!(Guard::default().live(true).judge(sql).verdict(), Verdict::Approve, "{sql}");
    }
    let with_default = "alter table products add column brand text not null default ''";
    assert_eq!(Guard::default().live(true).judge(with_default).verdict(), Verdict::Allow);
}

#[test]
fn what_the_database_holds_counts() {
    let mut guard = Guard::default();
    let columns = [("price", "numeric(10,2)"), ("note", "character varying(20)"), ("buyer_email", "text")];
    guard.learn_table("public", "pledges", columns.map(|(name, kind)| (name.into(), kind.into())).into());
    guard.learn_definitions(&[
        "create function public.tidy() returns void language sql as 'delete from pledges'",
        "create function public.total() returns numeric language sql as 'select sum(price) from pledges'",
        "create view public.wall as select * from pledges",
    ]);
    for (expected, sql) in [
        (Verdict::Approve, "select tidy()"),
        (Verdict::Allow, "select total()"),
        (Verdict::Approve, "alter table pledges alter price type bigint"),
        (Verdict::Allow, "alter table pledges alter price type numeric(14, 4)"),
        (Verdict::Approve, "alter table pledges alter note type varchar(10)"),
        (Verdict::Allow, "alter table pledges alter note type varchar(40)"),
        (Verdict::Approve, "create policy p on pledges using (true)"),
        (Verdict::Approve, "grant select on wall to anon"),
        (Verdict::Approve, "grant select on all tables in schema public to anon"),
    ] {
        assert_eq!(guard.clone().judge(sql).verdict(), expected, "{sql}");
    }
}

#[test]
fn a_table_from_earlier_in_the_change_set_holds_nothing_of_the_owners() {
    let mut guard = Guard::default();
    guard.judge("create table brands (name text)");
    assert_eq!(guard.judge("update brands set name = 'x'").verdict(), Verdict::Allow);
}

#[test]
fn sql_past_a_limit_is_refused() {
    for sql in [
        "select 1;".repeat(12_000),
        format!("select {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("select {}true", "not ".repeat(20_000)),
        format!("select 1{}", "+1".repeat(40_000)),
        format!("do $$ {} null; {} $$", "begin ".repeat(8000), "end; ".repeat(8000)),
        format!("do $$ {} null; {} $$", "begin null;".repeat(600), "end;".repeat(600)),
        "select 1\0".into(),
    ] {
        assert_eq!(judge(&sql).verdict(), Verdict::Refuse, "{}", &sql[..9]);
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let judgement = judge("\u{feff}-- Tidy\r\nselect 1;\r\ndelete from orders;\r\n");
    assert_eq!((judgement.verdict(), judgement.reasons[0].statement.line), (Verdict::Approve, 3));
}

const GAPS: [&str; 9] = [
    " ",
    "\n",
    "\t \r\n",
    "/**/",
    " /* ; /* ' */ select */ ",
    " -- it's fine;\n",
    " -- $ /*\r",
    "\x0c",
    "  ",
];
const NAMES: [&str; 8] = ["orders", "auth", "users", "storage", "objects", "products", "setval", "anon"];

/// The same SQL to PostgreSQL: other letter case, other gaps between words, and names in quotes.
fn respelled(sql: &str, choices: &[usize]) -> String {
    let mut choices = choices.iter().copied().cycle();
    let mut choose = |options: usize| choices.next().unwrap() % options;
    let mut in_string = false;
    let mut result = String::new();
    for piece in sql.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let end = &piece[word.len()..];
        result += &match choose(4) {
            _ if in_string => word.into(),
            0 if NAMES.contains(&word) => format!("\"{word}\""),
            1 if NAMES.contains(&word) => format!("U&\"\\{:04x}{}\"", word.as_bytes()[0], &word[1..]),
            2 => word.to_uppercase(),
            _ => word.chars().map(|c| if choose(2) == 0 { c.to_ascii_uppercase() } else { c }).collect(),
        };
        result += if end == " " && !in_string { GAPS[choose(GAPS.len())] } else { end };
        in_string ^= end == "'" || end == "\"";
    }
    result
}

/// SQL that runs `sql` from inside something else. `level` keeps the quotes of nested wrappers apart.
fn wrapped(sql: &str, wrapper: usize, level: usize) -> String {
    let (quote, function) = (format!("$q{level}$"), format!("wrapper{level}"));
    let define = format!("create function {function}() returns void language");
    match wrapper {
        0 => format!("do {quote} begin {sql} end {quote};"),
        1 => format!("do 'begin {} end';", sql.replace('\'', "''")),
        2 => format!(
            "do {quote} begin if 1 < 2 then {sql} end if; exception when others then null; end {quote};"
        ),
        3 => format!("{define} plpgsql as {quote} begin {sql} end {quote}; select {function}();"),
        4 => {
            format!("{define} sql as {quote} {sql} {quote}; with a as (select {function}()) select * from a;")
        }
        _ => {
            format!("create procedure {function}() language sql as {quote} {sql} {quote}; call {function}();")
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
 max_shrink_iters: 50,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spelling_never_changes_a_verdict(
        (verdict, sql) in select(examples()),
        choices in prop::collection::vec(0..720_usize, 1..40),
    ) {
        let sql = respelled(sql, &choices);
        prop_assert_eq!(judge(&sql).verdict(), verdict, "{}", sql);
    }

    #[test]
    fn wrapping_never_softens_a_verdict(
        (verdict, sql) in select(examples()),
        choices in prop::collection::vec(0..720_usize, 1..40),
        wrappers in prop::collection::vec(0..6_usize, 1..4),
        in_cte: bool,
    ) {
        let is_one_query = ["select ", "insert ", "update ", "delete "].iter().any(|verb| sql.starts_with(verb))
            && sql.matches(';').count() == 1;
        let sql = match sql.trim_end_matches(';') {
            query if in_cte && is_one_query => format!("with step as ({query}) select 1;"),
            _ => sql.to_owned(),
        };
        let sql = wrappers.iter().enumerate().fold(respelled(&sql, &choices), |sql, (level, &wrapper)| wrapped(&sql, wrapper, level));
        let judgement = judge(&sql);
        prop_assert!(judgement.verdict() >= verdict, "{sql}");
        // Refusing whatever is wrapped would pass the test above.
        prop_assert!(verdict == Verdict::Refuse || judgement.verdict() != Verdict::Refuse, "{sql}\n{:?}", judgement.reasons);
    }
}
