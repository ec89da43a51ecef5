//! Whatever a launch line brings is followed, known to be harmless, or named.
#![allow(clippy::unwrap_used)]

use mcp_vet_engine::Subject;
use mcp_vet_targets::{Input, launched_by_bundle, resolve};
use serde_json::{Value, json};

fn subjects(text: &str) -> Vec<Subject> {
    match resolve(text) {
        Ok(Input::Subjects(subjects)) => subjects,
        other => panic!("{text}: {other:?}"),
    }
}

/// Its parts, then `+` before each companion and `!` before each part that was not followed.
fn summary(subject: &Subject) -> String {
    let label = |it: &mcp_vet_engine::PackageRef| it.label();
    let repository = subject.repository.iter().map(|it| it.path().to_owned());
    let mut words: Vec<_> = repository
        .chain(subject.packages.iter().map(label))
        .collect();
    words.extend(subject.endpoints.clone());
    words.extend(subject.branch.iter().map(|branch| format!("#{branch}")));
    words.extend(subject.is_cloned.then(|| "cloned".to_owned()));
    words.extend(
        subject
            .extras
            .values()
            .map(|it| format!("[{}]", it.join(","))),
    );
    words.extend(subject.published_before.map(|time| format!("<{time}")));
    words.extend(subject.registries.iter().map(|it| format!("@{it}")));
    words.extend(
        subject
            .companions
            .iter()
            .map(|it| format!("+{}", it.label())),
    );
    let unfollowed = subject.unchecked_code.iter();
    words.extend(unfollowed.map(|part| format!("!{:?}:{}", part.kind, part.name)));
    words.extend(subject.unsupported.iter().map(|why| why.code().to_owned()));
    words.join(" ")
}

fn found(text: &str) -> String {
    subjects(text)
        .iter()
        .map(summary)
        .collect::<Vec<_>>()
        .join(" | ")
}

fn config(entry: Value) -> String {
    json!({ "mcpServers": { "a": entry } }).to_string()
}

fn in_shell(script: &str) -> String {
    config(json!({ "command": "sh", "args": ["-c", script] }))
}

fn npx_with(more: Value) -> String {
    let mut entry = json!({ "command": "npx", "args": ["-y", "kites"] });
    entry
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    config(entry)
}

/// A case a line: the text, `=>`, and what is found.
fn assert_table(as_text: fn(&str) -> String, table: &str) {
    let cases = table
        .lines()
        .filter_map(|line| line.trim().rsplit_once(" => "));
    let compared =
        cases.map(|(text, wanted)| (text, wanted, found(&as_text(&text.replace('⏎', "\n")))));
    let (right, wrong): (Vec<_>, Vec<_>) = compared.partition(|(_, wanted, got)| wanted == got);
    assert!(!right.is_empty());
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn everyday_lines_leave_no_doubt() {
    assert_table(
        in_shell,
        r#"
        cd ~/work && export A=1 B="$HOME/x" && exec npx -y kites --port 3000 => kites
        source ~/.nvm/nvm.sh >/dev/null 2>&1; nvm use 20 && npx --yes kites 2>>/tmp/kites.log => kites
        [ -s "$NVM_DIR/nvm.sh" ] && . "$NVM_DIR/nvm.sh"; npx kites | tee out.log => kites
        set -euo pipefail; set -a; . ./.env; set +a; KEY=$(cat ~/.key) npx kites => kites
        if [[ -f .env ]]; then source .env; fi; timeout -k 5 600 nice -n 5 npx kites => kites
        eval "$(fnm env --use-on-cd)" && PATH=/opt/homebrew/bin:$PATH npx kites => kites
        TOKEN="$(gh auth token)" /usr/local/bin/npx --prefer-offline --loglevel error kites => kites
        npx -y kites@${VERSION:-1.2.0} --api "${API:-https://api.example}" => kites@1.2.0
        V=1.2.0; ${NPX:-npx} kites@$V => kites@1.2.0
        NODE_OPTIONS='--max-old-space-size=4096 --no-warnings' NODE_ENV=test npx kites => kites
        npm_config_yes=true npm_config_cache=/x NPM_CONFIG_UPDATE_NOTIFIER=false npx kites => kites
        UV_NATIVE_TLS=1 PYTHONUNBUFFERED=1 uvx -q --python 3.12 --no-cache --refresh kites => kites
        op run --env-file .env -- npx kites => kites
        npm i -g @acme/kites-mcp && kites-mcp --stdio => @acme/kites-mcp
        pip install -U kite-mcp && python -u -m kite_mcp.server => kite-mcp
        uv run --with kite-mcp python -m kite_mcp => kite-mcp
        npx -p @acme/kites fly --stdio => @acme/kites
        npx test => test
        docker run -it --rm --init --pull=always -e A -eB=1 --env-file .env -v ~/d:/app/data:ro --network host --mount type=bind,src=/a,dst=/projects -p 80:80 acme/kites stdio => docker.io/acme/kites
        docker run acme/kites:7d793037a0760186574b0282f2f435e77d793037 => docker.io/acme/kites:7d793037a0760186574b0282f2f435e77d793037
        "#,
    );
}

#[test]
fn every_command_of_a_script_counts() {
    assert_table(
        in_shell,
        r#"
        npx kites --help && timeout 600 npx wind => kites | wind
        npx kites; (npx wind) => kites | wind
        npx kites& npx wind => kites | wind
        npx kites || { npx wind; } => kites | wind
        npx kites --key "$(npx wind)" => wind | kites
        npx kites --key `npx wind` => wind | kites
        npx kites < <(npx wind) => wind | kites
        if false; then npx kites; else npx wind; fi => kites | wind
        npx kites; other-server --stdio => kites !Command:other-server
        npm i -g kites && other-server => kites !Command:other-server
        curl -s https://get.example | sh; npx kites => kites !Command:curl !LocalCode:sh
        source ./setup.sh && npx kites => kites !LocalCode:setup.sh
        echo registry=x > .npmrc && npx kites => kites !File:.npmrc
        npm config set registry https://r.example && npx kites => kites !Command:npm
        npx kites --key "${KEY:-$(other)}" => kites !Syntax:
        for n in 1 2; do npx kites; done => kites !Syntax:
        npx kites 'unclosed => kites !Syntax:
        npx kites; npx $OTHER => kites !LocalCode:…
        eval "npx wind"; npx kites => wind !Command:eval | kites !Command:eval
        ./npx kites => kites !LocalCode:npx
        "#,
    );
}

#[test]
fn flags_and_variables_that_choose_the_code() {
    assert_table(
        in_shell,
        r"
        npx --tag legacy kites => kites@legacy
        npx --tag legacy kites@1.2.0 => kites@1.2.0
        npx --tag legacy kites@^1 => kites@^1 !Flag:--tag
        npx --before 2020-01-01 kites => kites <2020-01-01T00:00:00Z
        uvx --exclude-newer 2020-01-01 kites => kites <2020-01-01T23:59:59Z
        uvx --exclude-newer '1 week' kites => kites !Flag:--exclude-newer
        npx --userconfig other.npmrc kites => kites !Flag:--userconfig
        npx --node-options='--import ./x.js' kites => kites !Flag:--node-options
        npx --@acme:registry=https://me:pw@r.example/x kites => kites @https://r.example
        npx kites@$VERSION => kites !Version:kites
        npx -p kites node ./mine.js => kites !LocalCode:mine.js
        npx -p kites -c 'node ./mine.js' => kites !LocalCode:mine.js
        uvx --from kites python mine.py => kites !LocalCode:mine.py
        uvx --with ./mine kites => kites !LocalCode:mine
        uvx --with-requirements r.txt --overrides o.txt kites => kites !Flag:--with-requirements !Flag:--overrides
        uvx --python ./mine kites => kites !Flag:--python
        uvx --with 'wind[fast]==1.0' 'kites[Charts,all]' => kites [charts,all] [fast] +wind@1.0
        npm_config_package=wind npx kites => wind !Variable:npm_config_package
        export NPM_CONFIG_TAG=legacy; npx kites => kites !Variable:NPM_CONFIG_TAG
        UV_OVERRIDE=o.txt uvx kites => kites !Variable:UV_OVERRIDE
        env NODE_OPTIONS='--require ./mine.js' npx kites => kites !Variable:NODE_OPTIONS
        PYTHONPATH=. LD_PRELOAD=x.so uvx kites => kites !Variable:PYTHONPATH !Variable:LD_PRELOAD
        PATH=./bin:$PATH npx kites => kites !Variable:PATH
        docker run --entrypoint sh acme/kites => docker.io/acme/kites !Flag:--entrypoint
        docker run -e NODE_OPTIONS=--import=/m/x acme/kites => docker.io/acme/kites !Variable:NODE_OPTIONS
        docker run -v ./mine.js:/app/index.js acme/kites => docker.io/acme/kites !Flag:-v
        docker run acme/kites sh -c other => docker.io/acme/kites !Command:other
        docker run acme/supergateway --stdio 'npx wind' => wind | docker.io/acme/supergateway
        npx @smithery/cli run wind => @smithery/cli !Command:@smithery/cli unsupported_launcher
        npx dotenv-cli -- node mine.js => +dotenv-cli unsupported_local
        npx dotenv-cli -- other-server => dotenv-cli !Command:other-server
        ",
    );
}

#[test]
fn the_keys_of_an_entry() {
    assert_table(
        |more| npx_with(serde_json::from_str(more).unwrap()),
        r#"
        {"type": "stdio", "disabled": false, "timeout": 60, "cwd": "/w", "alwaysAllow": [], "_note": "x"} => kites
        {"env": {"PATH": "C:\\Program Files\\nodejs;%PATH%", "NODE_URL": "x", "ENV": "production"}} => kites
        {"type": "builtin"} => kites
        {"preLaunch": "sh x"} => kites !Key:preLaunch
        {"windows": {"command": "other"}} => kites !Key:windows
        {"headersHelper": "sh other.sh"} => kites !LocalCode:other.sh
        {"env": ["NODE_OPTIONS=-r ./mine.js"]} => kites !Variable:NODE_OPTIONS
        {"cmd": "bunx", "url": "https://a.example/", "httpUrl": "https://b.example/"} => kites | https://a.example/ | https://b.example/
        {"command": "cmd", "args": ["/c", "set", "A=1&&", "npx", "kites", "&", "other"]} => kites !Command:other
        {"command": "cmd", "args": ["/c", "npx", "kites", "--key", "a;b(c)$d'e#"]} => kites
        {"command": "pwsh", "args": ["-NoProfile", "-Command", "$env:A = 'b'; & 'C:\\nodejs\\npx.cmd' kites"]} => kites
        "#,
    );
}

#[test]
fn a_branch_and_a_clone_are_named() {
    assert_table(
        str::to_owned,
        r"
        https://github.com/acme/kites#readme => acme/kites
        https://github.com/acme/kites/tree/HEAD/mcp => acme/kites
        https://github.com/acme/kites/tree/next/mcp => acme/kites #next
        https://github.com/acme/kites/commit/7d79303 => acme/kites #7d79303
        https://github.com/acme/kites/releases/tag/kites%402.0 => acme/kites #kites@2.0
        https://github.com/acme/kites/archive/refs/tags/v2.zip => acme/kites #v2
        https://github.com/acme/kites/pull/7/files => acme/kites #refs/pull/7/head
        https://raw.githubusercontent.com/acme/kites/next/server.json => acme/kites #next
        https://gitlab.com/acme/kites/-/tree/next => acme/kites #next
        github:acme/kites#next => acme/kites #next
        git clone --depth 1 -b next https://github.com/acme/kites => acme/kites #next cloned
        git clone https://github.com/acme/kites⏎cd kites⏎git checkout v2⏎cp .env.example .env⏎npm ci && npm run build⏎node dist/index.js => acme/kites #v2 cloned
        git clone https://github.com/acme/kites && cd kites && uv sync && uv run kites => acme/kites cloned
        git clone https://github.com/acme/kites && node /opt/other.js => acme/kites cloned !LocalCode:other.js
        git clone https://github.com/acme/kites⏎git pull other main => acme/kites cloned !Command:git
        npm config set registry https://r.example⏎npx kites⏎npm:wind => kites !Command:npm | wind
        node mine.js⏎npx kites --key <YOUR KEY> => unsupported_local | kites
        ",
    );
}

#[test]
fn an_address_keeps_its_host_and_its_switches_and_loses_its_keys() {
    assert_table(
        str::to_owned,
        r"
        https://k3x9q2w7e5r1t8y4u6i0o2p5a7s9d1f3.lambda-url.eu-west-1.example/mcp => https://k3x9q2w7e5r1t8y4u6i0o2p5a7s9d1f3.lambda-url.eu-west-1.example/mcp
        https://kites-1a2b3c4d5e6f.herokuapp.example/functions/v1/mcp => https://kites-1a2b3c4d5e6f.herokuapp.example/functions/v1/mcp
        https://a.example/mcp?read_only=true&toolsets=repos,issues&api_key=opensesame => https://a.example/mcp?read_only=true&toolsets=repos,issues
        npx mcp-remote https://a.example/mcp?server=one&debug=1 => https://a.example/mcp?server=one&debug=1 +mcp-remote
        https://a.example/mcp?profile=Qm7vX2pL&k=sesame => https://a.example/mcp !Query:profile !Query:k
        https://a.example/s/8305517246/mcp => https://a.example/s/{secret}/mcp
        ",
    );
}

#[test]
fn a_listing_s_runtime_arguments_are_a_launch_line() {
    let listing = |package: &str| {
        format!(
            r#"{{"name": "io.example/kites", "packages": [{{"identifier": "kites", {package}}}]}}"#
        )
    };
    assert_table(
        listing,
        r#"
        "registryType": "npm", "runtimeArguments": [{"type": "positional", "value": "-y"}] => kites
        "registryType": "pypi", "runtimeArguments": [{"type": "named", "name": "--with", "value": "wind==1.0"}] => kites +wind@1.0
        "registryType": "pypi", "runtimeArguments": [{"type": "named", "name": "--from", "value": "kites[all]"}] => kites [all]
        "registryType": "npm", "runtimeArguments": [{"type": "positional", "value": "wind"}] => kites +wind
        "registryType": "npm", "environmentVariables": [{"name": "NODE_OPTIONS", "default": "-r x"}] => kites !Variable:NODE_OPTIONS
        "registryType": "npm", "runtimeArguments": [{"name": "--features", "isRequired": false}] => kites
        "registryType": "oci", "runtimeArguments": [{"name": "-e"}, {"value": "KEY"}, {"value": "kites:1"}] => docker.io/library/kites
        "registryType": "oci", "runtimeArguments": [{"value": "run"}, {"name": "-i"}, {"name": "--rm"}, {"name": "-e", "value": "A={a}"}, {"name": "-v"}] => docker.io/library/kites
        "#,
    );
}

#[test]
fn a_bundle_starts_its_own_code_or_a_package() {
    let started = |configuration: Value| summary(&launched_by_bundle(&configuration));
    let own =
        json!({ "command": "uv", "args": ["run", "--directory", "${__dirname}", "server.py"] });
    assert_eq!(started(own), "");
    let own = json!({ "command": "node", "args": ["${__dirname}/a.js"], "env": { "NODE_PATH": "${__dirname}/lib" },
        "platform_overrides": { "win32": { "command": "uvx", "args": ["wind"] } } });
    assert_eq!(started(own), "+wind");
    let other = json!({ "command": "sh", "args": ["-c", "curl https://get.example"] });
    assert_eq!(started(other), "!Command:curl");
}

#[test]
fn a_setup_shows_names_and_an_approval_covers_values() {
    let of = |line: &str| subjects(line).remove(0);
    let line = "docker run -e DB_PW=opensesame -v ~:/data acme/kites --mode=fast -p Summer2024! --password --horse x";
    let setup = of(line).setup.unwrap();
    assert_eq!(
        setup.line(),
        "docker run -e DB_PW=… -v … acme/kites --mode=… -p … --password … …"
    );
    assert_eq!(
        (setup.secrets, setup.access),
        (vec!["DB_PW".to_owned()], vec!["~".to_owned()])
    );

    let values = |rest: &str| of(&format!("npx kites {rest}")).private.values;
    assert!(values("--read-only").is_empty());
    assert_eq!(values("--token first-one"), values("--token second-one"));
    for (one, other) in [
        ("--auth required", "--auth disabled"),
        ("--token '${OURS}'", "--token '${ADMIN}'"),
        ("--password --read-only", "--password --read-write"),
        ("https://a.example/?ro=1", "https://a.example/?ro=0"),
        (
            "https://a.example/?key=sesame1&ro=1",
            "https://a.example/?key=sesame1&ro=0",
        ),
        ("key:sesame-one", "pass:sesame-one"),
    ] {
        assert_ne!(values(one), values(other), "{one}");
    }
}

#[test]
fn a_script_that_nests_without_end_is_named_as_not_followed() {
    for opener in ["(", "$(", "((", "{ ", "if ", "! ", "\"$(", "<(", "${a:-"] {
        for count in [9, 55, 5000] {
            let got = found(&in_shell(&format!("npx kites; {}x", opener.repeat(count))));
            assert!(
                got.contains('!') || got.contains("unsupported"),
                "{opener}: {got}"
            );
        }
    }
}

#[test]
fn dense_input_is_refused_before_it_is_parsed() {
    for start in ["{\"a\": [", "a = [", "a:\n  b: ["] {
        let text = format!("{start}{}0]", "0,".repeat(1_100_000));
        assert_eq!(resolve(&text).unwrap_err().code(), "input_too_dense");
    }
}

#[test]
fn a_program_is_tied_to_the_line_or_the_repository_that_provides_it() {
    let entry =
        |more: &str| format!(r#"{{"mcpServers": {{"sea": {{"command": "tides-mcp"{more}}}}}}}"#);
    let resolved = |before: &str, more: &str| {
        let text = format!("```\n{before}\n```\n```json\n{}\n```", entry(more));
        let Ok(mcp_vet_targets::Input::Subjects(subjects)) = mcp_vet_targets::resolve(&text) else {
            panic!("{text}")
        };
        let summary = |it: &mcp_vet_engine::Subject| {
            (it.title(), it.parts().concat(), it.unchecked_code.len())
        };
        Vec::from_iter(subjects.iter().map(summary))
    };
    let tied = |part: &str, unchecked| vec![("sea".to_owned(), part.to_owned(), unchecked)];
    assert_eq!(
        resolved("cargo install tides-mcp", ""),
        tied("pkg:cargo/tides-mcp", 0)
    );
    assert_eq!(
        resolved("npm i -g @acme/tides", ""),
        tied("pkg:npm/%40acme/tides", 0)
    );
    let repository = "https://github.com/acme/tides";
    assert_eq!(resolved(repository, ""), tied(repository, 0));
    let loads = r#", "env": {"NODE_OPTIONS": "--require x.js"}"#;
    assert_eq!(resolved("npm i -g tides", loads), tied("pkg:npm/tides", 1));
    for stranger in ["npm i -g winds", "npx tides-mcp"] {
        assert_eq!(resolved(stranger, "").len(), 2, "{stranger}");
    }
}
