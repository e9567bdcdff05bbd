//! Choosing what a prompt shows: every error, and then as much helpful context as fits.

use super::{
    GraphContext, Report, ShapesContext, Task,
    context::{Context, Part},
    wording::Wording,
};
use crate::{
    explain::{Excerpt, Explainer},
    rdf::{Id, Terms, Triple},
    record::{Edit, no_world},
    support::{
        Set,
        error::{Error, Result},
    },
};

/// The characters of a prompt, unless the errors need more than half of them.
const BUDGET: usize = 16_000;
/// The parts that are tried together at first. Most prompts have fewer.
const STRIDE: usize = 256;
/// After so many parts that do not fit, with hardly anything added between them, no more are tried.
const MISSES: usize = 12;
/// So small a share of the limit, one in this many, counts as hardly anything.
const SCRAPS: usize = 80;

pub struct PromptOptions {
    pub graph: GraphContext,
    pub shapes: ShapesContext,
    /// A hard limit. With none, only helpful context is limited.
    pub max_chars: Option<usize>,
    /// No task shows these.
    pub hidden: Triples,
    /// A task shows these only where a failure rests on them.
    pub avoided: Triples,
}

impl Default for PromptOptions {
    fn default() -> Self {
        let (graph, shapes) = (GraphContext::Example, ShapesContext::Failing);
        Self { graph, shapes, max_chars: None, hidden: Triples::default(), avoided: Triples::default() }
    }
}

/// Triples that belong to no dictionary and to no named graph.
#[derive(Default)]
pub struct Triples(Set<String>);

impl Triples {
    fn key(terms: &Terms, triple: Triple) -> String {
        terms.line(triple.in_graph(Id::NONE))
    }

    fn key_of(edit: &Edit) -> String {
        let terms = no_world();
        Self::key(&terms, edit.quad(&terms).triple)
    }

    pub fn add(&mut self, edit: &Edit) {
        self.0.insert(Self::key_of(edit));
    }

    /// Adds those that both of the others have.
    pub fn add_common(&mut self, few: &Self, many: &Self) {
        self.0.extend(few.0.intersection(&many.0).cloned());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, edit: &Edit) -> bool {
        self.0.contains(&Self::key_of(edit))
    }

    /// The subjects, predicates and objects, as N-Triples writes them.
    pub fn terms(&self) -> Set<&str> {
        self.0.iter().flat_map(|line| line.strip_suffix(" .").unwrap_or(line).splitn(3, ' ')).collect()
    }

    fn has_triple(&self, terms: &Terms, triple: Triple) -> bool {
        !self.is_empty() && self.0.contains(&Self::key(terms, triple))
    }
}

#[derive(Default)]
pub struct Prompt {
    pub input: String,
    pub graph: String,
    pub shapes: String,
    pub report: String,
    /// What did not fit, in words. Empty if all did.
    pub cut: String,
    /// Of the data, the background and the shapes.
    pub shown: Triples,
}

impl Task {
    /// `None` if its failures rest on a hidden triple.
    pub fn prompt(&self, options: &PromptOptions) -> Result<Option<Prompt>> {
        let terms = &self.world.terms();
        let validator = &self.world.model.validator(terms);
        let (context, report) = (Context { task: self, validator }, Report::new(&self.world, validator, &self.report));
        if !options.hidden.is_empty() {
            let all: Vec<Part> = self.report.iter().map(Part::Failure).collect();
            if context.excerpt(&all)?.data.iter().any(|&triple| options.hidden.has_triple(terms, triple)) {
                return Ok(None);
            }
        }
        let parts = context.parts(&report, options.graph, options.shapes)?;
        let (needed, helpful) = parts.split_at(parts.partition_point(|part| matches!(part, Part::Failure(_))));
        let nothing = Draft { explainer: context.explainer(), shapes: Vec::new(), excerpt: Excerpt::default() };
        let errors = nothing.with(&context, needed)?;
        let mut fitter = Fitter {
            context: &context,
            options,
            exempt: errors.excerpt.data.clone(),
            report: report.text(1, usize::MAX, false),
            cut: Vec::new(),
        };
        let least = fitter.length(&errors, helpful);
        let (draft, pending, limit) = match options.max_chars {
            None => (errors, helpful, BUDGET.max(least + least.min(BUDGET))),
            Some(limit) if least <= limit => (errors, helpful, limit),
            Some(limit) => {
                fitter.shorten(&report, &nothing, &parts, limit)?;
                (nothing, &parts[..], limit)
            }
        };
        let draft = fitter.fill(draft, pending, limit)?;
        let Excerpt { data, background, shapes, .. } = fitter.shown(&draft);
        let shown = data.into_iter().chain(background).chain(shapes).map(|triple| Triples::key(terms, triple));
        Ok(Some(Prompt { shown: Triples(shown.collect()), ..fitter.write(&draft, &[]) }))
    }
}

/// The parts that have been taken so far.
struct Draft<'a> {
    explainer: Explainer<'a>,
    /// The triples of the shapes that no verdict asks for.
    shapes: Vec<Triple>,
    excerpt: Excerpt,
}

impl<'a> Draft<'a> {
    fn with(&self, context: &Context<'a>, parts: &[Part]) -> Result<Self> {
        let (mut explainer, mut shapes) = (self.explainer.clone(), self.shapes.clone());
        let excerpt = context.extend(&mut explainer, &mut shapes, parts)?;
        Ok(Self { explainer, shapes, excerpt })
    }
}

struct Fitter<'a> {
    context: &'a Context<'a>,
    options: &'a PromptOptions,
    /// The data that the failures rest on, sorted.
    exempt: Vec<Triple>,
    report: String,
    /// What has been left out, in words.
    cut: Vec<&'static str>,
}

impl<'a> Fitter<'a> {
    /// Adds each part that fits, in order. Each try validates the excerpt, so it takes as many parts at once as seem to
    /// fit, and stops when the room that is left is not worth one.
    fn fill(&mut self, mut draft: Draft<'a>, mut pending: &[Part], limit: usize) -> Result<Draft<'a>> {
        let (mut stride, mut misses, mut length) = (STRIDE, 0, self.length(&draft, pending));
        let scrap = limit / SCRAPS;
        while !pending.is_empty() && misses < MISSES {
            let (tried, rest) = pending.split_at(stride.min(pending.len()));
            let longer = draft.with(self.context, tried)?;
            let (new_length, room) = (self.length(&longer, rest), limit.saturating_sub(length));
            if new_length <= limit {
                misses = if new_length > length + scrap { 0 } else { misses };
                (draft, pending, stride, length) = (longer, rest, 2 * stride, new_length);
            } else if room < scrap {
                break;
            } else if let [part] = tried {
                self.cut.push(part.words());
                (pending, misses) = (rest, misses + 1);
            } else {
                stride = (tried.len() * room / new_length.saturating_sub(length).max(1)).clamp(1, tried.len() * 3 / 4);
            }
        }
        self.cut.extend(pending.iter().map(Part::words));
        Ok(draft)
    }

    /// Makes the report fit a hard limit. It gives up its details before it gives up a failure.
    fn shorten(&mut self, report: &Report, nothing: &Draft, parts: &[Part], limit: usize) -> Result<()> {
        if self.length(nothing, parts) <= limit {
            return Ok(());
        }
        let all = report.items.len();
        let mut length = |count: usize| {
            self.report = report.text(1, count, true);
            self.cut = vec![if count < all { "failures" } else { "details of the failures" }];
            self.length(nothing, parts)
        };
        let counts = Vec::from_iter(1..=all);
        let count = if length(all) <= limit { all } else { counts.partition_point(|&count| length(count) <= limit) };
        match length(count.max(1)) {
            least if least > limit => Err(Error::input(format!(
                "--max-chars {limit} is too few: the instructions and one failure take {least}"
            ))),
            _ => Ok(()),
        }
    }

    fn shown(&self, draft: &Draft) -> Excerpt {
        let (mut excerpt, terms) = (draft.excerpt.clone(), self.context.validator.view.terms);
        let PromptOptions { graph, hidden, avoided, .. } = self.options;
        let is_avoided =
            |triple: Triple| avoided.has_triple(terms, triple) && self.exempt.binary_search(&triple).is_err();
        excerpt.data.retain(|&triple| !hidden.has_triple(terms, triple) && !is_avoided(triple));
        if *graph == GraphContext::None {
            excerpt.data.clear();
            excerpt.background.clear();
        }
        excerpt
    }

    fn length(&self, draft: &Draft, left_out: &[Part]) -> usize {
        self.write(draft, left_out).input.chars().count()
    }

    fn write(&self, draft: &Draft, left_out: &[Part]) -> Prompt {
        let mut cut = self.cut.clone();
        cut.extend(left_out.iter().map(Part::words));
        // One order, gravest first and then by the alphabet, since `stats --by cut` groups by this text.
        cut.sort_unstable_by_key(|&words| (words != "failures", words));
        cut.dedup();
        let Context { task, validator } = *self.context;
        let wording =
            Wording { task, terms: validator.view.terms, has_graph: self.options.graph != GraphContext::None };
        wording.prompt(&self.shown(draft), self.report.clone(), cut.join("; "))
    }
}
