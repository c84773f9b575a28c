//! Signed numbers as base64 digits, the way source maps write them.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// A digit holds five bits of the number, the lowest first. Its sixth says that another digit follows.
const BITS: u32 = 5;
const MORE: usize = 1 << BITS;
/// Enough for a sign and 64 bits.
const MAX_DIGITS: u32 = 13;

pub(crate) fn write(text: &mut String, number: i128) {
    let mut bits = number.unsigned_abs() << 1 | u128::from(number < 0);
    while bits >= MORE as u128 {
        text.push(DIGITS[MORE + bits as usize % MORE].into());
        bits >>= BITS;
    }
    text.push(DIGITS[bits as usize].into());
}

/// Takes one number off the front, unless it is cut short, too long or not base64.
pub(crate) fn read(text: &mut &[u8]) -> Option<i128> {
    let mut bits = 0;
    for place in 0..MAX_DIGITS {
        let symbol = text.split_off_first()?;
        let digit = DIGITS.iter().position(|known| known == symbol)?;
        bits |= ((digit % MORE) as i128) << (place * BITS);
        if digit < MORE {
            return Some(if bits & 1 == 1 { -(bits >> 1) } else { bits >> 1 });
        }
    }
    None
}
