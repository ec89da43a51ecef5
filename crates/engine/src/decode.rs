//! Bytes to text. `encoding_rs` does this too, but brings 130 kB of other encodings into the page.

/// UTF-8, or UTF-16 where a byte-order mark says so. What is not valid becomes U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(
            rest.as_chunks().0.iter().copied().map(unit),
        ))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_byte_order_mark_decides_and_is_dropped() {
        let files: [&[u8]; 4] = [
            b"\xC3\xA4",
            b"\xEF\xBB\xBF\xC3\xA4",
            b"\xFF\xFE\xE4\0",
            b"\xFE\xFF\0\xE4",
        ];
        assert_eq!(files.map(super::decode_text), ["ä"; 4]);
        assert_eq!(super::decode_text(b"a\xE4"), "a\u{fffd}");
    }
}
