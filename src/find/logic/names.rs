//! Names for what formulas cannot take apart. Two versions of the shapes give one name only to things that mean the same.

use super::translation::Translation;
use crate::{
    rdf::Id,
    shapes::{Check, ConstraintId, Expression, QueryId, ShapeId},
    support::{Map, Set, hash},
};
use regex::{Captures, Regex};
use std::{collections::BTreeMap, sync::LazyLock};

impl Translation<'_> {
    /// The same for two queries only if they give the same answers.
    pub fn query_name(&self, query: QueryId) -> String {
        let (mut functions, mut pending) = (BTreeMap::new(), vec![query]);
        while let Some(caller) = pending.pop() {
            let text = self.shapes[caller].algebra.to_string();
            for (&function, &called) in &self.shapes.functions {
                let iri = self.logic.terms.text(function);
                if text.contains(iri) && functions.insert(iri, self.own_name(called)).is_none() {
                    pending.push(called);
                }
            }
        }
        format!("{} calling {functions:?}", self.own_name(query))
    }

    /// Without the functions that the query calls.
    fn own_name(&self, query: QueryId) -> String {
        let (own, terms) = (&self.shapes[query], self.logic.terms);
        let text = without_random_names(&own.algebra.to_string());
        let is_used = |constant: &&(String, Id)| text.contains(&format!("?{}", constant.0));
        let constants: Vec<_> =
            own.constants.iter().filter(is_used).map(|(name, term)| (name, terms.text(*term))).collect();
        // The shapes graph is that of one version.
        let graph = text.contains("GRAPH").then(|| self.shapes_graph_digest());
        format!("{text} of {:?} {:?} with {constants:?} in {graph:?}", own.arguments, own.optional)
    }

    fn shapes_graph_digest(&self) -> u64 {
        let graphs = self.model.program.library.named_graphs.iter().map(|(_, store)| &store.background);
        hash::unordered(graphs.flat_map(|graph| graph.triples()).map(|own| self.logic.terms.triple_hash(own)))
    }

    /// The same for two expressions only if they give the same nodes.
    pub fn expression_name(&self, expression: &Expression) -> String {
        let all =
            |parts: &[Expression]| parts.iter().map(|part| self.expression_name(part)).collect::<Vec<_>>().join(", ");
        match expression {
            Expression::This => "this".to_owned(),
            Expression::Constant(term) => self.logic.terms.text(*term).to_owned(),
            Expression::Path(path, from) => {
                format!("path({}, {})", self.shapes[*path].sparql(self.logic.terms), self.expression_name(from))
            }
            Expression::Filter(shape, from) => {
                format!("filter({:?}, {})", self.conforms(*shape), self.expression_name(from))
            }
            Expression::Intersection(parts) => format!("intersection({})", all(parts)),
            Expression::Union(parts) => format!("union({})", all(parts)),
            Expression::Call(query, arguments) => format!("call({}, {})", self.query_name(*query), all(arguments)),
        }
    }

    /// A hash for each shape of a cycle. It does not depend on IRIs, and is the same for two shapes only if they unfold
    /// to the same. Each round tells apart the shapes that hold different ones, until no round tells more apart.
    pub(super) fn hash_cycle(&self, cycle: u32) -> Map<ShapeId, u64> {
        let members: Vec<ShapeId> =
            self.shapes.shape_ids().filter(|&own| self.shapes[own].cycle == Some(cycle)).collect();
        let (mut hashes, mut kinds): (Map<ShapeId, u64>, usize) =
            (members.iter().map(|&shape| (shape, 0)).collect(), 0);
        loop {
            let refined = |&shape: &ShapeId| {
                let own = &self.shapes[shape];
                let path = self.shapes.path_of(shape).map(|path| self.logic.paths.name(path));
                let partial = own.is_partial.then(|| self.logic.terms.text(own.node));
                let constraints = own.constraints.iter().map(|&own| self.hash_constraint(own, &hashes));
                let parts =
                    [hashes[&shape], hash::text(&format!("{path:?} {partial:?}")), hash::unordered(constraints)];
                (shape, hash::words(&parts))
            };
            hashes = members.iter().map(refined).collect();
            let distinct: Set<u64> = hashes.values().copied().collect();
            if std::mem::replace(&mut kinds, distinct.len()) == distinct.len() {
                let whole = hash::unordered(distinct);
                return hashes.into_iter().map(|(shape, own)| (shape, hash::pair(whole, own))).collect();
            }
        }
    }

    fn hash_constraint(&self, constraint: ConstraintId, cycle: &Map<ShapeId, u64>) -> u64 {
        let check = &self.shapes[constraint].check;
        if !check.shapes().iter().any(|held| cycle.contains_key(held)) {
            return hash::text(&format!("{:?}", self.constraint(constraint)));
        }
        let of_shape = |shape: &ShapeId| {
            cycle.get(shape).copied().unwrap_or_else(|| hash::text(&format!("{:?}", self.conforms(*shape))))
        };
        let held = match check {
            Check::Qualified { shapes, bound, .. } => {
                let siblings = hash::unordered(shapes[1..].iter().map(of_shape));
                hash::words(&[hash::text(&format!("{bound:?}")), of_shape(&shapes[0]), siblings])
            }
            _ => hash::unordered(check.shapes().iter().map(of_shape)),
        };
        hash::pair(hash::text(&format!("{:?}", check.component())), held)
    }
}

/// The parser gives a random name to each aggregate and unnamed blank node. Here they are numbered instead.
fn without_random_names(query: &str) -> String {
    static RANDOM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\?|_:)[0-9a-f]{20,32}\b").expect("a fixed pattern"));
    let mut numbers = Map::default();
    let number = |found: &Captures| {
        let count = numbers.len();
        format!("{}#{}", &found[1], numbers.entry(found[0].to_owned()).or_insert(count))
    };
    RANDOM.replace_all(query, number).into_owned()
}
