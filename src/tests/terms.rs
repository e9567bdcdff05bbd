//! Sets of terms against brute force, and against answers worked out from XSD and XPath.

use super::{Dice, for_telling_seeds};
use crate::{
    find::terms::{End, Hint, Pattern, Rest, TermSet, TermSets, Test, pattern_edits, step},
    rdf::{Dictionary, Id, Kind, Terms, literal, vocab::LANG_STRING},
    shapes::{Bound, Comparison},
    support::Set,
};

/// `TEXT^DATATYPE`, `TEXT@TAG`, an IRI in brackets, a blank node, or a string.
fn term(terms: &Terms, word: &str) -> Id {
    terms.intern(&match (word.split_once('^'), word.split_once('@')) {
        _ if word.starts_with(['<', '_']) => word.to_owned(),
        (Some((text, datatype)), _) => literal::xsd(text, datatype),
        (_, Some((text, tag))) => literal::tagged(text, tag),
        _ => literal::string(word),
    })
}

/// Tests between spaces, each as `NAME=ARGUMENT`, and after a `!` if it is to fail.
fn set(terms: &Terms, text: &str) -> TermSet {
    let mut set = TermSet::default();
    for word in text.split_whitespace() {
        let (name, argument) = word.trim_start_matches('!').split_once('=').unwrap();
        let range = |comparison| Test::Range(comparison, term(terms, argument));
        let test = match (name, argument) {
            ("kind", "iri") => Test::Kind(Kind::Iri),
            ("kind", "blank") => Test::Kind(Kind::Blank),
            ("kind", _) => Test::Kind(Kind::Literal),
            ("type", "langString") => Test::Datatype(terms.intern_iri(LANG_STRING)),
            ("type", _) => Test::Datatype(terms.intern_iri(&format!("http://www.w3.org/2001/XMLSchema#{argument}"))),
            ("lt", _) => range(Comparison::Less),
            ("le", _) => range(Comparison::LessOrEqual),
            ("gt", _) => range(Comparison::Greater),
            ("ge", _) => range(Comparison::GreaterOrEqual),
            ("min", _) => Test::Length(Bound::Min(argument.parse().unwrap())),
            ("max", _) => Test::Length(Bound::Max(argument.parse().unwrap())),
            ("re", _) => Test::Pattern(Pattern::new(argument, "").unwrap()),
            ("line", _) => Test::SingleLine,
            ("lang", _) => Test::Language(argument.to_owned()),
            ("tag", _) => Test::Tag(argument.to_owned()),
            ("in", _) => {
                let mut list: Vec<Id> = argument.split(',').map(|word| term(terms, word)).collect();
                list.sort();
                Test::OneOf(list.into())
            }
            _ => panic!("{word}"),
        };
        if word.starts_with('!') { &mut set.fails } else { &mut set.passes }.push(test);
    }
    set
}

/// Datatypes, lexical forms and patterns that have to do with each other.
const FAMILIES: [[&str; 3]; 7] = [
    [
        "integer decimal float double byte nonNegativeInteger",
        "0 -0 1 01 +1 2 -1 -2 10 11 127 128 0.1 0.10 .5 1. 1.0 1.5 -0.5 0.100000001 1e0 1e-50 1e39 INF -INF NaN",
        r"^\d$ ^1 0$ \. ^-?\d+$ e",
    ],
    [
        "date gYear gYearMonth",
        "2020-01-01 2020-01-02 2020-01-03 2020-01-01Z 2020-01-02Z 2020-01-02+14:00 2020-01-01-12:00 2020-02-29 2019 \
         2020 2021 2020Z 2021+01:00 2020-01 2020-02 2020-02Z 0000 -0000 0001 -0001",
        r"-01$ Z ^2020 -02-29 ^\d{4}$",
    ],
    [
        "dateTime dateTimeStamp time",
        "2020-01-01T00:00:00 2020-01-01T00:00:00Z 2020-01-01T14:00:00Z 2020-01-01T14:00:00.5Z 2019-12-31T24:00:00 \
         2020-01-02T04:00:01 2020-01-01T01:00:00+01:00 00:00:00 24:00:00 10:00:00Z 23:00:00-05:00 23:59:59.5",
        r"Z$ \. T24 \+",
    ],
    [
        "duration dayTimeDuration yearMonthDuration",
        "P1M P30D P31D P32D P1Y P12M PT0S -P1D PT1M PT60S PT90S P0M",
        "M ^P T",
    ],
    [
        "string token NCName anyURI language",
        "a b ab aa ba abab A a1 1 é a:b en a-b",
        r"^a+$ ^(ab)+$ b ^.$ ^\w*$ ^[^a] ^(?=.*a)(?!.*b).+$ ^(.)\1$ \ba$ a(?=b) ^$ (?m)^b$ (?i)^a$",
    ],
    ["boolean string hexBinary", "true false 1 0 00 True", "^.$ e"],
    ["langString string", "a b", "^a$ ^[ab]$"],
];
const OTHERS: &str = "<a:b> <http://e/a> _:b a@en a@en-gb b@de a@fr ^string";

fn random_test(dice: &Dice, [datatypes, forms, patterns]: [&str; 3]) -> String {
    let literal = || format!("{}^{}", dice.word(forms), dice.word(datatypes));
    let test = match dice.below(if datatypes.starts_with("lang") { 16 } else { 13 }) {
        0 => format!("kind={}", dice.word("iri blank literal")),
        1 | 2 => format!("type={}", dice.word(datatypes)),
        3..=7 => {
            let is_value = |text: &String| {
                let (form, datatype) = text.split_once('^').unwrap();
                crate::rdf::xsd::is_well_formed(&crate::rdf::Literal::parse(&literal::xsd(form, datatype)).unwrap())
            };
            let bound = (0..5).map(|_| literal()).find(is_value).unwrap_or_else(literal);
            format!("{}={bound}", dice.word("lt le gt ge"))
        }
        8 => format!("{}={}", dice.word("min max"), dice.word("0 1 2 3 4 10")),
        9 | 10 => format!("re={}", dice.word(patterns)),
        11 => format!("in={},{},{}", literal(), literal(), dice.word(OTHERS)),
        12 => "line=".to_owned(),
        13 | 14 => format!("lang={}", dice.word("* en en-GB de")),
        _ => format!("tag={}", dice.word("en en-gb de")),
    };
    [if dice.one_in(3) { "!" } else { "" }, &test].concat()
}

#[test]
fn no_term_refutes_a_proof() {
    for_telling_seeds(150, 2, |dice| {
        let dictionary = Dictionary::new();
        let terms = Terms::new(&dictionary);
        let (sets, family) = (TermSets::new(&terms), dice.pick(&FAMILIES));
        let mut pool: Vec<Id> = OTHERS.split(' ').chain(["a\nb", "a b"]).map(|word| term(&terms, word)).collect();
        for datatype in family[0].split(' ').chain(["string", "unheardOf"]) {
            pool.extend(family[1].split_whitespace().map(|form| term(&terms, &format!("{form}^{datatype}"))));
        }
        let mut has_proved = false;
        for _ in 0..10 {
            let text = dice.some(5, || random_test(dice, family));
            dice.note(text.clone());
            let set = set(&terms, &text);
            let inside: Vec<Id> = pool.iter().copied().filter(|&term| set.contains(&terms, term)).collect();
            let members = sets.members(&set, 4, &Hint { variant: dice.below(5) as u64, ..Hint::default() });
            assert!(members.terms.iter().all(|&term| set.contains(&terms, term)));
            assert_eq!(Set::from_iter(members.terms.iter().copied()).len(), members.terms.len());
            assert_eq!(members.rest == Rest::Enough, members.terms.len() == 4);
            if members.rest == Rest::None {
                let missed = inside.iter().find(|term| !members.terms.contains(term));
                assert_eq!(missed.map(|&term| terms.text(term)), None);
            }
            if sets.is_empty(&set) {
                assert_eq!(inside.iter().chain(&members.terms).next().map(|&term| terms.text(term)), None);
                has_proved = true;
            }
            // The search does not look for a number that underflows to a value of its range.
            let plain = inside.iter().map(|&term| terms.text(term)).find(|text| !text.contains("1e-50"));
            assert_eq!(plain.filter(|_| members.terms.is_empty()), None);
        }
        has_proved
    });
}

#[test]
fn sets_have_as_many_members_as_their_tests_allow() {
    const MANY: usize = 20;
    let table = [
        ("type=integer gt=1^integer lt=2^integer", 0),
        ("type=byte gt=127^integer", 0),
        ("type=integer ge=0^double !ge=0^integer", 0),
        ("type=float gt=INF^double", 0),
        ("type=date gt=2020-01-01^date lt=2020-01-02^date", 0),
        ("type=date ge=2020-01-01T00:00:00^dateTime", 0),
        ("type=date re=-02-30", 0),
        ("type=duration ge=P1Y^duration !gt=P300D^duration", 0),
        (r"type=integer re=^\d{2}$ ge=100^integer", 0),
        ("re=^a+$ re=^b+$", 0),
        ("re=^(ab)+$ !re=^a(ba)*b$", 0),
        ("re=^(ab)+$ min=3 max=3", 0),
        (r"re=^\w{1,40}$ !re=^\w{1,41}$", 0),
        ("re=^(?=.*a)(?!.*b).+$ !re=a", 0),
        ("kind=iri re=^[0-9]+$", 0),
        ("kind=blank min=0", 0),
        ("lang=en-GB !lang=en", 0),
        ("type=langString !lang=*", 0),
        ("ge=b lt=ab", 0),
        ("type=date ge=2020-02-28^date le=2020-03-01^date max=10", 3),
        ("type=boolean", 4),
        ("type=string re=^[ab]{1,2}$ !in=ab", 5),
        ("tag=en re=^[a-c]$", 3),
        (r"type=integer re=^\d{3}$ gt=990^integer", 9),
        ("type=integer ge=1^integer le=1^integer", MANY),
        ("type=float gt=0.0^decimal lt=0.1^decimal", MANY),
        ("type=double gt=1e30^double", MANY),
        ("type=duration gt=PT1M^duration lt=PT2M^duration", MANY),
        ("type=dateTime gt=2020-01-01T00:00:00Z^dateTime lt=2020-01-01T00:00:01Z^dateTime", MANY),
        ("type=date re=-01-01$ ge=2050-06-01^date", MANY),
        (r"type=dateTime re=^\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}[+-]\d{2}:\d{2}$", MANY),
        ("type=integer re=77$ ge=5000^integer le=9000^integer", MANY),
        (r"type=decimal re=^\d+\.\d{2}$ gt=0^integer lt=1^integer", MANY),
        ("type=string re=^(?=.*[0-9])(?=.*[A-Z])(?=.*[a-z])[A-Za-z0-9]{8,}$", MANY),
        ("type=string re=^ID[0-9]+Z$ min=16", MANY),
        ("type=string re=^[A-Z]{2,5}$ !re=^[A-Z]{2,4}$", MANY),
        (r"re=^[0-9]{6}$ !re=^([0-8]\d{5}|9[0-689]\d{4}|97\d{3}[0-8])$", MANY),
        (r"type=string re=^(\w)\w\1$", MANY),
        (r"type=string re=^[^@\s]+@[^@\s]+\.[a-z]{2,}$", MANY),
        (r"type=string !re=^[^@\s]+@[^@\s]+\.[a-z]{2,}$", MANY),
        ("type=string !max=255 max=256", MANY),
        ("type=string !line=", MANY),
        ("kind=iri re=^https://orcid.org/", MANY),
        ("kind=iri !re=^https?://", MANY),
        (r"kind=iri re=index\.json$", MANY),
        ("kind=iri max=12", MANY),
        ("lang=de re=^a$", MANY),
        ("lang=en !tag=en", MANY),
        ("kind=literal !type=integer", MANY),
        ("type=integer !ge=18^integer", MANY),
        ("!kind=iri !kind=literal", MANY),
    ];
    let dictionary = Dictionary::new();
    let terms = Terms::new(&dictionary);
    let sets = TermSets::new(&terms);
    for (text, count) in table {
        let set = set(&terms, text);
        let members = sets.members(&set, MANY, &Hint::default());
        let rest = if count == MANY { Rest::Enough } else { Rest::None };
        assert_eq!((members.terms.len(), members.rest, sets.is_empty(&set)), (count, rest, count == 0), "{text}");
    }
}

#[test]
fn every_datatype_has_members_that_differ_by_variant() {
    let datatypes = "string boolean decimal float double integer negativeInteger unsignedByte long duration \
        dayTimeDuration yearMonthDuration dateTime dateTimeStamp date time gYear gYearMonth gMonthDay gMonth gDay \
        hexBinary base64Binary anyURI normalizedString token language NMTOKEN Name NCName langString";
    let dictionary = Dictionary::new();
    let terms = Terms::new(&dictionary);
    let sets = TermSets::new(&terms);
    for datatype in datatypes.split_whitespace() {
        let set = set(&terms, &format!("type={datatype}"));
        let first = |variant| sets.members(&set, 1, &Hint { variant, ..Hint::default() }).terms[0];
        assert_ne!(first(0), first(1), "{datatype}");
        let wanted = if datatype == "boolean" { 4 } else { 300 };
        assert_eq!(sets.members(&set, wanted, &Hint::default()).rest, Rest::Enough, "{datatype}");
    }
}

#[test]
fn borders_steps_and_near_misses_are_next_to_their_bounds() {
    let dictionary = Dictionary::new();
    let terms = Terms::new(&dictionary);
    let sets = TermSets::new(&terms);
    let is =
        |found: Option<Id>, wanted| assert_eq!(found.map(|it| terms.text(it)), Some(terms.text(term(&terms, wanted))));
    is(sets.border(&set(&terms, "type=integer gt=1^integer le=9^integer"), End::Least), "2^integer");
    is(sets.border(&set(&terms, "type=decimal gt=0^integer lt=1^integer"), End::Greatest), "0.9^decimal");
    is(sets.border(&set(&terms, "in=9^integer,10^integer,a"), End::Greatest), "10^integer");
    let first = |text| sets.members(&set(&terms, text), 1, &Hint::default()).terms.pop();
    is(first("type=integer !ge=18^integer"), "17^integer");
    is(first("type=date !le=2020-02-28^date"), "2020-02-29^date");
    for (bound, end, next) in [
        ("1.50^decimal", End::Greatest, "1.51^decimal"),
        ("0^nonNegativeInteger", End::Least, "-1^integer"),
        ("0.1^float", End::Least, "0.0^float"),
        ("2020-12^gYearMonth", End::Greatest, "2021-01^gYearMonth"),
        ("2020-03-01T10:00:00Z^dateTime", End::Least, "2020-02-29T10:00:00Z^dateTime"),
        ("PT1M^duration", End::Greatest, "PT2M^duration"),
    ] {
        is(step(&terms, term(&terms, bound), end), next);
    }
}

#[test]
fn a_pattern_is_edited_in_both_directions() {
    let edits = pattern_edits(&Pattern::new(r"^(ab|c)[A-Z]{2,4}\.x$", "").unwrap());
    for (old, new) in [
        ("^", ""),
        ("$", ""),
        ("ab|", ""),
        ("|c", ""),
        ("2,4", "1,4"),
        ("2,4", "3,4"),
        ("2,4", "2,3"),
        ("2,4", "2,5"),
        ("A-Z", "0-9A-Z"),
        ("A-Z", "A-Y"),
        (r"\.", "."),
        ("x", "x?"),
    ] {
        let wanted = r"^(ab|c)[A-Z]{2,4}\.x$".replace(old, new);
        assert!(edits.iter().any(|edit| edit.text() == wanted), "{wanted}");
    }
}
