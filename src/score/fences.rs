//! Cutting a model's reply into prose and code blocks.
//!
//! Models don't keep to CommonMark: they open a block at the end of a sentence, close it after the last brace, or are
//! cut off before they close it. So fences are looked for at both ends of a line, at any indentation.

#[derive(Clone, Copy)]
pub enum Piece<'r> {
    Prose(&'r str),
    Code(Block<'r>),
}

#[derive(Clone, Copy)]
pub struct Block<'r> {
    pub code: &'r str,
    /// What follows its opening fence.
    pub language: &'r str,
    pub is_closed: bool,
}

pub fn pieces(reply: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    // The fence and language of the open block, where the current piece starts, and where the line does.
    let (mut open, mut from, mut start) = (None, 0, 0);
    for line in reply.split_inclusive('\n') {
        let end = start + line.len();
        if let Some((fence, language)) = open {
            if let Some(length) = before_closing(line, fence) {
                pieces.push(Piece::Code(Block { code: &reply[from..start + length], language, is_closed: true }));
                (open, from) = (None, end);
            }
        } else if let Some(code) = within_line(line) {
            pieces.extend([
                Piece::Prose(&reply[from..start]),
                Piece::Code(Block { code, language: "", is_closed: true }),
            ]);
            from = end;
        } else if let Some(fence) = opening(line) {
            let (before, language) = line.split_once(fence).unwrap_or_default();
            pieces.push(Piece::Prose(&reply[from..start + before.len()]));
            (open, from) = (Some((fence, language.trim())), end);
        }
        start = end;
    }
    pieces.push(match open {
        Some((_, language)) => Piece::Code(Block { code: &reply[from..], language, is_closed: false }),
        None => Piece::Prose(&reply[from..]),
    });
    pieces
}

/// What stands inside the last block that is not blank.
pub fn last_code_block(reply: &str) -> Option<&str> {
    pieces(reply).into_iter().rev().find_map(|piece| match piece {
        Piece::Code(Block { code, .. }) if !code.trim().is_empty() => Some(code),
        _ => None,
    })
}

/// Three or more backticks or tildes that start a text.
fn leading_fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let fence = &text[..text.len() - text.trim_start_matches(mark).len()];
    (fence.len() >= 3).then_some(fence)
}

/// The fence of a line that opens a block. After other words, only the name of a language may follow it.
fn opening(line: &str) -> Option<&str> {
    let line = line.trim();
    leading_fence(line).or_else(|| {
        let rest = &line[line.find("```")?..];
        let fence = leading_fence(rest)?;
        rest[fence.len()..].chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then_some(fence)
    })
}

/// The code of a block that opens in a line and closes at its end.
fn within_line(line: &str) -> Option<&str> {
    let inside = line.trim_end().strip_suffix("```")?.split_once("```")?.1.trim_matches('`');
    Some(inside.strip_prefix("sparql ").unwrap_or(inside)).filter(|code| !code.is_empty())
}

/// If a line closes the block, how many of its bytes are still code.
fn before_closing(line: &str, fence: &str) -> Option<usize> {
    if line.trim_start().starts_with(fence) {
        return Some(0);
    }
    line.trim_end().strip_suffix(fence).map(|code| code.trim_end_matches(['`', '~']).len())
}

#[cfg(test)]
mod tests {
    use super::last_code_block;

    #[test]
    fn the_last_block_is_found_however_it_is_fenced() {
        for reply in [
            "```\nCODE\n```",
            "First:\n```turtle\nold\n```\nThen:\n```sparql\nCODE\n```\nDone, with `that`.",
            "1. Do this:\r\n   ```SPARQL title=\"x\"\r\n   CODE\r\n   ```\r\n",
            "~~~\nCODE\n~~~",
            "Here it is: ```sparql\nCODE```",
            "Here it is: ```sparql CODE```",
            "```CODE```",
            "```sparql\nCODE\n``` and that is all",
            "It was cut off.\n```sparql\nCODE",
            "```\nCODE\n```\n```",
            "I will use a ``` fence here.\n```\nCODE\n```",
        ] {
            assert_eq!(last_code_block(reply).map(str::trim), Some("CODE"), "{reply}");
        }
    }

    #[test]
    fn a_fence_inside_the_code_is_code() {
        let code = "INSERT DATA { <a> <b> \"``` x ```\" }\n";
        assert_eq!(last_code_block(code), None);
        assert_eq!(last_code_block(&format!("```\n{code}```")), Some(code));
        assert_eq!(last_code_block("````\na\n```\n~~~~\nb\n````"), Some("a\n```\n~~~~\nb\n"));
    }
}
