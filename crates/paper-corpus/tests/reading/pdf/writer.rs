//! Writes small PDFs. Every glyph of their fonts is half an em wide, so that places can be worked out by hand.

pub const WIDTH: f32 = 612.0;
pub const HEIGHT: f32 = 792.0;
pub const GLYPH: f32 = 0.5;

/// The fonts that every page has, by their names in its content.
const FONTS: [(&str, &str); 5] = [
    ("R", "Fixture-Roman"),
    ("B", "Fixture-Bold"),
    ("I", "Fixture-Italic"),
    ("M", "CMMI10"),
    ("T", "Fixture-Mono"),
];

pub fn width(text: &str, size: f32) -> f32 {
    text.chars().count() as f32 * GLYPH * size
}

/// Text in Latin-1, with its baseline `y` points below the top of the page.
pub fn text(font: &str, size: f32, x: f32, y: f32, text: &str) -> String {
    let codes: String = text.chars().map(|c| format!("{:02x}", u32::from(c))).collect();
    format!("BT /{font} {size} Tf {x} {} Td <{codes}> Tj ET\n", HEIGHT - y)
}

pub fn stream(entries: &str, content: &str) -> String {
    format!("<< {entries} /Length {} >>\nstream\n{content}\nendstream", content.len())
}

/// A file's objects. The catalogue, the page tree and the resources are the first three.
#[derive(Default)]
pub struct Pdf {
    objects: Vec<String>,
    pages: Vec<usize>,
    fonts: String,
    drawings: String,
    pub trailer: String,
}

impl Pdf {
    pub fn new() -> Self {
        let mut pdf = Self::default();
        let widths = "500 ".repeat(256);
        for (name, font) in FONTS {
            let metrics = format!("/FirstChar 0 /Widths [{widths}] /Encoding /WinAnsiEncoding");
            pdf.font(name, &format!("/Subtype /Type1 /BaseFont /{font} {metrics}"));
        }
        pdf
    }

    /// Adds an object, and returns its number.
    pub fn add(&mut self, object: String) -> usize {
        self.objects.push(object);
        self.objects.len() + 3
    }

    pub fn font(&mut self, name: &str, entries: &str) {
        let number = self.add(format!("<< /Type /Font {entries} >>"));
        self.fonts.push_str(&format!("/{name} {number} 0 R "));
    }

    /// Adds a form, and returns the content that draws it.
    pub fn drawing(&mut self, content: &str) -> String {
        let number = self.add(stream(&format!("/Subtype /Form /BBox [0 0 {WIDTH} {HEIGHT}]"), content));
        self.drawings.push_str(&format!("/X{number} {number} 0 R "));
        format!("/X{number} Do\n")
    }

    pub fn page(&mut self, content: &str) {
        let contents = self.add(stream("", content));
        self.page_with(&format!("/Contents {contents} 0 R"));
    }

    pub fn page_with(&mut self, entries: &str) {
        let number = self.add(format!("<< /Type /Page /Parent 2 0 R {entries} >>"));
        self.pages.push(number);
    }

    pub fn bytes(&self) -> Vec<u8> {
        let kids: String = self.pages.iter().map(|page| format!("{page} 0 R ")).collect();
        let inherited = format!("/MediaBox [0 0 {WIDTH} {HEIGHT}] /Resources 3 0 R");
        let first = [
            "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
            format!("<< /Type /Pages /Count {} /Kids [{kids}] {inherited} >>", self.pages.len()),
            format!("<< /Font << {}>> /XObject << {}>> >>", self.fonts, self.drawings),
        ];
        let size = self.objects.len() + 4;
        let mut file = String::from("%PDF-1.4\n");
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (object, number) in first.iter().chain(&self.objects).zip(1..) {
            table.push_str(&format!("{:010} 00000 n \n", file.len()));
            file.push_str(&format!("{number} 0 obj\n{object}\nendobj\n"));
        }
        let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R {} >>", self.trailer);
        format!("{file}{table}{trailer}\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
    }
}
