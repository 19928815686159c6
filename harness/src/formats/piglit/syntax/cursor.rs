//! Reads words and numbers from one line, as C's `sscanf` and `strtod` would.
//!
//! C stops reading a list at the first character that is no part of a number. So the last number
//! may have a suffix, as in `7u`, but any other that has one is no number here.

use half::f16;
use snout_compiler::reflection::Descriptor;

use super::ScriptError;
use crate::gl::slip::{Slip, Slips};
use crate::session::{Comparison, quoted};

/// The unread part of one line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    line: u32,
}

pub(super) type Parsed<T> = Result<T, ScriptError>;

/// The suffixes of GLSL's literals.
const SUFFIXES: [&str; 5] = ["u", "f", "l", "ul", "lf"];

fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

fn count_while(bytes: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| accept(byte)).count()
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, line: u32) -> Self {
        let mut cursor = Cursor { rest: text, line };
        cursor.advance(0);
        cursor
    }

    pub(super) fn line(&self) -> u32 {
        self.line
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest.trim_ascii_end()
    }

    /// Whether only blanks or a `#` comment remain.
    pub(super) fn at_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'#'))
    }

    /// Whether nothing remains but a `;` and a comment in any style.
    pub(super) fn is_done(&self) -> bool {
        let mut after = *self;
        after.eat_symbol(";");
        let rest = after.rest();
        after.at_end() || rest.starts_with("//") || (rest.starts_with("/*") && rest.ends_with("*/"))
    }

    /// Refuses text that nothing has read.
    pub(super) fn finish(&self) -> Parsed<()> {
        match self.is_done() {
            true => Ok(()),
            false => Err(self.expected("the end of the line")),
        }
    }

    /// Lists a slip of this line if it is tolerated, and makes an error of any other.
    pub(super) fn slip(&self, slips: &mut Slips<'a>, slip: Slip<'a>) -> Parsed<()> {
        let noted = slips.note(self.line, slip);
        noted.map_err(|slip| self.error(slip.to_string()))
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    /// Moves over `length` bytes and the blanks after them.
    fn advance(&mut self, length: usize) {
        let bytes = self.rest.as_bytes();
        let mut end = length;
        // Generated files align their numbers with long runs of spaces.
        while bytes[end..].starts_with(b"        ") {
            end += 8;
        }
        end += count_while(&bytes[end..], is_blank);
        self.rest = &self.rest[end..];
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ScriptError {
        ScriptError::new(self.line, message)
    }

    /// The error that `what` should have come next.
    pub(super) fn expected(&self, what: &str) -> ScriptError {
        match self.clone().word() {
            "" => self.error(format!("expected {what} before the end of the line")),
            word => self.error(format!("expected {what}, found {}", quoted(word))),
        }
    }

    /// The text up to the next blank; empty at the end of the line.
    pub(super) fn word(&mut self) -> &'a str {
        self.take(count_while(self.rest.as_bytes(), |byte| !is_blank(byte)))
    }

    /// Letters, digits and underscores, so that a `;` or `(` may follow at once.
    pub(super) fn identifier(&mut self) -> &'a str {
        let is_part = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        self.take(count_while(self.rest.as_bytes(), is_part))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest[..length];
        self.advance(length);
        taken
    }

    /// Moves over the words of `phrase` if they come next, however they are spaced.
    pub(super) fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let found = phrase.split(' ').all(|word| {
            // `clip plane0` and `compute1 1 1` are valid, `probe rgba` is not `probe rgb`.
            let continues = |c: char| c.is_ascii_alphabetic() || c == '_';
            let after = ahead.rest.strip_prefix(word);
            let matches = after.is_some_and(|after| !after.starts_with(continues));
            if matches {
                ahead.advance(word.len());
            }
            matches
        });
        if found {
            *self = ahead;
        }
        found
    }

    /// Moves over punctuation if it comes next.
    pub(super) fn eat_symbol(&mut self, symbol: &str) -> bool {
        let found = self.rest.starts_with(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    #[inline]
    pub(super) fn symbol(&mut self, symbol: &str) -> Parsed<()> {
        self.eat_symbol(symbol)
            .then_some(())
            .ok_or_else(|| self.expected(&format!("`{symbol}`")))
    }

    /// Looks the next identifier up in `table`.
    pub(super) fn one_of<T: Copy>(&mut self, what: &str, table: &[(&str, T)]) -> Parsed<T> {
        self.required(what, |cursor| {
            let name = cursor.identifier();
            table.iter().find(|entry| entry.0 == name).map(|e| e.1)
        })
    }

    pub(super) fn comparison(&mut self) -> Parsed<Comparison> {
        self.required("a comparison such as `>=`", |cursor| {
            let mut symbols = Comparison::SYMBOLS.into_iter();
            symbols.find_map(|(symbol, meaning)| cursor.eat_symbol(symbol).then_some(meaning))
        })
    }

    /// Turns a reader's `None` into an error that names `what`.
    pub(super) fn required<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Parsed<T> {
        let start = *self;
        read(self).ok_or_else(|| start.expected(what))
    }

    /// A decimal count, index or size.
    pub(super) fn unsigned(&mut self) -> Parsed<u32> {
        self.required("a whole number from 0 to 4294967295", Self::decimal)
    }

    /// Moves over a number of `length` bytes, unless more text clings to it.
    fn end_number(&mut self, length: usize) -> Option<()> {
        let clings = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
        let end = length + count_while(&self.rest.as_bytes()[length..], clings);
        let tail = &self.rest[length..end];
        self.advance(end);
        let is_suffix = || SUFFIXES.iter().any(|it| it.eq_ignore_ascii_case(tail));
        let is_zero_fraction = || tail.trim_end_matches('0') == ".";
        let is_last = || self.is_done() || self.peek() == Some(b')');
        (tail.is_empty() || ((is_suffix() || is_zero_fraction()) && is_last())).then_some(())
    }

    /// `SET:BINDING` or `SET:BINDING[ELEMENT]`, if the next word starts like one.
    pub(super) fn descriptor(&mut self) -> Parsed<Option<Descriptor>> {
        let digits = count_while(self.rest.as_bytes(), |byte| byte.is_ascii_digit());
        if digits == 0 || !self.rest[digits..].starts_with(':') {
            return Ok(None);
        }
        let start = *self;
        let is_part = |byte| !is_blank(byte) && !matches!(byte, b'(' | b'#');
        let text = self.take(count_while(self.rest.as_bytes(), is_part));
        let read = || {
            let (set, rest) = text.split_once(':')?;
            let subscripted = rest.strip_suffix(']').and_then(|rest| rest.split_once('['));
            let (binding, element) = subscripted.unwrap_or((rest, "0"));
            Some(Descriptor {
                set: set.parse().ok()?,
                binding: binding.parse().ok()?,
                element: element.parse().ok()?,
            })
        };
        let descriptor = read().ok_or_else(|| start.expected("`SET:BINDING`"))?;
        Ok(Some(descriptor))
    }

    /// The digits of one part of a version, which anything may follow.
    pub(super) fn digits(&mut self) -> Option<u8> {
        let length = count_while(self.rest.as_bytes(), |byte| byte.is_ascii_digit());
        self.take(length).parse().ok()
    }

    /// A decimal integer that fits `T`.
    pub(super) fn decimal<T: TryFrom<i128>>(&mut self) -> Option<T> {
        let bytes = self.rest.as_bytes();
        let sign = usize::from(matches!(self.peek()?, b'+' | b'-'));
        let length = sign + count_while(&bytes[sign..], |byte| byte.is_ascii_digit());
        let value = self.rest[..length].parse::<i128>().ok()?.try_into().ok()?;
        self.end_number(length)?;
        Some(value)
    }

    /// An integer in C's notation (decimal, `0x` hex or `0` octal), as its 64 bits.
    pub(super) fn c_integer(&mut self) -> Option<u64> {
        let bytes = self.rest.as_bytes();
        let sign = usize::from(matches!(self.peek()?, b'+' | b'-'));
        let (radix, start) = match &bytes[sign..] {
            [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => (16, sign + 2),
            [b'0', ..] => (8, sign),
            [b'1'..=b'9', ..] => (10, sign),
            _ => return None,
        };
        let mut value = 0u64;
        let mut end = start;
        while let Some(digit) = bytes.get(end).map(|&byte| DIGITS[usize::from(byte)])
            && digit < radix
        {
            value = value.checked_mul(radix.into())?.checked_add(digit.into())?;
            end += 1;
        }
        self.end_number(end)?;
        Some(match bytes[0] {
            b'-' => value.wrapping_neg(),
            _ => value,
        })
    }

    /// An integer in C's notation that fits 32 bits, with a sign or without.
    pub(super) fn c_word(&mut self) -> Option<u32> {
        as_word(self.c_integer()?)
    }

    pub(super) fn at_hex(&self) -> bool {
        self.rest.starts_with("0x")
    }

    /// A half. In hexadecimal it is a bit pattern.
    pub(super) fn half(&mut self) -> Option<f16> {
        match self.at_hex() {
            true => u16::try_from(self.c_integer()?).ok().map(f16::from_bits),
            false => self.c_float().map(f16::from_f32),
        }
    }

    /// A float of a plain list, where `0x…` is the bit pattern.
    pub(super) fn float(&mut self) -> Option<f32> {
        if self.at_hex() {
            self.c_word().map(f32::from_bits)
        } else {
            self.c_float()
        }
    }

    /// A double of a plain list, where `0x…` is the bit pattern.
    pub(super) fn double(&mut self) -> Option<f64> {
        if self.at_hex() {
            self.c_integer().map(f64::from_bits)
        } else {
            self.c_double()
        }
    }

    /// A float in C's notation, where `0x…` is a hexadecimal fraction.
    pub(super) fn c_float(&mut self) -> Option<f32> {
        self.c_double().map(|value| value as f32)
    }

    /// A double in C's notation, where `0x…` is a hexadecimal fraction.
    pub(super) fn c_double(&mut self) -> Option<f64> {
        let bytes = self.rest.as_bytes();
        let sign = usize::from(matches!(self.peek()?, b'+' | b'-'));
        let text = &self.rest[sign..];
        let (magnitude, length) = match text.as_bytes() {
            [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => hex_float(text),
            [b'0'..=b'9' | b'.', ..] => decimal_float(text)?,
            _ => named_float(text)?,
        };
        self.end_number(sign + length)?;
        Some(match bytes[0] {
            b'-' => -magnitude,
            _ => magnitude,
        })
    }

    /// Reads from one to `most` numbers of a plain list, and returns how many there were.
    ///
    /// piglit stops at a stray comma and leaves the other values arbitrary. Reading on gives
    /// the values that the author meant.
    pub(super) fn list<T>(
        &mut self,
        most: usize,
        read: impl Fn(&mut Self) -> Option<T>,
        mut keep: impl FnMut(usize, T),
    ) -> Parsed<usize> {
        for count in 0..most {
            let start = *self;
            match read(self) {
                Some(value) => keep(count, value),
                None if count > 0 && start.is_done() => return Ok(count),
                None => return Err(start.expected("a number")),
            }
            self.eat_symbol(",");
        }
        Ok(most)
    }

    /// A plain list of exactly `N` floats.
    pub(super) fn floats<const N: usize>(&mut self) -> Parsed<[f32; N]> {
        let mut values = [0.0; N];
        match self.list(N, Self::float, |index, value| values[index] = value)? {
            count if count == N => Ok(values),
            count => Err(self.error(format!("expected {N} numbers, found {count}"))),
        }
    }

    /// `(a, b, …)`.
    pub(super) fn tuple<T: Copy + Default, const N: usize>(
        &mut self,
        read: impl Fn(&mut Self) -> Option<T>,
    ) -> Parsed<[T; N]> {
        let values = self.open_tuple(read)?;
        self.symbol(")")?;
        Ok(values)
    }

    /// The first `N` values of a tuple.
    pub(super) fn open_tuple<T: Copy + Default, const N: usize>(
        &mut self,
        read: impl Fn(&mut Self) -> Option<T>,
    ) -> Parsed<[T; N]> {
        self.symbol("(")?;
        let mut values = [T::default(); N];
        for (index, value) in values.iter_mut().enumerate() {
            if index > 0 {
                self.symbol(",")?;
            }
            *value = self.required("a number", &read)?;
        }
        Ok(values)
    }
}

/// The low 32 of an integer's 64 bits, if they hold all of it, with a sign or without.
pub(super) fn as_word(bits: u64) -> Option<u32> {
    let range = i64::from(i32::MIN)..=i64::from(u32::MAX);
    range.contains(&bits.cast_signed()).then_some(bits as u32)
}

/// Each byte's value as a digit, or more than any radix.
const DIGITS: [u8; 256] = {
    let mut table = [u8::MAX; 256];
    let mut byte = 0;
    while byte < table.len() {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit as u8;
        }
        byte += 1;
    }
    table
};

/// The length of an exponent such as `e-5` at the start of `bytes`, or 0.
fn exponent_length(bytes: &[u8], marker: u8) -> usize {
    if bytes.first().map(u8::to_ascii_lowercase) != Some(marker) {
        return 0;
    }
    let prefix = 1 + usize::from(matches!(bytes.get(1), Some(b'+' | b'-')));
    match count_while(&bytes[prefix..], |byte| byte.is_ascii_digit()) {
        0 => 0,
        digits => prefix + digits,
    }
}

/// The length of the digits at the start of `bytes`, with one optional point among them.
fn mantissa_length(bytes: &[u8], radix: u8) -> usize {
    let is_digit = |byte| DIGITS[usize::from(byte)] < radix;
    let whole = count_while(bytes, is_digit);
    match bytes.get(whole) {
        Some(b'.') => whole + 1 + count_while(&bytes[whole + 1..], is_digit),
        _ => whole,
    }
}

fn decimal_float(text: &str) -> Option<(f64, usize)> {
    let mantissa = mantissa_length(text.as_bytes(), 10);
    let length = mantissa + exponent_length(&text.as_bytes()[mantissa..], b'e');
    Some((text[..length].parse().ok()?, length))
}

fn hex_float(text: &str) -> (f64, usize) {
    let end = 2 + mantissa_length(&text.as_bytes()[2..], 16);
    let (whole, fraction) = text[2..end].split_once('.').unwrap_or((&text[2..end], ""));
    let digits = whole.bytes().chain(fraction.bytes());
    let mantissa = digits.fold(0.0, |sum, byte| {
        sum * 16.0 + f64::from(DIGITS[usize::from(byte)])
    });
    let length = end + exponent_length(&text.as_bytes()[end..], b'p');
    let exponent: f64 = text.get(end + 1..length).map_or(0.0, |digits| {
        digits.parse().expect("a sign and digits are a number")
    });
    // In two steps, since the scale of a subnormal is no double itself.
    let scale = (exponent - 4.0 * fraction.len() as f64).clamp(-2040.0, 2040.0) as i32;
    let value = mantissa * 2f64.powi(scale / 2) * 2f64.powi(scale - scale / 2);
    (value, length)
}

fn named_float(text: &str) -> Option<(f64, usize)> {
    const NAMES: [(&str, f64); 3] = [
        ("infinity", f64::INFINITY),
        ("inf", f64::INFINITY),
        ("nan", f64::NAN),
    ];
    NAMES.iter().find_map(|&(name, value)| {
        let matches = text.get(..name.len())?.eq_ignore_ascii_case(name);
        matches.then_some((value, name.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(text: &str) -> Cursor<'_> {
        Cursor::new(text, 1)
    }

    #[test]
    fn integers_follow_c() {
        for (text, value) in [
            ("42", 42),
            ("7u", 7),
            ("0", 0),
            ("010", 8),
            ("0x1F", 31),
            ("-0x10", -16i64 as u64),
            ("+3;", 3),
            ("18446744073709551615", u64::MAX),
            ("-9223372036854775808", 1 << 63),
        ] {
            assert_eq!(on(text).c_integer(), Some(value), "{text}");
        }
        for text in ["-", "08", "1.5", "7u 8", "18446744073709551616"] {
            assert_eq!(on(text).c_integer(), None, "{text}");
        }
        assert_eq!(on("-1").c_word(), Some(u32::MAX));
        assert_eq!(on("0x100000000").c_word(), None);
        assert_eq!(on("010").decimal(), Some(10u32));
        assert_eq!(on("-1").decimal::<u32>(), None);
    }

    #[test]
    fn hex_is_bits_in_a_list_and_a_fraction_in_c() {
        assert_eq!(on("0x3f800000").float(), Some(1.0));
        assert_eq!(on("0x7f800001").float().unwrap().to_bits(), 0x7f80_0001);
        assert_eq!(on("0x4000000000000000").double(), Some(2.0));
        assert_eq!(on("0x10").c_float(), Some(16.0));
        assert_eq!(on("-0x1.8p-1").c_double(), Some(-0.75));
        assert_eq!(on("0x1p-1074").c_double(), Some(f64::from_bits(1)));
    }

    #[test]
    fn a_float_is_read_whole_or_not_at_all() {
        for (text, value) in [
            ("1.", 1.0),
            (".5f", 0.5),
            ("1e3", 1000.0),
            ("-INF", f32::NEG_INFINITY),
        ] {
            assert_eq!(on(text).float(), Some(value), "{text}");
        }
        assert!(on("NaN").float().unwrap().is_nan());
        assert!(on("-0.0").float().unwrap().is_sign_negative());
        for text in [".", "iñf", "1e3x", "2e", "1.5.5", "0.2f 0.4f"] {
            assert_eq!(on(text).float(), None, "{text}");
        }
    }

    #[test]
    fn a_list_has_all_of_its_numbers() {
        let error = on("1\t2 # 3").floats::<3>().unwrap_err();
        assert_eq!(error.message, "expected 3 numbers, found 2");
        assert_eq!(on("1, 2, 3, 4").floats(), Ok([1.0, 2.0, 3.0]));
        let error = on("red").floats::<3>().unwrap_err();
        assert_eq!(error.message, "expected a number, found `red`");
    }

    #[test]
    fn a_tuple_needs_its_commas_and_its_end() {
        let mut cursor = on("( 1 ,2)(3, 4)");
        assert_eq!(cursor.tuple(Cursor::c_float), Ok([1.0, 2.0]));
        assert_eq!(cursor.tuple(Cursor::c_float), Ok([3.0, 4.0]));
        for text in ["(1 2)", "(1, 2, 3)", "(1, 2"] {
            assert!(on(text).tuple::<_, 2>(Cursor::c_float).is_err(), "{text}");
        }
    }

    #[test]
    fn a_phrase_matches_whole_words() {
        assert!(on("probe \t rgb 0").eat("probe rgb"));
        assert!(on("rgb(0").eat("rgb"));
        let mut cursor = on("probe rgba 0");
        assert!(!cursor.eat("probe rgb"));
        assert_eq!(cursor.rest(), "probe rgba 0");
    }
}
