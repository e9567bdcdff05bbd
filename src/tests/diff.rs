//! The proofs of `diff` against random graphs, and against rewritings that change nothing.

use super::{Dice, PREFIXES, for_seeds, for_telling_seeds, world, world_with, worlds::Worlds};
use crate::{
    diff::{Diff, DiffAnswer, DiffOptions, compare},
    rdf::{Triple, vocab::RDFS},
    record::{GraphMode, Options},
    world::{Schema, World},
};

/// Each may be made in either direction.
const EDITS: [(&str, &str); 16] = [
    ("Count 1", "Count 2"),
    ("Count 0", "Count 1"),
    ("sh:minCount", "sh:maxCount"),
    (":A ", ":B "),
    (":C ", ":B "),
    (":p ", ":q "),
    (":r ", ":q "),
    (":a ", ":b "),
    ("sh:or ", "sh:and "),
    ("sh:or ", "sh:xone "),
    ("sh:node ", "rdfs:seeAlso "),
    ("sh:property ", "rdfs:seeAlso "),
    ("sh:class ", "rdfs:seeAlso "),
    ("sh:closed true", "sh:closed false"),
    ("sh:targetSubjectsOf", "sh:targetObjectsOf"),
    ("sh:maxExclusive", "sh:maxInclusive"),
];

fn diff(old: &World, new: &World) -> Diff {
    compare(&old.schema, &new.schema, new, &DiffOptions::default()).unwrap()
}

fn edited(dice: &Dice, shapes: &str) -> String {
    loop {
        let mut words = <[&str; 2]>::from(dice.pick(&EDITS));
        dice.shuffle(&mut words);
        let places: Vec<usize> = shapes.match_indices(words[0]).map(|found| found.0).collect();
        if !places.is_empty() {
            let at = dice.pick(&places);
            return [&shapes[..at], words[1], &shapes[at + words[0].len()..]].concat();
        }
    }
}

/// Whether each version accepts some random small graphs.
fn verdicts(dice: &Dice, versions: &[World; 2]) -> Vec<([bool; 2], String)> {
    let schemas = Schema::without_data(&[&versions[0].schema, &versions[1].schema]).unwrap();
    let (terms, mut verdicts) = (&schemas[0].terms(), Vec::new());
    // Proofs leave out the data that describes a node of which the versions say different things.
    let backgrounds = [&schemas[0].background, &schemas[1].background];
    let differing =
        |[own, other]: [usize; 2]| backgrounds[own].triples().filter(move |&it| !backgrounds[other].contains(it));
    let redescribed: Vec<Triple> = differing([0, 1]).chain(differing([1, 0])).collect();
    let has_new_classes = redescribed.iter().any(|it| {
        it.p == terms.vocab().rdf_type || terms.text(it.p).contains(RDFS) && !terms.text(it.p).contains("seeAlso")
    });
    let is_covered = |own: &Triple| {
        !(has_new_classes && own.p == terms.vocab().sub_class_of || redescribed.iter().any(|other| other.s == own.s))
    };
    for _ in 0..60 {
        let mut triples: Vec<Triple> =
            (0..dice.below(7)).map(|_| Worlds(dice).interned_triple(terms)).filter(is_covered).collect();
        triples.sort_unstable();
        triples.dedup();
        let accepts =
            |at: usize| schemas[at].validate(terms, triples.iter().copied()).map(|judged| judged.failures.is_empty());
        if let (Ok(old), Ok(new)) = (accepts(0), accepts(1)) {
            let lines = triples.iter().map(|triple| triple.ids().map(|id| terms.text(id)).join(" ") + " .\n");
            verdicts.push(([old, new], lines.collect()));
        }
    }
    verdicts
}

/// Tells whether there was a `no` to refute, and a graph that might have.
fn is_unrefuted(dice: &Dice, old: &str, new: &str) -> bool {
    dice.note(format!("{PREFIXES}{old}\n# NEW\n{PREFIXES}{new}"));
    let (Ok(old), Ok(new)) = (world("", old), world("", new)) else { return false };
    let diff = diff(&old, &new);
    let verdicts = verdicts(dice, &[old, new]);
    for (answer, refuting) in [(diff.stricter, [true, false]), (diff.looser, [false, true])] {
        let found = verdicts.iter().find(|(verdicts, _)| *verdicts == refuting);
        assert_eq!(found.filter(|_| answer == DiffAnswer::No), None);
    }
    [diff.stricter, diff.looser].contains(&DiffAnswer::No) && verdicts.iter().any(|own| own.0.contains(&true))
}

#[test]
fn no_graph_refutes_a_no() {
    for_telling_seeds(20, 4, |dice| {
        let old = Worlds(dice).shapes(dice.one_in(5));
        is_unrefuted(dice, &old, &edited(dice, &old))
    });
}

#[test]
fn no_graph_refutes_a_no_about_the_background() {
    for_telling_seeds(40, 20, |dice| {
        let shapes = Worlds(dice).shapes(dice.one_in(5));
        is_unrefuted(dice, &shapes, &(shapes.clone() + &Worlds(dice).triple()))
    });
}

#[test]
fn a_rewriting_gives_no_twice() {
    for_seeds(200, |dice| {
        let old = Worlds(dice).shapes(dice.one_in(3));
        let mut new = old.replace("a sh:NodeShape ;", "a sh:NodeShape ; sh:name 'new' ;");
        // Under `sh:ByTypes` a shape's name is a type that data can give a node.
        if !old.contains("ByTypes") {
            new = new.replace(":S0", ":T9").replace(":S2", ":T0");
        }
        for (from, to) in [
            ("sh:nodeKind sh:IRI", "sh:not [ sh:nodeKind sh:BlankNodeOrLiteral ]"),
            ("sh:class ( :A :B )", "sh:or ( [ sh:class :B ] [ sh:class :A ] )"),
            ("sh:datatype xsd:integer", "sh:node [ sh:datatype xsd:integer ]"),
            ("sh:class :C", "sh:and ( [ sh:class :C ] [ sh:not [ sh:not [ sh:class :C ] ] ] )"),
        ] {
            if dice.one_in(2) {
                new = new.replace(from, to);
            }
        }
        dice.note(format!("{PREFIXES}{old}\n# NEW\n{PREFIXES}{new}"));
        // A pattern that is open to any predicate may well see the new names.
        let sees_all = old.contains("?k") || old.contains("!(");
        let graph_mode = if sees_all { GraphMode::Data } else { GraphMode::Union };
        let [old, new] = [old, new].map(|shapes| world_with("", &shapes, Options { graph_mode, ..Options::default() }));
        assert_eq!(diff(&old.unwrap(), &new.unwrap()).changes, []);
    });
}
