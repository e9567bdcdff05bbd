//! A failure in a few words, where no graph is at hand to say more.

use super::{Failure, Injection};
use crate::rdf::Prefixes;

/// Terms are as records write them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Headline<'a> {
    pub focus: &'a str,
    pub component: &'a str,
    pub path: Option<&'a str>,
}

impl Headline<'_> {
    /// Such as `MinCount on ex:author`.
    pub fn check(&self, prefixes: &Prefixes) -> String {
        let path = self.path.map(|path| format!(" on {path}")).unwrap_or_default();
        prefixes.shorten_all(&format!("{}{path}", self.component))
    }

    /// Such as `MinCount on ex:author at ex:emma`.
    pub fn words(&self, prefixes: &Prefixes) -> String {
        format!("{} at {}", self.check(prefixes), prefixes.shorten(self.focus))
    }
}

impl Failure {
    pub(crate) fn headline(&self) -> Headline<'_> {
        Headline { focus: &self.focus, component: &self.component, path: self.path.as_deref() }
    }
}

impl Injection {
    /// That of the failure which it is aimed at.
    pub(crate) fn headline(&self) -> Headline<'_> {
        Headline { focus: &self.focus, component: &self.component, path: self.path.as_deref() }
    }
}

impl super::Cause {
    pub(crate) fn headline(&self) -> Headline<'_> {
        Headline { focus: &self.node, component: &self.component, path: None }
    }
}
