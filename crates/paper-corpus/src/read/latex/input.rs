//! The stack of open files and macro expansions, and the reading of tokens and arguments from it.

use super::syntax::{self, BOUNDARY, Search};
use super::text::Text;
use crate::{Error, Limits, Place};

/// Looking ahead for a closing delimiter may read each byte this often before it counts as expansion.
const FREE_REREADS: usize = 16;
const MOST_WARNINGS: usize = 50;

struct Frame {
    text: Text,
    /// How many expansions led to this text.
    depth: usize,
    /// A search for `]` is known to fail while more bytes than this are left.
    bracketless_above: usize,
}

/// A file that is being read.
pub(super) struct OpenFile {
    pub name: String,
    /// The folder that `\import` or `\subfile` makes its includes relative to.
    pub folder: String,
    /// It has a `document` environment of its own inside the root's.
    pub is_subdocument: bool,
    frame: usize,
}

/// What is left to read. After a failure it is empty, which ends every loop of the scanner.
pub(super) struct Input<'a> {
    frames: Vec<Frame>,
    /// Frames below this index belong to an outer reading and are out of sight.
    pub floor: usize,
    pub files: Vec<OpenFile>,
    /// The expansion depth of the latest command.
    pub depth: usize,
    pub limits: &'a Limits,
    paper: Place,
    expanded: usize,
    free_lookahead: usize,
    stopped: bool,
    pub failure: Option<Error>,
    pub warnings: Vec<String>,
}

impl<'a> Input<'a> {
    pub fn new(paper: Place, limits: &'a Limits) -> Self {
        Self {
            frames: Vec::new(),
            floor: 0,
            files: Vec::new(),
            depth: 0,
            limits,
            paper,
            expanded: 0,
            free_lookahead: 0,
            stopped: false,
            failure: None,
            warnings: Vec::new(),
        }
    }

    pub fn stop(&mut self) {
        self.stopped = true;
    }

    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.stop();
    }

    pub fn exceed(&mut self, name: &'static str, value: usize) {
        self.fail(Error::Limit { place: self.paper.clone(), name, value });
    }

    /// Records a warning with the file and line that are being read.
    pub fn warn(&mut self, message: &str) {
        if self.warnings.len() >= MOST_WARNINGS {
            self.warnings.resize(MOST_WARNINGS + 1, "further warnings are left out".to_owned());
            return;
        }
        let message: String = message.chars().filter(|c| !c.is_control()).take(300).collect();
        self.warnings.push(match self.files.last() {
            Some(file) => format!("{}:{}: {message}", file.name, self.frames[file.frame].text.line()),
            None => message,
        });
    }

    /// Counts bytes against the expansion budget; false once it is spent.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.expanded = self.expanded.saturating_add(bytes);
        if self.expanded > self.limits.expansion_bytes {
            self.exceed("expansion_bytes", self.limits.expansion_bytes);
        }
        !self.stopped
    }

    /// Accounts for bytes that were searched and may be searched again.
    pub fn looked_ahead(&mut self, bytes: usize) {
        let free = bytes.min(self.free_lookahead);
        self.free_lookahead -= free;
        self.spend(bytes - free);
    }

    /// Makes `text` the next thing to be read.
    pub fn push(&mut self, text: Text) {
        let length = text.bytes().len();
        if length > 0 && self.spend(length) {
            self.free_lookahead += length;
            while self.frames.len() > self.floor.max(self.file_floor()) && self.rest_of_top().is_empty() {
                self.frames.pop();
            }
            self.frames.push(Frame { text, depth: self.depth + 1, bracketless_above: usize::MAX });
        }
    }

    pub fn push_file(&mut self, name: String, folder: String, text: Text) {
        self.free_lookahead += FREE_REREADS * text.len();
        self.files.push(OpenFile { name, folder, is_subdocument: false, frame: self.frames.len() });
        self.frames.push(Frame { text, depth: self.depth, bracketless_above: usize::MAX });
    }

    /// The index of the first frame above the innermost file.
    fn file_floor(&self) -> usize {
        self.files.last().map_or(0, |file| file.frame + 1)
    }

    fn rest_of_top(&self) -> &[u8] {
        self.frames.last().map_or(&[], |frame| frame.text.bytes())
    }

    /// Whether the text on top comes straight from a file.
    pub fn is_in_file(&self) -> bool {
        self.frames.len() == self.file_floor()
    }

    /// Hides all that is waiting, and returns the floor to restore.
    pub fn raise_floor(&mut self) -> usize {
        std::mem::replace(&mut self.floor, self.frames.len())
    }

    /// Drops the waiting expansions that are deeper than `depth`.
    pub fn abandon(&mut self, depth: usize) {
        let floor = self.floor.max(self.file_floor());
        while self.frames.len() > floor && self.frames.last().is_some_and(|frame| frame.depth > depth) {
            self.frames.pop();
        }
    }

    /// The unread part of the innermost file.
    pub fn file_text(&mut self) -> Option<&mut Text> {
        let frame = self.files.last()?.frame;
        Some(&mut self.frames[frame].text)
    }

    /// The text that comes next; never empty.
    #[inline]
    pub fn top(&mut self) -> Option<&mut Text> {
        while !self.stopped && self.frames.len() > self.floor {
            if !self.frames.last()?.text.is_spent() {
                return self.frames.last_mut().map(|frame| &mut frame.text);
            }
            if self.is_in_file() {
                self.files.pop();
            }
            self.frames.pop();
        }
        None
    }

    /// The bytes that come next, up to the end of their file or expansion.
    pub fn rest(&mut self) -> &[u8] {
        while self.top().is_some_and(|text| text.bytes()[0] == BOUNDARY) {
            self.advance(1);
        }
        self.top().map_or(&[], |text| text.bytes())
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn advance(&mut self, count: usize) {
        if let Some(text) = self.top() {
            text.advance(count);
        }
    }

    /// Skips the spaces that come next in the file or the expansion just read from.
    pub fn skip_own_indent(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.text.advance(syntax::indent_length(frame.text.bytes()));
        }
    }

    pub fn skip_blanks(&mut self) {
        while let length @ 1.. = syntax::blanks_length(self.rest()) {
            self.advance(length);
        }
    }

    /// Whether `prefix` follows the blanks ahead. The blanks are consumed only if it does.
    pub fn sees(&mut self, prefix: &str) -> bool {
        let rest = self.rest();
        let blanks = syntax::blanks_length(rest);
        let found = blanks == rest.len() && prefix != " " && {
            let below = self.frames.len().checked_sub(2).filter(|&index| index >= self.floor);
            below.is_some_and(|index| self.frames[index].text.starts_with(prefix))
        } || self.rest()[blanks..].starts_with(prefix.as_bytes());
        if found {
            self.advance(blanks);
        } else {
            self.looked_ahead(blanks);
        }
        found
    }

    /// Consumes `prefix` if it follows the blanks ahead.
    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.sees(prefix);
        if found {
            self.advance(prefix.len());
        }
        found
    }

    /// The next token: a character, or a command with its backslash.
    pub fn token(&mut self) -> Option<Text> {
        let is_command = self.peek()? == b'\\';
        let frame = self.frames.last_mut()?;
        let text = &mut frame.text;
        if !is_command {
            return Some(text.take(syntax::char_length(text.bytes())));
        }
        self.depth = frame.depth;
        let token = text.take(1 + syntax::name_length(&text.bytes()[1..]));
        if syntax::is_word(&token.bytes()[1..]) {
            text.advance(syntax::blanks_length(text.bytes()));
        }
        Some(token)
    }

    /// The next token that is not blank.
    pub fn solid_token(&mut self) -> Option<Text> {
        self.skip_blanks();
        self.token()
    }

    fn search(&mut self, from: usize, delimiter: &str, long: bool) -> Search {
        let rest = self.rest().get(from..).unwrap_or_default();
        let search = syntax::find_outside_groups(rest, delimiter.as_bytes(), long);
        if search.depth >= self.limits.group_depth {
            self.exceed("group_depth", self.limits.group_depth);
        }
        self.looked_ahead(search.at);
        search
    }

    /// Takes `length` bytes that stand between an opening byte and a closing one.
    fn take_inside(&mut self, length: usize) -> Option<Text> {
        let text = self.top()?;
        let inside = text.slice(1..1 + length);
        text.advance(length + 2);
        Some(inside)
    }

    /// The content of the group that comes next, if one does.
    pub fn group(&mut self) -> Option<Text> {
        if !self.sees("{") {
            return None;
        }
        let search = self.search(1, "}", true);
        if search.found {
            return self.take_inside(search.at);
        }
        if !self.is_in_file() {
            // `\expandafter` can part a brace from its group.
            self.advance(1);
            return self.until("}");
        }
        // As TeX does, give up at the end of the paragraph.
        self.warn("a `{` is never closed");
        let end = self.search(1, "}", false).at;
        let text = self.top()?;
        text.advance(1);
        Some(text.take(text[..end].find("\n\n").unwrap_or(end)))
    }

    /// An undelimited argument: a group's content or one token.
    pub fn argument(&mut self) -> Option<Text> {
        self.skip_blanks();
        match self.rest() {
            [b'{', ..] => self.group(),
            [] | [b'}' | b'$' | b'\n', ..] => None,
            rest if rest.starts_with(b"\\end{") || rest.starts_with(b"\\begin{") => None,
            _ => self.token(),
        }
    }

    /// The content of the `[…]` that comes next, if one does.
    pub fn optional(&mut self) -> Option<Text> {
        self.enclosed("[", "]", false)
    }

    /// The content between two one-byte delimiters, if `open` comes next and is closed.
    pub fn enclosed(&mut self, open: &str, close: &str, long: bool) -> Option<Text> {
        if !self.sees(open) {
            return None;
        }
        let left = self.rest().len();
        if !long && left > self.frames.last()?.bracketless_above {
            return None;
        }
        let search = self.search(1, close, long);
        if search.found {
            return self.take_inside(search.at);
        }
        // A `[` inside one of the groups passed may still close, which is worth only a short search.
        if close == "]" && (search.depth == 0 || search.at > 1024) {
            self.frames.last_mut()?.bracketless_above = left.saturating_sub(search.at + 1);
        }
        None
    }

    /// A delimited argument, with its delimiter consumed. Where that is missing, nothing is.
    pub fn until(&mut self, delimiter: &str) -> Option<Text> {
        let mut passed = String::new();
        loop {
            let search = self.search(0, delimiter, true);
            let is_in_file = self.is_in_file();
            let Some(text) = self.top() else { break };
            if search.found {
                let last = text.take(search.at);
                text.advance(delimiter.len());
                if passed.is_empty() {
                    return Some(last);
                }
                syntax::join(&mut passed, &last);
                return Some(passed.into());
            }
            if is_in_file || search.at < text.len() {
                break;
            }
            syntax::join(&mut passed, &text.take(search.at));
        }
        self.push(passed.into());
        None
    }

    /// The content of inline verbatim text.
    pub fn verbatim(&mut self) -> Option<Text> {
        let Some((start, end, length)) = syntax::verbatim_span(self.rest()) else {
            self.looked_ahead(syntax::LONGEST_VERBATIM);
            return None;
        };
        Some(self.top()?.take(length).slice(start..end))
    }

    /// Skips raw text up to and with `end`. Without one, the rest of the file is skipped.
    pub fn skip_past(&mut self, end: &str) -> bool {
        while let Some(text) = self.top() {
            if let Some(at) = memchr::memmem::find(text.bytes(), end.as_bytes()) {
                text.advance(at + end.len());
                return true;
            }
            text.advance(usize::MAX);
            if self.is_in_file() {
                break;
            }
        }
        false
    }

    /// Skips the arguments of a signature: `s` a star, `o` brackets, `p` parentheses, `g` a group
    /// if there is one, `m` a group or a command.
    pub fn skip_arguments(&mut self, signature: &str) {
        for kind in signature.bytes() {
            match kind {
                b's' => drop(self.eat("*")),
                b'o' => drop(self.optional()),
                b'p' => drop(self.enclosed("(", ")", false)),
                b'm' if self.sees("\\") => drop(self.argument()),
                _ => drop(self.group()),
            }
        }
    }
}
