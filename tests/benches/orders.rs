//! Sales reports on a shop with many orders. The time is PostgreSQL's, so the app runs in this process.

use shopwright_standins::Owner;
use shopwright_tests::{
    Rig,
    figures::{report, timed},
};

const ROUNDS: usize = 5;

pub(crate) async fn run() {
    let rig = Rig::start().await;
    let owner = Owner::clone_of(&rig.project("shop", &[]).await);
    shopwright_storefront::scaffold().iter().for_each(|(path, file)| owner.write(path, &*file.content));
    owner.push(&[]);
    // The first use of the database gives it the migrations.
    rig.get("/v1/projects/shop/analytics").await;
    let database = rig.database("shop").await;

    for (first, orders) in [(1, 1000), (1001, 100_000)] {
        database.rows(&sell(first, orders)).await;
        for kind in ["sales", "top_products"] {
            let path = format!("/v1/projects/shop/analytics?report={kind}&period=all_time");
            let mut samples = Vec::new();
            for _ in 0..ROUNDS {
                let (answer, took) = timed(rig.get(&path)).await;
                assert_eq!(answer["orders"], orders, "{answer}");
                samples.push(took);
            }
            report(&format!("The {kind} report of {orders} orders"), "ms", &samples, None);
        }
    }
}

/// An order every ten minutes, each of one item out of 500.
fn sell(first: usize, last: usize) -> String {
    format!(
        "with sold as (
           insert into orders (number, status, email, name, currency, subtotal_minor, total_minor, payment_method, created_at)
           select n, 'confirmed', 'buyer@example.com', 'Buyer', 'USD', 1200, 1200, 'card', now() - n * interval '10 min'
           from generate_series({first}, {last}) n returning id, number)
         insert into order_items (order_id, name, unit_price_minor, quantity)
         select id, 'Item ' || number % 500, 1200, 1 from sold;
         analyze"
    )
}
