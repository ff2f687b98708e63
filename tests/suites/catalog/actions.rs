use serde_json::json;
use shopwright_protocol::{Card, Status};
use shopwright_storefront::catalog::{FirstContent, Hours, NewProduct, NewService, NewVariant, slug};
use shopwright_tests::Turn;

use crate::shop::Shop;

const VARIANTS: &str = "select sku, price_minor, stock from variants order by sku";

#[tokio::test]
async fn each_action_changes_what_it_names_and_nothing_else() {
    let shop = Shop::open("EUR").await;
    shop.stock_up().await;
    let receipt = shop
        .act(json!([
            {"action": "update_product", "product": "mug-s", "category": "Gifts", "featured": true, "add_images": ["/a.jpg"], "price": null},
            {"action": "add_variants", "product": "speckled MUG", "variants": [{"name": "Giant", "sku": "MUG-X", "price": 19.99}]},
            {"action": "update_variant", "product": "Speckled mug", "variant": "large", "price": 14, "add_stock": 6},
            {"action": "save_category", "name": "Vases", "new_name": "Flower vases"},
            {"action": "save_coupon", "code": "spring", "amount_off": 5, "last_day": "2030-06-30"},
            {"action": "save_coupon", "code": "Spring", "max_uses": 3},
            {"action": "save_shipping", "name": "Post", "price": 4.9, "countries": ["fr", "UK"]},
            {"action": "save_post", "title": "First firing", "body": "Hot.", "published": true},
            {"action": "save_post", "title": "First firing", "new_title": "Our first firing"},
            {"action": "save_policy", "policy": "returns", "body": "30 days."},
            {"action": "save_service", "name": "Wheel class", "price": 45, "duration_minutes": 90},
            {"action": "set_hours", "service": "Wheel class", "hours": [{"weekday": 6, "opens": "10:00", "closes": "13:00"}]},
            {"action": "update_settings", "tax_mode": "included", "tax_percent": 20},
        ]))
        .await;
    assert_eq!(
        (receipt.commit, shop.rig.builder.verified().len()),
        (None, 0),
        "rows need no commit and no build"
    );

    assert_eq!(shop.rows(VARIANTS).await, ["MUG-L|1400|10", "MUG-S|1200|10", "MUG-X|1999|", "VASE|4000|"]);
    for (query, expected) in [
        (
            "c.name, featured, image_url from product_summaries p join categories c on c.id = category_id order by 1",
            &["Flower vases|f|", "Gifts|t|/a.jpg"][..],
        ),
        (
            "code, kind, value, max_uses, expires_at at time zone 'UTC' from coupons",
            &["SPRING|fixed|500|3|2030-06-30 21:59:59"],
        ),
        ("name, price_minor, countries from shipping_rates", &["Post|490|{FR,GB}"]),
        ("slug, title, body, published_at <= now() from posts", &["first-firing|Our first firing|Hot.|t"]),
        ("slug, body from policies", &["returns|30 days."]),
        (
            "name, price_minor, weekday, opens from services s join opening_hours on service_id = s.id",
            &["Wheel class|4500|6|10:00:00"],
        ),
        ("tax_mode, tax_percent, pay_on_delivery from settings", &["included|20.000|f"]),
    ] {
        assert_eq!(shop.rows(&format!("select {query}")).await, expected);
    }

    shop.act(json!([
        {"action": "save_post", "title": "C++ tips", "body": "One."},
        {"action": "save_post", "title": "C# tips", "body": "Two."},
        {"action": "save_shipping", "name": "Post", "free_over": 50},
        {"action": "save_shipping", "name": "Post", "free_over": 0},
    ]))
    .await;
    let tips = shop.rows("select slug, body from posts where title like 'C%' order by 1").await;
    assert_eq!(tips, ["c-tips|One.", "c-tips-2|Two."]);
    assert_eq!(shop.rows("select name, free_over_minor from shipping_rates").await, ["Post|"]);

    for (of, expected) in [
        ("products", r#""price":19.99"#),
        ("categories", "Gifts"),
        ("coupons", r#""amount_off":5"#),
        ("shipping", r#""price":4.9"#),
        ("posts", "Hot."),
        ("policies", "30 days."),
        ("services", r#""price":45"#),
        ("hours", "10:00"),
        ("settings", "included"),
    ] {
        let listed = shop.try_actions(json!([{"action": "list", "of": of}])).await;
        assert!(listed.status == Status::Answered && listed.text.contains(expected), "{}", listed.text);
    }
}

#[tokio::test]
async fn text_stays_text_and_a_yen_has_no_cents() {
    let shop = Shop::open("JPY").await;
    let name = r#"O'Neil "$json$ $action$ $$ \' %s {input} {table}; -- </script> マグ"#;
    shop.act(json!([
        {"action": "add_product", "name": name, "description": name, "category": name, "variants": [{"sku": name, "price": 1200}]},
        {"action": "update_variant", "product": name, "stock": 2},
        {"action": "save_post", "title": name, "body": name},
    ]))
    .await;
    let stored = "select p.name, p.description, c.name, sku, title, body, price_minor, stock
                  from products p, categories c, variants, posts";
    assert_eq!(shop.rows(stored).await, [format!("{}|1200|2", [name; 6].join("|"))]);
    let listed =
        shop.try_actions(json!([{"action": "list", "of": "products", "search": "$json$ $action$"}])).await;
    assert!(listed.text.starts_with("Products: 1 found."), "{}", listed.text);
}

#[tokio::test]
async fn a_refused_action_says_why_and_takes_its_whole_call_with_it() {
    let shop = Shop::open("EUR").await;
    shop.stock_up().await;
    let before = shop.rows(VARIANTS).await;
    for (action, words) in [
        (
            json!({"action": "update_variant", "product": "spekled mugs", "price": 1}),
            r#"The nearest are "Speckled mug""#,
        ),
        (
            json!({"action": "update_variant", "product": "Speckled mug", "stock": 1}),
            r#"It has: "Small", "Large""#,
        ),
        (json!({"action": "update_variant", "product": "VASE", "add_stock": 1}), "not counted yet"),
        (json!({"action": "update_variant", "product": "VASE", "price": 1.999}), "more decimals than EUR"),
        (json!({"action": "update_variant", "product": "VASE", "sku": "MUG-S"}), "variants_sku_key"),
        (json!({"action": "update_variant", "product": "VASE", "cost": 1}), "unknown field `cost`"),
        (
            json!({"action": "add_product", "name": "Tall Vase", "variants": [{"price": 1}]}),
            "already has a product",
        ),
        (json!({"action": "save_coupon", "code": "NEW", "active": false}), "needs a discount"),
        (json!({"action": "reprice", "percent": 5, "category": "Jugs"}), "The categories are: Mugs, Vases"),
        (json!({"action": "delete", "what": "variant", "name": "VASE"}), "only variant"),
    ] {
        let receipt = shop
            .try_actions(json!([{"action": "update_variant", "product": "MUG-S", "price": 1}, action]))
            .await;
        assert!(receipt.status == Status::Failed && receipt.text.contains(words), "{words}: {receipt:#?}");
    }
    assert_eq!(shop.rows(VARIANTS).await, before);
}

#[tokio::test]
async fn deleting_and_bulk_repricing_wait_and_a_sale_made_meanwhile_stands() {
    let shop = Shop::open("EUR").await;
    shop.stock_up().await;
    shop.buy("MUG-S", 1, "note = 'before the count'").await;
    let asker = shop
        .try_actions(json!([
            {"action": "update_variant", "product": "MUG-S", "stock": 20},
            {"action": "reprice", "percent": -10, "category": "mugs"},
            {"action": "delete", "what": "product", "name": "Tall vase"},
        ]))
        .await;
    let Some(Card::Approval { reasons, rows, .. }) = &asker.card else { panic!("{asker:#?}") };
    assert_eq!(reasons[0], r#"Lower the prices in "mugs" by 10% (2 in all)"#);
    assert_eq!(
        rows.iter().map(|it| (&*it.table, it.count)).collect::<Vec<_>>(),
        [("products", 1), ("variants", 3)]
    );
    assert_eq!(shop.rows(VARIANTS).await, ["MUG-L|1500|4", "MUG-S|1200|9", "VASE|4000|"]);

    shop.buy("MUG-S", 3, "note = 'after the count'").await;
    assert_eq!(shop.accept(&asker).await.status, Status::Committed);
    shop.accept(&asker).await;
    assert_eq!(shop.rows(VARIANTS).await, ["MUG-L|1350|4", "MUG-S|1080|17"]);

    let one_by_one = vec![json!({"action": "update_variant", "product": "MUG-L", "price": 1}); 6];
    assert_eq!(shop.try_actions(json!(one_by_one)).await.status, Status::NeedsInput);
    let two_at_a_time = vec![json!({"action": "update_variant", "product": "Speckled mug", "price": 1}); 3];
    assert_eq!(shop.try_actions(json!(two_at_a_time)).await.status, Status::NeedsInput);
}

#[tokio::test]
async fn a_model_knows_the_shop_and_can_change_what_it_has_only_staged() {
    let shop = Shop::open("EUR").await;
    shop.stock_up().await;
    let call = |action| Turn::call("execute_store_action", json!({"actions": [action]}));
    shop.rig.model.on(
        "Add a jug",
        [
            call(json!({"action": "add_product", "name": "Jug", "variants": [{"sku": "JUG", "price": 30}]})),
            call(json!({"action": "update_variant", "product": "Jug", "stock": 5})),
            Turn::say("Added."),
        ],
    );
    assert_eq!(shop.rig.chat("kiln", "Add a jug").await.receipt.status, Status::Committed);
    assert_eq!(shop.rows(VARIANTS).await[0], "JUG|3000|5");

    let system = shop.rig.model.requests()[0]["messages"][0].to_string();
    for fact in
        ["<store_info>", "currency: EUR", "products: 2 (0 samples)", r#"categories: \"Mugs\", \"Vases\""#]
    {
        assert!(system.contains(fact), "{fact}");
    }
}

#[tokio::test]
async fn first_content_never_overwrites_and_samples_give_way() {
    let shop = Shop::open("EUR").await;
    let sample = |name: &str| NewProduct {
        slug: slug(name),
        name: name.into(),
        is_sample: true,
        variants: vec![NewVariant { price_minor: 100, ..NewVariant::default() }],
        ..NewProduct::default()
    };
    let hours = vec![Hours { weekday: 1, opens: "09:00".into(), closes: "12:00".into() }];
    let class = NewService {
        slug: "class".into(),
        duration_minutes: 60,
        capacity: 4,
        is_sample: true,
        hours,
        ..NewService::default()
    };
    let first = FirstContent {
        products: vec![sample("Tall vase"), sample("Bowl")],
        services: vec![class],
        posts: Vec::new(),
    };
    let products = "select name, is_sample, price_minor from product_summaries order by name";

    shop.rows(&first.action().sql).await;
    shop.act(json!([{"action": "update_variant", "product": "Bowl", "price": 2}])).await;
    shop.rows(&first.action().sql).await;
    assert_eq!(shop.rows(products).await, ["Bowl|t|200", "Tall vase|t|100"]);
    assert_eq!(shop.rows("select count(*) from opening_hours").await, ["1"]);

    shop.stock_up().await;
    shop.accept(&shop.try_actions(json!([{"action": "delete", "what": "samples"}])).await).await;
    shop.rows(&first.action().sql).await;
    assert_eq!(shop.rows(products).await, ["Speckled mug|f|1200", "Tall vase|f|4000"]);
}
