//! Sets a made-up paper on pages, with as much around its text as the style asks for.

use super::writer::{GLYPH, Pdf, WIDTH, text, width};

pub const TITLE: &str = "Counting Garden Snails after Rain";
pub const AUTHORS: [&str; 2] = ["Ada Example", "Bo van Sample"];
pub const ABSTRACT: &str = "We count the snails of a small garden on the mornings after light rain and find that \
    most of them rest under the leaves of the beans while the lawn holds nearly none of them.";
pub const ENTRIES: [&str; 3] = [
    "A. Example and B. Sample. On the habits of snails in damp gardens and on dry walls. Fixture Letters, 2019.",
    "B. Sample. Shells. Fixture Press, 2020.",
    "C. Placeholder. A survey of the ways in which slow animals have been counted. Fixture Reviews, 2021.",
];

const MARGIN: f32 = 72.0;
const GUTTER: f32 = 36.0;
const TOP: f32 = 90.0;
const BOTTOM: f32 = 660.0;

#[derive(Debug, Clone)]
pub struct Style {
    pub columns: usize,
    pub size: f32,
    pub is_justified: bool,
    pub numbers_headings: bool,
    pub numbers_lines: bool,
    /// Running headers, page numbers, footnotes, and figures with captions.
    pub has_clutter: bool,
    /// The right column is drawn before the left.
    pub is_drawn_backwards: bool,
}

/// A heading and its paragraphs.
pub type Part = (&'static str, Vec<String>);

struct Typesetter<'a> {
    style: &'a Style,
    pdf: Pdf,
    /// The content that draws a figure at the top of a column.
    figure: String,
    /// The content of the title block, and of each column of the open page.
    head: String,
    columns: Vec<String>,
    page: usize,
    top: f32,
    y: f32,
    line: usize,
}

pub fn typeset(parts: &[Part], style: &Style) -> Vec<u8> {
    let centred = |font, size, y, words: &str| text(font, size, (WIDTH - width(words, size)) / 2.0, y, words);
    let head = [
        centred("B", 17.0, 110.0, TITLE),
        text("B", 11.0, 170.0, 145.0, AUTHORS[0]),
        text("R", 7.0, 170.0 + width(AUTHORS[0], 11.0), 141.0, "1,*"),
        text("B", 11.0, 350.0, 145.0, AUTHORS[1]),
        centred("I", 10.0, 160.0, "Fixture Hall, Example Town"),
    ];
    let mut pdf = Pdf::new();
    let figure = pdf.drawing(&text("R", style.size, 0.0, TOP, "all of the snails on the wall."));
    let columns = vec![String::new()];
    let mut setter = Typesetter {
        style,
        pdf,
        figure,
        head: head.concat(),
        columns,
        page: 1,
        top: 200.0,
        y: 200.0,
        line: 0,
    };
    setter.heading("Abstract");
    setter.paragraph(ABSTRACT, 0.0, 0.0);
    for ((heading, paragraphs), number) in parts.iter().zip(1..) {
        setter.heading(&if style.numbers_headings {
            format!("{number} {heading}")
        } else {
            heading.to_string()
        });
        paragraphs.iter().for_each(|paragraph| setter.paragraph(paragraph, style.size, 0.0));
    }
    setter.heading("References");
    ENTRIES.iter().for_each(|entry| setter.paragraph(entry, 0.0, style.size));
    setter.end_page();
    setter.pdf.bytes()
}

impl Typesetter<'_> {
    fn measure(&self) -> f32 {
        (WIDTH - 2.0 * MARGIN + GUTTER) / self.style.columns as f32 - GUTTER
    }

    fn left(&self) -> f32 {
        MARGIN + (self.columns.len() - 1) as f32 * (self.measure() + GUTTER)
    }

    fn draw(&mut self, content: &str) {
        self.columns.last_mut().unwrap().push_str(content);
    }

    /// Goes to the next column unless this one has room for so many lines.
    fn need(&mut self, lines: f32) {
        if self.y + lines * 1.2 * self.style.size <= BOTTOM {
            return;
        }
        if self.style.has_clutter {
            let left = self.left();
            self.draw(&text("R", 5.0, left, BOTTOM + 21.0, "1"));
            self.draw(&text(
                "R",
                7.0,
                left + 3.0,
                BOTTOM + 24.0,
                "This is a note that is no part of the text.",
            ));
        }
        if self.columns.len() == self.style.columns {
            self.end_page();
        }
        self.columns.push(String::new());
        self.y = self.top;
        if self.style.has_clutter && self.page.is_multiple_of(2) {
            let left = self.left();
            self.draw(&format!("q 1 0 0 1 {left} 0 cm {} Q\n", self.figure));
            self.draw(&text("R", self.style.size, left, self.y + 40.0, "Figure 1: The plots that we saw."));
            self.y += 70.0;
        }
    }

    fn end_page(&mut self) {
        let mut content = std::mem::take(&mut self.head);
        if self.style.has_clutter {
            content += &text(
                "R",
                self.style.size,
                MARGIN,
                50.0,
                "Sent to the meeting on the study of slow animals.",
            );
            content += &text("R", self.style.size, WIDTH / 2.0, 740.0, &self.page.to_string());
        }
        if self.style.is_drawn_backwards {
            self.columns.reverse();
        }
        self.pdf.page(&(content + &std::mem::take(&mut self.columns).concat()));
        self.page += 1;
        self.top = TOP;
    }

    fn heading(&mut self, words: &str) {
        self.y += self.style.size;
        self.need(6.0);
        self.draw(&text("B", self.style.size + 2.0, self.left(), self.y, words));
        self.y += 2.0 * self.style.size;
    }

    fn paragraph(&mut self, words: &str, first_indent: f32, other_indent: f32) {
        let size = self.style.size;
        let mut indent = first_indent;
        let mut rest = words;
        while !rest.is_empty() {
            self.need(1.0);
            let room = self.measure() - indent;
            let most = (room / (GLYPH * size)) as usize;
            let end = if rest.len() <= most { rest.len() } else { rest[..=most].rfind(' ').unwrap() };
            let line = &rest[..end];
            rest = rest[end..].trim_start();
            let slack =
                if self.style.is_justified && !rest.is_empty() { room - width(line, size) } else { 0.0 };
            let stretch = slack / line.matches(' ').count().max(1) as f32;
            let mut x = self.left() + indent;
            // As TeX does, each word is placed and no space is drawn.
            for word in line.split(' ') {
                self.draw(&text("R", size, x, self.y, word));
                x += width(word, size) + GLYPH * size + stretch;
            }
            if self.style.numbers_lines {
                self.line += 1;
                let number = self.line.to_string();
                self.draw(&text("R", 5.0, self.left() - 8.0 - width(&number, 5.0), self.y, &number));
            }
            self.y += 1.2 * size;
            indent = other_indent;
        }
    }
}
