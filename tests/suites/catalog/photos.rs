use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use axum::{Router, extract::Path, routing::get};
use serde_json::json;
use shopwright_protocol::Status;
use shopwright_standins::Server;
use shopwright_tests::{Cli, Rig, phone_photo, shade_at};

use crate::shop::Shop;

async fn gallery(shop: &Shop, slug: &str) -> Vec<u8> {
    let select = format!(
        "select url from product_images i join products p on p.id = product_id where slug = '{slug}' order by position"
    );
    futures::future::join_all(shop.rows(&select).await.iter().map(|url| shade_at(url))).await
}

/// A shop that may fetch from a server with a photo at `/SHADE`, and the count of that server's visits.
async fn shop_and_old_site() -> (Shop, Server, Arc<AtomicUsize>) {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let photo = async move |Path(shade): Path<u8>| {
        counter.fetch_add(1, Ordering::SeqCst);
        phone_photo(shade)
    };
    let site = Server::start(Router::new().route("/{shade}", get(photo)).route("/page", get("<html>"))).await;
    let rig = Rig::with_settings(&[("SHOPWRIGHT_TRUSTED_HOSTS", &site.address.to_string())]).await;
    (Shop::on(rig, "EUR").await, site, visits)
}

#[tokio::test]
async fn phone_photos_find_their_products_and_an_exports_images_are_copied_once() {
    let (shop, site, visits) = shop_and_old_site().await;
    let (cli, old) = (Cli::of(&shop.rig), &site.url);
    let (sheet, folder) = (cli.home().join("products.csv"), cli.home().join("photos"));
    let rows = format!(
        "Name,SKU,Price,Images\nBlue mug,MUG-01,12,\nJug,,30,\"DCIM\\IMG 0002.jpg, img_0001\"\nVase,,40,\"{old}/10, {old}/20\"\nBowl,,8,{old}/page\n"
    );
    fs::write(&sheet, rows).unwrap();
    fs::create_dir(&folder).unwrap();
    let photos = [
        ("mug-01_10.JPG", 50),
        ("MUG-01.jpg", 30),
        ("MUG-01_2.jpg", 40),
        ("IMG 0002.jpg", 60),
        ("IMG_0001.jpg", 70),
        ("cat.jpg", 80),
    ];
    for (name, shade) in photos {
        fs::write(folder.join(name), phone_photo(shade)).unwrap();
    }
    fs::write(folder.join("Bowl.HEIC"), b"\0\0\0\x18ftypheic\0\0\0\0").unwrap();
    fs::write(folder.join("._cat.jpg"), "").unwrap();

    for _ in 0..2 {
        let report =
            cli.json(1, &["import", "-p", "kiln", sheet.to_str().unwrap(), folder.to_str().unwrap()]).await;
        let (left_out, notes) =
            (report["images"]["left_out"].as_array().unwrap(), report["images"]["notes"].to_string());
        let left_out: Vec<_> =
            left_out.iter().map(|why| why.as_str().unwrap().split(". ").next().unwrap()).collect();
        assert_eq!(
            left_out,
            ["Bowl.HEIC is a HEIC photo, which cannot be read", "cat.jpg matches no single product"]
        );
        assert!(notes.contains("/page stays where it is"), "{notes}");
        assert_eq!(gallery(&shop, "blue-mug").await, [30, 40, 50]);
        assert_eq!(gallery(&shop, "jug").await, [60, 70]);
        assert_eq!((gallery(&shop, "vase").await, visits.load(Ordering::SeqCst)), (vec![10, 20], 2));
    }
}

#[tokio::test]
async fn copying_goes_on_past_a_batch_and_never_to_a_private_address() {
    let (shop, site, _) = shop_and_old_site().await;
    let (cli, private) = (Cli::of(&shop.rig), &shop.rig.url);
    let sheet = cli.home().join("products.csv");
    let rows: String = (0..41).map(|n| format!("Tile {n},1,{}/{n}\n", site.url)).collect();
    fs::write(&sheet, format!("Name,Price,Image\n{rows}Lid,1,{private}/healthz\n")).unwrap();
    let images = &cli.json(0, &["import", "-p", "kiln", sheet.to_str().unwrap()]).await["images"];
    assert!(
        images["stored"] == 41 && images["notes"][0].as_str().unwrap().contains("not a public address"),
        "{images:#}"
    );
}

#[tokio::test]
async fn an_uploaded_image_is_judged_by_its_content() {
    let (shop, site, _) = shop_and_old_site().await;
    let upload = async |path: &str| {
        shop.rig.tool("kiln", "upload_image", json!({"source": format!("{}/{path}", site.url)})).await.receipt
    };
    let stored = upload("90").await;
    assert_eq!(stored.status, Status::Committed, "{stored:#?}");
    assert_eq!(shade_at(stored.result.unwrap()["url"].as_str().unwrap()).await, 90);
    assert_eq!(upload("page").await.error.unwrap().code, "bad_image");
}
