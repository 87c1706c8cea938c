//! Expands Ariya Hidayat's FastLZ, levels 1 and 2: runs of literals, and copies of earlier output.

use alloc::vec::Vec;

/// In level 2, this distance says that two more bytes follow, to add to it.
const FAR: usize = 8191;

/// The `len` bytes that `packed` stands for; `None` if it is damaged or stands for another number.
pub(super) fn expand(packed: &[u8], len: usize) -> Option<Vec<u8>> {
    let (&first, mut rest) = packed.split_first()?;
    let is_level_2 = match first >> 5 {
        0 => false,
        1 => true,
        _ => return None,
    };
    let (mut output, mut control) = (Vec::with_capacity(len), Some(first & 31));
    while let Some(code) = control.map(usize::from) {
        if code < 32 {
            output.extend_from_slice(rest.split_off(..=code)?);
        } else {
            let (count, distance) = read_match(code, &mut rest, is_level_2)?;
            let start = output.len().checked_sub(distance).filter(|_| count <= len)?;
            // A match may overlap its own output.
            (start..start + count).for_each(|at| output.push(output[at]));
        }
        if output.len() > len {
            return None;
        }
        control = rest.split_off_first().copied();
    }
    (output.len() == len).then_some(output)
}

/// A match's length, and how far back it starts.
fn read_match(code: usize, rest: &mut &[u8], is_level_2: bool) -> Option<(usize, usize)> {
    let mut next = || rest.split_off_first().map(|&byte| usize::from(byte));
    let (mut count, mut is_longer) = ((code >> 5) + 2, code >> 5 == 7);
    while is_longer {
        let more = next()?;
        count = count.checked_add(more)?;
        is_longer = is_level_2 && more == 255;
    }
    let mut distance = (code & 31) << 8 | next()?;
    if is_level_2 && distance == FAR {
        distance += next()? << 8 | next()?;
    }
    Some((count, distance + 1))
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    #[test]
    fn the_levels_read_a_long_match_differently() {
        assert_eq!(expand(&[0, 7, 0xe0, 255, 0], 265), Some(vec![7; 265]));
        assert_eq!(expand(&[32, 7, 0xe0, 255, 5, 0], 270), Some(vec![7; 270]));
    }

    #[test]
    fn level_2_reaches_beyond_8192_bytes() {
        // 1 2 3, a run of 9 + 33 * 255 threes, and three bytes from the very start.
        let [high, low] = (3 + 8424 - 8192u16).to_be_bytes();
        let packed = [&[34, 1, 2, 3, 0xe0][..], &[255; 33], &[0, 0, 0x3f, 255, high, low]].concat();
        assert_eq!(expand(&packed, 8430).unwrap()[8426..], [3, 1, 2, 3]);
    }

    #[test]
    fn damage_is_refused() {
        let cases: [&[u8]; 5] = [&[], &[64, 1], &[3, 1], &[0, 1, 0x20, 1], &[0, 1, 0x40, 0]];
        assert_eq!(cases.map(|packed| expand(packed, 4)), [const { None }; 5]);
    }
}
