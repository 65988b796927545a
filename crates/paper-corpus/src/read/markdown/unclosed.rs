//! HTML that Markdown reads on until its closing mark, and so to the end of the paper if that is missing.

const MARKS: [(&str, &str); 7] = [
    ("<!--", "-->"),
    ("<?", "?>"),
    ("<![cdata[", "]]>"),
    ("<pre", "</pre>"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<textarea", "</textarea>"),
];

/// Ends such HTML with its own line. An opening is unclosed too if the next closing mark is another opening's.
pub(super) fn close(text: &str) -> String {
    let mut is_closed_below = [false; MARKS.len()];
    let mut pieces_backwards = Vec::new();
    for line in text.split_inclusive('\n').rev() {
        if line.contains(['<', '>']) {
            let lower = line.trim_start().to_ascii_lowercase();
            for (&(opening, closing), is_closed) in MARKS.iter().zip(&mut is_closed_below) {
                let opens_at = find_opening(&lower, opening);
                let closes_at = lower.find(closing);
                if opens_at == Some(0) && closes_at.is_none() && !*is_closed {
                    pieces_backwards.extend(["\n", closing]);
                }
                *is_closed = match (opens_at, closes_at) {
                    (Some(opens_at), Some(closes_at)) => closes_at < opens_at,
                    (Some(_), None) => false,
                    (None, Some(_)) => true,
                    (None, None) => *is_closed,
                };
            }
        }
        pieces_backwards.push(line);
    }
    pieces_backwards.into_iter().rev().collect()
}

/// `<preface>` does not open a `<pre>`.
fn find_opening(line: &str, opening: &str) -> Option<usize> {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let is_whole =
        |&at: &usize| !opening.ends_with(is_letter) || !line[at + opening.len()..].starts_with(is_letter);
    line.match_indices(opening).map(|(at, _)| at).find(is_whole)
}

#[cfg(test)]
mod tests {
    use crate::Reader;

    fn read(between: &str) -> [Vec<String>; 2] {
        let text = format!(
            "# Snails\n\n## Method\n\nWe count them.\n\n{between}\n\n## Conclusion\n\nThere are many.\n"
        );
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snails.md");
        std::fs::write(&path, text).unwrap();
        let paper = Reader::default().read_paper(&path).unwrap().paper;
        [paper.methods, paper.conclusion]
    }

    #[test]
    fn html_that_is_never_closed_takes_only_its_own_line() {
        let openings = [
            "<!--",
            "<!-- Check this.",
            "<?php",
            "<![CDATA[",
            "<PRE>",
            "<script src=a>",
            "<style>",
            "<textarea>",
        ];
        for opening in openings {
            assert_eq!(read(opening), [["We count them."], ["There are many."]], "{opening}");
        }
    }

    #[test]
    fn a_later_comment_does_not_close_an_earlier_one() {
        let [methods, _] = read("<!-- Check this.\n\nWe weigh them.\n\n<!-- And this. -->");
        assert_eq!(methods, ["We count them.", "We weigh them."]);
    }

    #[test]
    fn a_comment_of_several_paragraphs_stays_hidden() {
        let [methods, _] = read("<!-- We tried salt.\n\nIt was a mistake.\n-->");
        assert_eq!(methods, ["We count them."]);
    }
}
