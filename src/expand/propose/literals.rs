//! The mistakes that people make with literals.

use super::{Basket, census::Census, names};
use crate::{
    rdf::{
        Id, Literal, literal,
        value::{Instant, Value},
        vocab::{LANG_STRING, XSD, XSD_STRING},
        xsd,
    },
    shapes::Bound,
    support::limits,
};

/// The text with two letters swapped, one dropped, one doubled, or its case changed.
pub fn slipped(basket: &mut Basket, text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let Some(last) = chars.len().checked_sub(1) else { return Vec::new() };
    let mut slips = vec![chars.clone(); 4];
    let at = basket.roll(last);
    slips[0].swap(at, (at + 1).min(last));
    slips[1].remove(basket.roll(chars.len()));
    let at = basket.roll(chars.len());
    slips[2].insert(at, chars[at]);
    if let Some(letter) = slips[3].iter_mut().find(|c| c.is_ascii_alphabetic()) {
        *letter = if letter.is_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() };
    }
    slips.into_iter().filter(|slip| *slip != chars && !slip.is_empty()).map(String::from_iter).collect()
}

pub fn slips(basket: &mut Basket, seed: Id) {
    let Some(own) = basket.terms.literal(seed) else { return };
    for slip in slipped(basket, &own.lexical) {
        basket.text(&own.with_lexical(&slip), "a slip in typing");
    }
}

/// A term like `seed`, IRI or literal, with other text.
pub fn retexted(basket: &mut Basket, seed: Id, text: &str, detail: &'static str) {
    match basket.terms.literal(seed) {
        Some(own) => basket.text(&own.with_lexical(text), detail),
        None if oxiri::Iri::parse(text).is_ok() => basket.term(basket.terms.intern_iri(text), detail),
        None => basket.text(&literal::string(text), detail),
    }
}

/// The same content under another convention.
pub fn reformattings(basket: &mut Basket, seed: Id) {
    let Some(text) = basket.terms.string(seed) else { return };
    let is_mark = |c: char| !c.is_alphanumeric();
    let mut forms = vec![
        (text.to_lowercase(), "the wrong case"),
        (text.to_uppercase(), "the wrong case"),
        (text.replacen(is_mark, "", 1), "a separator left out"),
        (text.replacen(is_mark, " ", 1), "the wrong separator"),
        (text.replacen('0', "O", 1), "a letter for a digit"),
        (text.rsplit_once(is_mark).map_or(&*text, |parts| parts.0).to_owned(), "the last part left out"),
        (text.split_once(is_mark).map_or(&*text, |parts| parts.1).to_owned(), "the first part left out"),
    ];
    forms.retain(|form| form.0 != text && (basket.terms.is_literal(seed) || oxiri::Iri::parse(&*form.0).is_ok()));
    forms.extend(basket.terms.is_literal(seed).then(|| (format!(" {text}"), "stray white space")));
    forms.into_iter().for_each(|(form, detail)| retexted(basket, seed, &form, detail));
}

/// The same text under another datatype or with a language.
pub fn retypings(basket: &mut Basket, seed: Id, census: &Census) {
    let Some(own) = basket.terms.literal(seed) else { return };
    let lexical = &*own.lexical;
    if !own.is_string() {
        basket.text(
            &literal::string(lexical),
            if own.language.is_some() { "the language tag left out" } else { "the datatype left out" },
        );
    } else if let Some(tag) = census.languages.first() {
        basket.text(&literal::tagged(lexical, tag), "a language tag on a plain string");
    }
    let confusions: &[&str] = match own.xsd().unwrap_or_default() {
        "string" if oxiri::Iri::parse(lexical).is_ok() => &["anyURI"],
        "string" => &["integer", "decimal", "boolean", "date", "dateTime"],
        "dateTime" => &["dateTimeStamp"],
        "dateTimeStamp" => &["dateTime"],
        "decimal" | "float" | "double" => &["integer", "decimal", "double", "float"],
        name if xsd::integer_range(name).is_some() => &["integer", "decimal", "int"],
        _ => &[],
    };
    let mut forms: Vec<_> = confusions.iter().map(|name| (literal::xsd(lexical, name), "a similar datatype")).collect();
    match (own.xsd(), lexical.split_once('T')) {
        (Some("dateTime" | "dateTimeStamp"), Some((date, _))) => {
            forms.push((literal::xsd(date, "date"), "a date without its time"))
        }
        (Some("date"), _) => {
            forms.push((literal::xsd(&format!("{lexical}T00:00:00"), "dateTime"), "a date with a time"))
        }
        _ => {}
    }
    for (text, detail) in
        forms.into_iter().filter(|form| Literal::parse(&form.0).is_some_and(|form| xsd::is_well_formed(&form)))
    {
        basket.text(&text, detail);
    }
}

/// The same value as people write it, which its datatype does not allow.
pub fn respellings(basket: &mut Basket, seed: Id) {
    let Some(own) = basket.terms.literal(seed) else { return };
    let (lexical, mut forms) = (&*own.lexical, Vec::new());
    match Value::of_literal(own.clone()) {
        Some(Value::Instant(_))
            if lexical.len() >= 10 && lexical.as_bytes()[4] == b'-' && lexical.as_bytes()[7] == b'-' =>
        {
            let (year, month, day, rest) =
                (&lexical[..4], &lexical[5..7], &lexical[8..10], lexical[10..].replace('T', " "));
            forms.extend(
                [format!("{month}/{day}/{year}{rest}"), format!("{day}.{month}.{year}{rest}")]
                    .map(|form| (form, "a date in another spelling")),
            );
            forms.push((format!("{year}-{day}-{month}{}", &lexical[10..]), "day and month swapped"));
        }
        Some(value) if value.number().is_some() && lexical.contains('.') => {
            forms.push((lexical.replace('.', ","), "a decimal comma"))
        }
        _ => {}
    }
    forms.into_iter().for_each(|(form, detail)| basket.text(&own.with_lexical(&form), detail));
}

/// Literals of a datatype: the seed's text if it fits, the graph's own, or else an ordinary value.
pub fn as_type(basket: &mut Basket, seed: Id, datatype: Id, census: &Census) {
    let Some(datatype) = basket.terms.iri(datatype) else { return };
    let own = basket.terms.string(seed).filter(|_| basket.terms.is_literal(seed) || datatype.ends_with("anyURI"));
    let is_fitting = |text: &str| {
        Literal::parse(text).is_some_and(|literal| xsd::is_well_formed(&literal)) && !text.ends_with("anyURI>")
            || text.contains("://")
    };
    let typed = |text: &str| {
        if datatype == LANG_STRING {
            literal::tagged(text, &census.languages[0])
        } else {
            literal::typed(text, datatype)
        }
    };
    basket.some(census.of_type(datatype), 6).for_each(|&real| basket.term(real, "a value of another property"));
    own.map(|text| typed(&text))
        .filter(|text| is_fitting(text))
        .into_iter()
        .for_each(|text| basket.text(&text, "the same text under another datatype"));
    if census.of_type(datatype).len() < 4 {
        for _ in 0..3 {
            let value = ordinary(basket, datatype, census);
            value.into_iter().for_each(|value| basket.text(&typed(&value), "an ordinary value of the datatype"));
        }
    }
}

fn ordinary(basket: &mut Basket, datatype: &str, census: &Census) -> Option<String> {
    let (number, year, month, day) =
        (1 + basket.roll(99), 2015 + basket.roll(10), 1 + basket.roll(12), 1 + basket.roll(28));
    let time = format!("{:02}:{:02}:00", 6 + basket.roll(14), 5 * basket.roll(12));
    Some(match datatype.strip_prefix(XSD).unwrap_or_default() {
        "boolean" => (number % 2 == 0).to_string(),
        "decimal" | "float" | "double" => format!("{number}.{}", 1 + day % 9),
        "negativeInteger" | "nonPositiveInteger" => format!("-{number}"),
        name if xsd::integer_range(name).is_some() => number.to_string(),
        "dateTime" | "dateTimeStamp" => format!("{year}-{month:02}-{day:02}T{time}Z"),
        "date" => format!("{year}-{month:02}-{day:02}"),
        "time" => time,
        "gYear" => year.to_string(),
        "gYearMonth" => format!("{year}-{month:02}"),
        "gMonth" => format!("--{month:02}"),
        "gDay" => format!("---{day:02}"),
        "gMonthDay" => format!("--{month:02}-{day:02}"),
        "duration" | "dayTimeDuration" => format!("P{day}D"),
        "yearMonthDuration" => format!("P{month}M"),
        "hexBinary" | "base64Binary" => format!("{:016x}", basket.salt),
        "language" => census.languages[basket.roll(census.languages.len())].clone(),
        "anyURI" => basket.terms.iri(*basket.some(&census.nodes, 1).next()?)?.to_owned(),
        name => {
            let real = basket
                .some(census.of_type(XSD_STRING), 1)
                .next()
                .and_then(|&real| basket.terms.string(real))
                .unwrap_or("unknown".into());
            if name.is_empty() {
                real.into_owned()
            } else {
                real.split(|c: char| !c.is_ascii_alphabetic()).find(|word| !word.is_empty())?.to_owned()
            }
        }
    })
}

/// A number moved by `steps` of its last written digit, or of `places` digits after the point if that is finer.
fn stepped(lexical: &str, steps: i64, places: usize) -> Option<String> {
    let plain =
        if lexical.contains(['e', 'E']) { lexical.parse::<f64>().ok()?.to_string() } else { lexical.to_owned() };
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let places = places.max(fraction.len());
    let scaled = format!("{whole}{fraction:0<places$}").parse::<i128>().ok()?.checked_add(steps.into())?;
    let digits = format!("{:0>width$}", scaled.unsigned_abs(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    Some([if scaled < 0 { "-" } else { "" }, whole, if places > 0 { "." } else { "" }, fraction].concat())
}

/// The text of the value `steps` away from a literal's.
fn moved(own: &Literal, steps: i64, places: usize) -> Option<String> {
    match Value::of_literal(own.clone()) {
        Some(Value::Instant(_)) => Some(Instant::parse(&own.lexical, own.xsd()?)?.shifted(steps.into()).lexical()),
        Some(Value::Boolean(truth)) => Some((!truth).to_string()),
        Some(value) if value.number().is_some() => stepped(&own.lexical, steps, places),
        _ => names::renumbered(&own.lexical, steps),
    }
}

pub fn nearby(basket: &mut Basket, seed: Id, steps: i64) {
    let Some(own) = basket.terms.literal(seed) else { return };
    match moved(&own, steps, 0) {
        Some(text) => basket.text(&own.with_lexical(&text), "a nearby value"),
        None if steps <= 1 => slips(basket, seed),
        None => basket.text(&own.with_lexical(&format!("{} {steps}", own.lexical)), "a numbered copy of a value"),
    }
}

fn is_number(literal: &Literal) -> bool {
    Value::of_literal(literal.clone()).is_some_and(|value| value.number().is_some())
}

/// Values at a bound and just either side of it, written like `like` if that is a number too.
pub fn around(basket: &mut Basket, bound: Id, like: Option<Id>) {
    let Some(own) = basket.terms.literal(bound) else { return };
    let like = like
        .and_then(|like| basket.terms.literal(like))
        .filter(|like| is_number(like) && is_number(&own))
        .unwrap_or(own.clone());
    let is_whole = like.xsd().and_then(xsd::integer_range).is_some();
    let places = like.lexical.split_once('.').map_or(0, |parts| parts.1.len().min(3));
    let own = match own.lexical.split_once('.') {
        Some((whole, _)) if is_whole => Literal { lexical: whole.to_owned().into(), ..own.clone() },
        _ => own,
    };
    let far = 2 + basket.roll(8) as i64;
    for steps in [1, -1, 0, far, -far] {
        let reread = own.with_lexical(&own.lexical);
        let text = if steps == 0 && !is_number(&own) {
            Some(own.lexical.to_string())
        } else {
            Literal::parse(&reread).and_then(|own| moved(&own, steps, places))
        };
        text.into_iter().for_each(|text| {
            basket.text(
                &like.with_lexical(&text),
                if steps == 0 { "a value exactly at the bound" } else { "a value just past the bound" },
            )
        });
    }
    if own.is_text() {
        let cut = own.lexical.char_indices().last().map_or(0, |last| last.0);
        for text in [own.lexical[..cut].to_owned(), format!("{}s", own.lexical)] {
            basket.text(&own.with_lexical(&text), "a value just past the bound");
        }
    }
}

/// Numbers half a last digit from a bound, for a range that is narrower than a whole one.
pub fn finely_around(basket: &mut Basket, bound: Id) {
    let Some(own) = basket.terms.literal(bound).filter(is_number) else { return };
    let places = 1 + own.lexical.split_once('.').map_or(0, |parts| parts.1.len());
    let datatype = own.xsd().filter(|name| matches!(*name, "float" | "double")).unwrap_or("decimal");
    for text in [5, -5].into_iter().filter_map(|steps| stepped(&own.lexical, steps, places)) {
        basket.text(&literal::xsd(&text, datatype), "a value just past the bound");
    }
}

/// The seed's text cut short, or run on with that of `others`, to the length at which a bound gives `verdict`.
pub fn resized(basket: &mut Basket, seed: Id, bound: Bound, verdict: bool, others: &[Id]) {
    let length = match (bound, verdict) {
        (Bound::Min(least), false) => least.checked_sub(1),
        (Bound::Max(most), false) => most.checked_add(1),
        (bound, true) => Some(bound.number()),
    };
    let (Some(length), Some(text)) =
        (length.filter(|&length| length <= limits::BUILT_CHARACTERS), basket.terms.string(seed))
    else {
        return;
    };
    let (length, is_prose) = (length as usize, text.contains(' '));
    let rest: Vec<_> = basket.some(others, others.len()).filter_map(|&other| basket.terms.string(other)).collect();
    let run_on = rest.iter().flat_map(|other| is_prose.then_some(' ').into_iter().chain(other.chars()));
    let detail = if text.chars().count() > length { "a value cut short" } else { "values run together" };
    retexted(basket, seed, &text.chars().chain(run_on).cycle().take(length).collect::<String>(), detail);
    if let Some(last) =
        text.chars().last().filter(|_| text.chars().count() + 3 >= length && text.chars().count() < length)
    {
        retexted(
            basket,
            seed,
            &text.chars().chain(std::iter::repeat(last)).take(length).collect::<String>(),
            "a key held down",
        );
    }
}

pub fn retaggings(basket: &mut Basket, seed: Id, listed: &[String], census: &Census) {
    let Some(own) = basket.terms.literal(seed) else { return };
    for tag in listed
        .iter()
        .take(8)
        .chain(census.languages.iter().take(12))
        .filter(|tag| oxrdf::Literal::new_language_tagged_literal("", *tag).is_ok())
    {
        basket.text(&literal::tagged(&own.lexical, tag), "another language tag");
    }
    basket.text(&literal::string(&own.lexical), "the language tag left out");
}
