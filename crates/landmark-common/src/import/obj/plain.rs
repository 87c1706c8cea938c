//! The two records that fill nearly every OBJ file, `v 1.5 0 -2` and `f 1 2 3`, read in runs and
//! without a search for their words. Whatever is spelled another way is left to the scanner.

use alloc::vec::Vec;

/// A record is read from this many bytes. A fixed length spares most checks of an offset.
type Window = [u8; 96];

/// Adds the vertices that `text` starts with, and returns what follows them.
pub(super) fn vertices<'a>(mut text: &'a [u8], vertices: &mut Vec<f32>) -> &'a [u8] {
    while let Some((position, rest)) = record(text, b'v', coordinate) {
        vertices.extend_from_slice(&position);
        text = rest;
    }
    text
}

/// Adds the triangles that `text` starts with, as long as their corners are among the `known`
/// vertices, and returns what follows them.
pub(super) fn triangles<'a>(mut text: &'a [u8], known: usize, indices: &mut Vec<u32>) -> &'a [u8] {
    while let Some((corners, rest)) = record(text, b'f', corner)
        && corners.iter().all(|&index| (index as usize) < known)
    {
        indices.extend_from_slice(&corners);
        text = rest;
    }
    text
}

/// The three values of a record with nothing after them, and the text from the next line on.
/// `read` returns the value at an offset, and the offset of its end.
#[inline(always)]
fn record<T: Copy + Default>(
    text: &[u8],
    keyword: u8,
    read: impl Fn(&Window, usize) -> Option<(T, usize)>,
) -> Option<([T; 3], &[u8])> {
    let window: &Window = text.first_chunk().filter(|window| window[0] == keyword)?;
    let (mut values, mut end) = ([T::default(); 3], 1);
    for value in &mut values {
        window.get(end).filter(|&&byte| byte == b' ')?;
        (*value, end) = read(window, end + 1)?;
    }
    match window.get(end..)? {
        [b'\n', ..] => Some((values, text.get(end + 1..)?)),
        [b'\r', b'\n', ..] => Some((values, text.get(end + 2..)?)),
        _ => None,
    }
}

/// A corner's vertex, counted from 0. Its texture coordinate and its normal are passed over.
#[inline(always)]
fn corner(window: &Window, start: usize) -> Option<(u32, usize)> {
    let digits = Digits::at(window, start).filter(|digits| (1..8).contains(&digits.count))?;
    let mut end = start + digits.count;
    for _ in 0..2 {
        if window.get(end) != Some(&b'/') {
            break;
        }
        end += 1 + Digits::at(window, end + 1)?.count;
    }
    Some((digits.value().wrapping_sub(1), end))
}

/// The parser's quick path takes six decimals only in `f64`. Rounding that again to `f32` can go
/// wrong only from exactly halfway between two, and such a number has its lowest bits clear.
#[inline(always)]
fn coordinate(window: &Window, start: usize) -> Option<(f32, usize)> {
    const LOWEST_BITS: u64 = (1 << 28) - 1;
    let (wide, length) = fast_float2::parse_partial::<f64, _>(window.get(start..)?).ok()?;
    let value = wide as f32;
    let is_nearest = wide.to_bits() & LOWEST_BITS != 0 || f64::from(value) == wide;
    (is_nearest && value.is_finite()).then_some((value, start + length))
}

/// A run of up to eight digits, read with no branch on its length (Lemire, "Number Parsing at a
/// Gigabyte per Second", 2021).
struct Digits {
    /// Eight bytes of text, in which each digit has become its value.
    values: u64,
    count: usize,
}

impl Digits {
    #[inline(always)]
    fn at(window: &Window, start: usize) -> Option<Self> {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let bytes = *window.get(start..)?.first_chunk()?;
        let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
        let above_nine = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
        Some(Self { values, count: above_nine.trailing_zeros() as usize / 8 })
    }

    /// Three multiplications join the digits in pairs, fours and eights. There must be one at least.
    #[inline(always)]
    fn value(&self) -> u32 {
        let ones = self.values << (64 - 8 * self.count);
        let pairs = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
    }
}
