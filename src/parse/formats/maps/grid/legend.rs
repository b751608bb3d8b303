//! Turns `--wall`, `--open`, `--weight` and a format's conventions into rules for numbers.

use crate::maze::Weight;
use crate::parse::Options;
use crate::parse::formats::maps::MapError;
use crate::parse::number_range::NumberRange;

/// Every number but NaN.
pub(super) const ALL_NUMBERS: NumberRange =
    NumberRange { min: f64::NEG_INFINITY, max: f64::INFINITY };

/// What a cell with some value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Wall,
    /// It costs 1, or its own value with `--weights`.
    Open,
    /// It is open, at this cost.
    Weighted(Weight),
    /// It is open, and costs 1 even with `--weights`.
    Marker,
}

/// What a format's values mean where no flag says otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conventions<'a> {
    pub(crate) roles: &'a [(f64, Role)],
    /// Whether `roles` hold even though `--wall` or `--open` alone would reverse them.
    pub(crate) has_fixed_roles: bool,
    /// The role of every other value. `None` makes such a value an error.
    pub(crate) fallback: Option<Role>,
    /// Names that flags may use in place of numbers.
    pub(crate) value_names: &'a [(&'a str, f64)],
}

impl Conventions<'_> {
    /// The values that `symbol` stands for.
    pub(crate) fn parse_symbol(&self, symbol: &str) -> Option<NumberRange> {
        let named = self.value_names.iter().find(|(name, _)| *name == symbol);
        named
            .map(|&(_, value)| NumberRange::from_number(value))
            .or_else(|| NumberRange::parse(symbol))
    }
}

#[derive(Debug)]
pub(super) struct Rule {
    pub(super) range: NumberRange,
    pub(super) role: Role,
    pub(super) source: RuleSource,
}

#[derive(Debug, PartialEq)]
pub(super) enum RuleSource {
    /// The flag and its value, as in `--wall 5-8`.
    Flag {
        text: String,
        is_number: bool,
    },
    Convention,
    /// The rule for all other values.
    Fallback,
}

/// The first of `rules` that matches a value gives its role.
#[derive(Debug)]
pub(super) struct Legend {
    pub(super) rules: Vec<Rule>,
    pub(super) is_nan_wall: bool,
}

impl Legend {
    /// `markers` are the values of endpoints and items, which are open unless they have a weight.
    pub(super) fn new(
        conventions: &Conventions<'_>,
        markers: &[NumberRange],
        options: &Options,
    ) -> Result<Self, MapError> {
        let is_nan = |symbol: &&String| symbol.eq_ignore_ascii_case("nan");
        let parse_flag = |flag: &'static str, symbol: &str, role: Role| {
            let range = conventions.parse_symbol(symbol).ok_or_else(|| {
                let names = conventions.value_names.iter().map(|&(name, _)| name.into()).collect();
                MapError::InvalidSymbol { flag, symbol: symbol.into(), names }
            })?;
            Ok::<_, MapError>(Rule {
                range,
                role,
                source: RuleSource::Flag {
                    text: format!("{flag} {symbol}"),
                    is_number: NumberRange::parse(symbol).is_some(),
                },
            })
        };

        let mut rules = Vec::new();
        for (symbol, weight) in &options.symbol_weights {
            rules.push(parse_flag("--weight", symbol, Role::Weighted(*weight))?);
        }
        let source = || RuleSource::Convention;
        rules.extend(markers.iter().map(|&range| Rule {
            range,
            role: Role::Marker,
            source: source(),
        }));
        for symbol in options.walls.iter().filter(|symbol| !is_nan(symbol)) {
            rules.push(parse_flag("--wall", symbol, Role::Wall)?);
        }
        for symbol in &options.opens {
            rules.push(parse_flag("--open", symbol, Role::Open)?);
        }
        check_overlaps(&rules)?;

        // One of the two flags alone gives every other value the opposite role.
        let implied_role = match (options.walls.is_empty(), options.opens.is_empty()) {
            (true, false) => Some(Role::Wall),
            (false, true) => Some(Role::Open),
            _ => None,
        };
        for &(value, role) in conventions.roles {
            let is_implied = implied_role.is_none_or(|implied| implied == role);
            if conventions.has_fixed_roles || is_implied && !options.numeric_weights {
                rules.push(Rule { range: NumberRange::from_number(value), role, source: source() });
            }
        }
        // Most rows hold no marker, so one that needs no precedence is tried last, and usually not at all.
        let ranges: Vec<NumberRange> = rules.iter().map(|rule| rule.range).collect();
        let is_disjoint =
            |rule: &Rule| ranges.iter().filter(|range| range.overlaps(rule.range)).count() == 1;
        rules.sort_by_key(|rule| rule.role == Role::Marker && is_disjoint(rule));
        let fallback = match implied_role {
            Some(role) => Some(role),
            None if !options.walls.is_empty() => None,
            None if options.numeric_weights => Some(Role::Open),
            None => conventions.fallback,
        };
        rules.extend(fallback.map(|role| Rule {
            range: ALL_NUMBERS,
            role,
            source: RuleSource::Fallback,
        }));
        let is_nan_wall =
            fallback == Some(Role::Wall) || options.walls.iter().any(|symbol| is_nan(&symbol));
        Ok(Self { rules, is_nan_wall })
    }
}

/// Rejects two flags that give one value different roles. An open value may also have a weight.
fn check_overlaps(rules: &[Rule]) -> Result<(), MapError> {
    for (index, rule) in rules.iter().enumerate() {
        for later in &rules[index + 1..] {
            let is_compatible = rule.role == later.role
                || matches!((rule.role, later.role), (Role::Weighted(_), Role::Open));
            if let (RuleSource::Flag { text: first, .. }, RuleSource::Flag { text: second, .. }) =
                (&rule.source, &later.source)
                && rule.range.overlaps(later.range)
                && !is_compatible
            {
                return Err(MapError::OverlappingFlags {
                    first: first.clone(),
                    second: second.clone(),
                });
            }
        }
    }
    Ok(())
}
