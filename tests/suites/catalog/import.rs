use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Status};
use shopwright_tests::{Api, Cli, Turn};

use crate::shop::{self, Shop};

const SHEET: &str = "Nom;Taille;Réf.;Catégorie;Prix;Stock;Image\n\
                     Bol;Petit;B-1;Bols;8,50 €;10;http://127.0.0.1:9/bol.jpg\n\
                     Bol;Grand;B-2;Bols;sur demande;2;\n\
                     Pichet;;;;30 €;;\n";
const CATALOG: &str = "select p.name, v.name, price_minor, stock from products p join variants v on product_id = p.id order by 1, 3";
const COUNTS: &str = "select (select count(*) from products), (select count(*) from variants),
                      (select count(*) from categories), (select count(*) from product_images)";

async fn send(shop: &Shop, query: &str, file: &str) -> Value {
    let request = shop.rig.request(Method::POST, &format!("/v1/projects/kiln/import?{query}"));
    request.body(file.to_owned()).send().await.unwrap().json().await.unwrap()
}

async fn import(shop: &Shop, query: &str, file: &str) -> Receipt {
    let answer = send(shop, query, file).await;
    let run = answer["run"].as_str().unwrap_or_else(|| panic!("{answer}"));
    shop.rig.stream(&format!("/v1/runs/{run}/stream")).await.finish().await.receipt
}

#[tokio::test]
async fn importing_again_adds_only_what_is_missing_unless_the_owner_approves_an_update() {
    let shop = Shop::open("EUR").await;
    let tried = send(&shop, "dry_run=true", SHEET).await;
    assert_eq!(
        (&tried["products"][0]["variants"][0]["price_minor"], &tried["problems"][0]["line"]),
        (&json!(850), &json!(3))
    );
    assert_eq!(shop.rows(COUNTS).await, ["0|0|0|0"]);

    assert_eq!(import(&shop, "", SHEET).await.status, Status::Committed);
    shop.buy("B-1", 4, "note = ''").await;
    shop.act(json!([{"action": "update_product", "product": "Bol", "name": "Bol bleu"}])).await;
    let again = import(&shop, "", SHEET).await;
    assert!(again.text.contains("Import 2 products (0 new, 2 already there)"), "{}", again.text);
    assert_eq!(shop.rows(COUNTS).await, ["2|2|1|1"]);

    let mended = SHEET.replace("sur demande", "12").replace("30 €", "32 €");
    import(&shop, "", &mended).await;
    assert_eq!(shop.rows(CATALOG).await, ["Bol bleu|Petit|850|6", "Bol bleu|Grand|1200|2", "Pichet||3000|"]);

    let asker = import(&shop, "update=true", &mended).await;
    shop.buy("B-1", 1, "note = ''").await;
    assert_eq!(shop.accept(&asker).await.status, Status::Committed);
    assert_eq!(shop.rows(CATALOG).await, ["Bol|Petit|850|9", "Bol|Grand|1200|2", "Pichet||3200|"]);
}

#[tokio::test]
async fn ten_thousand_products_go_in_once_and_keep_their_order() {
    let shop = Shop::open("EUR").await;
    let row = |n| format!("Tile {n},T-{n},Set {},{}.50,http://127.0.0.1:9/{n}.jpg\n", n % 40, n % 90);
    let file = format!("Name,SKU,Category,Price,Image\n{}", (0..10_000).map(row).collect::<String>());
    for _ in 0..2 {
        assert_eq!(import(&shop, "", &file).await.status, Status::Committed);
        assert_eq!(shop.rows(COUNTS).await, ["10000|10000|40|10000"]);
    }
    assert_eq!(
        shop.rows("select name from products order by created_at desc limit 2").await,
        ["Tile 0", "Tile 1"]
    );
}

#[tokio::test]
async fn a_file_attached_in_chat_is_imported_without_passing_through_the_model() {
    let shop = Shop::open("EUR").await;
    let upload = shop.rig.post("/v1/projects/kiln/uploads", json!({"size": SHEET.len()})).await;
    let put = shop.rig.request(Method::PUT, upload["upload_url"].as_str().unwrap()).body(SHEET).send().await;
    put.unwrap().error_for_status().unwrap();
    let attaching = |text: &str, url: &Value| {
        let mut message = Api::message(text);
        let part = json!({"type": "file", "mediaType": "text/csv", "filename": "tarifs.csv", "url": url});
        message["messages"][0]["parts"].as_array_mut().unwrap().push(part);
        message
    };
    let action = json!({"actions": [{"action": "import", "file": upload["url"]}]});
    shop.rig.model.on("Add these", [Turn::call("execute_store_action", action), Turn::say("Done.")]);

    let receipt =
        shop.rig.start("kiln", &attaching("Add these", &upload["url"])).await.finish().await.receipt;
    assert_eq!(receipt.status, Status::Committed, "{receipt:#?}");
    assert_eq!(shop.rows(CATALOG).await, ["Bol|Petit|850|10", "Pichet||3000|"]);
    let seen = shop.rig.model.requests()[1].to_string();
    assert!(seen.contains(&format!("[tarifs.csv]({})", upload["url"].as_str().unwrap())));
    assert!(seen.contains("Line 3:") && !seen.contains("Pichet"));

    shop.rig.model.on("And inline", [Turn::say("Seen.")]);
    let inline = json!(format!("data:text/csv;base64,{}", BASE64_STANDARD.encode(SHEET)));
    assert_eq!(
        shop.rig.start("kiln", &attaching("And inline", &inline)).await.finish().await.receipt.status,
        Status::Answered
    );
}

#[tokio::test]
async fn the_command_tries_a_file_before_there_is_a_shop_and_imports_it_after() {
    let cli = Cli::new(Vec::new());
    let repository = cli.json(0, &["new", "kiln"]).await["repo"].as_str().unwrap().to_owned();
    let path = cli.home().join("tarifs.csv");
    let import = ["import", "-p", "kiln", path.to_str().unwrap()];
    assert_eq!(cli.run(&import).await.0, 2, "a missing file is a wrong call");

    std::fs::write(&path, SHEET).unwrap();
    let (code, stdout, stderr) = cli.run(&[&import[..], &["--dry-run"]].concat()).await;
    assert_eq!(
        (code, &*stdout),
        (1, "Read 2 products with 2 variants, and left out 1 row. Nothing was changed.\n")
    );
    assert!(stderr.contains(r#"Line 3: "sur demande" under "Prix" is not a number"#), "{stderr}");
    assert_eq!(cli.json(1, &import).await["error"]["code"], "no_shop");

    shop::push(repository.as_ref(), "EUR");
    std::fs::write(&path, SHEET.replace("sur demande", "12")).unwrap();
    let imported = cli.json(0, &import).await;
    assert_eq!(imported["products"][0]["variants"][1]["sku"], "B-2");
    assert_eq!((&imported["problems"], &imported["receipt"]["status"]), (&json!([]), &json!("committed")));
}
