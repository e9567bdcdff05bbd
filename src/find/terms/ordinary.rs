//! The ordinary values of each datatype, for a property of a class.

use super::{
    set::TermSet,
    sort::{NAMESPACE, Sort},
    words::{self, Dice},
};
use crate::{
    rdf::{Id, Terms, xsd},
    support::hash,
};

/// From this round on, a text ends in a number, since the words would repeat.
const NUMBERED: u64 = 8;

/// What makes a member read as a person's value. It never changes what is a member.
#[derive(Clone, Default)]
pub struct Hint {
    pub property: Option<Id>,
    /// For an IRI, its own class. For a literal, that of the node that has it.
    pub class: Option<Id>,
    /// Tried first, in order.
    pub preferred: Vec<Id>,
    /// Another variant gives other values, where there are any. A name ends in this number, plus one.
    pub variant: u64,
    /// An IRI rather than a literal, where both would do.
    pub wants_node: bool,
}

/// A source of values. Each round gives another.
pub struct Ordinary {
    /// What the class and the property are called, in words.
    class: Option<String>,
    property: Option<String>,
    pub variant: u64,
    wants_node: bool,
}

impl Ordinary {
    pub fn new(terms: &Terms, hint: &Hint) -> Self {
        let name = |term: Option<Id>| Some(words::of_iri(terms.iri(term?)?));
        let class = name(hint.class).map(|name| words::without_shape(&name)).filter(|name| !name.is_empty());
        let property = name(hint.property).filter(|name| !name.is_empty());
        Self { class, property, variant: hint.variant, wants_node: hint.wants_node }
    }

    fn subject(&self) -> &str {
        self.class.as_deref().unwrap_or("item")
    }

    fn property(&self) -> &str {
        self.property.as_deref().unwrap_or("value")
    }

    fn serial(&self, round: u64) -> u64 {
        self.variant.wrapping_add(round)
    }

    pub fn dice(&self, round: u64) -> Dice {
        Dice::new(hash::pair(hash::text(self.subject()), hash::text(self.property())), self.serial(round))
    }

    pub fn wants_node(&self, set: &TermSet) -> bool {
        self.wants_node || words::is_link(self.property()) && set.patterns(true).next().is_none()
    }

    /// The name of a node, as in `person-2`.
    pub fn label(&self, round: u64) -> String {
        let noun = words::slug(self.class.as_deref().or(self.property.as_deref()).unwrap_or_default());
        let number = self.variant.wrapping_add(1);
        if round == 0 { format!("{noun}-{number}") } else { format!("{noun}-{number}-{}", round + 1) }
    }

    pub fn iri(&self, round: u64) -> String {
        let address = words::address(self.property(), self.serial(round)).filter(|_| self.class.is_none());
        address.unwrap_or_else(|| [NAMESPACE, &self.label(round)].concat())
    }

    fn text(&self, round: u64) -> String {
        let text = words::text(&mut self.dice(round), self.subject(), self.property(), self.serial(round));
        if round < NUMBERED { text } else { format!("{text}{}{round}", if text.contains(' ') { " " } else { "-" }) }
    }

    /// Text that is not plainly in another language than its tag.
    pub fn text_in(&self, tag: &str, round: u64) -> String {
        match tag.split('-').next().unwrap_or_default() {
            "en" => self.text(round),
            language => format!("{} {}", words::example_in(language), self.serial(round).wrapping_add(1)),
        }
    }

    /// A well-formed lexical form. Dates and times have no zone, unless their type needs one.
    pub fn lexical(&self, sort: &Sort, round: u64) -> String {
        let (dice, datatype) = (&mut self.dice(round), sort.datatype().unwrap_or_default());
        let (month, day) = (|dice: &mut Dice| 1 + dice.roll(12), |dice: &mut Dice| 1 + dice.roll(28));
        let time = |dice: &mut Dice| format!("{:02}:{:02}:00", 8 + dice.roll(10), 15 * dice.roll(4));
        let date = |dice: &mut Dice| {
            let (day, month) = (day(dice), month(dice));
            format!("{}-{month:02}-{day:02}", words::year(dice, self.property()))
        };
        match sort.name() {
            "" if datatype.ends_with("wktLiteral") => format!("POINT({} {})", dice.roll(20), 40 + dice.roll(20)),
            "" if datatype.ends_with("JSON") => format!("\"{}\"", self.text(round)),
            "anyURI" => {
                format!("https://example.org/{}-{}", words::slug(self.property()), self.serial(round) % 1_000_000 + 1)
            }
            "boolean" => (dice.roll(2) == 0).to_string(),
            "decimal" | "float" | "double" => format!("{}.5", words::number(dice, self.property())),
            "negativeInteger" | "nonPositiveInteger" => format!("-{}", 1 + dice.roll(20)),
            "byte" | "unsignedByte" | "short" | "unsignedShort" => (1 + dice.roll(99)).to_string(),
            name if xsd::integer_range(name).is_some() => words::number(dice, self.property()).to_string(),
            "date" => date(dice),
            "dateTime" => format!("{}T{}", date(dice), time(dice)),
            "dateTimeStamp" => format!("{}T{}Z", date(dice), time(dice)),
            "time" => time(dice),
            "gYear" => words::year(dice, self.property()).to_string(),
            "gYearMonth" => date(dice)[..7].to_owned(),
            "gMonthDay" => format!("-{}", &date(dice)[4..]),
            "gMonth" => format!("--{:02}", month(dice)),
            "gDay" => format!("---{:02}", day(dice)),
            "duration" | "dayTimeDuration" => format!("P{}D", day(dice)),
            "yearMonthDuration" => format!("P{}M", month(dice)),
            "hexBinary" => format!("{:08X}", dice.roll(1 << 31)),
            "base64Binary" => ["ZXhhbXBsZQ==", "c2FtcGxl", "bm90ZXM="][dice.roll(3)].to_owned(),
            "language" => words::language(self.serial(round)).to_owned(),
            "Name" | "NCName" | "NMTOKEN" | "ID" | "IDREF" => words::slug(&self.text(round)),
            _ => self.text(round),
        }
    }

    /// Forms that patterns often ask for, whatever the property is called.
    pub fn forms(&self) -> Vec<String> {
        let address = words::address(self.property(), self.variant);
        address.into_iter().chain(words::forms(self.variant)).collect()
    }

    /// Single words to spell the parts of a pattern with.
    pub fn spellings(&self, round: u64) -> Vec<String> {
        words::spellings(&mut self.dice(round), self.subject(), self.property())
    }
}
