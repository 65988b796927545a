//! Telling a saved web page from text that has some HTML in it.

pub(crate) const WEB_PAGE: &str = "this is a web page (HTML), which is not read; pass the paper's PDF, or convert \
    the page to Markdown (`pandoc page.html -t gfm-raw_html -o paper.md`)";

/// Tags with which only a page begins. Markdown may begin with `<p align="center">` or a comment.
const OPENINGS: [&str; 9] =
    ["!doctype html", "html", "head", "body", "meta", "title", "link", "script", "base"];

/// Whether the file with this extension, whose text begins with `head`, is a web page.
pub(crate) fn is_web_page(extension: &str, head: &str) -> bool {
    let lower = head.to_ascii_lowercase();
    let start = after_preamble(&lower);
    let opens_with = |tag: &str| {
        let rest = start.strip_prefix('<').and_then(|rest| rest.strip_prefix(tag));
        rest.is_some_and(|rest| rest.starts_with(|next: char| next == '>' || next.is_whitespace()))
    };
    let has_markup = ["</p>", "</div>", "</h1>", "</body>", "</html>"].iter().any(|tag| lower.contains(tag));
    let is_markdown = lower.lines().any(|line| line.starts_with("# ") || line.starts_with("## "));
    let is_fragment = ["div", "p", "h1", "main", "section", "header"].into_iter().any(opens_with);
    let is_mail = ["from:", "mime-version:"].iter().any(|field| start.starts_with(field));
    match extension {
        _ if is_mail => lower.contains("multipart/related") && lower.contains("text/html"),
        "html" | "htm" | "xhtml" | "mht" | "mhtml" => {
            has_markup || lower.contains("<html") || start.starts_with('<')
        }
        _ if opens_with("html") || opens_with("!doctype html") => true,
        "md" | "markdown" | "mmd" | "qmd" | "rmd" => false,
        _ => !is_markdown && (OPENINGS.into_iter().any(opens_with) || (is_fragment && has_markup)),
    }
}

/// The text from its first tag that is no comment and no XML declaration.
fn after_preamble(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let mut brackets = [("<!--", "-->"), ("<?", "?>")].into_iter();
        match brackets.find_map(|(open, close)| text.strip_prefix(open)?.split_once(close)) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_told_under_any_name() {
        let pages = [
            ("txt", "<!-- saved from url -->\n<HTML lang=\"en\"><p>We count."),
            ("md", "\n<!DOCTYPE html>\n<p>We count."),
            ("xml", "<?xml version=\"1.0\"?>\n<!-- a -->\n<html>"),
            ("", "<meta charset=\"utf-8\"><p>We count."),
            ("", "<div><p>We count.</p></div>"),
            ("htm", "Skip to content <div>We count.</div>"),
            ("", "From: <Saved by Blink>\nContent-Type: multipart/related; type=\"text/html\""),
        ];
        for (extension, head) in pages {
            assert!(is_web_page(extension, head), "{head}");
        }
        let others = [
            ("md", "<!-- image -->\n\nWe count."),
            ("", "<p align=\"center\">Logo</p>\n\n# Snails"),
            ("xml", "<?xml version=\"1.0\"?><article><body><p>We count.</p></body></article>"),
            ("txt", "We parse <html> with a stack."),
        ];
        for (extension, head) in others {
            assert!(!is_web_page(extension, head), "{head}");
        }
    }
}
