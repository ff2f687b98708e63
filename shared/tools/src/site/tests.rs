use serde_json::{Value, json};
use shopwright_protocol::{Message, Tree};

use super::TOOLS;
use crate::testing::Session;

const POTTERY: &str = include_str!("../../../../examples/shop.json");

fn pottery() -> Value {
    json!({ "spec": serde_json::from_str::<Value>(POTTERY).unwrap() })
}

#[test]
fn the_six_tools_fit_their_share_of_the_prompt() {
    let size = |tool: &crate::Definition| {
        let spec = tool.spec();
        spec.name.len() + spec.description.len() + spec.parameters.to_string().len()
    };
    let total: usize = TOOLS.iter().map(size).sum();
    assert!(total <= 7500, "{total}: {}", TOOLS[0].spec().parameters.json());
}

#[tokio::test]
async fn one_call_turns_an_empty_repository_into_a_shop_and_each_tool_changes_it() {
    let mut session = Session::on([("README.md", "Ours")]);
    let built = session.call("generate_store_with_seo", pottery()).await;
    assert!(
        built.text.contains("components/sections/making.tsx") && built.text.contains("8 products"),
        "{}",
        built.text
    );
    assert!(built.text.len() < 1500 && !built.text.contains("Failed"), "{}", built.text);
    assert_eq!(session.draft.actions.len(), 1);
    assert_eq!(session.tree().text("README.md"), Some("Ours"));

    let mut session = Session::on(session.tree());
    let logo = json!({ "name": "logo", "svg": "<svg viewBox='0 0 2 2'><circle r='1'/></svg>" });
    let calls = [
        ("modify_store_section", json!({ "id": "hero", "set": { "title": "Hello" } })),
        ("update_store_design", json!({ "design": { "fonts": "luxury" } })),
        ("generate_image_assets", json!({ "assets": [logo] })),
        ("optimize_seo", json!({ "pages": [{ "path": "/shop", "description": "All pots" }] })),
    ];
    for outcome in session.turn(&calls).await {
        assert!(outcome.error.is_none() && outcome.changes_the_draft(), "{}", outcome.text);
    }
    let tree = session.tree();
    assert!(
        tree.contains("app/fonts/cormorant-latin.woff2") && !tree.contains("app/fonts/fraunces-latin.woff2")
    );
}

#[tokio::test]
async fn a_rebuild_names_the_owners_edits_to_the_model_and_to_the_owner() {
    let mut session = Session::on(Tree::default());
    session.call("generate_store_website", pottery()).await;
    let mut tree = session.tree();
    tree.write("components/site-footer.tsx", "export function SiteFooter() {\n  return null;\n}\n");

    let rebuilt = Session::on(tree).call("generate_store_website", pottery()).await;
    assert!(
        rebuilt.text.contains("by hand (tell the owner): components/site-footer.tsx"),
        "{}",
        rebuilt.text
    );
    assert!(rebuilt.summary.ends_with("(kept your edits to components/site-footer.tsx)"));
}

#[tokio::test]
async fn only_reviews_and_details_that_the_owner_gave_reach_the_site() {
    let mut session = Session::on(Tree::default());
    session.messages = vec![
        Message::user(
            "I'm at 4 rue de l'Église, Nantes, tel 02.61.91.00.00. A buyer wrote: the best mug i ever owned!",
        ),
        Message::assistant("You could use hello@example.com."),
    ];
    let reviews = json!([{ "title": "A buyer", "text": "The best mug I ever owned." }, { "title": "B", "text": "The best shop, five stars." }]);
    let spec = json!({
        "name": "Kiln",
        "business": { "address": "4 Rue de l’Eglise\nNantes", "phone": "+33 2 61 91 00 00", "email": "hello@example.com", "vat_id": "FR00123456789" },
        "sections": [{ "kind": "testimonials", "title": "Words", "items": reviews }],
    });
    let built = session.call("generate_store_website", json!({ "spec": spec })).await;
    assert!(
        built.text.ends_with("did not give them: business.email, business.vat_id, reviews on /."),
        "{}",
        built.text
    );
    let tree = session.tree();
    let (site, section) =
        (tree.text("lib/site.ts").unwrap(), tree.text("components/sections/testimonials.tsx").unwrap());
    assert!(site.contains("Nantes") && site.contains("+33") && !site.contains("hello@"));
    assert!(section.contains("ever owned") && !section.contains("five stars"));

    let more = json!({ "id": "testimonials", "set": { "items": reviews } });
    assert_eq!(session.refusal("modify_store_section", more.clone()).await, "invented");
    session.direct = true;
    assert!(session.call("modify_store_section", more).await.changes_the_draft());
}
