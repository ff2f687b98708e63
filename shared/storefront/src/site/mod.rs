//! Making a site from its spec, and changing it afterwards.
//!
//! The files are the only record of a site's copy and tokens. `shopwright.json` remembers no more than
//! what we last wrote, which is how an owner's edit is told from ours and kept.

mod addresses;
mod assets;
mod draft;
mod generate;
mod modify;
mod profile;
mod sections;
mod seo;
mod style;
mod templates;

pub use assets::{Asset, add_assets};
pub use draft::Outcome;
pub use generate::generate;
pub use modify::{SectionChange, modify_section};
pub use profile::{Profile, profile};
pub use seo::{SeoChange, optimize_seo};
pub use style::update_design;
