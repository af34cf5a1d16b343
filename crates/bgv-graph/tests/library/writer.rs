//! Writes dumps. Every pool object is defined anew, always with id 0, as after a wrap round.

#[derive(Clone, Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn file(major: u8) -> Bytes {
        Bytes(vec![b'B', b'I', b'G', b'V', major, 0])
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Bytes {
        self.0.extend(bytes);
        self
    }

    pub fn u16(&mut self, number: usize) -> &mut Bytes {
        self.raw(&(number as u16).to_be_bytes())
    }

    pub fn i32(&mut self, number: i32) -> &mut Bytes {
        self.raw(&number.to_be_bytes())
    }

    pub fn string(&mut self, text: &str) -> &mut Bytes {
        self.i32(text.len() as i32).raw(text.as_bytes())
    }

    pub fn define(&mut self, kind: u8) -> &mut Bytes {
        self.raw(&[0, 0, 0, kind])
    }

    pub fn text(&mut self, text: &str) -> &mut Bytes {
        self.define(1).string(text)
    }

    pub fn null(&mut self) -> &mut Bytes {
        self.raw(&[5])
    }

    /// The start of a graph, up to its properties.
    pub fn title(&mut self, title: &str) -> &mut Bytes {
        self.raw(&[1]).i32(0).string(title).i32(0)
    }

    fn properties(&mut self, properties: &[(String, Property)]) -> &mut Bytes {
        self.u16(properties.len());
        for (key, value) in properties {
            match value {
                Property::Text(text) => _ = self.text(key).raw(&[0]).text(text),
                Property::Integer(number) => _ = self.text(key).raw(&[1]).i32(*number),
                Property::Integers(numbers) => {
                    self.text(key).raw(&[7, 1]).i32(numbers.len() as i32);
                    numbers.iter().for_each(|number| _ = self.i32(*number));
                }
            }
        }
        self
    }

    fn node(&mut self, node: &Node) {
        self.i32(node.id).define(6).define(3).string(&node.class).raw(&[0]).string("");
        self.u16(node.inputs.len());
        node.inputs.iter().for_each(|(name, _)| _ = self.raw(&[1]).text(name).null());
        self.u16(node.successors.len());
        node.successors.iter().for_each(|(name, _)| _ = self.raw(&[1]).text(name));
        self.raw(&[0]).properties(&node.properties);
        for (_, ids) in node.inputs.iter().chain(&node.successors) {
            self.u16(ids.len());
            ids.iter().for_each(|id| _ = self.i32(*id));
        }
    }
}

#[derive(Clone)]
pub enum Property {
    Text(String),
    Integer(i32),
    Integers(Vec<i32>),
}

#[derive(Clone, Default)]
pub struct Node {
    pub id: i32,
    pub class: String,
    pub properties: Vec<(String, Property)>,
    pub inputs: Vec<(&'static str, Vec<i32>)>,
    pub successors: Vec<(&'static str, Vec<i32>)>,
}

/// A node of a class in Graal's new `nodes` package.
pub fn node(id: i32, class: &str) -> Node {
    Node { id, class: format!("jdk.graal.compiler.nodes.{class}"), ..Node::default() }
}

pub fn constant(id: i32, value: &str) -> Node {
    node(id, "ConstantNode").text("rawvalue", value)
}

impl Node {
    pub fn input(mut self, port: &'static str, ids: &[i32]) -> Node {
        self.inputs.push((port, ids.to_vec()));
        self
    }

    pub fn successor(mut self, port: &'static str, ids: &[i32]) -> Node {
        self.successors.push((port, ids.to_vec()));
        self
    }

    pub fn next(self, id: i32) -> Node {
        self.successor("next", &[id])
    }

    pub fn with(mut self, key: &str, value: Property) -> Node {
        self.properties.push((key.into(), value));
        self
    }

    pub fn text(self, key: &str, value: &str) -> Node {
        self.with(key, Property::Text(value.into()))
    }
}

/// A dump of one graph from the debug scope `scope`.
pub fn dump(scope: &str, nodes: &[Node]) -> Vec<u8> {
    let mut bytes = Bytes::file(8);
    bytes.title("test").properties(&[("scope".into(), Property::Text(scope.into()))]);
    bytes.i32(nodes.len() as i32);
    nodes.iter().for_each(|node| bytes.node(node));
    bytes.i32(0).0.clone()
}
