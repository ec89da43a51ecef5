//! Which files of a repository are worth reading for its tools.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::Sort;
use crate::is_listed;

const FILE_LIMIT: usize = 200;
const BYTE_LIMIT: u64 = 8_000_000;
/// Manifests and OpenAPI documents must not crowd out the code.
const MANIFEST_LIMIT: usize = 12;
const DATA_LIMIT: usize = 12;
/// An application may hold a small server in another language.
const OTHER_LANGUAGES_LIMIT: usize = 30;
/// A larger file is generated or vendored, and says no more about the main language than this.
const TELLING_BYTES: u64 = 30_000;
/// JavaScript without one of these is mostly a web page's or a helper's, and counts for less.
const JAVASCRIPT_PROJECT_FILES: &str = "package.json deno.json deno.jsonc";
const LOOSE_SCRIPTS_DISCOUNT: u64 = 4;

struct SourceLanguage {
    name: &'static str,
    extensions: &'static [&'static str],
    /// The files that tell the reader what the code can import.
    manifests: &'static [&'static str],
    /// The file at the root of a module whose commands all share its code.
    module_file: Option<&'static str>,
}

const LANGUAGES: &[SourceLanguage] = &[
    SourceLanguage {
        name: "javascript",
        extensions: &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"],
        manifests: &["package.json"],
        module_file: None,
    },
    SourceLanguage {
        name: "python",
        extensions: &["py"],
        manifests: &["pyproject.toml", "requirements.txt"],
        module_file: None,
    },
    SourceLanguage {
        name: "go",
        extensions: &["go"],
        manifests: &["go.mod"],
        module_file: Some("go.mod"),
    },
    SourceLanguage {
        name: "rust",
        extensions: &["rs"],
        manifests: &[],
        module_file: None,
    },
    SourceLanguage {
        name: "csharp",
        extensions: &["cs"],
        manifests: &[],
        module_file: None,
    },
    SourceLanguage {
        name: "java",
        extensions: &["java"],
        manifests: &[],
        module_file: None,
    },
];

/// Folders that hold something other than the server, separated by spaces.
const ASIDE_FOLDERS: &str = "__fixtures__ __mocks__ __snapshots__ __test__ __tests__ bench \
    benches benchmarks coverage demo demos e2e eval evals example examples fixtures its mocks \
    node_modules sample samples site-packages test testdata tests vendor";
const ASIDE_MARKS: &str = ".test. .spec. .example. .stories. .d.ts .d.mts .d.cts -lock.json \
    _test.go _test.rs _tests.rs";

/// What a word in a path says about the chance that the file defines tools.
const WORD_WEIGHTS: &[(i32, &str)] = &[
    (8, "tool tools toolset toolsets"),
    (4, "mcp server"),
    (
        3,
        "prompt prompts instructions description descriptions register registry",
    ),
    (
        2,
        "main index lib program handler handlers constants schema schemas resources",
    ),
    (-3, "response util utils logging telemetry errors exception"),
    (
        -12,
        "gen generated pb mock script scripts ui web website frontend migrations dist config",
    ),
];

/// The language of a source file, by its extension. TypeScript counts as `javascript`.
pub fn language_of(path: &str) -> Option<&'static str> {
    row_of(path).map(|language| language.name)
}

fn row_of(path: &str) -> Option<&'static SourceLanguage> {
    let (_, extension) = path.rsplit_once('.')?;
    let mut languages = LANGUAGES.iter();
    languages.find(|language| language.extensions.contains(&extension))
}

/// Whether the file is a test, an example or a vendored package, rather than the server's own.
pub fn is_beside_the_server(path: &str) -> bool {
    let (folder, name) = split(path);
    let is_aside = |folder: &str| {
        let is_test_project = folder.contains('.') && folder.ends_with("Tests");
        is_test_project || is_listed(ASIDE_FOLDERS, folder)
    };
    // Tools about tests or samples are often filed as `tools/tests/…`, and a Java package is often
    // called `com.example.demo`.
    let mut above_code = folder
        .split('/')
        .take_while(|it| !["tools", "java"].contains(it));
    let is_python_test = name.starts_with("test_") || name.ends_with("_test.py");
    above_code.any(is_aside)
        || folder
            .split('/')
            .any(|it| (it.starts_with("__") || it.contains('.')) && is_aside(it))
        || ["docs/", "doc/"].iter().any(|top| path.starts_with(top))
        || ASIDE_MARKS.split(' ').any(|mark| name.contains(mark))
        || ["conftest.py", "tests.rs", "build.rs"].contains(&name)
        || (is_python_test && !folder.contains("tools"))
}

/// The files to read for the server in `subfolder`, out of a repository's paths and sizes.
///
/// They are at most 200 files and 8 MB, the likeliest first: the code in the server's main
/// language without its tests, what looks like a server in another, the manifests, OpenAPI
/// documents, and files of tool text.
pub fn likeliest_source_files(tree: &[(String, u64)], subfolder: &str) -> Vec<String> {
    let subfolder = subfolder.trim_matches('/');
    let own = own_files(tree, subfolder);
    let Some(language) = main_language(&own, LOOSE_SCRIPTS_DISCOUNT) else {
        return Vec::new();
    };
    // Scripts that lost only by their discount may still be run by the server.
    let largest = main_language(&own, 1).map(|language| language.name);
    let root = module_root(tree, subfolder, language);
    let mut files = own_files(tree, root);
    files.retain(|file| root == subfolder || !is_other_command(file.path, subfolder));
    files.order_by_key(|file| (Reverse(weight(file.inside)), Reverse(file.size), file.path));

    let is_manifest = |file: &&File| language.manifests.contains(&split(file.path).1);
    let mut manifests: Vec<_> = files.iter().filter(is_manifest).collect();
    manifests.order_by_key(|file| file.path.matches('/').count());
    manifests.truncate(MANIFEST_LIMIT);
    let data = files.iter().filter(|file| is_tool_data(file.inside));
    let code = files
        .iter()
        .filter(|file| language_of(file.path) == Some(language.name));
    // One file of code comes before the data, which may be large enough to use up the bytes.
    let mut code = code.fuse();
    let first = code.next();
    let is_foreign = |file: &&File| language_of(file.path).is_some_and(|it| it != language.name);
    let others = files
        .iter()
        .filter(is_foreign)
        .filter(|file| may_be_a_server(file.inside) || language_of(file.path) == largest);
    within_limits(
        manifests
            .into_iter()
            .chain(first)
            .chain(others.take(OTHER_LANGUAGES_LIMIT))
            .chain(data.take(DATA_LIMIT))
            .chain(code),
    )
}

struct File<'a> {
    path: &'a str,
    /// The path below the server's folder.
    inside: &'a str,
    size: u64,
}

fn own_files<'a>(tree: &'a [(String, u64)], folder: &str) -> Vec<File<'a>> {
    let own = |(path, size): &'a (String, u64)| {
        let inside = below(folder, path)?;
        let is_hidden = inside.starts_with('.') || inside.contains("/.");
        let size = *size;
        (!is_hidden && !is_beside_the_server(inside)).then_some(File { path, inside, size })
    };
    tree.iter().filter_map(own).collect()
}

fn main_language(files: &[File], loose_scripts_discount: u64) -> Option<&'static SourceLanguage> {
    let is_project_file = |file: &File| is_listed(JAVASCRIPT_PROJECT_FILES, split(file.path).1);
    let scripts_are_loose = !files.iter().any(is_project_file);
    let share = |language: &SourceLanguage| -> u64 {
        let own = files
            .iter()
            .filter(|file| language_of(file.path) == Some(language.name));
        let emphasis = |file: &File| match weight(file.inside) {
            ..0 => 1,
            0..4 => 10,
            4.. => 40,
        };
        let share = own.map(|file| file.size.clamp(1, TELLING_BYTES) * emphasis(file));
        let share: u64 = share.sum();
        if language.name == "javascript" && scripts_are_loose {
            share.div_ceil(loose_scripts_discount)
        } else {
            share
        }
    };
    let shares = LANGUAGES.iter().map(|language| (share(language), language));
    let (share, language) = shares.max_by_key(|&(share, _)| share)?;
    (share > 0).then_some(language)
}

/// A Go command in `cmd/server` has its tools elsewhere in its module.
fn module_root<'a>(
    tree: &[(String, u64)],
    subfolder: &'a str,
    language: &SourceLanguage,
) -> &'a str {
    let is_module_file = |path: &&str| Some(split(path).1) == language.module_file;
    let paths = tree.iter().map(|(path, _)| path.as_str());
    let roots: BTreeSet<_> = paths
        .filter(is_module_file)
        .map(|path| split(path).0)
        .collect();
    let mut outwards = std::iter::successors(Some(subfolder), |folder| {
        (!folder.is_empty()).then(|| split(folder).0)
    });
    outwards
        .find(|folder| roots.contains(folder))
        .unwrap_or(subfolder)
}

/// A folder beside the server's own may be another server, whose tools must not count as its.
fn is_other_command(path: &str, subfolder: &str) -> bool {
    let parent = split(subfolder).0;
    !parent.is_empty() && below(parent, path).is_some() && below(subfolder, path).is_none()
}

fn may_be_a_server(path: &str) -> bool {
    let says_so = |part| words(part).iter().any(|word| is_listed("mcp server", word));
    let (folder, name) = split(path);
    // In `web-search-mcp/server.py`, the unlikely word only tells what the server is for.
    (says_so(path) && weight(path) > 0) || (says_so(folder) && says_so(name))
}

fn is_tool_data(path: &str) -> bool {
    let words = words(path);
    let has = |list| words.iter().any(|word| is_listed(list, word));
    match words.last().map(String::as_str) {
        Some("json" | "yaml" | "yml") => {
            let name = split(path).1;
            let names_tools = (name.contains("tools") && !name.contains("dotnet-tools"))
                || (has("tool") && has("definitions defs schemas catalog list"));
            has("openapi swagger oas spec specs") || names_tools
        }
        Some("md" | "txt") => has("tools descriptions prompts instructions") && !has("readme"),
        _ => false,
    }
}

fn within_limits<'a>(files: impl Iterator<Item = &'a File<'a>>) -> Vec<String> {
    let mut bytes_left = BYTE_LIMIT;
    let fitting = files.filter(|file| {
        let left = bytes_left.checked_sub(file.size);
        bytes_left = left.unwrap_or(bytes_left);
        left.is_some()
    });
    let chosen = fitting.take(FILE_LIMIT);
    chosen.map(|file| file.path.to_owned()).collect()
}

/// A word counts once in the folders, and once more in the file's name.
fn weight(path: &str) -> i32 {
    let (folder, name) = split(path);
    let of_part = |part| -> i32 {
        let words = words(part);
        let applies = |(_, list): &&(i32, &str)| words.iter().any(|word| is_listed(list, word));
        WORD_WEIGHTS
            .iter()
            .filter(applies)
            .map(|(weight, _)| weight)
            .sum()
    };
    of_part(folder) + of_part(name)
}

fn words(text: &str) -> Vec<String> {
    let snake = heck::ToSnakeCase::to_snake_case(text);
    snake.split('_').map(str::to_owned).collect()
}

fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    path.strip_prefix(folder)?.strip_prefix('/')
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(paths: &[&str], subfolder: &str) -> Vec<String> {
        let tree: Vec<_> = paths.iter().map(|&path| (path.into(), 1000)).collect();
        likeliest_source_files(&tree, subfolder)
    }

    #[test]
    fn the_main_language_is_read_without_its_tests() {
        let tree = [
            "api/openapi.yaml",
            "examples/main.go",
            "go.mod",
            "tools/tides.go",
            "tools/tides_test.go",
            "web/app.ts",
            "words.go",
        ];
        let expected = ["go.mod", "tools/tides.go", "api/openapi.yaml", "words.go"];
        assert_eq!(chosen(&tree, ""), expected);
    }

    #[test]
    fn a_server_in_another_language_is_read_beside_a_large_application() {
        let mut tree = Vec::from_iter((0..300).map(|n| (format!("app/tools/{n}.ts"), 1000)));
        tree.extend(["notes-mcp/main.py", "build/icons.py"].map(|path| (path.to_owned(), 1000)));
        let files = likeliest_source_files(&tree, "");
        let python = Vec::from_iter(files.iter().filter(|path| path.ends_with(".py")));
        assert_eq!(python, ["notes-mcp/main.py"]);
    }

    #[test]
    fn what_a_server_is_for_does_not_hide_it() {
        let mut tree = Vec::from_iter((0..9).map(|n| (format!("src/{n}.ts"), 9000)));
        let others = ["package.json", "doc-gen-server/server.py", "web/server.py"];
        tree.extend(others.map(|path| (path.to_owned(), 1000)));
        let files = likeliest_source_files(&tree, "");
        let python = Vec::from_iter(files.iter().filter(|path| path.ends_with(".py")));
        assert_eq!(python, ["doc-gen-server/server.py"]);
    }

    #[test]
    fn a_file_of_tool_definitions_is_read() {
        let tree = ["main.py", "data/tool-definitions.json", "data/tool.json"];
        assert_eq!(chosen(&tree, ""), tree[..2]);
    }

    #[test]
    fn scripts_without_a_project_count_for_less() {
        let mut tree = vec!["main.py", "static/chart.js", "static/sign.js"];
        assert_eq!(chosen(&tree, ""), tree);
        assert_eq!(chosen(&tree[2..], ""), ["static/sign.js"]);
        tree.push("deno.json");
        assert_eq!(chosen(&tree, ""), ["static/chart.js", "static/sign.js"]);
    }

    #[test]
    fn a_subfolder_is_read_alone_but_a_go_command_with_its_module() {
        assert_eq!(chosen(&["a/index.ts", "b/index.ts"], "a"), ["a/index.ts"]);
        let tree = ["go.mod", "cmd/a/main.go", "cmd/b/main.go", "tools/t.go"];
        assert_eq!(
            chosen(&tree, "cmd/a"),
            ["go.mod", "tools/t.go", "cmd/a/main.go"]
        );
    }

    #[test]
    fn the_likeliest_files_stay_within_the_limits() {
        for (size, count) in [(1000, FILE_LIMIT), (1_000_000, 8)] {
            let mut tree: Vec<_> = (0..300).map(|n| (format!("a/{n}.rs"), size)).collect();
            tree.push(("z/tools.rs".into(), size));
            let files = likeliest_source_files(&tree, "");
            assert_eq!((files.len(), files[0].as_str()), (count, "z/tools.rs"));
        }
    }
}
