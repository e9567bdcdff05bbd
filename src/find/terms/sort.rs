//! The sorts into which all terms are divided, and what their texts look like.

use super::{
    conditions::Condition,
    line::Line,
    set::{TermSet, Test},
};
use crate::rdf::{
    Id, Kind, Terms,
    value::Value,
    vocab::{LANG_STRING, XSD},
    xsd::{self, NAME_REST, NAME_START},
};

/// Where the names of made-up nodes are. RFC 2606 keeps the domain for examples.
pub const NAMESPACE: &str = "http://example.org/";

/// The datatypes whose values can be compared.
const ORDERED: &str = "integer decimal double float dateTime date time gYear gYearMonth gMonthDay gMonth gDay duration \
    string boolean dateTimeStamp dayTimeDuration yearMonthDuration nonNegativeInteger positiveInteger nonPositiveInteger \
    negativeInteger long int short byte unsignedLong unsignedInt unsignedShort unsignedByte";

const USUAL_IRI: &str = r"[a-z][a-z0-9+.-]*:([A-Za-z0-9._~/:@=&?+,;!$'()*-]|%[0-9A-F]{2})+(#[A-Za-z0-9._~/:@=&?+-]*)?";

#[derive(Clone, PartialEq)]
pub enum Sort {
    Blank,
    Iri,
    Tagged,
    /// The well-formed literals of a datatype, less any that are listed. Dates and times with a zone are a sort apart.
    Typed {
        datatype: String,
        has_zone: bool,
    },
    /// A few literals of a datatype: the booleans, or NaN.
    Listed {
        datatype: String,
        forms: &'static [&'static str],
    },
    /// The literals of the datatypes that a set does not name, with one of those. No test tells these from literals that
    /// are ill-formed or of a sort that [`candidates`] leaves out, but by a range that they would pass.
    Other {
        datatype: String,
    },
}

/// Sorts of which one has a member if the set has any, the most fitting first. Where a set has few members, they are
/// all of these sorts.
pub fn candidates(terms: &Terms, set: &TermSet, wants_node: bool) -> Vec<Sort> {
    let bounds = set.tests().filter_map(|it| if let Test::Range(_, bound) = it.0 { Some(*bound) } else { None });
    let zone = bounds.clone().find_map(|bound| match Value::of(terms, bound)? {
        Value::Instant(instant) => Some(instant.has_zone()),
        _ => None,
    });
    let typed = |datatype: &str| of_datatype(datatype, zone);
    let named = |names: &str| names.split(' ').flat_map(|name| typed(&[XSD, name].concat())).collect::<Vec<_>>();
    let like = |term: Id| terms.literal(term).map_or(Vec::new(), |literal| typed(literal.datatype));
    for test in &set.passes {
        match test {
            Test::Datatype(datatype) => return terms.iri(*datatype).map_or(Vec::new(), typed),
            Test::Language(_) | Test::Tag(_) => return vec![Sort::Tagged],
            Test::Kind(Kind::Blank) => return vec![Sort::Blank],
            Test::Kind(Kind::Iri) => return vec![Sort::Iri],
            _ => {}
        }
    }
    let mut sorts: Vec<Sort> = bounds.flat_map(like).collect();
    if set.passes.iter().any(|test| matches!(test, Test::Range(..))) {
        sorts.extend(named(ORDERED));
    } else {
        if wants_node {
            sorts.push(Sort::Iri);
        }
        for test in &set.fails {
            match test {
                Test::Language(range) if range != "*" => sorts.push(Sort::Tagged),
                Test::OneOf(list) => {
                    sorts.extend(list.iter().min_by(|&&a, &&b| terms.order(a, b)).map_or(Vec::new(), |&it| like(it)));
                }
                _ => {}
            }
        }
        sorts.extend(named("string"));
        // Any text can have a tag, but few are numbers.
        if set.tests().any(|(test, _)| matches!(test, Test::Pattern(_) | Test::Length(_))) {
            sorts.push(Sort::Tagged);
        }
        sorts.extend(named("integer"));
        sorts.extend([Sort::Iri, Sort::Tagged]);
        sorts.extend(named("decimal date boolean token"));
        sorts.extend([other(terms, set), Sort::Blank]);
    }
    let mut distinct = Vec::new();
    for sort in sorts {
        if !distinct.contains(&sort) {
            distinct.push(sort);
        }
    }
    distinct
}

/// `zone` says whether the bounds have a time zone.
fn of_datatype(datatype: &str, zone: Option<bool>) -> Vec<Sort> {
    let typed = |has_zone| Sort::Typed { datatype: datatype.to_owned(), has_zone };
    let listed = |forms| Sort::Listed { datatype: datatype.to_owned(), forms };
    match datatype.strip_prefix(XSD).unwrap_or_default() {
        _ if datatype == LANG_STRING => vec![Sort::Tagged],
        "boolean" => vec![listed(&["true", "false", "1", "0"])],
        "float" | "double" => vec![typed(false), listed(&["NaN"])],
        "dateTimeStamp" => vec![typed(true)],
        name if xsd::is_temporal(name) => {
            let first = zone.unwrap_or(name == "dateTime");
            vec![typed(first), typed(!first)]
        }
        _ => vec![typed(false)],
    }
}

fn other(terms: &Terms, set: &TermSet) -> Sort {
    let mut datatype = format!("{NAMESPACE}datatype");
    while set.fails.contains(&Test::Datatype(terms.intern_iri(&datatype))) {
        datatype.push('s');
    }
    Sort::Other { datatype }
}

impl Sort {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Blank => Kind::Blank,
            Self::Iri => Kind::Iri,
            _ => Kind::Literal,
        }
    }

    pub fn datatype(&self) -> Option<&str> {
        match self {
            Self::Blank | Self::Iri => None,
            Self::Tagged => Some(LANG_STRING),
            Self::Typed { datatype, .. } | Self::Listed { datatype, .. } | Self::Other { datatype } => Some(datatype),
        }
    }

    /// The name of its datatype, if that is one of XSD's, and otherwise nothing.
    pub fn name(&self) -> &str {
        self.datatype().and_then(|datatype| datatype.strip_prefix(XSD)).unwrap_or_default()
    }

    pub fn line(&self) -> Option<Line<'_>> {
        if let Self::Typed { has_zone, .. } = self { Line::of(self.name(), *has_zone) } else { None }
    }

    /// Whether its texts are words, and not the spellings of values.
    pub fn is_wordy(&self) -> bool {
        self.line().is_none() && !matches!(self.name(), "hexBinary" | "base64Binary")
    }

    /// A condition that all its texts meet, or one for those that a person would write.
    pub fn texts(&self, is_usual: bool) -> Option<Condition> {
        let either = |usual: &str, any: &str| if is_usual { usual.to_owned() } else { any.to_owned() };
        let whole = "0|-?[1-9][0-9]*";
        let decimal = either(&format!(r"{whole}|-?(0|[1-9][0-9]*)\.[0-9]+"), r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)");
        let (start, rest) = (either("A-Za-z_", NAME_START), either(r"\-.0-9", NAME_REST));
        let (months, days) = ("([0-9]+Y([0-9]+M)?|[0-9]+M)", "[0-9]+D");
        let seconds = r"[0-9]+(\.[0-9]+)?S";
        let time = format!("T([0-9]+H([0-9]+M)?({seconds})?|[0-9]+M({seconds})?|{seconds})");
        Some(Condition::Is(match self.name() {
            _ if *self == Self::Iri => either(USUAL_IRI, "[A-Za-z][A-Za-z0-9+.-]*:(?s:.)*"),
            "anyURI" if is_usual => USUAL_IRI.to_owned(),
            "decimal" => decimal,
            "float" | "double" if is_usual => decimal,
            "float" | "double" => format!("{decimal}([eE][+-]?[0-9]+)?|[+-]?INF"),
            "duration" => format!("-?P({months}({days})?({time})?|{days}({time})?|{time})"),
            "dayTimeDuration" => format!("-?P({days}({time})?|{time})"),
            "yearMonthDuration" => format!("-?P{months}"),
            "hexBinary" => "([0-9A-Fa-f]{2})*".to_owned(),
            "base64Binary" => either("([A-Za-z0-9+/]{4})*", "[A-Za-z0-9+/= ]*"),
            "normalizedString" => r"[^\t\n\r]*".to_owned(),
            "token" => r"([^ \t\n\r]+( [^ \t\n\r]+)*)?".to_owned(),
            "language" => "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*".to_owned(),
            "NMTOKEN" => format!("[:{start}{rest}]+"),
            "Name" => format!("[:{start}][:{start}{rest}]*"),
            "NCName" => format!("[{start}][{start}{rest}]*"),
            name if xsd::integer_range(name).is_some() => either(whole, "[+-]?[0-9]+"),
            name => instants(name, matches!(self, Self::Typed { has_zone: true, .. }), is_usual)?,
        }))
    }
}

/// An expression for a date or time type.
fn instants(datatype: &str, has_zone: bool, is_usual: bool) -> Option<String> {
    let year = if is_usual { "[1-9][0-9]{3}" } else { "-?([1-9][0-9]{3,}|0[0-9]{3})" };
    let (month, day) = ("(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])");
    let month_day = format!("({month}-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)");
    let more_digits = if is_usual { "" } else { "-?[0-9]*" };
    let leap_year = format!("{more_digits}([0-9]{{2}}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)");
    let date = format!(
        "({year}-({month}-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|{leap_year}-02-29)"
    );
    let end_of_day = if is_usual { "" } else { r"|24:00:00(\.0+)?" };
    let time = format!(r"(([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?{end_of_day})");
    let zone = if has_zone { "(Z|[+-]((0[0-9]|1[0-3]):[0-5][0-9]|14:00))" } else { "" };
    let fields = match datatype {
        "dateTime" | "dateTimeStamp" => format!("{date}T{time}"),
        "date" => date,
        "time" => time,
        "gYearMonth" => format!("{year}-{month}"),
        "gYear" => year.to_owned(),
        "gMonthDay" => format!("--{month_day}"),
        "gMonth" => format!("--{month}"),
        "gDay" => format!("---{day}"),
        _ => return None,
    };
    Some(fields + zone)
}
