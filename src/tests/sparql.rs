//! Random graph patterns over a few terms, so that joins meet and scopes overlap.

use super::Dice;

pub const NODES: &str = ":a :b :c :d";
pub const PREDICATES: &str = ":p :q :r";

pub struct Patterns<'d> {
    pub dice: &'d Dice,
    /// Whether `$this` is pre-bound, with what SHACL then forbids left out.
    pub has_this: bool,
}

impl Patterns<'_> {
    fn variable(&self) -> &str {
        self.dice.word(if self.has_this { "$this $this ?x ?y ?z" } else { "?w ?x ?y ?z" })
    }

    fn node(&self) -> &str {
        if self.dice.one_in(6) { self.dice.word(NODES) } else { self.variable() }
    }

    fn triple(&self) -> String {
        let [p, q] = [(); 2].map(|()| self.dice.word(PREDICATES));
        let path = match self.dice.below(16) {
            0 => format!("{p}+"),
            1 => format!("{p}/^{q}"),
            2 => format!("{p}/{q}*"),
            // One predicate is left, since engines differ on how often a pair with two is counted.
            3 => "!(:p|:q)".into(),
            4 => format!("({p}|^{q})+"),
            5 => "?k".into(),
            _ => p.into(),
        };
        format!("{} {path} {} .", self.node(), self.node())
    }

    fn test(&self, depth: usize) -> String {
        let (a, b) = (self.variable(), self.node());
        match self.dice.below(if depth == 0 { 5 } else { 10 }) {
            0 => format!("BOUND({a})"),
            1 => format!("!BOUND({a})"),
            2 => format!("{a} != {b}"),
            3 => format!("{a} IN ({b}, 1)"),
            4 => format!("isIRI({a})"),
            5 => format!("({} {} {})", self.test(depth - 1), self.dice.word("|| &&"), self.test(depth - 1)),
            6 => format!("EXISTS {}", self.plain(depth - 1)),
            _ => format!("NOT EXISTS {}", self.plain(depth - 1)),
        }
    }

    /// For `EXISTS`, where the specification leaves the scope of anything more open to dispute.
    fn plain(&self, depth: usize) -> String {
        let filter = if self.dice.one_in(2) { format!("FILTER ({})", self.test(depth)) } else { String::new() };
        format!("{{ {} {filter} }}", self.dice.some(2, || self.triple()))
    }

    fn part(&self, depth: usize) -> String {
        let (inner, [a, b]) = (|| self.group(depth - 1), [(); 2].map(|()| self.dice.word("?x ?y ?z")));
        let this = if self.has_this { "$this" } else { "" };
        match self.dice.below(if depth == 0 { 5 } else { 16 }) {
            0 => format!("FILTER ({})", self.test(depth)),
            5 | 6 => format!("OPTIONAL {}", inner()),
            7 => format!("{} UNION {}", inner(), inner()),
            8 => inner(),
            9 => format!("FILTER ({})", self.test(depth)),
            10 => format!("{{ SELECT {} {this} {a} {} }}", self.dice.pick(&["", "DISTINCT"]), inner()),
            11 => format!("{{ SELECT {this} {a} (COUNT({b}) AS ?n) {} GROUP BY {this} {a} }}", inner()),
            12 => format!("{{ {} BIND (COALESCE({a}, {}) AS ?v) }}", self.triple(), self.node()),
            13 if !self.has_this => format!("MINUS {}", inner()),
            14 if !self.has_this => format!("VALUES ({a} ?v) {{ (:a UNDEF) (UNDEF :b) (:c :c) }}"),
            _ => self.triple(),
        }
    }

    pub fn group(&self, depth: usize) -> String {
        format!("{{ {} }}", self.dice.some(3, || self.part(depth)))
    }
}
