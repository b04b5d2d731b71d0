//! Finds positions under names such as `x_est` and `ballX`, which only make sense in pairs.

use super::columns::{Field, Title};

/// Words that make a pair of columns something other than a position.
const NOT_POSITIONS: &str = "v vel velocity speed a acc accel acceleration d delta dir direction \
                             rot rotation angle look aim size scale err error std";

/// A title that is an axis with further words before or after it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Axis {
    pub(super) field: Field,
    /// The other words, which the x and the y of one position share.
    rest: Vec<String>,
}

impl Axis {
    pub(super) fn in_name(name: &str) -> Option<Self> {
        let mut rest = words(name);
        let axis = |word: &String| {
            [Field::X, Field::Y, Field::Z].into_iter().find(|field| field.key() == word)
        };
        let (at, field) = match (axis(rest.first()?), axis(rest.last()?)) {
            (_, Some(field)) => (rest.len() - 1, field),
            (first, None) => (0, first?),
        };
        rest.remove(at);
        Some(Self { field, rest })
    }

    fn may_be_position(&self) -> bool {
        !self.rest.iter().any(|word| NOT_POSITIONS.split(' ').any(|other| other == word))
    }
}

/// Splits at punctuation, around digits, and where a capital starts a word.
fn words(name: &str) -> Vec<String> {
    let chars: Vec<_> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |before| chars[before]);
        let is_before_lowercase = chars.get(at + 1).is_some_and(|next| next.is_lowercase());
        let is_capital = c.is_uppercase() && (before.is_lowercase() || is_before_lowercase);
        if is_capital || c.is_numeric() != before.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether two titles are axes of one position.
pub(super) fn belong_together(a: &Title, b: &Title) -> bool {
    let both = a.axis.as_ref().zip(b.axis.as_ref());
    both.is_some_and(|(a, b)| a.rest == b.rest && a.may_be_position())
}

/// The first two pairs of an x and a y column, if the table has that many.
pub(super) fn two_positions(titles: &[Title]) -> Option<[&Title; 4]> {
    let in_order = |field| titles.iter().filter(move |title| title.is_on_axis(field));
    // Beside another pair, `a` is more likely a player than an acceleration.
    let is_of_a = |title: &Title| title.axis.as_ref().is_some_and(|axis| axis.rest == ["a"]);
    let is_pair = |(x, y): &(&Title, &Title)| belong_together(x, y) || (is_of_a(x) && is_of_a(y));
    let mut pairs = in_order(Field::X).zip(in_order(Field::Y)).filter(is_pair);
    let (first, second) = pairs.next().zip(pairs.next())?;
    Some([first.0, first.1, second.0, second.1])
}
