//! A packed trie over bytes.
//!
//! It is ours because entries have open endings in mid-phrase, and because the text decides where
//! words may join.

pub(super) const ROOT: usize = 0;
pub(super) const SPACE: u8 = b' ';
pub(super) const ANY_ENDING: u8 = b'*';
/// In a node's shape, the bit beside the number of its children.
pub(super) const ENDS_ENTRY: u8 = 0x80;

pub(super) struct Trie {
    /// The byte that leads to each node.
    labels: &'static [u8],
    nodes: Vec<Node>,
}

/// A node's children are adjacent: those with a slot, in its order, and then the others.
#[derive(Clone, Copy, Default)]
struct Node {
    first_child: u32,
    slots: u32,
    children: u8,
    entry: Option<u16>,
}

/// The most common labels have a bit each, so that a step needs no search.
pub(super) fn slot(byte: u8) -> Option<u32> {
    match byte {
        b'a'..=b'z' => Some(u32::from(byte - b'a')),
        SPACE => Some(26),
        ANY_ENDING => Some(27),
        _ => None,
    }
}

impl Trie {
    /// `shapes` and `entries` list the nodes depth first, last child first.
    pub(super) fn unpack(labels: &'static [u8], shapes: &[u8], entries: &[u16]) -> Self {
        let mut nodes = vec![Node::default(); labels.len()];
        let (mut pending, mut next, mut entries) = (vec![ROOT], ROOT + 1, entries.iter());
        for shape in shapes {
            let Some(at) = pending.pop() else { break };
            let entry = if shape & ENDS_ENTRY == 0 {
                None
            } else {
                entries.next().copied()
            };
            let mut node = Node {
                first_child: next as u32,
                slots: 0,
                children: shape & !ENDS_ENTRY,
                entry,
            };
            for _ in 0..node.children {
                node.slots |= slot(labels[next]).map_or(0, |slot| 1 << slot);
                pending.push(next);
                next += 1;
            }
            nodes[at] = node;
        }
        Self { labels, nodes }
    }

    #[inline]
    pub(super) fn step(&self, from: usize, byte: u8) -> Option<usize> {
        let node = &self.nodes[from];
        let first = node.first_child as usize;
        match slot(byte) {
            Some(slot) if node.slots >> slot & 1 == 0 => None,
            Some(_) if node.children == 1 => Some(first),
            Some(slot) => Some(first + (node.slots & ((1 << slot) - 1)).count_ones() as usize),
            None => (first..first + usize::from(node.children))
                .rfind(|child| self.labels[*child] == byte),
        }
    }

    /// The value of the entry that ends at a node.
    pub(super) fn entry(&self, node: usize) -> Option<usize> {
        self.nodes[node].entry.map(usize::from)
    }
}
