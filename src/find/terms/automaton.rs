//! Deterministic automata over characters, with complement and intersection.

use crate::support::{Map, Set, limits};
use regex_automata::{
    MatchKind,
    hybrid::{
        LazyStateID,
        dfa::{Cache, DFA},
    },
    nfa::thompson::{self, WhichCaptures},
    util::start,
};
use regex_syntax::hir::{Class, Hir, HirKind};
use std::{collections::VecDeque, hash::Hash};

/// ASCII, in the order in which characters are chosen for a text. The rest of it is left to [`rank`].
const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-./: ,#@!?()&%*;'_+=~$[]{}<>|^`\"\\";

/// Characters that come before the others beyond [`PLAIN`].
const PRESENTABLE: &str = "éüñÉλЖ中\n\t";

/// How late a character is chosen.
pub fn rank(c: char) -> usize {
    let listed = PLAIN.chars().chain(PRESENTABLE.chars()).position(|other| other == c);
    listed.unwrap_or(if c.is_control() { 0x20_0000 } else { 0x100 } + c as usize)
}

/// All characters, divided into classes that an automaton does not tell apart.
#[derive(Clone)]
struct Alphabet {
    /// Where each run of characters starts, and its class. The first starts at 0.
    runs: Vec<(char, usize)>,
    /// The first choice of each class. Classes are numbered in the order of these.
    letters: Vec<char>,
}

impl Alphabet {
    /// Characters are of one class if `key` is the same for them. It changes only at `starts`.
    fn new<K: Hash + Eq>(mut starts: Vec<char>, key: impl Fn(char) -> K) -> Self {
        starts.push('\0');
        starts.sort_unstable();
        starts.dedup();
        let (mut classes, mut letters) = (Map::default(), Vec::new());
        let visible = starts.iter().copied().filter(|c| !c.is_control());
        for c in PLAIN.chars().chain(PRESENTABLE.chars()).chain(visible).chain(starts.iter().copied()) {
            classes.entry(key(c)).or_insert_with(|| {
                letters.push(c);
                letters.len() - 1
            });
        }
        let mut runs: Vec<_> = starts.into_iter().map(|start| (start, classes[&key(start)])).collect();
        runs.dedup_by_key(|run| run.1);
        Self { runs, letters }
    }

    fn of(hir: &Hir) -> Self {
        fn collect(hir: &Hir, sets: &mut Set<Vec<(char, char)>>) {
            match hir.kind() {
                HirKind::Literal(bytes) => sets.extend(String::from_utf8_lossy(&bytes.0).chars().map(|c| vec![(c, c)])),
                HirKind::Class(Class::Unicode(class)) => {
                    sets.insert(class.iter().map(|range| (range.start(), range.end())).collect());
                }
                _ => hir.kind().subs().iter().for_each(|sub| collect(sub, sets)),
            }
        }
        // Anchors look for line breaks.
        let mut sets = Set::from_iter([vec![('\n', '\n')]]);
        collect(hir, &mut sets);
        let ends = |&(first, last): &(char, char)| [Some(first), (last..=char::MAX).nth(1)];
        let starts = sets.iter().flatten().flat_map(ends).flatten().collect();
        let holds = |set: &[(char, char)], c| set.get(set.partition_point(|it| it.1 < c)).is_some_and(|it| it.0 <= c);
        Self::new(starts, |c| sets.iter().map(|set| holds(set, c)).collect::<Vec<_>>())
    }

    fn class(&self, c: char) -> usize {
        self.runs[self.runs.partition_point(|run| run.0 <= c) - 1].1
    }
}

pub type State = usize;

/// Each state has a move for each class. The first is the start.
#[derive(Clone)]
pub struct Automaton {
    alphabet: Alphabet,
    moves: Vec<u32>,
    /// For each state, the states that it leads to, each with the first choice of a character that does.
    exits: Vec<Vec<(char, State)>>,
    /// The fewest characters that lead from each state to acceptance, if any do.
    distances: Vec<Option<u32>>,
}

/// Where a search by `regex-automata` is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Search {
    Matched,
    At(LazyStateID),
}

impl Search {
    fn after(self, dfa: &DFA, cache: &mut Cache, c: char) -> Option<Self> {
        let Self::At(mut state) = self else { return Some(self) };
        for byte in c.encode_utf8(&mut [0; 4]).bytes() {
            state = dfa.next_state(cache, state, byte).ok()?;
            if state.is_match() {
                return Some(Self::Matched);
            }
        }
        Some(Self::At(state))
    }
}

impl Automaton {
    /// Accepts every text.
    pub fn all() -> Self {
        Self::new(Alphabet::new(Vec::new(), |_| ()), vec![0], &[true])
    }

    /// Accepts the texts in which an expression finds a match. `None` past the limit, or with a word boundary.
    pub fn searching(hir: &Hir) -> Option<Self> {
        let bytes = limits::REGEX_COMPILED_BYTES;
        let config = thompson::Config::new().which_captures(WhichCaptures::None).nfa_size_limit(Some(bytes));
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(hir).ok()?;
        // A cache that was cleared would give the ids of its states to others.
        let config = DFA::config().match_kind(MatchKind::All).cache_capacity(bytes).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let (mut cache, alphabet) = (dfa.create_cache(), Alphabet::of(hir));
        let start = Search::At(dfa.start_state(&mut cache, &start::Config::new()).ok()?);
        let (states, moves) =
            explore(start, &alphabet, |search, class| search.after(&dfa, &mut cache, alphabet.letters[class]))?;
        let accepts = states.into_iter().map(|search| match search {
            Search::Matched => Some(true),
            Search::At(state) => dfa.next_eoi_state(&mut cache, state).ok().map(|end| end.is_match()),
        });
        let accepts: Vec<bool> = accepts.collect::<Option<_>>()?;
        Some(Self::new(alphabet, moves, &accepts))
    }

    fn new(alphabet: Alphabet, moves: Vec<u32>, accepts: &[bool]) -> Self {
        let (mut sources, mut exits) = (vec![Vec::new(); accepts.len()], vec![Vec::new(); accepts.len()]);
        for (state, row) in moves.chunks(alphabet.letters.len()).enumerate() {
            for (&next, &letter) in row.iter().zip(&alphabet.letters) {
                if sources[next as usize].last() != Some(&state) {
                    sources[next as usize].push(state);
                    exits[state].push((letter, next as State));
                }
            }
        }
        let mut distances: Vec<_> = accepts.iter().map(|accepts| accepts.then_some(0)).collect();
        let mut queue: VecDeque<State> = (0..accepts.len()).filter(|&state| accepts[state]).collect();
        while let Some(state) = queue.pop_front() {
            for &source in &sources[state] {
                if distances[source].is_none() {
                    distances[source] = distances[state].map(|distance| distance + 1);
                    queue.push_back(source);
                }
            }
        }
        Self { alphabet, moves, exits, distances }
    }

    pub fn complement(&self) -> Self {
        let accepts: Vec<bool> = (0..self.distances.len()).map(|state| !self.accepts(state)).collect();
        Self::new(self.alphabet.clone(), self.moves.clone(), &accepts)
    }

    /// `None` past the limit.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let starts = self.alphabet.runs.iter().chain(&other.alphabet.runs).map(|run| run.0).collect();
        let alphabet = Alphabet::new(starts, |c| (self.alphabet.class(c), other.alphabet.class(c)));
        let classes = |own: &Self| alphabet.letters.iter().map(|&c| own.alphabet.class(c)).collect::<Vec<_>>();
        let (own_classes, other_classes) = (classes(self), classes(other));
        // All pairs from which one side can no longer accept are one state.
        let alive =
            |a: State, b: State| (self.distances[a].is_some() && other.distances[b].is_some()).then_some((a, b));
        let (states, moves) = explore(alive(0, 0), &alphabet, |pair, class| {
            let Some((a, b)) = pair else { return Some(None) };
            Some(alive(self.after_class(a, own_classes[class]), other.after_class(b, other_classes[class])))
        })?;
        let accepts = |pair: Option<(State, State)>| pair.is_some_and(|(a, b)| self.accepts(a) && other.accepts(b));
        Some(Self::new(alphabet, moves, &states.into_iter().map(accepts).collect::<Vec<_>>()))
    }

    pub fn accepts(&self, state: State) -> bool {
        self.distances[state] == Some(0)
    }

    pub fn distance(&self, state: State) -> Option<u64> {
        self.distances[state].map(u64::from)
    }

    pub fn after(&self, state: State, c: char) -> State {
        self.after_class(state, self.alphabet.class(c))
    }

    fn after_class(&self, state: State, class: usize) -> State {
        self.moves[state * self.alphabet.letters.len() + class] as State
    }

    /// Each state that one character leads to, with the first choice of such a character.
    pub fn moves(&self, state: State) -> impl Iterator<Item = (char, State)> {
        self.exits[state].iter().copied()
    }

    /// Every character that leads to a state that is wanted, the plain ones first.
    pub fn characters(&self, state: State, is_wanted: impl Fn(State) -> bool + Clone) -> impl Iterator<Item = char> {
        let leads = move |c: char| is_wanted(self.after(state, c));
        let (runs, also_leads) = (&self.alphabet.runs, leads.clone());
        let listed = || PLAIN.chars().chain(PRESENTABLE.chars());
        let others = (0..runs.len()).filter(move |&at| also_leads(runs[at].0)).flat_map(move |at| {
            (runs[at].0..=char::MAX).take_while(move |&c| runs.get(at + 1).is_none_or(|next| c < next.0))
        });
        listed().filter(move |&c| leads(c)).chain(others.filter(move |&c| !listed().any(|other| other == c)))
    }
}

/// The states that can be reached, and the table of their moves. `None` past the limit, or if `after` gives up.
fn explore<S: Copy + Hash + Eq>(
    start: S,
    alphabet: &Alphabet,
    mut after: impl FnMut(S, usize) -> Option<S>,
) -> Option<(Vec<S>, Vec<u32>)> {
    let (mut states, mut moves) = (vec![start], Vec::new());
    let mut numbers = Map::from_iter([(start, 0)]);
    while let Some(&state) = states.get(moves.len() / alphabet.letters.len()) {
        // Most classes lead where the one before does, which saves a lookup.
        let mut last = (start, 0);
        for class in 0..alphabet.letters.len() {
            let next = after(state, class)?;
            if next != last.0 {
                let number = numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() as u32 - 1
                });
                last = (next, *number);
            }
            moves.push(last.1);
        }
        if states.len() > limits::AUTOMATON_STATES {
            return None;
        }
    }
    Some((states, moves))
}
