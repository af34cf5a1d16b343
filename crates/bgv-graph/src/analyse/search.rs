use irlens_input::{Error, ErrorKind, Result};
use memchr::memmem::Finder;
use serde::Serialize;

use crate::export::JsonWriter;
use crate::model::Phase;

/// How many characters are shown on each side of a hit.
const CONTEXT: usize = 40;
const LONGEST_CHARACTER: usize = 4;

/// Looks for words, in any case, in the JSON of a graph's header, nodes and edges.
#[derive(Debug)]
pub struct Search {
    terms: Vec<Finder<'static>>,
    json: JsonWriter,
}

/// One place where a term stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The index of the graph.
    pub graph_index: usize,
    /// The id of the node or of the edge's source, unless the hit is in the header.
    pub node: Option<i32>,
    /// The id of the edge's target, if the hit is in an edge.
    pub target: Option<i32>,
    /// The text just before the hit.
    pub before: String,
    /// The term as it stands there.
    pub text: String,
    /// The text just after.
    pub after: String,
}

impl Search {
    /// A search for each of `terms`, which are plain text.
    pub fn new(terms: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Search> {
        let compile = |term: &str| {
            if term.is_empty() {
                return Err(Error::new(ErrorKind::Unsupported, "a search term is empty"));
            }
            Ok(Finder::new(fold_case(term.as_bytes(), &mut Vec::new())).into_owned())
        };
        let terms = terms.into_iter().map(|term| compile(term.as_ref())).collect::<Result<_>>()?;
        Ok(Search { terms, json: JsonWriter::compact() })
    }

    /// The hits in the header, then in the nodes, then in the edges.
    pub fn hits(&mut self, Phase { header, graph }: &Phase) -> Vec<Hit> {
        let (mut hits, mut buffer) = (Vec::new(), Vec::new());
        let mut look = |json: &[u8], node, target| {
            let folded = fold_case(json, &mut buffer);
            for term in &self.terms {
                let mut end = 0;
                while let Some(start) = term.find(&folded[end..]).map(|at| end + at) {
                    end = start + term.needle().len();
                    hits.push(Hit {
                        graph_index: header.index,
                        node,
                        target,
                        before: last_characters(&json[..start]),
                        text: String::from_utf8_lossy(&json[start..end]).into(),
                        after: first_characters(&json[end..]),
                    });
                }
            }
        };
        look(self.json.header(header), None, None);
        for node in graph.nodes() {
            look(self.json.node(node), Some(node.id), None);
        }
        for edge in graph.edges() {
            look(self.json.edge(graph, edge), Some(graph[edge.from].id), Some(graph[edge.to].id));
        }
        hits
    }
}

/// A copy for another thread.
impl Clone for Search {
    fn clone(&self) -> Search {
        Search { terms: self.terms.clone(), json: JsonWriter::compact() }
    }
}

/// UTF-8 text in lower case, but for the few letters whose length would change: offsets must hold.
fn fold_case<'a>(text: &[u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    buffer.clear();
    buffer.extend(text.iter().map(u8::to_ascii_lowercase));
    if !text.is_ascii() {
        for (at, letter) in String::from_utf8_lossy(text).char_indices() {
            let lower = letter.to_lowercase().next();
            if let Some(lower) = lower.filter(|lower| lower.len_utf8() == letter.len_utf8()) {
                lower.encode_utf8(&mut buffer[at..]);
            }
        }
    }
    buffer
}

fn first_characters(json: &[u8]) -> String {
    let enough = &json[..json.len().min(CONTEXT * LONGEST_CHARACTER)];
    let text = String::from_utf8_lossy(enough);
    text[..text.char_indices().nth(CONTEXT).map_or(text.len(), |(at, _)| at)].to_owned()
}

fn last_characters(json: &[u8]) -> String {
    let enough = &json[json.len().saturating_sub(CONTEXT * LONGEST_CHARACTER)..];
    let text = String::from_utf8_lossy(enough);
    text[text.char_indices().nth_back(CONTEXT - 1).map_or(0, |(at, _)| at)..].to_owned()
}
