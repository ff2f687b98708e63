use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_checks::{sql, text::fold};
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, FileChanges, Migration, Result, text};

use crate::{Access, Tool, Workbench};

const MAX_NAME_BYTES: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub(super) struct RunMigration {
    /// A few words, such as add_reviews
    name: String,
    sql: String,
}

impl Tool for RunMigration {
    const NAME: &str = "run_migration";
    const DESCRIPTION: &str = "Rehearse SQL on the database and stage it as a migration, applied when the change \
        ships. Updates lib/database.types.ts. A new table needs RLS, policies, and GRANTs to each role that uses \
        it (anon, authenticated, service_role): none is given by default. No begin/commit, no dynamic SQL. Losing \
        rows or opening customers' data waits for the owner's approval, so send such SQL last.";
    const ACCESS: Access = Access::Write;

    /// Only stages the file: whatever tool stages a migration, it is [rehearsed](super::rehearse) in one place.
    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        if sql::judge(&self.sql).unless_refused()?.statements.is_empty() {
            return Err(
                Error::invalid("empty_migration", "The migration holds no statement.").hint("Give its SQL.")
            );
        }
        let sql = format!("{}\n", self.sql.trim_start_matches('\u{feff}').trim());
        let mut staged = Migration::all_in(&bench.tree).filter(|it| !bench.base.contains(&it.path()));
        if let Some(same) = staged.find(|migration| migration.sql == sql) {
            return Ok(Outcome::saying(format!("That SQL is staged already, as {}.", same.path())));
        }
        let version = bench.workshop.migration_version(&bench.tree).await?;
        let migration = Migration { version, name: file_name(&self.name), sql };
        let file = FileChanges::from([(migration.path(), Some(migration.sql.as_str().into()))]);
        Ok(Outcome::saying(format!("Rehearsed {}", migration.path())).staging(file))
    }
}

fn file_name(typed: &str) -> String {
    let folded = fold(typed.trim().trim_end_matches(".sql"));
    let words = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    // Models like to start the name with a timestamp of their own.
    let words: Vec<_> = words.skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit())).collect();
    if words.is_empty() { "migration".into() } else { text::head(&words.join("_"), MAX_NAME_BYTES).into() }
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn any_name_makes_a_plain_file_name() {
        assert_eq!(file_name("Add café reviews"), "add_cafe_reviews");
        assert_eq!(file_name("20270101_add_reviews.sql"), "add_reviews");
        assert_eq!(file_name("../../评论"), "migration");
    }
}
