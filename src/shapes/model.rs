//! Shapes, constraints and rules. They refer to each other by index, since shapes can be cyclic.

use super::{Path, Remark, Site};
use crate::{
    rdf::{Id, Kind},
    support::{Map, closure, text::counted},
};
use std::{cmp::Ordering, collections::BTreeSet, sync::Arc};

macro_rules! arena {
    ($($id:ident => $field:ident: $item:ty,)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$id> for Shapes {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }
    )*};
}

arena! {
    ShapeId => shapes: Shape,
    ConstraintId => constraints: Constraint,
    PathId => paths: Path,
    QueryId => queries: Query,
    RuleId => rules: Rule,
}

#[derive(Default)]
pub struct Shapes {
    pub shapes: Vec<Shape>,
    pub constraints: Vec<Constraint>,
    pub paths: Vec<Path>,
    pub queries: Vec<Query>,
    pub rules: Vec<Rule>,
    /// SPARQL functions by their IRI. The query's arguments are the function's.
    pub functions: Map<Id, QueryId>,
    /// What `--on-unsupported skip` left out, and the shapes that an unmet import may define.
    pub skipped: BTreeSet<String>,
    /// The nodes of the shapes that lost a part in that way.
    pub with_skipped_parts: Vec<Id>,
    /// Why a graph that comes to an undefined shape gets no verdict. None if there is no such shape, or it is skipped.
    pub unmet: Option<String>,
    /// The `@prefix` declarations that queries rely on: they are part of what the shapes mean.
    pub borrowed_prefixes: BTreeSet<(String, String)>,
    pub remarks: BTreeSet<Remark>,
    pub uses_now: bool,
    /// Whether a query has a relative IRI.
    pub uses_base: bool,
    /// The rule that stands for RDFS inference, if that is asked for.
    pub rdfs: Option<RuleId>,
}

impl Shapes {
    pub fn shape_ids(&self) -> impl Iterator<Item = ShapeId> + use<> {
        (0..self.shapes.len() as u32).map(ShapeId)
    }

    pub fn constraint_ids(&self) -> impl Iterator<Item = ConstraintId> + use<> {
        (0..self.constraints.len() as u32).map(ConstraintId)
    }

    /// The shape that a constraint is on.
    pub fn source(&self, constraint: ConstraintId) -> &Shape {
        &self[self[constraint].shape]
    }

    pub fn path_of(&self, shape: ShapeId) -> Option<&Path> {
        self[shape].path.map(|path| &self[path])
    }

    /// The shapes that a shape holds through `sh:property`.
    pub fn properties(&self, shape: ShapeId) -> impl Iterator<Item = ShapeId> {
        self[shape].constraints.iter().filter_map(|&constraint| match self[constraint].check {
            Check::Property(property) => Some(property),
            _ => None,
        })
    }

    /// Some shapes, and those that their constraints hold at any depth.
    pub fn below(&self, start: impl IntoIterator<Item = ShapeId>) -> BTreeSet<ShapeId> {
        closure(start, |shape| self[shape].constraints.iter().flat_map(|&own| self[own].check.shapes()).copied())
    }

    /// Some shapes, and those that hold them at any depth.
    pub fn above(&self, start: impl IntoIterator<Item = ShapeId>) -> BTreeSet<ShapeId> {
        closure(start, |shape| self[shape].users.iter().map(|&user| self[user].shape))
    }

    pub fn constraints_of(&self, shapes: impl IntoIterator<Item = ShapeId>) -> impl Iterator<Item = ConstraintId> {
        shapes.into_iter().flat_map(|shape| &self[shape].constraints).copied()
    }
}

#[derive(Default)]
pub struct Shape {
    pub node: Id,
    pub path: Option<PathId>,
    /// In the order of [`Target::rank`].
    pub targets: Vec<Target>,
    /// None on a deactivated shape.
    pub constraints: Vec<ConstraintId>,
    pub severity: Id,
    pub messages: Vec<Id>,
    /// The constraints that hold this shape.
    pub users: Vec<ConstraintId>,
    /// The shapes that have this one as their `sh:targetWhere`.
    pub selects_for: Vec<ShapeId>,
    /// Set if the shape can reach itself. Shapes that reach each other have the same number.
    pub cycle: Option<u32>,
    /// One of its constraints was skipped, or may lack values, so no node is sure to conform.
    pub is_partial: bool,
    /// It is partial, or leads to a shape that is.
    pub is_uncertain: bool,
    /// The shapes graph says nothing of it, and an import that was not read may. It is partial.
    pub is_undefined: bool,
}

impl Shape {
    /// Its targets, less those that name other nodes, of which there may be thousands.
    pub fn targets_at(&self, node: Id) -> impl Iterator<Item = Target> + Clone + use<'_> {
        let from = |rank| &self.targets[self.targets.partition_point(|target| target.rank() < rank)..];
        let before = self.targets.iter().take_while(|target| target.rank() == Rank::BeforeNodes);
        let own = from(Rank::Node(node)).first().filter(|&&target| target == Target::Node(node));
        before.chain(own).chain(from(Rank::AfterNodes)).copied()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Target {
    Node(Id),
    Class(Id),
    SubjectsOf(Id),
    ObjectsOf(Id),
    Query(QueryId),
    /// The nodes of the data that conform to a shape.
    Where(ShapeId),
    /// Every subject of the data.
    Subjects,
}

/// An order of targets that keeps the named nodes together, and sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    BeforeNodes,
    Node(Id),
    AfterNodes,
}

impl Target {
    pub(super) fn rank(self) -> Rank {
        match self {
            Self::Class(_) | Self::Query(_) => Rank::BeforeNodes,
            Self::Node(node) => Rank::Node(node),
            _ => Rank::AfterNodes,
        }
    }

    /// The name of its property in SHACL, and its value if that is a plain term.
    pub fn parameter(self) -> (&'static str, Option<Id>) {
        match self {
            Self::Node(term) => ("targetNode", Some(term)),
            Self::Class(term) => ("targetClass", Some(term)),
            Self::SubjectsOf(term) => ("targetSubjectsOf", Some(term)),
            Self::ObjectsOf(term) => ("targetObjectsOf", Some(term)),
            Self::Where(_) => ("targetWhere", None),
            Self::Query(_) | Self::Subjects => ("target", None),
        }
    }

    /// The shape that does the selecting.
    pub fn shape(self) -> Option<ShapeId> {
        if let Self::Where(shape) = self { Some(shape) } else { None }
    }
}

pub struct Constraint {
    pub shape: ShapeId,
    pub check: Check,
    /// What records call it. It does not depend on blank-node labels or on unrelated shapes.
    pub key: u64,
    /// Its severity is `sh:Debug` or `sh:Trace`, so a node that has a result of it still conforms.
    pub is_advice: bool,
}

pub enum Check {
    Class(Id),
    /// A list of classes, of which any will do. Sorted.
    AnyClass(Vec<Id>),
    Datatype(Id),
    /// A list of datatypes, of which any will do. Sorted.
    AnyDatatype(Vec<Id>),
    NodeKind(NodeKind),
    Count(Bound),
    Range(Comparison, Id),
    Length(Bound),
    Pattern(Regex),
    SingleLine,
    LanguageIn(Vec<String>),
    UniqueLang,
    Pair(Pair, Id),
    Not(ShapeId),
    And(Vec<ShapeId>),
    Or(Vec<ShapeId>),
    Xone(Vec<ShapeId>),
    Node(ShapeId),
    Property(ShapeId),
    /// A value counts if it conforms to `shapes[0]` and to none of the others, its disjoint siblings.
    Qualified {
        shapes: Vec<ShapeId>,
        bound: Bound,
        /// It was written as `sh:someValue`, which is a minimum of one under another name.
        is_some_value: bool,
    },
    /// The predicates allowed, sorted.
    Closed(Vec<Id>),
    /// `sh:closed sh:ByTypes`.
    ClosedByTypes {
        /// Allowed of any node. Sorted.
        ignored: Vec<Id>,
        /// What each type allows besides.
        by_type: Arc<Map<Id, Vec<Id>>>,
    },
    /// `sh:memberShape`. The shape is the parser's own: its path leads from a list to the members, and its one
    /// `Property` holds the user's shape. So all that follows paths and nested shapes follows this too.
    Members(ShapeId),
    ListLength(Bound),
    UniqueMembers,
    HasValue(Id),
    /// Sorted.
    In(Vec<Id>),
    /// Each solution is a failure.
    Select(Validator),
    /// Asked of each value.
    Ask(Validator),
    Expression {
        expression: Expression,
        node: Id,
        messages: Vec<Id>,
    },
}

impl Check {
    /// The shapes that the check holds.
    pub fn shapes(&self) -> &[ShapeId] {
        match self {
            Self::Not(shape) | Self::Node(shape) | Self::Property(shape) | Self::Members(shape) => {
                std::slice::from_ref(shape)
            }
            Self::And(shapes) | Self::Or(shapes) | Self::Xone(shapes) | Self::Qualified { shapes, .. } => shapes,
            _ => &[],
        }
    }

    /// As [`Self::shapes`], less the disjoint siblings of a qualified count.
    pub fn own_shapes(&self) -> &[ShapeId] {
        if let Self::Qualified { shapes, .. } = self { &shapes[..1] } else { self.shapes() }
    }

    /// The classes of which a value needs one.
    pub fn classes(&self) -> &[Id] {
        match self {
            Self::Class(class) => std::slice::from_ref(class),
            Self::AnyClass(classes) => classes,
            _ => &[],
        }
    }

    /// The datatypes of which a value needs one.
    pub fn datatypes(&self) -> &[Id] {
        match self {
            Self::Datatype(datatype) => std::slice::from_ref(datatype),
            Self::AnyDatatype(datatypes) => datatypes,
            _ => &[],
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self, Self::Closed(_) | Self::ClosedByTypes { .. })
    }

    /// Whether it asks no more than that each value conforms to all the shapes that it holds.
    pub fn is_conjunction(&self) -> bool {
        matches!(self, Self::Property(_) | Self::Node(_) | Self::And(_))
    }

    /// The bound of a count, qualified or not.
    pub fn count(&self) -> Option<Bound> {
        match self {
            Self::Count(bound) | Self::Qualified { bound, .. } => Some(*bound),
            _ => None,
        }
    }

    /// Whether each value has to be a list.
    pub fn is_on_lists(&self) -> bool {
        matches!(self, Self::Members(_) | Self::ListLength(_) | Self::UniqueMembers)
    }

    /// Whether each value passes or fails on its own, whatever the others are.
    pub fn is_per_value(&self) -> bool {
        !matches!(
            self,
            Self::Count(_)
                | Self::UniqueLang
                | Self::Pair(..)
                | Self::Qualified { .. }
                | Self::HasValue(_)
                | Self::Select(_)
        )
    }

    /// Whether it can read any part of the graph, so that only a record of its reads tells what it depends on.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Select(_) | Self::Ask(_) | Self::Expression { .. })
    }

    /// Whether it does nothing but combine other shapes.
    pub fn is_holder(&self) -> bool {
        !self.shapes().is_empty() && !matches!(self, Self::Qualified { .. } | Self::Members(_))
    }

    pub fn component(&self) -> Component {
        Component::Shacl(match self {
            Self::Class(_) | Self::AnyClass(_) => "Class",
            Self::Datatype(_) | Self::AnyDatatype(_) => "Datatype",
            Self::NodeKind(_) => "NodeKind",
            Self::Count(Bound::Min(_)) => "MinCount",
            Self::Count(Bound::Max(_)) => "MaxCount",
            Self::Range(Comparison::Greater, _) => "MinExclusive",
            Self::Range(Comparison::GreaterOrEqual, _) => "MinInclusive",
            Self::Range(Comparison::Less, _) => "MaxExclusive",
            Self::Range(Comparison::LessOrEqual, _) => "MaxInclusive",
            Self::Length(Bound::Min(_)) => "MinLength",
            Self::Length(Bound::Max(_)) => "MaxLength",
            Self::Pattern(_) => "Pattern",
            Self::LanguageIn(_) => "LanguageIn",
            Self::UniqueLang => "UniqueLang",
            Self::Pair(Pair::Equals, _) => "Equals",
            Self::Pair(Pair::Disjoint, _) => "Disjoint",
            Self::Pair(Pair::Subset, _) => "SubsetOf",
            Self::Pair(Pair::Ordered(Comparison::Less), _) => "LessThan",
            Self::Pair(Pair::Ordered(_), _) => "LessThanOrEquals",
            Self::Not(_) => "Not",
            Self::And(_) => "And",
            Self::Or(_) => "Or",
            Self::Xone(_) => "Xone",
            Self::Node(_) => "Node",
            Self::Property(_) => "Property",
            Self::Qualified { is_some_value: true, .. } => "SomeValue",
            Self::Qualified { bound: Bound::Min(_), .. } => "QualifiedMinCount",
            Self::Qualified { bound: Bound::Max(_), .. } => "QualifiedMaxCount",
            Self::Closed(_) | Self::ClosedByTypes { .. } => "Closed",
            Self::SingleLine => "SingleLine",
            Self::Members(_) => "MemberShape",
            Self::ListLength(Bound::Min(_)) => "MinListLength",
            Self::ListLength(Bound::Max(_)) => "MaxListLength",
            Self::UniqueMembers => "UniqueMembers",
            Self::HasValue(_) => "HasValue",
            Self::In(_) => "In",
            Self::Expression { .. } => "Expression",
            Self::Select(validator) | Self::Ask(validator) => return validator.component,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Component {
    /// Its name without `sh:` and `ConstraintComponent`.
    Shacl(&'static str),
    Custom(Id),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Bound {
    Min(u64),
    Max(u64),
}

impl Bound {
    pub fn allows(self, count: usize) -> bool {
        match self {
            Self::Min(least) => count as u64 >= least,
            Self::Max(most) => count as u64 <= most,
        }
    }

    /// Such as "at least 2 values".
    pub fn words(self, noun: &str) -> String {
        let end = if matches!(self, Self::Min(_)) { "least" } else { "most" };
        format!("at {end} {}", counted(self.number(), noun))
    }

    pub fn number(self) -> u64 {
        let (Self::Min(number) | Self::Max(number)) = self;
        number
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn words(self) -> &'static str {
        match self {
            Self::Less => "less than",
            Self::LessOrEqual => "at most",
            Self::Greater => "greater than",
            Self::GreaterOrEqual => "at least",
        }
    }

    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pair {
    Equals,
    Disjoint,
    /// Each value is also one of the other property.
    Subset,
    Ordered(Comparison),
}

/// What `sh:singleLine` forbids.
pub const LINE_BREAKS: [char; 4] = ['\n', '\r', '\u{b}', '\u{c}'];

#[derive(Clone, Copy)]
pub struct NodeKind {
    pub name: &'static str,
    pub kinds: &'static [Kind],
}

pub struct Regex {
    pub pattern: String,
    pub flags: String,
    pub compiled: crate::rdf::regex::Regex,
}

/// A SPARQL constraint, or a custom component with its parameter values.
pub struct Validator {
    pub query: QueryId,
    pub component: Component,
    /// The `sh:sourceConstraint` of a SPARQL constraint.
    pub node: Option<Id>,
    pub messages: Vec<Id>,
    pub severity: Option<Id>,
}

pub struct Query {
    pub algebra: spargebra::Query,
    /// Where it is written.
    pub site: Site,
    /// Of the text and the constants, without regard to line endings or indentation.
    pub hash: u64,
    /// The variables that each run pre-binds, in order.
    pub arguments: Vec<String>,
    /// The positions of the arguments that a function can do without.
    pub optional: Vec<usize>,
    /// The variables that are pre-bound alike in every run.
    pub constants: Vec<(String, Id)>,
}

/// The name under which queries find the shapes graph.
pub const SHAPES_GRAPH: &str = "urn:misshape:shapes";

/// A node expression of SHACL-AF.
pub enum Expression {
    This,
    Constant(Id),
    Path(PathId, Box<Self>),
    Filter(ShapeId, Box<Self>),
    Intersection(Vec<Self>),
    Union(Vec<Self>),
    Call(QueryId, Vec<Self>),
}

impl Expression {
    /// Visits this expression and each one inside it.
    pub fn each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::This | Self::Constant(_) => {}
            Self::Path(_, inner) | Self::Filter(_, inner) => inner.each(visit),
            Self::Intersection(parts) | Self::Union(parts) | Self::Call(_, parts) => {
                parts.iter().for_each(|part| part.each(visit))
            }
        }
    }

    pub fn filter_shapes(&self) -> Vec<ShapeId> {
        let mut shapes = Vec::new();
        self.each(&mut |expression| {
            if let Self::Filter(shape, _) = expression {
                shapes.push(*shape);
            }
        });
        shapes
    }
}

pub struct Rule {
    pub shape: ShapeId,
    pub node: Id,
    /// The shape's `sh:order`, then the rule's.
    pub order: [f64; 2],
    pub conditions: Vec<ShapeId>,
    pub head: Head,
}

impl Rule {
    /// The shapes whose verdicts decide what it infers at a focus.
    pub fn asked_shapes(&self) -> Vec<ShapeId> {
        let parts = if let Head::Triple(parts) = &self.head { &parts[..] } else { &[] };
        self.conditions.iter().copied().chain(parts.iter().flat_map(Expression::filter_shapes)).collect()
    }
}

pub enum Head {
    Triple([Expression; 3]),
    Construct(QueryId),
}
