//! The forms of the GNU assembler that gcc and clang write. They are added to SPIM's, so that hand-written source can
//! stand in the same file.

mod directive;
mod instruction;
mod section;

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use self::section::Sections;
use super::number::Sign;
use super::state::Assembler;
use super::token::{Kind, Mistake, Token, starts_with_label};
use crate::source::Text;

/// What starts afresh in each unit.
#[derive(Default)]
pub struct State<'s> {
    sections: Sections,
    /// How often each numeric label has been defined so far.
    numbered: FxHashMap<&'s str, u32>,
}

/// Gives a token GNU's meaning: a leading zero makes a number octal, and `$fcc1` names a condition flag.
pub fn reread(token: &mut Token) {
    let number = match (token.kind, token.text.as_bytes()) {
        (Kind::Integer(_), [b'0', b'0'..=b'9', ..]) => u32::from_str_radix(token.text, 8).ok(),
        (Kind::Name, &[b'$', b'f', b'c', b'c', flag @ b'0'..=b'7']) => Some((flag - b'0').into()),
        _ => None,
    };
    token.kind = number.map_or(token.kind, |number| Kind::Integer(number as i32));
}

/// The bytes between the quotes, with C's escapes.
pub fn string(quoted: &str, is_unicode: bool) -> Vec<u8> {
    let inside = Text::encode(quoted[1..].strip_suffix('"').unwrap_or(&quoted[1..]), is_unicode);
    let (mut rest, mut bytes) = (&inside[..], Vec::new());
    while let Some(&first) = rest.split_off_first() {
        let escape = rest.first().copied().filter(|_| first == b'\\');
        bytes.push(match escape {
            None => first,
            Some(b'0'..=b'7') => take_number(&mut rest, 8, 3),
            Some(letter) => {
                rest = &rest[1..];
                let named = b"bfnrtv".iter().position(|&it| it == letter).map(|index| b"\x08\x0c\n\r\t\x0b"[index]);
                if letter | 0x20 == b'x' { take_number(&mut rest, 16, usize::MAX) } else { named.unwrap_or(letter) }
            }
        });
    }
    bytes
}

/// The low byte of the number that `rest` starts with.
fn take_number(rest: &mut &[u8], radix: u8, most_digits: usize) -> u8 {
    let digits = rest.iter().take(most_digits).map_while(|&digit| char::from(digit).to_digit(radix.into()));
    let (count, value) =
        digits.fold((0, 0u8), |(count, sum), digit| (count + 1, sum.wrapping_mul(radix).wrapping_add(digit as u8)));
    *rest = &rest[count..];
    value
}

/// Whether a name that no file defines is most likely one of the C library's, or of the compiler's own routines.
pub fn is_in_library(name: &str) -> bool {
    const COMMON: &str = "abort abs atoi atol calloc ceil cos exit exp fabs fclose fflush fgetc fgets floor fopen fprintf \
        fputc fputs fread free fwrite getc getchar gets log malloc memchr memcmp memcpy memmove memset pow printf putc \
        putchar puts qsort rand realloc scanf sin snprintf sprintf sqrt sqrtf srand stderr stdin stdout strcat strchr \
        strcmp strcpy strlen strncmp strncpy strstr strtol time";
    name.starts_with("__") || COMMON.split(' ').any(|common| common == name)
}

impl<'s> Assembler<'s, '_> {
    /// Rewrites a line into SPIM's forms where it can, and takes out of it a directive whose operands are no tokens.
    pub(super) fn gnu_line(&mut self, tokens: &mut Vec<Token<'s>>) -> Result<(), Mistake> {
        self.name_numeric_labels(tokens);
        let mut start = 0;
        while starts_with_label(&tokens[start..]) {
            start += 2;
        }
        if tokens
            .get(start)
            .is_some_and(|first| section::is_switch(first.text) || directive::is_ignored(&tokens[start..]))
        {
            let directive = tokens.split_off(start);
            let labels = std::mem::take(tokens);
            if !self.gnu.sections.discards() {
                labels.iter().step_by(2).for_each(|name| self.label(name));
            }
            return self.switch_section(&directive);
        }
        if self.gnu.sections.discards() {
            tokens.clear();
        }
        // clang writes `($BB0_2)`, which would be taken for a base register.
        let is_enclosed_name = |three: &[Token]| {
            three.iter().map(|token| token.kind).eq([Kind::Open, Kind::Name, Kind::Close]) && !three[0].touches
        };
        if let Some(at) = tokens.windows(3).position(is_enclosed_name) {
            tokens[at + 1] = tokens[at + 1].in_place_of(&Token { span: tokens[at + 1].span, ..tokens[at] });
            tokens.remove(at + 2);
            tokens.remove(at);
        }
        Ok(())
    }

    /// `1:` may be defined many times. `1b` means the last one so far, and `1f` the next.
    fn name_numeric_labels(&mut self, tokens: &mut [Token<'s>]) {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let holds_reals = tokens.iter().any(|token| matches!(token.text, ".float" | ".double" | ".single"));
        let mut labels_end = 0;
        for index in 0..tokens.len() {
            let text = tokens[index].text;
            let is_definition =
                index == labels_end && tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Colon);
            labels_end += 2 * usize::from(is_definition);
            let (number, ahead) = match text.split_at_checked(text.len().saturating_sub(1)) {
                _ if is_definition => (text, 1),
                Some((number, "b")) => (number, 0),
                Some((number, "f")) if !holds_reals => (number, 1),
                _ => continue,
            };
            if is_number(number) && tokens[index].sign != Some(Sign::Minus) {
                let count = self.gnu.numbered.entry(number).or_default();
                // Only a macro's own labels are otherwise told apart by a number, and none of those starts with a digit.
                let expansion = NonZeroU32::new(1 + *count + ahead);
                *count += u32::from(is_definition);
                tokens[index] = Token { kind: Kind::Name, text: number, sign: None, expansion, ..tokens[index] };
            }
        }
    }

    /// Says whether the statement is in a form that only GNU has, and so has been assembled.
    pub(super) fn gnu_statement(&mut self, tokens: &[Token<'s>]) -> Result<bool, Mistake> {
        match tokens[0].text.starts_with('.') {
            true => self.gnu_directive(tokens),
            false if self.section.is_data() || self.macro_for(tokens).is_some() => Ok(false),
            false => self.gnu_instruction(tokens),
        }
    }
}
