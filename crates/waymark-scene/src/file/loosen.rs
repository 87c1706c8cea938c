//! Text as people type it in, strict TOML out, line for line.
//!
//! Outside strings and comments, this mends what has only one meaning: `.5` and `5.`, `True`, and
//! the blanks, dashes and quotes that arrive by copy and paste. In a path a backslash is a
//! separator, as Windows shows it, and not an escape.

const CURLY_DOUBLE: [char; 3] = ['\u{201C}', '\u{201D}', '\u{201E}'];
const CURLY_SINGLE: [char; 2] = ['\u{2018}', '\u{2019}'];

pub(super) fn loosen(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    let (mut rest, mut out) = (text.trim_end_matches(['\u{1A}', '\0']), String::new());
    while let Some(first) = rest.chars().next() {
        let taken = match first {
            '#' => copy(rest, rest.find('\n'), &mut out),
            '"' | '\'' => string(rest, first, &mut out),
            _ if CURLY_DOUBLE.contains(&first) => curly(rest, &CURLY_DOUBLE, &mut out),
            _ if CURLY_SINGLE.contains(&first) => curly(rest, &CURLY_SINGLE, &mut out),
            _ if is_in_word(first) => word(rest, &mut out),
            _ => {
                out.extend(plain(first));
                first.len_utf8()
            }
        };
        rest = &rest[taken..];
    }
    out
}

fn copy(text: &str, length: Option<usize>, out: &mut String) -> usize {
    let length = length.unwrap_or(text.len());
    out.push_str(&text[..length]);
    length
}

fn plain(c: char) -> Option<char> {
    match c {
        '\u{2212}' | '\u{2013}' => Some('-'),
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' => None,
        _ if c != '\n' && c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_')
}

fn word(text: &str, out: &mut String) -> usize {
    let word = &text[..text.find(|c| !is_in_word(c)).unwrap_or(text.len())];
    let is_number = word.parse::<f64>().is_ok();
    if is_number && word.starts_with('.') {
        out.push('0');
    }
    let boolean = ["true", "false"].into_iter().find(|boolean| word.eq_ignore_ascii_case(boolean));
    out.push_str(boolean.unwrap_or(word));
    if is_number && word.ends_with('.') {
        out.push('0');
    }
    word.len()
}

fn string(text: &str, quote: char, out: &mut String) -> usize {
    let triple = if quote == '"' { "\"\"\"" } else { "'''" };
    if let Some(body) = text.strip_prefix(triple) {
        return copy(text, body.find(triple).map(|end| end + 6), out);
    }
    let is_path = quote == '"' && awaits_path(out);
    let mut is_escaped = false;
    let end = text[1..].find(|c| {
        let ends = c == '\n' || (c == quote && !is_escaped);
        is_escaped = c == '\\' && quote == '"' && !is_escaped && !is_path;
        ends
    });
    let length = end.map_or(text.len(), |end| end + 2);
    if !is_path {
        return copy(text, Some(length), out);
    }
    out.push_str(&text[..length].replace("\\\\", "/").replace('\\', "/"));
    length
}

fn curly(text: &str, quotes: &[char], out: &mut String) -> usize {
    let body = text.strip_prefix(quotes).unwrap_or(text);
    let end = body.find(|c| c == '\n' || quotes.contains(&c)).unwrap_or(body.len());
    let Some(after) = body[end..].strip_prefix(quotes) else {
        return copy(text, Some(text.len() - body.len() + end), out);
    };
    string(&format!("\"{}\"", &body[..end]), '"', out);
    text.len() - after.len()
}

/// Whether the text so far ends in a key whose value is a path, and its `=`.
fn awaits_path(out: &str) -> bool {
    let key = out.trim_end().strip_suffix('=').map(str::trim_end);
    key.is_some_and(|key| key.ends_with("file") || key.ends_with("output"))
}
