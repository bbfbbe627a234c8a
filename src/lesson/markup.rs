//! Prose, as the few tags that the page draws. HTML stays text, and an image becomes a link.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag as Source, TagEnd};

use super::blocks::KINDS;
use super::read::{Placed, Reader, top_blocks};
use crate::protocol::lesson::{Markup, Question, Tag};

const MAX_DEPTH: u32 = 24;

impl Reader {
    pub(super) fn markdown(&mut self, text: &str, first_line: u32) -> Vec<Markup> {
        top_blocks(text, first_line).iter().flat_map(|(events, _)| self.markup(events)).collect()
    }

    /// One line, without the paragraph around it.
    pub(super) fn inline(&mut self, text: &str, line: u32) -> Vec<Markup> {
        match self.markdown(text, line).as_slice() {
            [Markup::Open(Tag::Paragraph), inside @ .., Markup::Close] => inside.to_vec(),
            _ => vec![Markup::Text(text.to_owned())],
        }
    }

    pub(super) fn markup(&mut self, events: &[Placed]) -> Vec<Markup> {
        if matches!(events, [(Event::Start(Source::HtmlBlock), _), (Event::Html(html), _), ..] if is_comment(html))
        {
            return Vec::new();
        }
        let (mut out, mut depth, mut in_head) = (Vec::new(), 0, false);
        for (event, line) in events {
            match event {
                Event::Start(_) if depth == MAX_DEPTH => {
                    self.fault(*line, format!("Lists and quotations can nest at most {MAX_DEPTH} deep"));
                    return Vec::new();
                }
                Event::Start(source) => {
                    depth += 1;
                    in_head |= *source == Source::TableHead;
                    out.push(Markup::Open(self.tag(source, in_head, *line)));
                }
                Event::End(end) => {
                    depth -= 1;
                    in_head &= *end != TagEnd::TableHead;
                    out.push(Markup::Close);
                }
                Event::Code(code) => match code.strip_prefix("= ") {
                    Some(commands) => {
                        out.push(Markup::Figure(self.probe(*line, Question::Figure(commands.to_owned()))));
                    }
                    None => {
                        out.extend([Markup::Open(Tag::Code), Markup::Text(code.to_string()), Markup::Close])
                    }
                },
                Event::InlineHtml(html) if is_comment(html) => {}
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    out.push(Markup::Text(text.to_string()));
                }
                Event::SoftBreak => out.push(Markup::Text(" ".to_owned())),
                Event::HardBreak | Event::Rule => out.extend([Markup::Open(Tag::Break), Markup::Close]),
                _ => {}
            }
        }
        out
    }

    fn tag(&mut self, source: &Source, in_head: bool, line: u32) -> Tag {
        match source {
            Source::Heading { .. } => Tag::Heading,
            Source::BlockQuote(_) => Tag::Quote,
            Source::List(None) => Tag::Bullets,
            Source::List(Some(_)) => Tag::Numbers,
            Source::Item => Tag::Item,
            Source::Table(_) => Tag::Table,
            Source::TableHead | Source::TableRow => Tag::Row,
            Source::TableCell if in_head => Tag::HeadCell,
            Source::TableCell => Tag::Cell,
            Source::Emphasis => Tag::Emphasis,
            Source::Strong => Tag::Strong,
            Source::CodeBlock(kind) => {
                if let CodeBlockKind::Fenced(info) = kind
                    && let Some(kind) = KINDS.iter().find(|kind| info.split(' ').next() == Some(**kind))
                {
                    self.fault(
                        line,
                        format!("A {kind} block cannot stand inside a list, a quotation or a hint"),
                    );
                }
                Tag::Preformatted
            }
            Source::Link { link_type: LinkType::Email, dest_url, .. } => {
                Tag::Link(format!("mailto:{dest_url}"))
            }
            Source::Link { dest_url, .. } | Source::Image { dest_url, .. } => {
                link(dest_url).unwrap_or_else(|| {
                    self.fault(
                        line,
                        "A link must start with https://, http:// or mailto:, or be a lesson's NAME.md",
                    );
                    Tag::Emphasis
                })
            }
            _ => Tag::Paragraph,
        }
    }
}

fn is_comment(html: &str) -> bool {
    html.trim_start().starts_with("<!--")
}

fn link(address: &str) -> Option<Tag> {
    let has =
        |scheme: &&str| address.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    if ["https://", "http://", "mailto:"].iter().any(has) {
        return Some(Tag::Link(address.to_owned()));
    }
    let name = address.strip_suffix(".md").filter(|name| crate::protocol::lesson::is_lesson_name(name))?;
    Some(Tag::Lesson(name.to_owned()))
}
