//! The owner's database, on real PostgreSQL.

/// Makes two tests of an `async fn(Form)`, one for each form of the port.
macro_rules! through_both_forms {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use shopwright_tests::Form;

            #[tokio::test]
            async fn by_the_management_api() {
                super::$test(Form::Management).await;
            }

            #[tokio::test]
            async fn by_postgres() {
                super::$test(Form::Postgres).await;
            }
        }
    )*};
}

mod command_line;
mod moving;
mod outages;
mod port;
mod project;
mod runs;
