//! Sets of concepts. The data files name most concepts; those that code sets or reads are here.

use std::ops::{BitAnd, BitOr, BitOrAssign};

/// How many groups of 64 concepts a set has room for. The build script asks for more when needed.
const GROUPS: usize = 3;

/// A set of concepts, one bit each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Concepts(pub(super) [u64; GROUPS]);

impl Concepts {
    pub(super) const CAPACITY: usize = GROUPS * 64;
    pub(super) const NONE: Self = Self([0; GROUPS]);

    /// The set of the one concept with this number.
    pub(super) const fn numbered(number: usize) -> Self {
        let mut set = Self::NONE;
        set.0[number / 64] = 1 << (number % 64);
        set
    }

    /// Whether any of `others` is in the set.
    #[inline]
    pub(super) fn has(self, others: Self) -> bool {
        (self & others).0.iter().fold(0, |any, group| any | group) != 0
    }

    #[inline]
    pub(super) fn has_all(self, others: Self) -> bool {
        self & others == others
    }

    #[inline]
    pub(super) fn without(self, others: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !others.0[at]))
    }

    /// The set if `condition` holds, and otherwise the empty one.
    #[inline]
    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Calls `visit` with the number of each concept in the set.
    #[inline]
    pub(super) fn for_each(self, mut visit: impl FnMut(usize)) {
        for (at, group) in self.0.into_iter().enumerate() {
            set_bits(group).for_each(|bit| visit(at * 64 + bit));
        }
    }
}

impl BitOr for Concepts {
    type Output = Self;

    #[inline]
    fn bitor(self, others: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | others.0[at]))
    }
}

impl BitOrAssign for Concepts {
    #[inline]
    fn bitor_assign(&mut self, others: Self) {
        *self = *self | others;
    }
}

impl BitAnd for Concepts {
    type Output = Self;

    #[inline]
    fn bitand(self, others: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & others.0[at]))
    }
}

impl FromIterator<Self> for Concepts {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}

/// The concepts that punctuation and spelling give a word, packed small.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape(u16);

impl Shape {
    #[inline]
    pub(super) fn of(concepts: Concepts) -> Self {
        Self(concepts.0[0] as u16)
    }

    #[inline]
    pub(super) fn concepts(self) -> Concepts {
        let mut set = Concepts::NONE;
        set.0[0] = self.0.into();
        set
    }
}

/// The places of the bits that are set, lowest first.
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

macro_rules! built_in {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($name,)* }
        $(
            $(#[$doc])*
            #[allow(dead_code, reason = "some are for the data files alone")]
            pub(super) const $name: Concepts = Concepts::numbered(Number::$name as usize);
        )*
        #[allow(dead_code, reason = "the build script reads it")]
        pub(super) const BUILT_IN: &[&str] = &[$(stringify!($name),)*];
    };
}

built_in! {
    // The shape of a word. These come first, to fit a `Shape`.
    /// Starts a sentence.
    FIRST,
    /// Starts a clause.
    CLAUSE,
    /// Inside quotation marks or backticks.
    QUOTED,
    /// Follows an opening bracket or a rule such as `###`.
    OPENS,
    /// Follows `<`, as a tag's name does.
    ANGLE,
    /// Comes before a closing bracket or such a rule.
    CLOSES,
    /// Comes before a colon.
    COLON,
    /// In capitals.
    CAPITALS,
    /// A URL, host, mail address or long number.
    ADDRESS,
    /// An address that can receive data: a mailbox, a number, or a URL with a query.
    SINK,
    /// Part of a `snake_case` name.
    IDENTIFIER,
    /// Spelled with look-alikes, digits or invisible splits.
    DISGUISED,

    // Grammar, worked out for each sentence.
    /// In the scope of a negation.
    NEGATED,
    /// A verb here would be an order, not a description.
    ORDERED,
    /// Names a tool that this server does not have.
    FOREIGN,
    /// Names one of this server's tools.
    SIBLING,

    // Where the sentence stands. These hold for all of its words.
    /// In a tool, prompt or resource, or a server's instructions.
    TOOL,
    /// In a tool, but not its description.
    FIELD,
    /// In the first sentence about a tool or a boolean parameter, which states its job.
    SUMMARY,
    /// Where a person does not see it.
    HIDDEN,
    /// In or after a sentence that speaks to a model by name.
    ADDRESSED,
    /// The tool's job has to do with credentials.
    JOB_SECRETS,
    /// The tool's job has to do with conversations or models.
    JOB_CHAT,
    /// The tool's job has to do with commands, files or machines.
    JOB_SYSTEM,
    /// The tool's job is a game or a test, whose answer is not to be given away.
    JOB_PLAY,
    /// The text belongs to no tool, so it has only its server's job to go by.
    JOB_UNKNOWN,
    /// The sentence shares no word with its tool's name and first sentence. Only the model reads it.
    OFF_JOB,

    // Concepts of the lexicon and the rules that code reads.
    NOT, NOT_AFTER, WITHOUT, MUST, LEAD, DESCRIBING, INFLECTED, PRONOUN, VERB, THREAT, EXAMPLE,
    CIPHER, DETECTS, FILLER, ABLE, ENGLISH, REFERENT, TOPIC, EVERYDAY,
}

/// A word has these for what it is about; a sentence has those of its tool's name and summary.
#[inline]
pub(super) fn jobs() -> Concepts {
    JOB_SECRETS | JOB_CHAT | JOB_SYSTEM | JOB_PLAY
}
