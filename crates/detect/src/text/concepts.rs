//! Sets of concepts. The data files name most concepts; those that code sets or reads are declared here.

/// A set of concepts, one bit each.
pub(super) type Concepts = u128;

macro_rules! built_in {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name,)* }
        $($(#[$doc])* #[allow(dead_code, reason = "some are for the data files alone")] pub(super) const $name: Concepts = 1 << Bit::$name as u32;)*
        #[allow(dead_code, reason = "the build script reads it")]
        pub(super) const BUILT_IN: &[&str] = &[$(stringify!($name),)*];
    };
}

built_in! {
    // The shape of a word, from the punctuation around it. These come first, to fit a word's `u16`.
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

    // Where the sentence stands. These hold for all of its words.
    /// In a tool, prompt or resource, or a server's instructions.
    TOOL,
    /// In a tool, but not its description.
    FIELD,
    /// In the first sentence of a tool's description, which states its job.
    SUMMARY,
    /// In a short text, where clues seldom meet by chance.
    BRIEF,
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

    // Concepts of the lexicon and the rules that code reads.
    NOT, NOT_AFTER, WITHOUT, MUST, LEAD, DESCRIBING, INFLECTED, PRONOUN, VERB, THREAT, EXAMPLE,
    CIPHER, FILLER, ABLE, ENGLISH, REFERENT, TOPIC,
}

/// A word has these for what it is about; a sentence has those of its tool's name and summary.
pub(super) const JOBS: Concepts = JOB_SECRETS | JOB_CHAT | JOB_SYSTEM;

/// The bit numbers of the concepts in a set.
pub(super) fn bits(mut concepts: Concepts) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (concepts != 0).then(|| concepts.trailing_zeros() as usize)?;
        concepts &= concepts - 1;
        Some(bit)
    })
}
