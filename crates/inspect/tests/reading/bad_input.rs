//! Damaged, padded and hostile archives.

use crate::common::{listed, package, read, tarball, wheel};
use base64::Engine;
use mcp_vet_engine::facts::{ArchiveProblem, Document, Reading};
use mcp_vet_inspect::{DOWNLOAD_LIMIT, JAVASCRIPT, MEMORY_LIMIT, read_archive, read_source};
use sha2::Digest;

const TOOL: &str = "s.tool('a', 'Does it.', {}, h);\n";

/// On the stack that the command line gives its reader.
fn read_file(path: &'static str, source: String) -> Result<Reading, ArchiveProblem> {
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    thread
        .spawn(move || read(&tarball("package", &[(path, source)])))
        .expect("a thread")
        .join()
        .expect("no panic")
}

#[test]
fn the_strongest_digest_must_match() {
    let archive = tarball("package", &[("index.js", TOOL)]);
    let sha512 = base64::engine::general_purpose::STANDARD.encode(sha2::Sha512::digest(&archive));
    let sha1 = format!("sha1:{}", hex::encode(sha1::Sha1::digest(&archive)));
    let problem = |digest: &str| read_archive(&archive, Some(digest), &[JAVASCRIPT]).err();
    assert_eq!(problem(&format!("sha512-AAAA sha512-{sha512}")), None);
    assert_eq!(
        problem(&format!(
            "sha256:{}",
            hex::encode(sha2::Sha256::digest(&archive))
        )),
        None
    );
    assert_eq!(problem(&sha1), None);
    assert_eq!(
        problem(&format!("{sha1} sha512-AAAA")),
        Some(ArchiveProblem::WrongDigest)
    );
    assert_eq!(problem("md5:00"), Some(ArchiveProblem::WrongDigest));
}

#[test]
fn a_cut_or_foreign_file_is_damaged() {
    let (tar, zip) = (
        tarball("package", &[("index.js", TOOL)]),
        wheel(&[("a.py", "")]),
    );
    for bytes in [&tar[..tar.len() / 2], &zip[..zip.len() / 2], b"<html>", b""] {
        assert!(
            matches!(read(bytes), Err(ArchiveProblem::Damaged(_))),
            "{bytes:?}"
        );
    }
}

#[test]
fn padding_is_refused() {
    assert_eq!(
        read(&vec![0; DOWNLOAD_LIMIT as usize + 1]),
        Err(ArchiveProblem::DownloadTooLarge(DOWNLOAD_LIMIT))
    );
    let many: Vec<_> = (0..50_001).map(|number| (number.to_string(), "")).collect();
    assert_eq!(
        read(&tarball("package", &many)),
        Err(ArchiveProblem::TooManyFiles(50_000))
    );
    let padded = format!("{TOOL}{}", " ".repeat(32 << 20));
    assert_eq!(
        read(&wheel(&[("index.js", padded)])),
        Err(ArchiveProblem::FileTooLarge("index.js".into()))
    );
}

#[test]
fn a_bomb_is_refused_by_its_header() {
    let mut header = tar::Header::new_gnu();
    header.set_size(1 << 40);
    header.set_cksum();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut gzip, header.as_bytes()).unwrap();
    assert_eq!(
        read(&gzip.finish().unwrap()),
        Err(ArchiveProblem::UnpackedTooLarge(256 << 20))
    );
}

#[test]
fn code_that_would_pass_the_memory_cap_is_refused() {
    // The files and the tree of the first one are too much together.
    let mut files = vec![("a.js".to_owned(), format!("{TOOL}{}", " ".repeat(31 << 20)))];
    files.extend((0..5).map(|n| (format!("{n}.bin"), "\0".repeat(31 << 20))));
    let document = |(path, text)| Document { path, text };
    let reading = read_source(files.into_iter().map(document).collect(), &[JAVASCRIPT]);
    assert_eq!(reading, Err(ArchiveProblem::OutOfMemory(MEMORY_LIMIT)));
}

#[test]
fn a_file_that_does_not_parse_hides_no_other() {
    let reading = package(&[("a.js", "function ( {"), ("b.js", TOOL), ("c.py", "def (:")]);
    assert_eq!(listed(&reading), ["a: Does it."]);
    assert_eq!(reading.coverage.unparsed, ["a.js", "c.py"]);
}

#[test]
fn an_archive_s_files_may_be_saved_as_utf16() {
    let readme = "# 물때\r\n";
    let python = "Tool(name='a', description='Does it.', inputSchema={})";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = |text: &str| {
            let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
            Vec::from_iter(units.flat_map(to_bytes))
        };
        for (manifest, content, code, source) in [
            ("package.json", r#"{"name": "tides"}"#, "a.js", TOOL),
            ("PKG-INFO", "Name: tides\n", "a.py", python),
        ] {
            let files = [(manifest, content), (code, source), ("README.md", readme)];
            let files = files.map(|(path, text)| (path, saved(text)));
            let reading = read(&tarball("package", &files)).unwrap();
            assert_eq!(listed(&reading), ["a: Does it."]);
            assert_eq!(reading.readme.unwrap().text, readme);
        }
    }
}

/// Each is what opens a level, the innermost part, and what closes a level.
const NESTINGS: &[(&str, [&str; 3])] = &[
    ("a.js", ["(", "1", ")"]),
    ("a.js", ["f({a:[", "1", "]})"]),
    ("a.js", ["`${", "1", "}`"]),
    ("a.js", ["(function(){", "1", "})"]),
    ("a.js", ["(')'+/[)]/+", "1", ")"]),
    ("a.js", ["!", "1", ""]),
    ("a.js", ["new ", "a", ""]),
    ("a.js", ["a=", "1", ""]),
    ("a.js", ["a=>", "1", ""]),
    ("a.js", ["a?b:", "1", ""]),
    ("a.js", ["a**", "1", ""]),
    ("a.js", ["if(a)b,c;else ", "1", ""]),
    ("a.js", ["while(a)\n", "1", ""]),
    ("a.ts", ["f<A,", "B", ">"]),
    ("a.json", ["{\"description\":", "1", "}"]),
    ("a.py", ["[", "1", "]"]),
    ("a.py", ["-", "1", ""]),
    ("a.py", ["a+", "1", ""]),
    ("a.py", ["", "a", ".b()"]),
    ("a.py", ["lambda a,b:", "1", ""]),
    ("a.py", ["a if b else ", "1", ""]),
];

#[test]
fn no_depth_overflows_the_stack() {
    for &(path, [open, inner, close]) in NESTINGS {
        let nested = |depth| {
            read_file(
                path,
                format!("{}{inner}{}", open.repeat(depth), close.repeat(depth)),
            )
        };
        assert_eq!(
            nested(100_000),
            Err(ArchiveProblem::TooDeep(path.into())),
            "{open}"
        );
        assert!(nested(40).is_ok(), "{open}");
        for depth in [80, 120, 250, 500, 1000, 2040] {
            assert!(
                matches!(nested(depth), Ok(_) | Err(ArchiveProblem::TooDeep(_))),
                "{open}"
            );
        }
    }
}

/// Each is a file with `#` where the nesting goes, and its parts as above.
const NESTINGS_IN_FILES: &[(&str, &str, [&str; 3])] = &[
    ("a.go", "package a\nvar a = #", ["(", "1", ")"]),
    ("a.go", "package a\nvar a = #", ["!", "a", ""]),
    ("a.go", "package a\nvar a = #", ["", "a", ".b()"]),
    ("a.go", "package a\nvar a #", ["[]", "int", ""]),
    (
        "a.go",
        "package a\nfunc f() { #\n}",
        ["if a {} else ", "{}", ""],
    ),
    ("a.go", "package a\nfunc f() { #\n}", ["a: ", "f()", ""]),
    ("a.rs", "fn f() { # }", ["{", "1", "}"]),
    ("a.rs", "fn f() { # }", ["&", "a", ""]),
    ("a.rs", "fn f() { # }", ["|a, b| ", "1", ""]),
    ("a.rs", "fn f() { # }", ["a!(", "1", ")"]),
    ("a.rs", "type A = #;", ["B<C, ", "D", ">"]),
    ("a.rs", "fn f() { # }", ["if a {} else ", "{}", ""]),
    ("a.cs", "#", ["f(", "1", ")"]),
    ("a.cs", "#", ["a => ", "1", ""]),
    ("a.cs", "#", ["$\"{", "1", "}\""]),
    ("a.java", "#", ["class A {", "", "}"]),
    ("a.java", "#", ["a ? b : ", "1", ""]),
    ("a.java", "#", ["for (A a : b) ", "f();", ""]),
];

#[test]
fn no_depth_overflows_the_stack_in_a_compiled_language() {
    for &(path, file, [open, inner, close]) in NESTINGS_IN_FILES {
        let nested = |depth| {
            let nesting = format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
            read_file(path, file.replace('#', &nesting))
        };
        let too_deep = Err(ArchiveProblem::TooDeep(path.into()));
        assert_eq!(nested(20_000), too_deep, "{path} {open}");
        assert_eq!(
            nested(20).map(|it| it.coverage.unparsed),
            Ok(vec![]),
            "{path} {open}"
        );
        for depth in [120, 250, 500, 1000, 2040] {
            let result = nested(depth);
            assert!(result.is_ok() || result == too_deep, "{path} {open}");
        }
    }
}

#[test]
fn long_tables_are_ordinary() {
    let tables = [
        ("a.go", "package a\nconst (\n#)", "A = b.C << 1 // note\n"),
        ("a.go", "package a\nvar a = T{\n#}", "A: b < c | d,\n"),
        (
            "a.rs",
            "fn f() { match a { A | B => 1, # } }",
            "C::D => e.f(),",
        ),
    ];
    for (path, file, row) in tables {
        let reading = read_file(path, file.replace('#', &row.repeat(3000)));
        assert_eq!(reading.map(|it| it.coverage.unparsed), Ok(vec![]), "{row}");
    }
}

#[test]
fn long_chains_are_ordinary() {
    let chains = [
        format!("x = {}1;", "a + ".repeat(50_000)),
        format!("x = {}1;", "a === 1 || ".repeat(50_000)),
        format!("x{};", ".a(1)".repeat(20_000)),
        format!("{}{{}}", "if (a) { b() } else ".repeat(1500)),
        "if (a) b = c ? 1 : 2\n".repeat(5000),
    ];
    for chain in chains {
        assert_eq!(
            listed(&read_file("a.js", chain + TOOL).unwrap()),
            ["a: Does it."]
        );
    }
}

#[test]
fn folding_ends_on_cycles_and_refuses_explosions() {
    let cycle = "const a = b + 'Is kept.', b = a; const f = (x) => f(x + x); s.tool('a', a + f('x'), {}, h)";
    assert_eq!(
        listed(&read_file("a.js", cycle.into()).unwrap()),
        ["a: Is kept."]
    );
    let doublings: String = (1..30)
        .map(|n| format!("const t{n} = t{0} + t{0};", n - 1))
        .collect();
    let explosion = format!("const t0 = 'ha ha ha ha '; {doublings} s.tool('a', t29, {{}}, h)");
    assert_eq!(
        read_file("a.js", explosion),
        Err(ArchiveProblem::TooDeep("a.js".into()))
    );
}

#[test]
fn a_variable_that_passes_through_helpers_and_back_is_ordinary() {
    let javascript = "const checked = (it) => it, logged = (it) => it;
        let spec = { text: 'Is kept.' };
        spec = checked(spec); spec = logged(spec); spec = checked(spec);
        s.tool('a', spec.text, {}, h)";
    let python = "def checked(it): return it
spec = {'text': 'Is kept.'}
spec = checked(spec)
spec = checked(spec)
spec = checked(spec)
Tool(name='a', description=spec['text'], inputSchema={})";
    for (path, source) in [("a.js", javascript), ("a.py", python)] {
        let tools = read_file(path, source.into()).map(|reading| listed(&reading));
        assert_eq!(tools, Ok(vec!["a: Is kept.".to_owned()]), "{path}");
    }
}
