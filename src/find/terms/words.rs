//! What a person would write for a property, going by its name.

use crate::support::hash;

const ADJECTIVES: [&str; 16] = [
    "annual", "coastal", "northern", "urban", "regional", "historic", "public", "rural", "central", "seasonal",
    "western", "alpine", "eastern", "local", "national", "southern",
];
const GIVEN_NAMES: [&str; 8] = ["Ana", "Ben", "Chen", "Dara", "Emil", "Farah", "Ines", "Kofi"];
const FAMILY_NAMES: [&str; 8] = ["Alvarez", "Berg", "Costa", "Dubois", "Haddad", "Novak", "Okafor", "Tanaka"];
const CITIES: [&str; 6] = ["Utrecht", "Lyon", "Porto", "Graz", "Turku", "Leeds"];

/// Languages, each with its word for "example".
const LANGUAGES: &str = "en:Example de:Beispiel fr:Exemple es:Ejemplo it:Esempio nl:Voorbeeld pt:Exemplo sv:Exempel \
    pl:Przykład fi:Esimerkki da:Eksempel cs:Příklad el:Παράδειγμα hu:Példa ro:Exemplu bg:Пример hr:Primjer et:Näide \
    ga:Sampla lt:Pavyzdys lv:Piemērs mt:Eżempju sk:Príklad sl:Primer no:Eksempel nb:Eksempel nn:Døme is:Dæmi \
    ca:Exemple cy:Enghraifft tr:Örnek ru:Пример uk:Приклад ja:例 zh:示例 ko:예시 id:Contoh sw:Mfano";
const REGIONS: [&str; 8] = ["gb", "us", "ca", "ch", "be", "ie", "au", "nz"];

/// Choices that are the same each time. The first differs between serials that follow each other.
#[derive(Clone)]
pub(super) struct Dice {
    seed: u64,
    serial: u64,
    rolls: u64,
}

impl Dice {
    pub fn new(seed: u64, serial: u64) -> Self {
        Self { seed, serial, rolls: 0 }
    }

    pub fn roll(&mut self, sides: usize) -> usize {
        let number = match self.rolls {
            0 => (self.seed >> 32).wrapping_add(self.serial),
            rolls => hash::words(&[self.seed, self.serial, rolls]),
        };
        self.rolls += 1;
        (number % sides.max(1) as u64) as usize
    }
}

fn languages() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    LANGUAGES.split(' ').filter_map(|entry| entry.split_once(':'))
}

pub(super) fn language(serial: u64) -> &'static str {
    languages().nth((serial % languages().count() as u64) as usize).unwrap_or_default().0
}

/// A word of a language, or else a name that is the same in many.
pub(super) fn example_in(language: &str) -> &'static str {
    languages().find(|entry| entry.0 == language).map_or("Atlas", |entry| entry.1)
}

/// Language tags without end, the commonest first. With a stem, they are that and its extensions.
pub(super) fn tags(stem: Option<String>) -> impl Iterator<Item = String> {
    let mut common: Vec<String> = languages().map(|entry| entry.0.to_owned()).collect();
    if let Some(stem) = &stem {
        let regions = REGIONS.iter().filter(|_| !stem.contains('-'));
        common = [stem.clone()].into_iter().chain(regions.map(|region| format!("{stem}-{region}"))).collect();
    }
    // `x` starts a subtag for private use, and `mis` is for languages that have no code.
    let stem = stem.unwrap_or_else(|| "mis".to_owned());
    common.into_iter().chain((1..).map(move |serial| format!("{stem}-x-{serial}")))
}

/// Forms that patterns often ask for.
pub(super) fn forms(serial: u64) -> Vec<String> {
    let one_of = |forms: &[&str]| forms[(serial % forms.len() as u64) as usize].to_owned();
    let (number, date) = (serial % 1_000, format!("2021-03-{:02}", 1 + serial % 28));
    let time = format!("{:02}:30", 8 + serial % 10);
    vec![
        format!("1.4.{number}"),
        format!("1.{number}"),
        one_of(&["text/csv", "application/json", "image/png"]),
        language(serial).to_owned(),
        one_of(&["NL", "FR", "PT", "FI"]),
        one_of(&["EUR", "USD", "CHF", "SEK"]),
        date.clone(),
        format!("{date}T09:30:00Z"),
        mailbox(serial),
        format!("mailto:{}", mailbox(serial)),
        format!("https://example.org/page-{}", number + 1),
        telephone(serial),
        format!("2021-{:02}", 1 + serial % 12),
        time.clone(),
        format!("{time}:00"),
    ]
}

/// The words of an IRI's local name, in lower case. Of `Class.property`, only the property's.
pub fn of_iri(iri: &str) -> String {
    let name = iri.trim_end_matches(['/', '#']).rsplit(['/', '#', ':']).next().unwrap_or_default();
    let name = name.rsplit('.').find(|part| part.len() > 1 && part.contains(char::is_alphabetic)).unwrap_or(name);
    let letters: Vec<char> = name.chars().take(80).collect();
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|it| it.is_lowercase());
        if letter.is_uppercase() && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1))) || !letter.is_alphanumeric()
        {
            text.push(' ');
        }
        text.extend(letter.to_lowercase().filter(|it| it.is_alphanumeric()));
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    words.strip_prefix(&["has"]).filter(|rest| !rest.is_empty()).unwrap_or(&words).join(" ")
}

/// What a shape with this name is about.
pub fn without_shape(name: &str) -> String {
    name.split(' ').filter(|word| !matches!(*word, "shape" | "shapes")).collect::<Vec<_>>().join(" ")
}

/// Words as part of an IRI or of a blank node's label.
pub fn slug(words: &str) -> String {
    let plain: String = words.chars().filter(|it| it.is_ascii_alphanumeric() || *it == ' ').collect();
    Some(plain.split_whitespace().collect::<Vec<_>>().join("-")).filter(|it| !it.is_empty()).unwrap_or("item".into())
}

fn mentions(name: &str, words: &str) -> bool {
    name.split(' ').any(|word| words.split(' ').any(|other| word == other))
}

/// Whether the values of a property with this name are IRIs, as a rule.
pub fn is_link(property: &str) -> bool {
    mentions(property, "url uri iri page homepage link mbox license licence")
}

/// The IRI of a mailbox or a telephone, if that is what the noun means. RFC 2606 and the NANP keep these for examples.
pub fn address(noun: &str, serial: u64) -> Option<String> {
    match noun {
        _ if mentions(noun, "email mail mbox") => Some(format!("mailto:{}", mailbox(serial))),
        _ if mentions(noun, "phone telephone fax") => Some(format!("tel:{}", telephone(serial))),
        _ => None,
    }
}

fn mailbox(serial: u64) -> String {
    let (given, family, round) = (serial as usize % 8, serial as usize / 8 % 8, serial / 64);
    let host = if round == 0 { String::new() } else { format!("office-{round}.") };
    format!("{}.{}@{host}example.org", GIVEN_NAMES[given], FAMILY_NAMES[(family + given) % 8]).to_lowercase()
}

fn telephone(serial: u64) -> String {
    format!("+1-{}-555-01{:02}", 202 + serial / 100, serial % 100)
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn pick(dice: &mut Dice, words: &[&'static str]) -> &'static str {
    words[dice.roll(words.len())]
}

/// Text for a property of the `serial`th node called `subject`.
pub(super) fn text(dice: &mut Dice, subject: &str, property: &str, serial: u64) -> String {
    let adjective = pick(&mut dice.clone(), &ADJECTIVES);
    let is = |words: &str| mentions(property, words);
    let is_person = mentions(subject, "person author creator user employee customer student contact individual kind");
    match property {
        _ if is("email mail mbox") => mailbox(serial),
        _ if is("phone telephone fax") => telephone(serial),
        _ if is_link(property) => format!("https://example.org/{adjective}-{}", slug(subject)),
        _ if is("description comment note notes summary abstract definition statement") => {
            format!("Notes on the {adjective} {subject}.")
        }
        _ if is("given first") && is("name") => pick(dice, &GIVEN_NAMES).to_owned(),
        _ if is("family last") && is("name") || is("surname") => pick(dice, &FAMILY_NAMES).to_owned(),
        _ if is("name fn author") && (is_person || is("author")) => {
            format!("{} {}", pick(dice, &GIVEN_NAMES), pick(dice, &FAMILY_NAMES))
        }
        _ if is("name") && mentions(subject, "organization organisation agent publisher company") => {
            format!("{} Institute", capitalised(adjective))
        }
        _ if is("version") => format!("{}.{}.{}", 1 + dice.roll(4), dice.roll(10), dice.roll(10)),
        _ if is("language lang locale") => language(serial).to_owned(),
        _ if is("mime media") || is("content") && is("type") => {
            pick(dice, &["text/csv", "application/json", "image/png"]).to_owned()
        }
        _ if is("country") => pick(dice, &["Portugal", "Finland", "Austria"]).to_owned(),
        _ if is("city locality town") => pick(dice, &CITIES).to_owned(),
        _ if is("street address") => format!("{} Station Road", 1 + dice.roll(99)),
        _ if is("postal zip postcode") => format!("{}", 10_000 + dice.roll(80_000)),
        _ if is("id identifier code key rid notation serial number") => {
            let stem: String = slug(subject).to_uppercase().split('-').flat_map(|word| word.chars().take(3)).collect();
            format!("{stem}-{}-{:03}", 2015 + dice.roll(10), serial.wrapping_add(1))
        }
        _ if is("year") => year(dice, property).to_string(),
        _ if is("keyword keywords tag") => adjective.to_owned(),
        _ if is("name title label") => capitalised(&format!("{adjective} {subject}")),
        _ => format!("{adjective} {property}"),
    }
}

/// A whole number of a size that suits a property.
pub(super) fn number(dice: &mut Dice, property: &str) -> usize {
    let is = |words: &str| mentions(property, words);
    let (least, span) = match property {
        _ if is("year") => (1995, 30),
        _ if is("age") && !is("min minimum max maximum") => (18, 60),
        _ if is("bytes byte size") => (1_000, 90_000),
        _ if is("sequence order rank index position") => (1, 3),
        _ if is("min minimum low lower begin start") => (1, 20),
        _ if is("max maximum high upper end") => (60, 30),
        _ => (21, 39),
    };
    least + dice.roll(span)
}

/// A year for a date, such that things end after they begin.
pub(super) fn year(dice: &mut Dice, property: &str) -> usize {
    let is = |words: &str| mentions(property, words);
    let (least, span) = match property {
        _ if is("birth born") => (1950, 50),
        _ if is("end until modified updated expiry expires expiration death") => (2021, 4),
        _ => (2015, 6),
    };
    least + dice.roll(span)
}

/// Single words to spell a part of a pattern with.
pub(super) fn spellings(dice: &mut Dice, subject: &str, property: &str) -> Vec<String> {
    let words = [pick(dice, &ADJECTIVES), subject, property, "example"].into_iter().flat_map(|it| it.split(' '));
    words.flat_map(|word| [word.to_owned(), word.to_uppercase(), capitalised(word)]).collect()
}
