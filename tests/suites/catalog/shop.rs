//! A project on the scaffold, with a way into its database for what buyers do.

use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Status};
use shopwright_standins::Owner;
use shopwright_storefront::scaffold;
use shopwright_tests::{Rig, Sql};

/// The scaffold's files that the catalog needs, for a shop in Paris.
pub(crate) fn files(currency: &str) -> Vec<(String, String)> {
    let site = format!(
        r#"export const site = {{ name: "Kiln", type: "shop", language: "fr", currency: "{currency}", timeZone: "Europe/Paris" }};"#
    );
    let scaffold = scaffold();
    let needed = scaffold.under("supabase/migrations/").chain(scaffold.under("shopwright.json"));
    let needed = needed.map(|(path, file)| (path.to_owned(), file.text().unwrap().to_owned()));
    needed.chain([("lib/site.ts".into(), site), ("package.json".into(), "{}".into())]).collect()
}

pub(crate) fn push(repository: &std::path::Path, currency: &str) {
    let files = files(currency);
    Owner::clone_of(repository)
        .push(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
}

pub(crate) struct Shop {
    pub(crate) rig: Rig,
    database: Sql,
}

impl Shop {
    pub(crate) async fn open(currency: &str) -> Self {
        Self::on(Rig::start().await, currency).await
    }

    pub(crate) async fn on(rig: Rig, currency: &str) -> Self {
        push(&rig.project("kiln", &[]).await, currency);
        // The first use of the database gives it the migrations.
        rig.get("/v1/projects/kiln/analytics").await;
        let database = rig.database("kiln").await;
        Self { rig, database }
    }

    pub(crate) async fn try_actions(&self, actions: Value) -> Receipt {
        self.rig.tool("kiln", "execute_store_action", json!({ "actions": actions })).await.receipt
    }

    pub(crate) async fn act(&self, actions: Value) -> Receipt {
        let receipt = self.try_actions(actions).await;
        assert_eq!(receipt.status, Status::Committed, "{receipt:#?}");
        receipt
    }

    pub(crate) async fn accept(&self, asker: &Receipt) -> Receipt {
        assert_eq!(asker.status, Status::NeedsInput, "{asker:#?}");
        self.rig.approve(&asker.run).await.receipt
    }

    /// A mug in two sizes, at 12 and 15, and a vase at 40.
    pub(crate) async fn stock_up(&self) {
        let sizes = json!([
            {"name": "Small", "sku": "MUG-S", "price": 12, "stock": 10},
            {"name": "Large", "sku": "MUG-L", "price": 15, "stock": 4},
        ]);
        self.act(json!([
            {"action": "add_product", "name": "Speckled mug", "category": "Mugs", "variants": sizes},
            {"action": "add_product", "name": "Tall vase", "category": "Vases", "variants": [{"sku": "VASE", "price": 40}]},
        ]))
        .await;
    }

    /// Each row's columns, joined by `|`.
    pub(crate) async fn rows(&self, sql: &str) -> Vec<String> {
        self.database.rows(sql).await
    }

    /// Places an order as the checkout does, then sets `changes` on it.
    pub(crate) async fn buy(&self, sku: &str, quantity: u32, changes: &str) {
        let order = format!(
            "select public.place_order(
              jsonb_build_object('id', gen_random_uuid(), 'status', 'confirmed', 'is_test', false,
                'email', 'buyer@example.com', 'name', 'Buyer', 'phone', '', 'address', '', 'postal_code', '',
                'city', '', 'region', '', 'country', '', 'note', '', 'shipping_name', '', 'is_pickup', false,
                'currency', 'EUR', 'subtotal_minor', price_minor * {quantity}, 'discount_minor', 0,
                'shipping_minor', 0, 'tax_minor', 0, 'tax_included', false, 'tax_lines', '[]'::jsonb,
                'rounding_minor', 0, 'total_minor', price_minor * {quantity}, 'payment_method', 'on_delivery'),
              jsonb_build_array(jsonb_build_object('product_id', product_id, 'variant_id', id, 'name', sku,
                'variant_name', name, 'unit_price_minor', price_minor, 'quantity', {quantity}, 'position', 0)))
            from variants where sku = '{sku}'"
        );
        assert_eq!(self.rows(&order).await, ["placed"]);
        self.rows(&format!("update orders set {changes} where number = (select max(number) from orders)"))
            .await;
    }
}
