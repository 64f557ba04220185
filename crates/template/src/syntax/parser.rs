//! Reads each tag, and nests them into a tree. It keeps its own stack, so no source can overflow the thread's.

use super::markup::Markup;
use super::pieces::{self, Piece, Tag, never_closed};
use super::tokens::tokenize;
use super::tree::{ActionTag, Branch, Kind, Node, Part, Span, Tree};
use crate::TemplateError;
use crate::error::{Problem, Result, fail};
use crate::limits::check_nesting;

/// The variable that holds an action's answer.
pub const ACTION_RESULT: &str = "action_result";

const BLOCKS: [&str; 7] = ["capture", "case", "for", "if", "ifchanged", "tablerow", "unless"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Template,
    Script,
}

pub fn parse(source: &str, dialect: Dialect) -> Tree {
    let (pieces, mistake) = pieces::cut(source);
    let nodes = Vec::with_capacity(pieces.len().min(4));
    let tree = Tree { nodes, is_guesswork: mistake.is_some(), mistake, ..Tree::default() };
    let mut parser = Parser { source, dialect, tree, open: Vec::new() };
    for piece in &pieces {
        match piece.tag {
            Some(tag) => parser.add_tag(tag, piece),
            None => parser.add(piece.offset, Kind::Text(Span::of(piece.text, source))),
        }
    }
    while let Some(Block { name, offset, kind }) = parser.open.pop() {
        parser.complain(&never_closed(name), offset);
        parser.add(offset, kind);
    }
    parser.tree
}

/// An example of each tag, for when it is written wrongly.
fn usage(name: &str, dialect: Dialect) -> Result<&'static str> {
    Ok(match name {
        "echo" => "{{ event.name | upcase }}",
        "cycle" => "{% cycle \"odd\", \"even\" %}",
        "ifchanged" => "{% ifchanged %}",
        "assign" => "{% assign total = event.total_price %}",
        "capture" => "{% capture greeting %}",
        "increment" => "{% increment count %}",
        "decrement" => "{% decrement count %}",
        "if" => "{% if event.total_price > 100 %}",
        "unless" => "{% unless event.tags contains \"vip\" %}",
        "elsif" => "{% elsif event.total_price > 100 %}",
        "else" => "{% else %}",
        "case" => "{% case event.currency %}",
        "when" => "{% when \"USD\", \"CAD\" %}",
        "for" => "{% for line in event.line_items limit: 5 %}",
        "tablerow" => "{% tablerow line in event.line_items cols: 2 %}",
        "break" => "{% break %}",
        "continue" => "{% continue %}",
        "query" | "action" if dialect != Dialect::Script => {
            return fail(format!("{{% {name} %}} can be used only in a Liquid script step"));
        }
        "query" => "{% query result, id: event.admin_graphql_api_id %}",
        "action" => "{% action \"add_tags\", id: event.admin_graphql_api_id, tags: \"vip\" %}",
        "endcomment" | "enddoc" | "endquery" | "endraw" => return misplaced(name, None),
        "" => return fail("A tag must start with its name, as in {% if … %}"),
        _ => match name.strip_prefix("end").filter(|block| BLOCKS.contains(block)) {
            Some(block) => return usage(block, dialect),
            None => return fail(format!("There is no tag named \"{name}\"")),
        },
    })
}

fn misplaced<T>(name: &str, within: Option<&Block>) -> Result<T> {
    match within {
        Some(block) => fail(format!("{{% {name} %}} does not belong inside {{% {} %}}", block.name)),
        None => fail(format!("{{% {name} %}} belongs to no open tag")),
    }
}

struct Parser<'s> {
    source: &'s str,
    dialect: Dialect,
    tree: Tree,
    /// Outermost first.
    open: Vec<Block<'s>>,
}

/// A tag whose end has not been met yet.
struct Block<'s> {
    name: &'s str,
    offset: usize,
    kind: Kind,
}

impl<'s> Parser<'s> {
    fn add_tag(&mut self, Tag { name, markup }: Tag<'s>, piece: &Piece) {
        let usage = usage(name, self.dialect);
        let example = *usage.as_ref().unwrap_or(&"");
        let (tokens, outcome) = tokenize(markup, example);
        let mut reader = Markup::new(self.source, &tokens, example);
        let outcome = usage.and_then(|_| match name {
            "else" if markup.split_whitespace().next() == Some("if") => {
                fail("Liquid has no \"else if\"; write {% elsif … %}")
            }
            // As on Shopify, words after `else` or an end tag mean nothing.
            "else" => self.divide(name, &mut reader, piece.offset),
            _ if name.starts_with("end") => self.close(name),
            "elsif" | "when" => outcome.and_then(|()| self.divide(name, &mut reader, piece.offset)),
            _ => outcome.and_then(|()| self.start(name, &mut reader, piece)),
        });
        if let Err(problem) = outcome {
            self.complain(&problem, piece.offset);
            self.add(piece.offset, Kind::Unreadable(Markup::new(self.source, &tokens, example).salvage()));
        }
    }

    fn start(&mut self, name: &'s str, markup: &mut Markup, piece: &Piece) -> Result<()> {
        let is_block = BLOCKS.contains(&name);
        check_nesting(self.open.len() + usize::from(is_block))?;
        let kind = markup.last(|markup| self.read(name, markup, piece))?;
        if is_block {
            self.open.push(Block { name, offset: piece.offset, kind });
        } else {
            self.add(piece.offset, kind);
        }
        Ok(())
    }

    /// A block comes back with nothing in it yet.
    fn read(&mut self, name: &str, markup: &mut Markup, piece: &Piece) -> Result<Kind> {
        let source = self.source;
        let mut declared = |variable: Span| {
            self.tree.variables.insert(variable.text(source).to_owned());
            variable
        };
        Ok(match name {
            "echo" if markup.is_done() => Kind::Output(None),
            "echo" => Kind::Output(Some(markup.expression()?)),
            "assign" => {
                let variable = declared(markup.name()?);
                markup.expect("=")?;
                Kind::Assign(variable, markup.expression()?)
            }
            "capture" => Kind::Capture(declared(markup.name()?), Vec::new()),
            "increment" => Kind::Increment(declared(markup.name()?)),
            "decrement" => Kind::Decrement(declared(markup.name()?)),
            "cycle" => Kind::Cycle(markup.cycle()?),
            "ifchanged" => Kind::IfChanged(Vec::new()),
            "if" | "unless" => Kind::If(vec![branch(piece.offset, Some(markup.condition(name == "unless")?))]),
            "case" => Kind::Case(markup.expression()?, vec![branch(piece.offset, Some(Vec::new()))]),
            "for" | "tablerow" => {
                let each = markup.loop_header()?;
                declared(each.variable);
                if name == "for" { Kind::For(each, None) } else { Kind::TableRow(each) }
            }
            "break" => Kind::Break,
            "continue" => Kind::Continue,
            "query" => {
                let variable = declared(markup.name()?);
                if piece.text.is_empty() {
                    return fail("There is no GraphQL between {% query %} and {% endquery %}");
                }
                self.tree.queries.push(piece.text.to_owned());
                Kind::Query { variable, document: Span::of(piece.text, source), fields: markup.fields()? }
            }
            "action" => {
                let (name, fields) = (markup.quoted()?, markup.fields()?);
                let names = fields.iter().map(|field| field.name.text(source).to_owned()).collect();
                self.tree.actions.push(ActionTag { name: name.text(source).to_owned(), fields: names });
                self.tree.variables.insert(ACTION_RESULT.to_owned());
                Kind::Action { name, fields }
            }
            _ => return misplaced(name, self.open.last()),
        })
    }

    /// Starts the next body of the innermost block.
    fn divide(&mut self, name: &str, markup: &mut Markup, offset: usize) -> Result<()> {
        match (name, self.open.last_mut().map(|block| &mut block.kind)) {
            ("elsif", Some(Kind::If(branches))) => {
                branches.push(branch(offset, Some(markup.last(|markup| markup.condition(false))?)));
            }
            ("when", Some(Kind::Case(_, branches))) => {
                branches.push(branch(offset, Some(markup.last(Markup::alternatives)?)));
            }
            ("else", Some(Kind::If(branches))) => branches.push(branch(offset, None)),
            ("else", Some(Kind::Case(_, branches))) => branches.push(branch(offset, None)),
            ("else", Some(Kind::For(_, otherwise @ None))) => *otherwise = Some(Vec::new()),
            _ => return misplaced(name, self.open.last()),
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<()> {
        let Some(block) = self.open.pop_if(|block| name.strip_prefix("end") == Some(block.name)) else {
            return misplaced(name, self.open.last());
        };
        self.add(block.offset, block.kind);
        Ok(())
    }

    /// Adds a finished node to the body that is being read.
    fn add(&mut self, offset: usize, kind: Kind) {
        let mut node = Node { offset, kind, is_blank: false };
        node.is_blank = match node.kind {
            Kind::Text(text) => text.text(self.source).trim_ascii().is_empty(),
            Kind::Assign(..) | Kind::Capture(..) | Kind::Query { .. } | Kind::Action { .. } => true,
            Kind::If(_) | Kind::Case(..) | Kind::For(..) | Kind::IfChanged(_) => {
                node.parts().iter().all(|part| !matches!(part, Part::Body(body) if body.iter().any(|it| !it.is_blank)))
            }
            _ => false,
        };
        let body = self.open.last_mut().and_then(|block| match &mut block.kind {
            Kind::Capture(_, body) | Kind::IfChanged(body) | Kind::For(_, Some(body)) => Some(body),
            Kind::For(each, None) | Kind::TableRow(each) => Some(&mut each.body),
            Kind::If(branches) => branches.last_mut().map(|branch| &mut branch.body),
            Kind::Case(_, branches) => branches.last_mut().map(|branch| &mut branch.body),
            _ => None,
        });
        body.unwrap_or(&mut self.tree.nodes).push(node);
    }

    fn complain(&mut self, problem: &Problem, offset: usize) {
        self.tree.mistake.get_or_insert_with(|| TemplateError::at(problem, self.source, offset));
    }
}

fn branch<Guard>(offset: usize, guard: Option<Guard>) -> Branch<Guard> {
    Branch { offset, guard, body: Vec::with_capacity(1) }
}
