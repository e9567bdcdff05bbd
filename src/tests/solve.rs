//! The solver on graphs that do not conform: an empty one, and broken ones.

use super::{for_telling_seeds, world, worlds::Worlds};
use crate::{
    edit::Polarity::{self, Satisfy, Violate},
    engine::Validator,
    rdf::{Delta, Id, Reference, Store, Terms, Triple, View, read},
    shapes::ShapeId,
    solve::{Alternative, Limits, Setting, Solver},
    world::World,
};

/// A node and a shape in the reference after some edits, which the solver sees as an overlay.
struct Question<'a> {
    world: &'a World,
    terms: &'a Terms<'a>,
    damage: Delta<Triple>,
    node: Id,
    shape: ShapeId,
}

impl<'a> Question<'a> {
    /// Of `:a` and `:S0`.
    fn new(world: &'a World, terms: &'a Terms<'a>, damage: Delta<Triple>) -> Self {
        let (shapes, name) = (world.shapes(), terms.intern_iri("http://e/S0"));
        let shape = shapes.shape_ids().find(|&shape| shapes[shape].node == name).unwrap();
        Self { world, terms, damage, node: terms.intern_iri("http://e/a"), shape }
    }

    fn solve(&self, polarity: Polarity) -> Vec<Delta<Triple>> {
        let model = &self.world.model;
        let setting = Setting::new(model, self.terms, &Limits::default(), false);
        let edited = model.edited(self.terms, &self.damage).unwrap();
        let validator = edited.validator();
        let found = Solver::new(&setting, &validator).solve_shape(self.node, self.shape, polarity);
        found.iter().map(Alternative::edits).collect()
    }

    /// From scratch. The edits must fit the damaged graph.
    fn conforms_after(&self, edits: &Delta<Triple>) -> bool {
        let (model, mut reference) =
            (&self.world.model, Vec::from_iter(Reference::triples(self.world.reference.quads())));
        reference.sort_unstable();
        reference.dedup();
        let damaged = self.damage.applied_to(&reference);
        assert!(edits.delete.iter().all(|triple| damaged.contains(triple)), "{}", self.shown(edits));
        assert!(edits.add.iter().all(|triple| !damaged.contains(triple)), "{}", self.shown(edits));
        let mut store = Store::new(model.store.background.clone(), edits.applied_to(&damaged).iter().copied());
        store.inferred = model.program.infer(self.terms, &store, &|_| true).unwrap();
        Validator::new(&model.program, View::new(self.terms, &store)).conforms(self.node, self.shape)
    }

    /// The candidates that give the verdict.
    fn solutions(&self, polarity: Polarity) -> Vec<String> {
        let wanted = polarity == Satisfy;
        assert_ne!(self.conforms_after(&Delta::default()), wanted, "there is nothing to solve");
        let sound = self.solve(polarity).into_iter().filter(|edits| self.conforms_after(edits) == wanted);
        sound.map(|edits| self.shown(&edits)).collect()
    }

    fn shown(&self, edits: &Delta<Triple>) -> String {
        let lines = edits.map(|triple| self.world.prefixes.shorten_all(&self.terms.line(triple.in_graph(Id::NONE))));
        let (deleted, added) = (lines.delete.iter().map(|line| ("-", line)), lines.add.iter().map(|line| ("+", line)));
        deleted.chain(added).map(|(sign, line)| [sign, line].concat()).collect::<Vec<_>>().join(" ")
    }
}

/// `property` is what `:S0` asks of the values of `:p`.
fn solutions(data: &str, property: &str, polarity: Polarity) -> Vec<String> {
    let world = world(data, &format!(":S0 sh:targetNode :a ; sh:property [ sh:path :p ; {property} ] .")).unwrap();
    Question::new(&world, &world.terms(), Delta::default()).solutions(polarity)
}

#[test]
fn an_empty_graph_gets_what_is_required() {
    assert_eq!(solutions("", "sh:hasValue :b", Satisfy), ["+:a :p :b ."]);
    assert_eq!(solutions("", "sh:minCount 2 ; sh:in (:b :c)", Satisfy)[0], "+:a :p :b . +:a :p :c .");
    for property in [
        "sh:minCount 1",
        "sh:minCount 1 ; sh:datatype xsd:date",
        "sh:minCount 1 ; sh:datatype xsd:integer ; sh:minInclusive 40 ; sh:maxInclusive 42",
        "sh:minCount 1 ; sh:pattern '^[A-Z]{2}-[0-9]{3}$'",
        "sh:minCount 1 ; sh:class :C",
        "sh:minCount 1 ; sh:node [ sh:property [ sh:path :q ; sh:hasValue 7 ] ]",
        "sh:qualifiedValueShape [ sh:class :C ] ; sh:qualifiedMinCount 1",
    ] {
        assert!(!solutions("", property, Satisfy).is_empty(), "{property}");
    }
}

#[test]
fn an_empty_graph_can_be_broken() {
    for property in ["sh:maxCount 0", "sh:maxCount 1", "sh:datatype xsd:date", "sh:class :C", "sh:in (:b)"] {
        assert!(!solutions("", property, Violate).is_empty(), "{property}");
    }
}

#[test]
fn a_broken_graph_is_mended() {
    for (data, property, wanted) in [
        (":a :p :b, :c .", "sh:maxCount 1", "-:a :p :c ."),
        (":a :p :b .", "sh:class :C", "+:b rdf:type :C ."),
        (":a :p :c .", "sh:minCount 1 ; sh:in (:b)", "-:a :p :c . +:a :p :b ."),
        (":a :q :b .", "sh:equals :q", "+:a :p :b ."),
        (":a :p :b . :b a :C .", "sh:not [ sh:class :C ]", "-:b rdf:type :C ."),
        (":a :p :b . :b :q :c .", "sh:node [ sh:closed true ]", "-:b :q :c ."),
    ] {
        let found = solutions(data, property, Satisfy);
        assert!(found.iter().any(|edits| edits == wanted), "{property}: {found:?}");
    }
}

#[test]
fn the_solver_sees_an_overlay_and_not_the_reference() {
    let shapes = ":S0 sh:targetNode :a ; sh:property [ sh:path :p ; sh:hasValue :b ], [ sh:path :q ; sh:maxCount 0 ] .";
    let world = world(":a :p :b .", shapes).unwrap();
    let terms = &world.terms();
    let triple =
        |p, o| read::line(terms, format!("<http://e/a> <http://e/{p}> <http://e/{o}> .").as_bytes()).unwrap().triple;
    let damage = Delta { delete: vec![triple("p", "b")], add: vec![triple("q", "c")] };
    assert_eq!(Question::new(&world, terms, damage).solutions(Satisfy), ["-:a :q :c . +:a :p :b ."]);
}

/// Random shapes may have no solution, so only a share of the seeds must find one. All candidates must fit the graph.
#[test]
fn random_broken_graphs_get_the_other_verdict() {
    for_telling_seeds(200, 3, |dice| {
        let (data, shapes) = (Worlds(dice).data(), Worlds(dice).shapes(false));
        dice.note(format!("{data}\n{shapes}"));
        let world = world(&data, &shapes).unwrap();
        let terms = &world.terms();
        let lost = dice.pick(world.reference.quads()).triple;
        let new = Some(Worlds(dice).interned_triple(terms)).filter(|&triple| !world.model.store.is_asserted(triple));
        let question = Question::new(&world, terms, Delta { delete: vec![lost], add: Vec::from_iter(new) });
        let polarity = if question.conforms_after(&Delta::default()) { Violate } else { Satisfy };
        !question.solutions(polarity).is_empty()
    });
}
