//! The two records that fill nearly every OBJ file, `v 1.5 0 -2` and `f 1 2 3`, read eight bytes at
//! a time. Whatever is spelled another way is left, untouched, to the scanner.

/// The position in a vertex record with nothing after it, and the record's length.
#[inline]
pub(super) fn vertex(text: &[u8]) -> Option<([f32; 3], usize)> {
    triple(text, b'v', decimal)
}

/// The vertex numbers of a triangle's record with nothing after it, and the record's length.
#[inline]
pub(super) fn triangle(text: &[u8]) -> Option<([u32; 3], usize)> {
    triple(text, b'f', corner)
}

#[inline]
fn triple<T>(
    text: &[u8],
    keyword: u8,
    read: impl Fn(&[u8]) -> Option<(T, &[u8])>,
) -> Option<([T; 3], usize)> {
    let (a, rest) = read(text.strip_prefix(&[keyword, b' '])?)?;
    let (b, rest) = read(rest.strip_prefix(b" ")?)?;
    let (c, rest) = read(rest.strip_prefix(b" ")?)?;
    matches!(rest, [b'\n' | b'\r', ..]).then_some(([a, b, c], text.len() - rest.len() + 1))
}

#[inline]
fn corner(text: &[u8]) -> Option<(u32, &[u8])> {
    let (number, mut rest) = digits(text)?;
    while let [b'/', after @ ..] = rest {
        rest = digits(after).map_or(after, |(_, rest)| rest);
    }
    Some((number, rest))
}

/// Digits and a power of ten that are both exact in `f64` give a correctly rounded quotient
/// (Clinger, 1990). With under eight digits on either side of the point they always are.
#[inline]
fn decimal(text: &[u8]) -> Option<(f32, &[u8])> {
    const POWERS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    const DROPPED_BITS: u64 = (1 << 29) - 1;
    let negative = text.first() == Some(&b'-');
    let (whole, mut rest) = digits(text.get(usize::from(negative)..)?)?;
    let mut value = f64::from(whole);
    if let [b'.', after @ ..] = rest {
        let fraction;
        (fraction, rest) = digits(after)?;
        let power = POWERS.get(after.len() - rest.len())?;
        value = (value * power + f64::from(fraction)) / power;
    }
    // Rounding again, to `f32`, can go wrong only from exactly halfway.
    let halfway = value.to_bits() & DROPPED_BITS == 1 << 28;
    (!halfway)
        .then_some((f32::from_bits((value as f32).to_bits() | u32::from(negative) << 31), rest))
}

/// A run of one to seven digits, with no branch on its length (Lemire, "Number Parsing at a
/// Gigabyte per Second", 2021): three multiplications join them in pairs, fours and eights.
#[inline]
fn digits(text: &[u8]) -> Option<(u32, &[u8])> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let values = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH * u64::from(b'0'));
    let above_nine = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let count @ 1..=7 = above_nine.trailing_zeros() as usize / 8 else { return None };
    let ones = values << (64 - 8 * count);
    let pairs = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, text.get(count..)?))
}
