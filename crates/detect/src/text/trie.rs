//! A packed trie over bytes.
//!
//! It is ours because entries have open endings in mid-phrase, and because the text decides where
//! words may join.

pub(super) const ROOT: usize = 0;
pub(super) const SPACE: u8 = b' ';
pub(super) const ANY_ENDING: u8 = b'*';
/// In a node's shape, the bit beside the number of its children.
pub(super) const ENDS_ENTRY: u8 = 0x80;

/// In a node's slots, the bit that says so.
const HAS_ENTRY: u32 = 1 << 31;
/// The bit of each byte's slot, or none.
static SLOT_BITS: [u32; 256] = {
    let (mut bits, mut byte) = ([0; 256], 0);
    while byte < bits.len() {
        if let Some(slot) = slot(byte as u8) {
            bits[byte] = 1 << slot;
        }
        byte += 1;
    }
    bits
};

pub(super) struct Trie {
    /// The byte that leads to each node.
    labels: &'static [u8],
    nodes: Vec<Node>,
    /// Apart from the nodes, so that more of those stay in the processor's cache.
    details: Vec<Details>,
}

/// A node's children are adjacent: those with a slot, in its order, and then the others.
#[derive(Clone, Copy, Default)]
struct Node {
    first_child: u32,
    slots: u32,
}

#[derive(Clone, Copy, Default)]
struct Details {
    children: u8,
    entry: u16,
}

/// The most common labels have a bit each, so that a step needs no search.
pub(super) const fn slot(byte: u8) -> Option<u8> {
    match byte {
        ANY_ENDING => Some(0),
        SPACE => Some(1),
        b'a'..=b'z' => Some(byte - b'a' + 2),
        _ => None,
    }
}

impl Trie {
    /// `shapes` and `entries` list the nodes depth first, last child first.
    pub(super) fn unpack(labels: &'static [u8], shapes: &[u8], entries: &[u16]) -> Self {
        let mut nodes = vec![Node::default(); labels.len()];
        let mut details = vec![Details::default(); labels.len()];
        let (mut pending, mut next, mut entries) = (vec![ROOT], ROOT + 1, entries.iter());
        for shape in shapes {
            let Some(at) = pending.pop() else { break };
            let (node, details) = (&mut nodes[at], &mut details[at]);
            if shape & ENDS_ENTRY != 0
                && let Some(entry) = entries.next()
            {
                (node.slots, details.entry) = (HAS_ENTRY, *entry);
            }
            (node.first_child, details.children) = (next as u32, shape & !ENDS_ENTRY);
            for _ in 0..details.children {
                node.slots |= SLOT_BITS[usize::from(labels[next])];
                pending.push(next);
                next += 1;
            }
        }
        Self {
            labels,
            nodes,
            details,
        }
    }

    #[inline]
    pub(super) fn step(&self, from: usize, byte: u8) -> Option<usize> {
        let Node { first_child, slots } = self.nodes[from];
        let (first, bit) = (first_child as usize, SLOT_BITS[usize::from(byte)]);
        if bit == 0 {
            let mut children = first..first + usize::from(self.details[from].children);
            return children.rfind(|child| self.labels[*child] == byte);
        }
        (slots & bit != 0).then(|| first + (slots & (bit - 1)).count_ones() as usize)
    }

    /// The value of the entry that ends at a node.
    #[inline]
    pub(super) fn entry(&self, node: usize) -> Option<u16> {
        (self.nodes[node].slots & HAS_ENTRY != 0).then(|| self.details[node].entry)
    }
}
