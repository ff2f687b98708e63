//! What a run starts from. Admission gathers it where it can, and otherwise the driver's first step does.

use shopwright_engine::{Admission, Base, Brief, Intentions, SeenFiles, Undoing, prompt};
use shopwright_protocol::{ChangeSet, Message, Result, Tree};
use shopwright_storefront::catalog::Inventory;

use crate::{
    App, catalog,
    hosting::secrets,
    records::{preferences, thread::Thread},
};

/// What the store knows of the shop and the thread.
#[derive(Default)]
pub(crate) struct Background {
    history: Vec<Message>,
    seen: SeenFiles,
    pub(crate) context: prompt::Context,
}

/// What the repository and the database hold, and what is staged from the start.
#[derive(Default)]
pub(crate) struct Footing {
    pub(crate) base: Base,
    pub(crate) tree: Tree,
    pub(crate) draft: ChangeSet,
    pub(crate) intentions: Intentions,
    pub(crate) undoing: Vec<Undoing>,
    pub(crate) inventory: Option<Inventory>,
}

impl Background {
    pub(crate) async fn read(app: &App, project: &str, thread: &Thread) -> Result<Self> {
        let store = app.store();
        let ((history, plan), seen, goal, preferences, secrets) = tokio::try_join!(
            thread.history(store),
            thread.seen(store),
            thread.goal(store),
            preferences::list(store, project),
            secrets::list(app, project),
        )?;
        let context = prompt::Context {
            preferences: preferences.into_iter().map(|preference| preference.rule).collect(),
            secrets: secrets.into_iter().map(|secret| secret.name).collect(),
            goal,
            plan,
            ..prompt::Context::default()
        };
        Ok(Self { history, seen, context })
    }
}

pub(crate) fn compose(admission: &Admission, background: Background, footing: Footing) -> Brief {
    let Background { history, seen, mut context } = background;
    let Footing { base, tree, draft, intentions, undoing, inventory } = footing;
    let mut brief = Brief { base, history, seen, draft, intentions, undoing, ..Brief::default() };
    if admission.model().is_some() {
        brief.tools = shopwright_tools::specs(admission.mode);
        let tree = tree.with(&brief.draft.files);
        context.store_info = catalog::store_info(&tree, inventory.as_ref());
        brief.system = prompt::system(admission.mode, &brief.tools, &context, &tree);
    }
    brief
}
