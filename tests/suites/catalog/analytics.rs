use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Status, Stop};
use shopwright_tests::Turn;

use crate::shop::Shop;

async fn report(shop: &Shop, query: &str) -> (Value, Vec<String>) {
    let report = shop.rig.get(&format!("/v1/projects/kiln/analytics?{query}")).await;
    let line =
        |row: &Value| format!("{}|{}|{}", row["label"].as_str().unwrap(), row["count"], row["amount_minor"]);
    let rows = report["rows"].as_array().unwrap().iter().map(line).collect();
    (report, rows)
}

#[tokio::test]
async fn a_sale_is_a_confirmed_real_order_less_refunds_on_the_shops_own_day() {
    let shop = Shop::open("EUR").await;
    shop.stock_up().await;
    let march = "from=2025-03-01&to=2025-03-03";
    shop.buy("VASE", 5, "created_at = '2025-03-02 12:00Z', is_test = true").await;
    let (preview, _) = report(&shop, march).await;
    assert_eq!((&preview["revenue_minor"], &preview["is_test"]), (&json!(20_000), &json!(true)));

    // Half past midnight in Paris, at both ends of the period.
    shop.buy("MUG-S", 2, "created_at = '2025-02-28 23:30Z', coupon_code = 'SPRING'").await;
    shop.buy("VASE", 1, "created_at = '2025-03-03 23:30Z'").await;
    shop.buy("VASE", 1, "created_at = '2025-03-03 12:00Z', status = 'shipped', refunded_minor = 1000").await;
    shop.buy("MUG-L", 1, "created_at = '2025-03-03 12:00Z', status = 'cancelled'").await;
    shop.buy("MUG-L", 1, "created_at = '2025-03-03 12:00Z', currency = 'USD'").await;

    let (sales, days) = report(&shop, march).await;
    assert_eq!(days, ["2025-03-01|1|2400", "2025-03-02|0|0", "2025-03-03|1|3000"]);
    assert_eq!(
        (&sales["orders"], &sales["is_test"], &sales["in_other_currencies"]),
        (&json!(2), &json!(false), &json!(1))
    );
    for (query, expected) in [
        ("by=week", &["2025-03-01|1|2400", "2025-03-03|1|3000"][..]),
        ("report=orders", &["cancelled|1|1500", "confirmed|1|2400", "shipped|1|3000"]),
        ("report=top_products", &["Speckled mug|2|2400", "Tall vase|1|4000"]),
        ("report=coupons", &["SPRING|1|0"]),
        ("report=low_stock", &["Speckled mug, Large|2|null"]),
        ("report=bookings", &[]),
    ] {
        assert_eq!(report(&shop, &format!("{march}&{query}")).await.1, expected, "{query}");
    }
    assert_eq!(report(&shop, "period=all_time&by=year").await.1[0], "2025-01-01|3|9400");

    shop.rows("insert into bookings (service_name, starts_at, ends_at, name, email) values ('Class', now(), now(), 'B', 'b')").await;
    assert_eq!(report(&shop, "report=bookings&period=all_time").await.1, ["Class|1|null"]);

    for query in ["from=03/01/2025", "report=customers"] {
        let (status, body) =
            shop.rig.send(Method::GET, &format!("/v1/projects/kiln/analytics?{query}"), Value::Null).await;
        assert!(status == 400 && body["error"]["hint"] != "", "{body}");
    }
}

#[tokio::test]
async fn the_report_is_the_answer_with_no_second_model_call() {
    let shop = Shop::open("EUR").await;
    shop.stock_up().await;
    shop.buy("MUG-S", 2, "created_at = '2025-03-01 12:00Z'").await;
    let question = json!({"report": "sales", "from": "2025-03-01", "to": "2025-03-01"});
    shop.rig.model.on("How were sales?", [Turn::call("answer_analytics", question)]);

    let receipt = shop.rig.chat("kiln", "How were sales?").await.receipt;
    assert_eq!((receipt.status, receipt.stop, receipt.turns), (Status::Answered, Some(Stop::Natural), 1));
    assert_eq!(
        receipt.text,
        "**Sales on 2025-03-01:** 24.00 EUR from 1 order, after refunds.\n\n\
         | From | Orders | Sales |\n| --- | ---: | ---: |\n| 2025-03-01 | 1 | 24.00 EUR |"
    );
}
