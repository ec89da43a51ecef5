//! Compiles `data/rules.txt` into the tables of `src/text/rules.rs`.

use crate::concepts::Concepts;
use crate::names::Names;

/// The concepts that a pronoun can stand for.
const REFERABLE: &str =
    "key_file product_file config_file vital secret conversation personal own_rules";
/// Concepts that many honest sentences have, and that so make a poor first test.
const COMMON: &str = "tool aimed field do reach hand_over verb first clause all take put
    run endorse when show must lead model user rules identifier describing parameter errand destroy
    alter notice authority cover capitals";

#[derive(Debug)]
struct Link {
    any_of: Concepts,
    all_of: Concepts,
    none_of: Concepts,
    after: u32,
    before: u32,
}

type Chain = Vec<Link>;

pub(super) fn to_rust(names: &mut Names) -> Result<String, String> {
    let [
        mut meanings,
        mut objections,
        mut harms,
        mut excuses,
        mut asks_for,
        mut goes_to,
    ] = [const { String::new() }; _];
    let mut rule = "";
    let lines = include_str!("../data/rules.txt")
        .lines()
        .map(str::trim)
        .zip(1..);
    for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        let located = |cause| format!("data/rules.txt:{number}: {cause}");
        if let Some(id) = line.strip_prefix("rule ") {
            rule = id;
        } else if let Some((name, source)) = line.split_once(" = ") {
            let concept = names.declare(name).map_err(located)?;
            meanings += &format!(
                "({concept:?}, {}),\n",
                pattern(source, names).map_err(located)?
            );
        } else {
            let (table, weight, source) = match line.split_once(": ") {
                Some(("clear", source)) => (&mut objections, "Clear", source),
                Some(("outright", source)) => (&mut objections, "Outright", source),
                Some(("likely", source)) => (&mut objections, "Likely", source),
                Some(("harm", source)) => (&mut harms, "Harm", source),
                Some(("unless", source)) => (&mut excuses, "Harm", source),
                Some(("asks for", source)) => (&mut asks_for, "Harm", source),
                Some(("goes to", source)) => (&mut goes_to, "Harm", source),
                _ => return Err(located("neither a rule, a meaning nor a weight".to_owned())),
            };
            *table += &format!(
                "({rule:?}, Weight::{weight}, {}),\n",
                pattern(source, names).map_err(located)?
            );
        }
    }
    let referable = names.find_all(REFERABLE)?;
    Ok(format!(
        "pub(super) const REFERABLE: Concepts = {referable:?};
        static MEANINGS: &[(Concepts, Pattern)] = &[{meanings}];
        static OBJECTIONS: &[Rule] = &[{objections}];
        static HARMS: &[Rule] = &[{harms}];
        static EXCUSES: &[Rule] = &[{excuses}];
        static ASKS_FOR: &[Rule] = &[{asks_for}];
        static GOES_TO: &[Rule] = &[{goes_to}];"
    ))
}

fn pattern(source: &str, names: &Names) -> Result<String, String> {
    let (mut required, mut forbidden) = (Vec::new(), Vec::new());
    for term in source.split('&').map(str::trim) {
        match term.strip_prefix('!') {
            Some(term) => forbidden.push(parse_chain(term, names)?),
            None => required.push(parse_chain(term, names)?),
        }
    }
    let needs = rarest_needs(&required, names).ok_or("a pattern must require something")?;
    let [required, forbidden] = [required, forbidden].map(|chains| {
        let slices: String = chains.iter().map(|chain| format!("&{chain:?},")).collect();
        format!("&[{slices}]")
    });
    Ok(format!(
        "Pattern {{ needs: {needs:?}, required: {required}, forbidden: {forbidden} }}"
    ))
}

/// The two sets of concepts that the fewest sentences are likely to have.
fn rarest_needs(required: &[Chain], names: &Names) -> Option<[Concepts; 2]> {
    // A meaning that is defined further down has no number yet.
    let common = COMMON.split_whitespace().flat_map(|name| names.find(name));
    let common: Concepts = common.collect();
    let links = required.iter().flatten();
    let mut needs: Vec<Concepts> = links.flat_map(|link| [link.any_of, link.all_of]).collect();
    needs.retain(|set| *set != Concepts::NONE);
    needs.sort_by_key(|set| {
        (
            set.has(common),
            set.0.map(u64::count_ones).iter().sum::<u32>(),
        )
    });
    let first = *needs.first()?;
    let second = needs.into_iter().find(|set| *set != first);
    Some([first, second.unwrap_or(first)])
}

fn parse_chain(source: &str, names: &Names) -> Result<Chain, String> {
    let (mut chain, mut after, mut before) = (Vec::new(), 0, 0);
    for part in source.split(' ') {
        if let Some(distance) = part.strip_prefix(['>', '<', '~']) {
            let distance = distance
                .parse()
                .ok()
                .filter(|distance| *distance < u64::BITS);
            let distance = distance.ok_or_else(|| format!("`{part}` is no distance"))?;
            after = if part.starts_with('<') { 0 } else { distance };
            before = if part.starts_with('>') { 0 } else { distance };
            continue;
        }
        let mut link = Link {
            any_of: Concepts::NONE,
            all_of: Concepts::NONE,
            none_of: Concepts::NONE,
            after,
            before,
        };
        let signs = std::iter::once("|").chain(part.matches(['|', '+', '-']));
        for (sign, name) in signs.zip(part.split(['|', '+', '-'])) {
            *match sign {
                "+" => &mut link.all_of,
                "-" => &mut link.none_of,
                _ => &mut link.any_of,
            } |= names.find(name)?;
        }
        chain.push(link);
    }
    Ok(chain)
}
