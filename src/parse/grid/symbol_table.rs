//! Gives every symbol a one-byte code, and holds the roles that the options state.
//!
//! An ASCII character is its own code, and so is a number from 0 to 9 in any spelling. Any other
//! symbol gets a code above 127 when it first occurs. When those run out, further symbols share
//! one code for each role, so a grid may have any number of them.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::maze::Weight;
use crate::parse::number_range::NumberRange;
use crate::parse::{ErrorKind, Options, Role, normalize_text};

/// An empty field in a grid whose floor is not blank.
pub(crate) const EMPTY_FIELD: u8 = 0x80;
pub(crate) const MINUS_ONE: u8 = 0x81;
pub(super) const OTHER_WALL: u8 = 0x82;
pub(super) const OTHER_OPEN: u8 = 0x83;
/// Any positive number that is its own weight.
pub(super) const NUMERIC_WEIGHT: u8 = 0x84;
/// The names of the codes above. No field has a line break, so none has the last three.
const RESERVED_NAMES: [&str; 5] = ["", "-1", "\nother walls", "\nother open cells", "\nweights"];

const MAX_SYMBOL_LENGTH: usize = 256;
const MAX_CACHED_SPELLINGS: usize = 1 << 16;

/// One symbol or range in the options.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// As the options spell it.
    pub(crate) text: String,
    pub(crate) role: Role,
    pub(super) weight: Option<Weight>,
    pub(super) selector: Selector,
    /// Whether it matched a symbol that has no code of its own.
    has_shared_match: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Selector {
    Code(u8),
    Range(NumberRange),
}

#[derive(Clone, Debug)]
pub(crate) struct SymbolTable {
    /// The canonical names of the codes above 127.
    names: Vec<Cow<'static, str>>,
    /// The code of each field of several bytes that has occurred.
    spellings: HashMap<Box<str>, u8>,
    /// The three-byte characters that have occurred, with their codes.
    pub(super) glyphs: Vec<([u8; 3], u8)>,
    pub(super) rules: Vec<Rule>,
    /// The role of all other symbols but markers, if the options name only walls or only floors.
    pub(crate) fallback_role: Option<Role>,
    /// Whether the options or the format name walls or floors, so that neither is inferred.
    pub(crate) states_legend: bool,
    /// The roles that the format gives symbols that no rule names.
    assumed_roles: &'static [(&'static [u8], Role)],
    pub(crate) has_numeric_weights: bool,
    is_case_sensitive: bool,
}

impl SymbolTable {
    /// # Errors
    ///
    /// Fails if `options` name a symbol both as a wall and as anything else.
    pub(crate) fn new(options: &Options) -> Result<Self, ErrorKind> {
        let mut table = Self {
            names: RESERVED_NAMES.map(Cow::from).into(),
            spellings: HashMap::new(),
            glyphs: Vec::new(),
            rules: Vec::new(),
            fallback_role: match (options.walls.is_empty(), options.opens.is_empty()) {
                (false, true) => Some(Role::Open),
                (true, false) => Some(Role::Wall),
                _ => None,
            },
            states_legend: !options.walls.is_empty() || !options.opens.is_empty(),
            assumed_roles: &[],
            has_numeric_weights: options.numeric_weights,
            is_case_sensitive: !options.symbol_weights.is_empty(),
        };
        for (endpoints, role) in [(&options.starts, Role::Start), (&options.goals, Role::Goal)] {
            for symbol in endpoints.iter().filter_map(|endpoint| endpoint.symbol()) {
                table.add_rule(symbol, role, None)?;
            }
        }
        for (symbol, weight) in &options.symbol_weights {
            table.add_rule(symbol, Role::Open, Some(*weight))?;
        }
        for symbol in options.item.iter().chain(&options.opens) {
            table.add_rule(symbol, Role::Open, None)?;
        }
        for symbol in &options.walls {
            table.add_rule(symbol, Role::Wall, None)?;
        }
        Ok(table)
    }

    fn add_rule(
        &mut self,
        text: &str,
        role: Role,
        weight: Option<Weight>,
    ) -> Result<(), ErrorKind> {
        let selector = match NumberRange::parse(text).filter(|range| range.min < range.max) {
            Some(range) => Selector::Range(range),
            None => Selector::Code(self.intern_option(text)?),
        };
        let overlaps = |other: &Rule| match (other.selector, selector) {
            (Selector::Range(first), Selector::Range(second)) => first.overlaps(second),
            (first, second) => first == second,
        };
        let conflicts = |other: &Rule| {
            (other.role == Role::Wall) != (role == Role::Wall)
                || other.weight.zip(weight).is_some_and(|(first, second)| first != second)
        };
        if self.rules.iter().any(|other| overlaps(other) && conflicts(other)) {
            return Err(ErrorKind::ConflictingRoles(text.into()));
        }
        // A rule that found no free code would match other symbols too.
        if matches!(selector, Selector::Code(OTHER_WALL | OTHER_OPEN)) {
            return Err(ErrorKind::TooManySymbols(text.into()));
        }
        self.rules.push(Rule {
            text: text.into(),
            role,
            weight,
            selector,
            has_shared_match: false,
        });
        Ok(())
    }

    /// Gives the symbols of a format their `roles`. The options then change only the symbols that
    /// they name, unless they list the floors, beginning with the format's first.
    pub(crate) fn assume_roles(&mut self, roles: &'static [(&'static [u8], Role)]) {
        let lists_floors = self.fallback_role == Some(Role::Wall) && self.is_named(roles[0].0[0]);
        if !lists_floors {
            (self.assumed_roles, self.fallback_role, self.states_legend) = (roles, None, true);
        }
    }

    /// Returns true if the format defines every symbol, and so has no markers.
    pub(crate) fn has_assumed_roles(&self) -> bool {
        !self.assumed_roles.is_empty()
    }

    /// Returns the code of a symbol as an option spells it.
    pub(crate) fn intern_option(&mut self, symbol: &str) -> Result<u8, ErrorKind> {
        if symbol.is_empty() { Ok(b' ') } else { self.intern(&normalize_text(symbol.as_bytes())) }
    }

    /// Returns the code of one field or character.
    #[inline(always)]
    pub(crate) fn intern(&mut self, field: &str) -> Result<u8, ErrorKind> {
        match *field.as_bytes() {
            [code] | [b'"', code, b'"'] | [b'\'', code, b'\''] => Ok(code),
            [digit @ b'0'..=b'9', b'.', b'0'] | [digit @ b'0'..=b'9', b'.'] => Ok(digit),
            _ => match self.spellings.get(field) {
                Some(&code) => Ok(code),
                None => self.intern_new_spelling(field),
            },
        }
    }

    #[cold]
    fn intern_new_spelling(&mut self, field: &str) -> Result<u8, ErrorKind> {
        if field.len() > MAX_SYMBOL_LENGTH {
            return Err(ErrorKind::SymbolTooLong { length: field.len(), limit: MAX_SYMBOL_LENGTH });
        }
        let name = canonicalize(field);
        let code = match self.find_code(&name) {
            Some(code) => code,
            None => self.add_name(name.into_owned())?,
        };
        if let (Ok(bytes), 1) = (field.as_bytes().try_into(), field.chars().count()) {
            self.glyphs.push((bytes, code));
        }
        if self.spellings.len() < MAX_CACHED_SPELLINGS {
            self.spellings.insert(field.into(), code);
        }
        Ok(code)
    }

    fn add_name(&mut self, name: String) -> Result<u8, ErrorKind> {
        if matches!(&*name, "..." | ".." | "…") {
            return Err(ErrorKind::ElidedArray);
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(ErrorKind::InvalidUtf8);
        }
        if let Ok(code) = u8::try_from(usize::from(EMPTY_FIELD) + self.names.len()) {
            self.names.push(name.into());
            return Ok(code);
        }
        let number = parse_number(&name);
        let rule = self.rules.iter_mut().find(|rule| rule.contains(number));
        let role = rule.map(|rule| {
            rule.has_shared_match = true;
            rule.weight.is_none().then_some(rule.role)
        });
        match role.unwrap_or(self.fallback_role) {
            Some(Role::Wall) => Ok(OTHER_WALL),
            Some(_) => Ok(OTHER_OPEN),
            None => Err(ErrorKind::TooManySymbols(name)),
        }
    }

    /// Returns the code of a canonical `name`, if it has one.
    pub(crate) fn find_code(&self, name: &str) -> Option<u8> {
        if let [code] = name.as_bytes() {
            return Some(*code);
        }
        let matches = |other: &Cow<'_, str>| {
            other == name || !self.is_case_sensitive && other.eq_ignore_ascii_case(name)
        };
        self.names.iter().position(matches).map(|index| EMPTY_FIELD + index as u8)
    }

    pub(crate) fn get_name(&self, code: u8) -> String {
        match code.checked_sub(EMPTY_FIELD) {
            Some(index) => self.names[usize::from(index)].trim_start_matches('\n').into(),
            None => char::from(code).into(),
        }
    }

    /// Returns true if `code` stands for many symbols, so that no option can name it.
    pub(crate) fn is_shared(code: u8) -> bool {
        matches!(code, OTHER_WALL | OTHER_OPEN | NUMERIC_WEIGHT)
    }

    /// The rules that match `code`: those that name it, then ranges.
    pub(super) fn find_rules(&self, code: u8) -> impl Iterator<Item = &Rule> {
        let is_range = |rule: &&Rule| matches!(rule.selector, Selector::Range(_));
        let exact = self.rules.iter().filter(move |rule| rule.selector == Selector::Code(code));
        let ranges = self.rules.iter().filter(is_range);
        exact.chain(ranges.filter(move |rule| rule.contains(parse_number(&self.get_name(code)))))
    }

    /// Returns the role that the options state for `code`.
    pub(crate) fn get_specified_role(&self, code: u8) -> Option<Role> {
        match code {
            OTHER_WALL => Some(Role::Wall),
            OTHER_OPEN | NUMERIC_WEIGHT => Some(Role::Open),
            _ => {
                let is_weight = self.has_numeric_weights && matches!(code, b'1'..=b'9');
                let role = self.find_rules(code).next().map(|rule| rule.role);
                let assumed = self.assumed_roles.iter().find(|(codes, _)| codes.contains(&code));
                role.or(is_weight.then_some(Role::Open)).or(assumed.map(|&(_, role)| role))
            }
        }
    }

    /// Returns the role that the options state for a character, number or word.
    pub(crate) fn get_role_by_name(&self, name: &str) -> Option<Role> {
        if self.rules.is_empty() && !self.has_numeric_weights {
            return None;
        }
        let by_range = || {
            let number = parse_number(name);
            let role = self.rules.iter().find(|rule| rule.contains(number)).map(|rule| rule.role);
            role.or(number.filter(|_| self.has_numeric_weights).map(|_| Role::Open))
        };
        self.find_code(name).and_then(|code| self.get_specified_role(code)).or_else(by_range)
    }

    /// Returns true if a rule matches `code`, or it is a weight.
    pub(crate) fn is_named(&self, code: u8) -> bool {
        self.get_specified_role(code).is_some() && !matches!(code, OTHER_WALL | OTHER_OPEN)
    }

    pub(crate) fn is_specified(&self, symbol: char) -> bool {
        self.get_role_by_name(symbol.encode_utf8(&mut [0; 4])).is_some()
    }

    /// The rules for walls, floors and weights that match none of `codes`.
    pub(crate) fn find_unmatched_rules(&self, codes: &[u8]) -> impl Iterator<Item = &Rule> {
        let is_matched = move |rule: &Rule| {
            let matches = |&code: &u8| self.find_rules(code).any(|other| other.text == rule.text);
            rule.has_shared_match || codes.iter().any(matches)
        };
        self.rules.iter().filter(move |rule| !rule.role.is_marker() && !is_matched(rule))
    }
}

impl Rule {
    pub(crate) fn has_weight(&self) -> bool {
        self.weight.is_some()
    }

    /// Returns true if this rule is a range that contains `number`.
    pub(super) fn contains(&self, number: Option<f64>) -> bool {
        matches!((self.selector, number), (Selector::Range(range), Some(number)) if range.contains(number))
    }
}

/// Removes the quotes, brackets or `np.int64(…)` around `field`, and respells a number.
fn canonicalize(field: &str) -> Cow<'_, str> {
    let wrappers = [("\"", "\""), ("'", "'"), ("b'", "'"), ("[", "]"), ("np.", "_")];
    let unwrapped = wrappers
        .iter()
        .find_map(|(prefix, suffix)| field.strip_prefix(prefix)?.strip_suffix(suffix))
        .or_else(|| Some(field.strip_prefix("np.")?.strip_suffix(')')?.split_once('(')?.1))
        .filter(|_| field != "[]");
    match (unwrapped, parse_number(field)) {
        (Some(inner), _) if inner.len() == 1 => inner.into(),
        (Some(inner), _) => canonicalize(inner.trim()),
        // Adding zero turns -0 into 0.
        (None, Some(number)) => (number + 0.0).to_string().into(),
        (None, None) => field.into(),
    }
}

/// Parses `12`, `1.0e+00` or, from a European spreadsheet, `1,0`.
pub(crate) fn parse_number(field: &str) -> Option<f64> {
    if !field.ends_with(|last: char| last.is_ascii_digit() || last == '.') {
        return None;
    }
    field.parse().or_else(|_| field.replacen(',', ".", 1).parse()).ok()
}
