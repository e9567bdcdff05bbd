//! Random graphs, shapes and rules over a few terms.

use super::{
    Dice, PREFIXES,
    sparql::{NODES, PREDICATES, Patterns},
};
use crate::rdf::{Terms, Triple};

const CLASSES: &str = ":A :B :C";
const LITERALS: &str = r#"1 2 2.0 "a" "ab"@en "b"@en "b"@de true"#;
const SHAPES: usize = 4;

pub struct Worlds<'d>(pub &'d Dice);

impl Worlds<'_> {
    fn value(&self) -> &str {
        self.0.word(if self.0.one_in(4) { LITERALS } else { NODES })
    }

    pub fn triple(&self) -> String {
        let (dice, node) = (self.0, self.0.word(NODES));
        match dice.below(15) {
            12 => format!("{node} rdf:first {} .", self.value()),
            13 => format!("{node} rdf:rest {} .", if dice.one_in(3) { dice.word(NODES) } else { "rdf:nil" }),
            14 => match dice.word("domain range subPropertyOf") {
                "subPropertyOf" => format!("{} rdfs:subPropertyOf {} .", dice.word(PREDICATES), dice.word(PREDICATES)),
                end => format!("{} rdfs:{end} {} .", dice.word(PREDICATES), dice.word(CLASSES)),
            },
            0..3 => format!("{node} a {} .", dice.word(CLASSES)),
            3 => format!("{} rdfs:subClassOf {} .", dice.word(CLASSES), dice.word(CLASSES)),
            _ => format!("{node} {} {} .", dice.word(PREDICATES), self.value()),
        }
    }

    pub fn interned_triple(&self, terms: &Terms) -> Triple {
        let text = [PREFIXES, &self.triple()].concat();
        let quad = oxttl::TriGParser::new().for_slice(&text).next().unwrap().unwrap();
        Triple::new(
            terms.intern_term(&quad.subject),
            terms.intern_term(&quad.predicate),
            terms.intern_term(&quad.object),
        )
    }

    /// TriG, at times with named graphs and a blank node.
    pub fn data(&self) -> String {
        let graphs = self.0.pick(&[&[""][..], &[""], &["", ":g", ":h"]]);
        let data = self.0.some(24, || format!("{} {{ {} }}\n", self.0.pick(graphs), self.triple()));
        let list =
            format!(":a rdf:first {} ; rdf:rest :b . :b rdf:first {} ; rdf:rest () .", self.value(), self.value());
        let data = if self.0.one_in(2) { data + &list } else { data };
        if self.0.one_in(4) { data.replace(" :d ", " _:d ").replace("\n:d ", "\n_:d ") } else { data }
    }

    fn path(&self, depth: usize) -> String {
        let inner = || self.path(depth - 1);
        match self.0.below(if depth == 0 { 1 } else { 13 }) {
            1 | 2 => format!("[ sh:inversePath {} ]", inner()),
            3 | 4 => format!("( {} {} )", inner(), inner()),
            5 => format!("[ sh:alternativePath ( {} {} ) ]", inner(), inner()),
            6 | 7 => format!("[ sh:{}Path {} ]", self.0.word("zeroOrMore oneOrMore zeroOrOne"), inner()),
            _ => self.0.word(":p :q :r :p :q :r rdf:type").into(),
        }
    }

    fn pattern(&self) -> String {
        Patterns { dice: self.0, has_this: true }.group(1)
    }

    /// A shape inside named shape `own`. Only where `recurses` can it lead back there.
    fn inner(&self, own: usize, depth: usize, recurses: bool) -> String {
        match self.0.below(SHAPES) {
            named if self.0.one_in(3) && (named < own || recurses && named == own) => format!(":S{named}"),
            _ if self.0.one_in(2) => self.property(own, depth, recurses),
            _ => format!("[ {} ]", self.constraint(own, depth, recurses)),
        }
    }

    fn property(&self, own: usize, depth: usize, recurses: bool) -> String {
        let dice = self.0;
        let qualified = |bound: &str, recurses| {
            let shape = self.inner(own, depth.saturating_sub(1), recurses);
            format!("sh:qualifiedValueShape {shape} ; sh:qualified{bound}Count {} ;", dice.below(3))
        };
        let on_the_set = match dice.below(14) {
            0 | 1 => format!("sh:minCount {} ;", 1 + dice.below(2)),
            2 | 3 => format!("sh:maxCount {} ;", dice.below(3)),
            4 => format!(
                "sh:{} {} ;",
                dice.word("equals disjoint subsetOf lessThan lessThanOrEquals"),
                dice.word(PREDICATES)
            ),
            5 => "sh:uniqueLang true ;".into(),
            6 => qualified("Min", recurses),
            7 => qualified("Max", false),
            8 if !recurses => qualified("Min", false) + "sh:qualifiedValueShapesDisjoint true ;",
            _ => String::new(),
        };
        let on_each =
            if on_the_set.is_empty() || dice.one_in(3) { self.constraint(own, depth, recurses) } else { "".into() };
        format!("[ sh:path {} ; {on_the_set} {on_each} ]", self.path(2))
    }

    fn constraint(&self, own: usize, depth: usize, recurses: bool) -> String {
        let (dice, inner) = (self.0, |recurses| self.inner(own, depth - 1, recurses));
        if dice.one_in(10) {
            let of_shacl_12 =
                ["class ( :A :B )", "minListLength 2", "maxListLength 1", "uniqueMembers true", "closed sh:ByTypes"];
            return match depth > 0 && dice.one_in(2) {
                true => format!("sh:memberShape {} ;", inner(recurses)),
                false => format!("sh:{} ;", dice.pick(&of_shacl_12)),
            };
        }
        match dice.below(if depth == 0 { 9 } else { 22 }) {
            0 | 1 => format!("sh:class {} ;", dice.word(CLASSES)),
            2 => format!("sh:hasValue {} ;", self.value()),
            3 => format!("sh:in ( {} ) ;", dice.some(5, || self.value().into())),
            4 => {
                let tests = ["nodeKind sh:IRI", "datatype xsd:integer", "maxExclusive 2", "maxLength 1", "pattern 'a'"];
                format!("sh:{} ;", dice.pick(&tests))
            }
            5 => format!("sh:closed true ; sh:ignoredProperties ( rdf:type {} ) ;", dice.word(PREDICATES)),
            6 => format!("sh:sparql [ sh:select 'SELECT $this (?x AS ?value) {}' ] ;", self.pattern()),
            7 => format!(":linkedBy {} ;", dice.word(PREDICATES)),
            8 => format!("sh:expression [ :loops ( [ sh:path {} ] ) ] ;", self.path(0)),
            9 | 10 => format!("sh:not {} ;", inner(false)),
            11 => format!("sh:xone ( {} {} ) ;", inner(false), inner(false)),
            12 | 13 => format!("sh:{} ( {} {} ) ;", dice.word("and or or"), inner(recurses), inner(recurses)),
            14..17 => format!("sh:node {} ;", inner(recurses)),
            _ => format!("sh:property {} ;", self.property(own, depth - 1, recurses)),
        }
    }

    fn target(&self) -> String {
        let (dice, predicate) = (self.0, self.0.word(PREDICATES));
        match dice.below(10) {
            9 => format!("sh:targetWhere {} ;", self.inner(SHAPES, 1, false)),
            0 | 1 => format!("sh:targetNode {} ;", dice.word(NODES)),
            2 | 3 => format!("sh:targetSubjectsOf {predicate} ;"),
            4 => format!("sh:targetObjectsOf {predicate} ;"),
            5 => {
                let query = format!("SELECT ?this {{ ?this {predicate} ?x FILTER NOT EXISTS {{ ?x a :A }} }}");
                format!("sh:target [ a sh:SPARQLTarget ; sh:select '{query}' ] ;")
            }
            _ => format!("sh:targetClass {} ;", dice.word(CLASSES)),
        }
    }

    fn expression(&self, depth: usize) -> String {
        let inner = || self.expression(depth - 1);
        match self.0.below(if depth == 0 { 4 } else { 7 }) {
            0 => "sh:this".into(),
            1 => self.0.word(NODES).into(),
            4 => format!("[ sh:filterShape {} ; sh:nodes {} ]", self.inner(SHAPES, 0, false), inner()),
            5 => format!("[ sh:{} ( {} {} ) ]", self.0.word("union intersection"), inner(), inner()),
            _ => format!("[ sh:path {} ]", self.path(1)),
        }
    }

    fn rule(&self) -> String {
        let dice = self.0;
        let atom = |subjects| match dice.below(5) {
            0 => format!("{} a {} .", dice.word(subjects), dice.word(CLASSES)),
            _ => format!("{} {} {} .", dice.word(subjects), dice.word(PREDICATES), dice.word("$this ?x ?x ?y :a")),
        };
        let construct = |body: String| {
            let head = if dice.one_in(12) { "?x rdfs:subClassOf :A".into() } else { atom("$this $this ?x") };
            format!("a sh:SPARQLRule ; sh:construct 'CONSTRUCT {{ {head} }} WHERE {body}'")
        };
        let premises = format!("$this {} ?x . {}", dice.word(PREDICATES), atom("$this ?x ?y"));
        let head = match dice.below(9) {
            0 | 1 => {
                let (subject, object) = (self.expression(0), self.expression(1));
                let predicate = dice.word(PREDICATES);
                format!("a sh:TripleRule ; sh:subject {subject} ; sh:predicate {predicate} ; sh:object {object}")
            }
            2 => construct(self.pattern()),
            3 | 4 => construct(format!("{{ {premises} }}")),
            5 => construct(format!("{{ {premises} FILTER NOT EXISTS {{ {} }} }}", atom("?x"))).replace("$this", "?t"),
            _ => construct(format!("{{ {premises} FILTER NOT EXISTS {{ {} }} }}", atom("$this ?x"))),
        };
        let condition =
            if dice.one_in(5) { format!("sh:condition {}", self.inner(SHAPES, 1, false)) } else { "".into() };
        let (targets, [first, second]) = (dice.some(2, || self.target()), [dice.below(2), dice.below(2)]);
        format!("[] {targets} sh:order {first} ; sh:rule [ {head} ; sh:order {second} ; {condition} ] .\n")
    }

    /// Turtle. Some triples that could be data are in it too, as a background.
    pub fn shapes(&self, has_rules: bool) -> String {
        let dice = self.0;
        let named = (0..SHAPES).map(|own| {
            let targets = if dice.one_in(5) { String::new() } else { dice.some(2, || self.target()) };
            let recurses = dice.one_in(2);
            let mut parts = format!("sh:property {} ;", self.property(own, 2, recurses));
            parts += &self.constraint(own, 3, recurses);
            if recurses && dice.one_in(2) {
                parts += &format!("sh:property [ sh:path {} ; sh:node :S{own} ]", self.path(1));
            }
            format!(":S{own} a sh:NodeShape ; {targets} {parts} .\n")
        });
        let rules = if has_rules { dice.some(8, || self.rule()) } else { String::new() };
        let background = if dice.one_in(2) { dice.some(4, || self.triple()) } else { String::new() };
        let regime = if has_rules && dice.one_in(4) { RDFS } else { "" };
        [named.collect(), rules, background, regime.into(), DEFINITIONS.into()].concat()
    }
}

const RDFS: &str = "[] sh:entailment <http://www.w3.org/ns/entailment/RDFS> .";

const DEFINITIONS: &str = "
:A sh:property [ sh:path :p ], [ sh:path :q ] .
:Linked a sh:ConstraintComponent ; sh:parameter [ sh:path :linkedBy ] ;
    sh:validator [ a sh:SPARQLAskValidator ; sh:ask 'ASK { $value $linkedBy ?any }' ] .
:loops a sh:SPARQLFunction ; sh:parameter [ sh:path :node ] ; sh:ask 'ASK { $node :p+ $node }' .
";
