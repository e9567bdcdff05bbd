//! Shapes as formulas about one node.

mod conditions;
mod context;
mod formula;
mod lists;
mod names;
mod outline;
mod paths;
mod translation;
mod truth;

pub use context::Logic;
pub use formula::{Count, Form, Formula, Formulas, Related, Relation};
pub use outline::outline;
pub use translation::{Edit, Meaning, Translation};
pub use truth::Truth;
