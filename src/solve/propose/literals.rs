//! The mistakes that people make with literals.

use super::{Candidates, Mistake, census::Census, names};
use crate::{
    rdf::{
        Id, Literal, literal,
        value::{Instant, Value},
        vocab::{LANG_STRING, XSD, XSD_STRING},
        xsd,
    },
    shapes::{Bound, LINE_BREAKS},
    support::limits,
};

/// The text with two letters swapped, one dropped, one doubled, or its case changed.
pub fn slipped(candidates: &mut Candidates, text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let Some(last) = chars.len().checked_sub(1) else { return Vec::new() };
    let mut slips = vec![chars.clone(); 4];
    let at = candidates.roll(last);
    slips[0].swap(at, (at + 1).min(last));
    slips[1].remove(candidates.roll(chars.len()));
    let at = candidates.roll(chars.len());
    slips[2].insert(at, chars[at]);
    if let Some(letter) = slips[3].iter_mut().find(|c| c.is_ascii_alphabetic()) {
        *letter = if letter.is_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() };
    }
    slips.into_iter().filter(|slip| *slip != chars && !slip.is_empty()).map(String::from_iter).collect()
}

pub fn slips(candidates: &mut Candidates, seed: Id) {
    let Some(own) = candidates.terms.literal(seed) else { return };
    for slip in slipped(candidates, &own.lexical) {
        candidates.text(&own.with_lexical(&slip), Mistake::Typo);
    }
}

/// A term like `seed`, IRI or literal, with other text.
pub fn retexted(candidates: &mut Candidates, seed: Id, text: &str, detail: Mistake) {
    match candidates.terms.literal(seed) {
        Some(own) => candidates.text(&own.with_lexical(text), detail),
        None if oxiri::Iri::parse(text).is_ok() => candidates.term(candidates.terms.intern_iri(text), detail),
        None => candidates.text(&literal::string(text), detail),
    }
}

/// The same content under another convention.
pub fn reformattings(candidates: &mut Candidates, seed: Id) {
    let Some(text) = candidates.terms.string(seed) else { return };
    let is_mark = |c: char| !c.is_alphanumeric();
    let mut forms = vec![
        (text.to_lowercase(), Mistake::WrongCase),
        (text.to_uppercase(), Mistake::WrongCase),
        (text.replacen(is_mark, "", 1), Mistake::NoSeparator),
        (text.replacen(is_mark, " ", 1), Mistake::WrongSeparator),
        (text.replacen('0', "O", 1), Mistake::LetterForDigit),
        (text.rsplit_once(is_mark).map_or(&*text, |parts| parts.0).to_owned(), Mistake::NoLastPart),
        (text.split_once(is_mark).map_or(&*text, |parts| parts.1).to_owned(), Mistake::NoFirstPart),
    ];
    forms.retain(|form| form.0 != text && (candidates.terms.is_literal(seed) || oxiri::Iri::parse(&*form.0).is_ok()));
    if candidates.terms.is_literal(seed) {
        forms.push((format!(" {text}"), Mistake::StraySpace));
    }
    forms.into_iter().for_each(|(form, detail)| retexted(candidates, seed, &form, detail));
}

/// Text of several lines on one, or of one line on two.
pub fn rewrapped(candidates: &mut Candidates, seed: Id) {
    let Some(own) = candidates.terms.literal(seed) else { return };
    let text = &*own.lexical;
    if text.contains(LINE_BREAKS) {
        let lines: Vec<&str> = text.split(LINE_BREAKS).filter(|line| !line.is_empty()).collect();
        return candidates.text(&own.with_lexical(&lines.join(" ")), Mistake::LinesJoined);
    }
    let wrapped = text.rsplit_once(' ').map(|(first, last)| format!("{first}\n{last}"));
    for form in wrapped.into_iter().chain([format!("{text}\n"), format!("{text}\r")]) {
        candidates.text(&own.with_lexical(&form), Mistake::LineBreak);
    }
}

/// The same text under another datatype or with a language.
pub fn retypings(candidates: &mut Candidates, seed: Id, census: &Census) {
    let Some(own) = candidates.terms.literal(seed) else { return };
    let lexical = &*own.lexical;
    if !own.is_string() {
        candidates.text(
            &literal::string(lexical),
            if own.language.is_some() { Mistake::NoLanguage } else { Mistake::NoDatatype },
        );
    } else if let Some(tag) = census.languages.first() {
        candidates.text(&literal::tagged(lexical, tag), Mistake::StrayLanguage);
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
    let mut forms: Vec<_> =
        confusions.iter().map(|name| (literal::xsd(lexical, name), Mistake::SimilarDatatype)).collect();
    match (own.xsd(), lexical.split_once('T')) {
        (Some("dateTime" | "dateTimeStamp"), Some((date, _))) => {
            forms.push((literal::xsd(date, "date"), Mistake::DateWithoutTime))
        }
        (Some("date"), _) => {
            forms.push((literal::xsd(&format!("{lexical}T00:00:00"), "dateTime"), Mistake::DateWithTime))
        }
        _ => {}
    }
    for (text, detail) in
        forms.into_iter().filter(|form| Literal::parse(&form.0).is_some_and(|form| xsd::is_well_formed(&form)))
    {
        candidates.text(&text, detail);
    }
}

/// The same value as people write it, which its datatype does not allow.
pub fn respellings(candidates: &mut Candidates, seed: Id) {
    let Some(own) = candidates.terms.literal(seed) else { return };
    let (lexical, mut forms) = (&*own.lexical, Vec::new());
    match Value::of_literal(own.clone()) {
        Some(Value::Instant(_))
            if lexical.len() >= 10 && lexical.as_bytes()[4] == b'-' && lexical.as_bytes()[7] == b'-' =>
        {
            let (year, month, day, rest) =
                (&lexical[..4], &lexical[5..7], &lexical[8..10], lexical[10..].replace('T', " "));
            forms.extend(
                [format!("{month}/{day}/{year}{rest}"), format!("{day}.{month}.{year}{rest}")]
                    .map(|form| (form, Mistake::DateSpelling)),
            );
            forms.push((format!("{year}-{day}-{month}{}", &lexical[10..]), Mistake::DayMonthSwapped));
        }
        Some(value) if value.number().is_some() && lexical.contains('.') => {
            forms.push((lexical.replace('.', ","), Mistake::DecimalComma))
        }
        _ => {}
    }
    forms.into_iter().for_each(|(form, detail)| candidates.text(&own.with_lexical(&form), detail));
}

/// Literals of a datatype: the seed's text if it fits, the graph's own, or else an ordinary value.
pub fn as_type(candidates: &mut Candidates, seed: Id, datatype: Id, census: &Census) {
    let Some(datatype) = candidates.terms.iri(datatype) else { return };
    let own =
        candidates.terms.string(seed).filter(|_| candidates.terms.is_literal(seed) || datatype.ends_with("anyURI"));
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
    candidates.some(census.of_type(datatype), 6).for_each(|&real| candidates.term(real, Mistake::OtherProperty));
    own.map(|text| typed(&text))
        .filter(|text| is_fitting(text))
        .into_iter()
        .for_each(|text| candidates.text(&text, Mistake::Retyped));
    if census.of_type(datatype).len() < 4 {
        for _ in 0..3 {
            let value = ordinary(candidates, datatype, census);
            value.into_iter().for_each(|value| candidates.text(&typed(&value), Mistake::Ordinary));
        }
    }
}

pub fn ordinary(candidates: &mut Candidates, datatype: &str, census: &Census) -> Option<String> {
    let (number, year, month, day) =
        (1 + candidates.roll(99), 2015 + candidates.roll(10), 1 + candidates.roll(12), 1 + candidates.roll(28));
    let time = format!("{:02}:{:02}:00", 6 + candidates.roll(14), 5 * candidates.roll(12));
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
        "hexBinary" | "base64Binary" => format!("{:016x}", candidates.salt),
        "language" => census.languages[candidates.roll(census.languages.len())].clone(),
        "anyURI" => candidates.terms.iri(*candidates.some(&census.nodes, 1).next()?)?.to_owned(),
        name => {
            let real = candidates
                .some(census.of_type(XSD_STRING), 1)
                .next()
                .and_then(|&real| candidates.terms.string(real))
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

pub fn nearby(candidates: &mut Candidates, seed: Id, steps: i64) {
    let Some(own) = candidates.terms.literal(seed) else { return };
    match moved(&own, steps, 0) {
        Some(text) => candidates.text(&own.with_lexical(&text), Mistake::Nearby),
        None if steps <= 1 => slips(candidates, seed),
        None => candidates.text(&own.with_lexical(&format!("{} {steps}", own.lexical)), Mistake::NumberedCopy),
    }
}

fn is_number(literal: &Literal) -> bool {
    Value::of_literal(literal.clone()).is_some_and(|value| value.number().is_some())
}

/// Values at a bound and just either side of it, written like `like` if that is a number too.
pub fn around(candidates: &mut Candidates, bound: Id, like: Option<Id>) {
    let Some(own) = candidates.terms.literal(bound) else { return };
    let like = like
        .and_then(|like| candidates.terms.literal(like))
        .filter(|like| is_number(like) && is_number(&own))
        .unwrap_or(own.clone());
    let is_whole = like.xsd().and_then(xsd::integer_range).is_some();
    let places = like.lexical.split_once('.').map_or(0, |parts| parts.1.len().min(3));
    let own = match own.lexical.split_once('.') {
        Some((whole, _)) if is_whole => Literal { lexical: whole.to_owned().into(), ..own.clone() },
        _ => own,
    };
    let far = 2 + candidates.roll(8) as i64;
    for steps in [1, -1, 0, far, -far] {
        // Only a literal that borrows its text has a value.
        let reread = own.with_lexical(&own.lexical);
        let text = if steps == 0 && !is_number(&own) {
            Some(own.lexical.to_string())
        } else {
            Literal::parse(&reread).and_then(|own| moved(&own, steps, places))
        };
        text.into_iter().for_each(|text| {
            candidates.text(&like.with_lexical(&text), if steps == 0 { Mistake::AtBound } else { Mistake::PastBound })
        });
    }
    if own.is_text() {
        let cut = own.lexical.char_indices().last().map_or(0, |last| last.0);
        for text in [own.lexical[..cut].to_owned(), format!("{}s", own.lexical)] {
            candidates.text(&own.with_lexical(&text), Mistake::PastBound);
        }
    }
}

/// Numbers half a last digit from a bound, for a range that is narrower than a whole one.
pub fn finely_around(candidates: &mut Candidates, bound: Id) {
    let Some(own) = candidates.terms.literal(bound).filter(is_number) else { return };
    let places = 1 + own.lexical.split_once('.').map_or(0, |parts| parts.1.len());
    let datatype = own.xsd().filter(|name| matches!(*name, "float" | "double")).unwrap_or("decimal");
    for text in [5, -5].into_iter().filter_map(|steps| stepped(&own.lexical, steps, places)) {
        candidates.text(&literal::xsd(&text, datatype), Mistake::PastBound);
    }
}

/// The seed's text cut short, or run on with that of `others`, to the length at which a bound gives `verdict`.
pub fn resized(candidates: &mut Candidates, seed: Id, bound: Bound, verdict: bool, others: &[Id]) {
    let length = match (bound, verdict) {
        (Bound::Min(least), false) => least.checked_sub(1),
        (Bound::Max(most), false) => most.checked_add(1),
        (bound, true) => Some(bound.number()),
    };
    let (Some(length), Some(text)) =
        (length.filter(|&length| length <= limits::BUILT_CHARACTERS), candidates.terms.string(seed))
    else {
        return;
    };
    let (length, is_prose) = (length as usize, text.contains(' '));
    let rest: Vec<_> =
        candidates.some(others, others.len()).filter_map(|&other| candidates.terms.string(other)).collect();
    let run_on = rest.iter().flat_map(|other| is_prose.then_some(' ').into_iter().chain(other.chars()));
    let detail = if text.chars().count() > length { Mistake::CutShort } else { Mistake::RunTogether };
    retexted(candidates, seed, &text.chars().chain(run_on).cycle().take(length).collect::<String>(), detail);
    if let Some(last) =
        text.chars().last().filter(|_| text.chars().count() + 3 >= length && text.chars().count() < length)
    {
        retexted(
            candidates,
            seed,
            &text.chars().chain(std::iter::repeat(last)).take(length).collect::<String>(),
            Mistake::KeyHeldDown,
        );
    }
}

pub fn retaggings(candidates: &mut Candidates, seed: Id, listed: &[String], census: &Census) {
    let Some(own) = candidates.terms.literal(seed) else { return };
    for tag in listed
        .iter()
        .take(8)
        .chain(census.languages.iter().take(12))
        .filter(|tag| oxrdf::Literal::new_language_tagged_literal("", *tag).is_ok())
    {
        candidates.text(&literal::tagged(&own.lexical, tag), Mistake::OtherLanguage);
    }
    candidates.text(&literal::string(&own.lexical), Mistake::NoLanguage);
}
