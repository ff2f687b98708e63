//! Times the real binary beside what a user would pick instead, in one run. `./dev bench [NAME]` runs it.

mod gate;
mod load;
mod orders;
mod scale;
mod turns;

use shopwright_tests::figures::is_wanted;

#[tokio::main]
async fn main() {
    if is_wanted("gate") {
        gate::run().await;
    }
    if is_wanted("first-run") {
        gate::first_run().await;
    }
    if is_wanted("turns") {
        turns::run().await;
    }
    if is_wanted("scale") {
        scale::run().await;
    }
    if is_wanted("orders") {
        orders::run().await;
    }
    if is_wanted("load") {
        load::run().await;
    }
}
