//! The shop's rows: reading products from files, typed changes as SQL, and the fixed reports.
//!
//! Nothing here does I/O. Users' text reaches SQL only as a JSON value (see `sql`), never as SQL.

mod action;
pub mod analytics;
mod first_content;
pub mod import;
mod listing;
mod money;
pub mod photos;
mod plan;
mod product;
mod shop;
mod sql;

pub use action::{Action, AddPhotos, CopyImages, ImportFile, List, PhotoFile};
pub use first_content::{FirstContent, Hours, NewPost, NewService};
pub use listing::Listing;
pub use money::Currency;
pub use plan::Plan;
pub use product::{NewProduct, NewVariant, ProductStatus, slug};
pub use shop::{Inventory, Shop};
