//! Times the real binary beside what a user would pick instead, in one run. `./dev bench [NAME]` runs it.

mod figures;
mod gate;
mod load;
mod scale;
mod turns;

#[tokio::main]
async fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    if wanted("gate") {
        gate::run().await;
    }
    if wanted("turns") {
        turns::run().await;
    }
    if wanted("scale") {
        scale::run().await;
    }
    if wanted("load") {
        load::run().await;
    }
}
