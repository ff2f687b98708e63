//! The shop's scaffold, and a site spec turned into TSX.

pub mod catalog;
mod design;
pub mod routes;
mod scaffold;
mod site;
mod source;
mod spec;

pub use scaffold::scaffold;
pub use site::{
    Asset, Outcome, Profile, SectionChange, SeoChange, add_assets, generate, modify_section, optimize_seo,
    profile, update_design,
};
pub use spec::{Design, SiteSpec, SiteType};
