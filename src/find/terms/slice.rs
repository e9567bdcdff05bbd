//! The members of a set that are of one sort.

use super::{
    conditions::{Automata, Condition},
    found::{Ending, Found},
    interval::{Interval, Range},
    language::Language,
    line::End,
    ordinary::{Hint, Ordinary},
    set::{TermSet, Test},
    sort::Sort,
    spell, words,
};
use crate::{
    rdf::{
        Id, Kind, Literal, Terms,
        literal::{self, language_matches},
        odd,
        value::Value,
        vocab::XSD,
    },
    shapes::{Bound, LINE_BREAKS},
};
use std::ops::RangeInclusive;

pub struct Slice<'a> {
    terms: &'a Terms<'a>,
    automata: &'a Automata,
    set: &'a TermSet,
    pub sort: Sort,
    ranges: Vec<Range<'a>>,
    /// What the tests ask of a member's text.
    conditions: Vec<Condition>,
    lengths: RangeInclusive<u64>,
    /// The length that just fails a test that members fail.
    missed_length: Option<u64>,
    /// The first choice of a language tag.
    tag: Option<String>,
}

impl<'a> Slice<'a> {
    /// `None` if it is plain that the set has no member of the sort.
    pub fn new(terms: &'a Terms<'a>, automata: &'a Automata, set: &'a TermSet, sort: Sort) -> Option<Self> {
        let (ranges, conditions, lengths) = (Vec::new(), Vec::new(), 0..=u64::MAX);
        let mut slice =
            Self { terms, automata, set, sort, ranges, conditions, lengths, missed_length: None, tag: None };
        for (test, passes) in set.tests() {
            match slice.shared_verdict(test) {
                Some(verdict) if verdict != passes => return None,
                Some(_) => {}
                None => slice.narrow(test, passes)?,
            }
        }
        if slice.sort == Sort::Tagged {
            if !has_room_for_tag(set) {
                return None;
            }
            slice.tag = tags(set).next();
        }
        (slice.sort.line().is_none() || slice.interval().is_some()).then_some(slice)
    }

    /// The verdict of a test, if all terms of the sort get the same.
    fn shared_verdict(&self, test: &Test) -> Option<bool> {
        let sort = &self.sort;
        match test {
            Test::Kind(kind) => Some(sort.kind() == *kind),
            Test::Datatype(datatype) => Some(sort.datatype().is_some_and(|own| self.terms.iri(*datatype) == Some(own))),
            Test::Language(_) | Test::Tag(_) => (*sort != Sort::Tagged).then_some(false),
            Test::Length(_) | Test::Pattern(_) => (*sort == Sort::Blank).then_some(false),
            Test::SingleLine => (sort.kind() != Kind::Literal).then_some(true),
            Test::Range(_, bound) => {
                let is_ordered = match Value::of(self.terms, *bound) {
                    Some(Value::String(_)) => sort.name() == "string",
                    Some(Value::Boolean(_)) => sort.name() == "boolean",
                    bound => bound.is_some() && sort.line().is_some(),
                };
                (!is_ordered).then_some(false)
            }
            Test::OneOf(_) => None,
        }
    }

    /// `None` if no length is left.
    fn narrow(&mut self, test: &Test, passes: bool) -> Option<()> {
        match test {
            Test::Pattern(pattern) => self.conditions.push(Condition::Matches(pattern.clone()).when(passes)),
            Test::SingleLine => {
                self.conditions.push(Condition::Is(format!("[^{}]*", String::from_iter(LINE_BREAKS))).when(passes));
            }
            Test::Length(bound) => {
                let (least, most) = match (*bound, passes) {
                    (Bound::Min(least), true) => (least, u64::MAX),
                    (Bound::Max(most), true) => (0, most),
                    (Bound::Min(least), false) => (0, *self.missed_length.insert(least.checked_sub(1)?)),
                    (Bound::Max(most), false) => (*self.missed_length.insert(most.checked_add(1)?), u64::MAX),
                };
                self.lengths = least.max(*self.lengths.start())..=most.min(*self.lengths.end());
            }
            Test::Range(comparison, bound) => {
                let range = Range { comparison: *comparison, bound: Value::of(self.terms, *bound), passes };
                if let Some(Value::String(bound)) = &range.bound {
                    let above = Condition::text_above(bound, !range.cuts_after());
                    self.conditions.extend(above.map(|above| above.when(range.is_lower())));
                }
                self.ranges.push(range);
            }
            Test::Kind(_) | Test::Datatype(_) | Test::Language(_) | Test::Tag(_) | Test::OneOf(_) => {}
        }
        (!self.lengths.is_empty()).then_some(())
    }

    fn interval(&self) -> Option<Interval<'_>> {
        Interval::new(self.sort.line()?, self.sort.name(), &self.ranges)
    }

    fn tests_text(&self) -> bool {
        !self.conditions.is_empty() || self.lengths != (0..=u64::MAX)
    }

    /// A language that holds the text of every member, or one of the usual texts that are likely to be members'.
    fn language(&self, is_usual: bool) -> Language {
        // What all sorts share comes first, so that its automaton is built once.
        let mut conditions = self.conditions.clone();
        conditions.extend(self.sort.texts(is_usual));
        if let Some(interval) = self.interval() {
            conditions.extend(if is_usual { interval.usual_conditions() } else { interval.conditions() });
        }
        if is_usual {
            let hard = self.set.patterns(true).filter(|pattern| self.automata.obstacle(pattern).is_some());
            conditions.extend(hard.cloned().map(Condition::Resembles));
        }
        Language { automaton: self.automata.joint(&conditions), lengths: self.lengths.clone() }
    }

    /// The term of the sort with this text. `None` if other tools would refuse it.
    fn term(&self, text: &str) -> Option<Id> {
        match &self.sort {
            Sort::Blank => Some(self.terms.intern(&format!("_:{text}"))),
            Sort::Iri => oxiri::Iri::parse(text).is_ok().then(|| self.terms.intern_iri(text)),
            Sort::Tagged => Some(self.terms.intern(&literal::tagged(text, self.tag.as_ref()?))),
            sort => Some(self.terms.intern(&literal::typed(text, sort.datatype()?))),
        }
    }

    pub fn is_empty(&self) -> bool {
        let is_listed = matches!(self.sort, Sort::Listed { .. }) || self.interval().is_some_and(|it| it.is_listable());
        // Without either, a value has spellings without end.
        if !is_listed && !self.tests_text() {
            return false;
        }
        let ordinary = Ordinary::new(self.terms, &Hint::default());
        self.offer_all(&mut Found::new(self.terms, self.set, 1), &ordinary) == Ending::Exhausted
    }

    pub fn border(&self, end: End) -> Option<Id> {
        let (interval, mut found) = (self.interval()?, Found::new(self.terms, self.set, 1));
        found.take_all(interval.around(interval.end(end)?).map(|text| self.term(&text)));
        found.members.pop()
    }

    /// Offers every term that might be a member.
    pub fn offer_all(&self, found: &mut Found, ordinary: &Ordinary) -> Ending {
        let is_known = |&term: &Id| !self.terms.is_new(term);
        match (&self.sort, self.interval()) {
            (Sort::Blank, _) => {
                let labels = (0..).filter_map(|round| self.term(&ordinary.label(round)));
                found.take_listed(labels.filter(|label| !is_known(label)))
            }
            (Sort::Listed { forms, .. }, _) => found.take_all(forms.iter().map(|form| self.term(form))),
            (_, Some(interval)) if interval.is_listable() => {
                let days = interval.end(End::Least).into_iter().flat_map(|first| interval.around(first));
                match found.take_all(days.map(|text| self.term(&text))) {
                    Ending::GaveUp => self.offer_texts(found),
                    ending => ending,
                }
            }
            _ => self.offer_texts(found),
        }
    }

    fn offer_texts(&self, found: &mut Found) -> Ending {
        let language = self.language(false);
        let ending = found.take_all(language.texts().map(|text| self.term(&text?)));
        let has_fixed_tag = self.set.passes.iter().any(|test| matches!(test, Test::Tag(_)));
        let comes_again = matches!(self.sort, Sort::Other { .. }) || self.sort == Sort::Tagged && !has_fixed_tag;
        if ending != Ending::Exhausted || !comes_again {
            return ending;
        }
        // Each text comes again with other tags or datatypes, without end.
        let texts: Vec<String> = language.texts().flatten().collect();
        let others: Box<dyn Iterator<Item = String>> = match &self.sort {
            _ if texts.is_empty() => return Ending::Exhausted,
            Sort::Other { datatype } => {
                let datatypes = (2..).map(move |serial| format!("{datatype}-{serial}"));
                Box::new(datatypes.flat_map(|datatype| texts.iter().map(move |text| literal::typed(text, &datatype))))
            }
            _ => Box::new(tags(self.set).flat_map(|tag| texts.iter().map(move |text| literal::tagged(text, &tag)))),
        };
        found.take_all(others.map(|text| Some(self.terms.intern(&text))).chain([None]))
    }

    /// Offers what a person might write. Where a test is to fail, that is something that nearly passes it.
    pub fn offer_usual(&self, found: &mut Found, ordinary: &Ordinary) -> Ending {
        let mut offer =
            |texts: &mut dyn Iterator<Item = String>| found.take_guesses(texts.map(|text| self.term(&text)));
        if let Sort::Listed { forms, .. } = self.sort {
            let usual = &forms[..forms.len().min(2)];
            let first = (ordinary.variant % 2) as usize;
            let mut turned = usual.iter().cycle().skip(first).take(usual.len()).map(|form| (*form).to_owned());
            return if offer(&mut turned) { Ending::Full } else { Ending::GaveUp };
        }
        let interval = self.interval();
        let values = || self.values(interval.as_ref(), ordinary);
        let wants_miss = self.missed_length.is_some() || self.set.patterns(false).next().is_some();
        if !wants_miss && (offer(&mut values()) || offer(&mut self.bounds())) {
            return Ending::Full;
        }
        let usual = self.language(true);
        let missed = self.missed_length.filter(|length| self.lengths.contains(length));
        let just_off = missed.map(|length| Language { automaton: usual.automaton.clone(), lengths: length..=length });
        for language in just_off.iter().chain([&usual]).filter(|it| it.texts().next().is_some()) {
            let models = (0..).zip(values()).map(|(round, value)| self.model(value, language, ordinary, round));
            if offer(&mut models.map_while(|model| language.nearest(&model)))
                || language.lengths == self.lengths && offer(&mut values())
                || offer(&mut language.texts().flatten())
            {
                return Ending::Full;
            }
        }
        Ending::GaveUp
    }

    /// Offers ordinary values with the fewest edits that make members of them, however unusual those are.
    pub fn offer_edited(&self, found: &mut Found, ordinary: &Ordinary) -> bool {
        let Some(interval) = self.interval().filter(|_| self.tests_text()) else { return false };
        let language = self.language(false);
        let edited = self.values(Some(&interval), ordinary).map_while(|value| language.nearest(&value));
        found.take_guesses(edited.map(|text| self.term(&text)))
    }

    /// Texts of ordinary values that are within the ranges, with no regard to other tests.
    fn values<'s>(
        &'s self,
        interval: Option<&'s Interval>,
        ordinary: &'s Ordinary,
    ) -> Box<dyn Iterator<Item = String> + 's> {
        if let Some(interval) = interval {
            let text = literal::xsd(&ordinary.lexical(&self.sort, 0), self.sort.name());
            let value = Literal::parse(&text).and_then(Value::of_literal);
            let point = value.and_then(|value| interval.line.point(&value)).unwrap_or_default();
            return Box::new(interval.around(interval.start(point, ordinary.variant)));
        }
        let rounds = 0..;
        match (&self.sort, &self.tag) {
            (Sort::Iri, _) => {
                let is_free = |iri: &String| self.terms.is_new(self.terms.intern_iri(iri));
                Box::new(rounds.map(|round| ordinary.iri(round)).filter(is_free))
            }
            (_, Some(tag)) => Box::new(rounds.map(|round| ordinary.text_in(tag, round))),
            (sort, _) => {
                // The wrong datatype on the right text is the likeliest mistake.
                let failed = self.set.fails.iter().find_map(|test| match test {
                    Test::Datatype(datatype) if sort.name() == "string" => self.terms.iri(*datatype),
                    _ => None,
                });
                let typed = |datatype: &str| Sort::Typed { datatype: datatype.to_owned(), has_zone: false };
                let like = failed.filter(|datatype| datatype.starts_with(XSD)).map_or(sort.clone(), typed);
                Box::new(rounds.map(move |round| ordinary.lexical(&like, round)))
            }
        }
    }

    /// The texts of the bounds, which no other value may be comparable with.
    fn bounds(&self) -> impl Iterator<Item = String> {
        self.set.tests().filter_map(|(test, _)| match test {
            Test::Range(_, bound) if self.shared_verdict(test).is_none() => Some(self.terms.string(*bound)?.into()),
            _ => None,
        })
    }

    /// A text from which few edits should lead to a member: a match of a pattern, or else a value of the right length.
    fn model(&self, value: String, language: &Language, ordinary: &Ordinary, round: u64) -> String {
        if !self.sort.is_wordy() {
            let needs_offset = value.ends_with('Z') && self.set.patterns(true).any(|it| it.text().contains('+'));
            return if needs_offset { value.replace('Z', "+02:00") } else { value };
        }
        let patterns: Vec<_> = self.set.patterns(false).chain(self.set.patterns(true)).collect();
        let is_iri = self.sort == Sort::Iri || self.sort.name() == "anyURI";
        match patterns.get(round as usize % patterns.len().max(1)) {
            Some(pattern) => spell::matching(pattern, &value, is_iri, ordinary, round),
            None => spell::resized(&value, &language.lengths, if is_iri { '-' } else { ' ' }),
        }
    }
}

/// Whether some language tag passes and fails what the set asks.
fn has_room_for_tag(set: &TermSet) -> bool {
    let fixed = set.passes.iter().find_map(|test| if let Test::Tag(tag) = test { Some(tag) } else { None });
    if let Some(tag) = fixed {
        return allows_tag(set, tag);
    }
    // A subtag that no test names gets past every test but a range that holds the whole stem.
    let stem = narrowest_range(set).unwrap_or("?");
    set.tests().all(|(test, passes)| match test {
        Test::Language(range) => language_matches(stem, range) == passes,
        _ => true,
    })
}

fn narrowest_range(set: &TermSet) -> Option<&str> {
    let ranges = set.passes.iter().filter_map(|test| if let Test::Language(range) = test { Some(range) } else { None });
    ranges.filter(|range| *range != "*").max_by_key(|range| range.len()).map(String::as_str)
}

fn allows_tag(set: &TermSet, tag: &str) -> bool {
    set.tests().all(|(test, passes)| match test {
        Test::Language(range) => language_matches(tag, range) == passes,
        Test::Tag(other) => (tag == other) == passes,
        _ => true,
    })
}

/// Tags that the set allows, the commonest first.
fn tags(set: &TermSet) -> impl Iterator<Item = String> {
    let fixed = set.passes.iter().filter_map(|test| if let Test::Tag(tag) = test { Some(tag.clone()) } else { None });
    let stem = narrowest_range(set).map(str::to_ascii_lowercase);
    let all = fixed.chain(words::tags(stem)).take(set.fails.len() + 1_000);
    all.filter(|tag| odd::is_tag(tag) && allows_tag(set, tag))
}
