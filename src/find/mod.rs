//! The model finder: a graph in which given constraints hold and fail, or a proof that there is none.

#[allow(dead_code, unused_imports)]
pub mod terms;
