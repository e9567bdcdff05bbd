//! All that oxttl's strict mode accepts gets past the check on what its lenient mode is fed.

use super::{Dice, PREFIXES, for_telling_seeds, parsers::damaged, source};
use crate::rdf::{
    Dictionary, Id, Quad, Terms, Triple, iso,
    read::{Document, Format},
};

const BASE: &str = "http://b/c/d";

struct Writer<'d>(&'d Dice);

impl Writer<'_> {
    fn gap(&self) -> &str {
        self.0.pick(&[" ", " ", " ", " ", "\n", "\t", " # a \" < comment .\n", "\r\n  "])
    }

    /// Most are plain, so that the reader gets far enough to meet the others.
    fn token(&self, plain: &str, rare: &str) -> String {
        self.0.word(if self.0.one_in(30) { rare } else { plain }).to_owned()
    }

    fn iri(&self) -> String {
        self.token(
            ":a :b.c : :1 :a:b :_x-y :%41 xsd:string xsd:integer rdf:nil true:a a:b <http://e/a> <> <#x> <../y> <urn:a/../b>",
            r":é :a\.b :a\/b <http://e/\u0041> <http://e/a|b> no:a :-a :a.%4 <:.>",
        )
    }

    fn literal(&self) -> String {
        let quote = self.0.pick(&["\"", "'", "\"\"\"", "\'\'\'"]);
        let inside = if quote.len() == 3 { "\"x\n\'\'y" } else { "\t" };
        let piece =
            || self.token(r#"a é 😀 ﬁ \n \t \" \' \\ \u0041 \uFFFF # < ."#, r"\U0001F600 \uD83D\uDE00 \u+041 \x");
        let text = self.0.some(3, piece) + self.0.pick(&["", inside]);
        let suffix = match self.0.below(4) {
            0 => self.token("@en @en-US @de-1996", "@en- @1 @en.x"),
            1 => format!("^^{}", self.iri()),
            _ => String::new(),
        };
        [quote, self.0.pick(&[&text, &text, ""]), quote, &suffix].concat()
    }

    fn node(&self, depth: usize) -> String {
        match self.0.below(if depth < 3 { 8 } else { 5 }) {
            0 => self.token("_:a _:b.c _:1 _:_ [] ()", "_:é _:-"),
            5 | 6 => format!("[{}{}]", self.0.pick(&["", " "]), self.properties(depth + 1)),
            7 => format!("({})", self.0.some(3, || self.object(depth + 1))),
            _ => self.iri(),
        }
    }

    fn object(&self, depth: usize) -> String {
        match self.0.below(4) {
            0 => self.literal(),
            1 => self.token("0 -1 +007 1.50 -0.0 1e5 1.5E-3 true false", ".5 1.e2 1e + 1.2.3 1-2 TRUE truer"),
            _ => self.node(depth),
        }
    }

    fn properties(&self, depth: usize) -> String {
        let property = |_| {
            let objects: Vec<_> = (0..=self.0.below(2)).map(|_| self.object(depth)).collect();
            let verb = if self.0.one_in(4) { "a".into() } else { self.iri() };
            [&verb, self.gap(), &objects.join(self.0.pick(&[",", " , "]))].concat()
        };
        let properties: Vec<_> = (0..=self.0.below(2)).map(property).collect();
        properties.join(self.0.pick(&[";", " ;\n", " ; "])) + self.0.pick(&["", "", "", " ", ";", " ;;"])
    }

    fn statement(&self) -> String {
        let end = self.0.pick(&[" .\n", " .\n", ".\n", " . "]);
        match self.0.below(16) {
            0 => self.0.pick(&["@prefix : <x/> .\n", "BASE <http://z/>\n", ":g { :a :b :c }\n"]).into(),
            1 => format!("[ {} ]{end}", self.properties(1)),
            _ => [&self.node(1), self.gap(), &self.properties(0), end].concat(),
        }
    }
}

/// What oxttl makes of it, if that is RDF with no odd term.
fn expected(terms: &Terms, text: &str) -> Option<Vec<Quad>> {
    let parser = oxttl::TriGParser::new().with_base_iri(BASE).unwrap();
    let quad = |quad: oxrdf::Quad| {
        let [s, p, o, graph] =
            crate::rdf::read::terms_of(&quad).map(|term| term.map_or(Id::NONE, |term| terms.intern_term(term)));
        Triple::new(s, p, o).in_graph(graph)
    };
    parser.for_slice(text).map(|result| result.ok().map(quad)).collect()
}

#[test]
fn gives_the_graph_and_the_verdict_of_oxttl() {
    for_telling_seeds(5000, 5, |dice| {
        let body = dice.some(4, || Writer(dice).statement());
        let body = if dice.one_in(3) { damaged(dice, &body) } else { body };
        let text = format!("{PREFIXES}PREFIX true: <urn:t> PREFIX a: <urn:a>\n{body}\n");
        dice.note(text.clone());
        let dictionary = Dictionary::new();
        let terms = &Terms::new(&dictionary);
        let document = Document { source: source("graph", &*text), format: Format::TriG, base: BASE.into() };
        let read = document.quads(terms, &Default::default());
        let Some(expected) = expected(terms, &text) else {
            let is_lenient = || {
                oxttl::TriGParser::new().lenient().with_base_iri(BASE).unwrap().for_slice(&text).all(|it| it.is_ok())
            };
            assert!(read.is_err() || is_lenient());
            return false;
        };
        let fingerprint = |mut quads: Vec<Quad>| {
            quads.sort_unstable();
            quads.dedup();
            iso::fingerprint(terms, &quads).unwrap()
        };
        assert_eq!(fingerprint(read.unwrap()), fingerprint(expected));
        true
    });
}
